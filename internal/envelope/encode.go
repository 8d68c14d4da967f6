// Package envelope writes a struct as a JSON object that starts with its type
// and the format's version, and reads it back strictly.
//
// encoding/json forgives what a model file must not have: missing, repeated and
// unknown fields, and nulls, which it reads as zeros. So this package walks the
// struct itself. Each field needs a json tag, and is required unless the tag
// says omitempty. It may be a bool, int, int64, float64, string, slice, struct
// or pointer, or have JSON methods of its own.
package envelope

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// Version is the format's version. Every earlier one must stay readable.
	Version = 1
	// MaxSize is the most bytes that are written or read, enough for 19 million parameters.
	MaxSize = 512 << 20

	typePrefix = "sigmoidnet."
)

// ErrTooLarge reports a document of more than MaxSize bytes.
var ErrTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)

// Marshal returns the struct that body points to as a document of the given
// kind, with a line for each field and for each list of numbers or words.
func Marshal(kind string, body any) ([]byte, error) {
	e := &encoder{fmt.Appendf(nil, "{\n  \"type\": %q,\n  \"version\": %d", typePrefix+kind, Version)}
	if err := e.fields(reflect.ValueOf(body).Elem(), "\n", ","); err != nil {
		return nil, err
	}
	if len(e.out) >= MaxSize { // A file needs room for a final newline.
		return nil, ErrTooLarge
	}
	return e.out, nil
}

type encoder struct{ out []byte }

func (e *encoder) put(parts ...string) {
	for _, s := range parts {
		e.out = append(e.out, s...)
	}
}

// value appends v. A newline and the current indentation make up margin.
func (e *encoder) value(v reflect.Value, margin string) error {
	if v.Kind() == reflect.Pointer {
		if v.IsNil() {
			return errors.New("it is nil")
		}
		v = v.Elem()
	}
	if m, ok := v.Addr().Interface().(json.Marshaler); ok {
		text, err := m.MarshalJSON()
		e.out = append(e.out, bytes.ReplaceAll(text, []byte("\n"), []byte(margin))...)
		return err
	}
	switch v.Kind() {
	case reflect.Float64:
		return e.number(v.Float())
	case reflect.Slice:
		return e.list(v, margin)
	case reflect.Struct:
		e.put("{")
		return e.fields(v, margin, "")
	case reflect.String:
		if !utf8.ValidString(v.String()) {
			return fmt.Errorf("%q is not UTF-8", v.String())
		}
	}
	text, err := json.Marshal(v.Interface())
	e.out = append(e.out, text...)
	return err
}

// number appends the fewest digits that read back as the same bits.
func (e *encoder) number(x float64) error {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return fmt.Errorf("%v is not finite", x)
	}
	if x == 0 && math.Signbit(x) {
		e.put("-0.0") // Python would read -0 as the integer 0.
		return nil
	}
	e.out = strconv.AppendFloat(e.out, x, 'g', -1, 64)
	return nil
}

func (e *encoder) list(v reflect.Value, margin string) error {
	inner, first, between, last := margin+"  ", "", ", ", ""
	if k := v.Type().Elem().Kind(); v.Len() > 0 && (k == reflect.Slice || k == reflect.Struct || k == reflect.Pointer) {
		first, between, last = inner, ","+inner, margin
	}
	e.put("[", first)
	for i := range v.Len() {
		if i > 0 {
			e.put(between)
		}
		if err := e.value(v.Index(i), inner); err != nil {
			return atIndex(i, err)
		}
	}
	e.put(last, "]")
	return nil
}

// fields appends a struct's fields, the first after comma, and closes the object.
func (e *encoder) fields(v reflect.Value, margin, comma string) error {
	inner := margin + "  "
	for i := range v.NumField() {
		name, optional := tag(v.Type().Field(i))
		f := v.Field(i)
		if optional && (f.IsZero() || f.Kind() == reflect.Slice && f.Len() == 0) {
			continue
		}
		e.put(comma, inner, `"`, name, `": `)
		if err := e.value(f, inner); err != nil {
			return at(name, err)
		}
		comma = ","
	}
	e.put(margin, "}")
	return nil
}

func tag(f reflect.StructField) (name string, optional bool) {
	return strings.CutSuffix(f.Tag.Get("json"), ",omitempty")
}

// placedError is an error at a place in the document, such as w[3][0].
type placedError struct {
	place string
	err   error
}

func (e *placedError) Error() string { return e.place + ": " + e.err.Error() }

// at puts a field's name or an index before the place of err.
func at(step string, err error) error {
	inner := new(placedError)
	switch {
	case !errors.As(err, &inner):
		return &placedError{step, err}
	case inner.place[0] != '[':
		step += "."
	}
	return &placedError{step + inner.place, inner.err}
}

func atIndex(i int, err error) error { return at(fmt.Sprintf("[%d]", i), err) }
