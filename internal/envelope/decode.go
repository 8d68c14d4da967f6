package envelope

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Unmarshal fills the struct that body points to from a document of the given
// kind. It allocates for what the document holds, never for what it claims.
// After an error the struct may be partly filled.
func Unmarshal(data []byte, kind string, body any) error {
	if len(data) > MaxSize {
		return ErrTooLarge
	}
	if err := checkSyntax(data); err != nil {
		return err
	}
	data = bytes.TrimSpace(data)
	if err := checkHeader(data, kind); err != nil {
		return err
	}
	return decodeFields(data, reflect.ValueOf(body).Elem(), "type", "version")
}

func checkSyntax(data []byte) error {
	var syntax *json.SyntaxError
	switch {
	case len(bytes.TrimSpace(data)) == 0:
		return errors.New("it is empty")
	case !json.Valid(data) && errors.As(json.Unmarshal(data, new(struct{})), &syntax):
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		return fmt.Errorf("it is cut short, damaged or not JSON: line %d: %w", line, syntax)
	case !utf8.Valid(data):
		return errors.New("it is not UTF-8")
	}
	return nil
}

// checkHeader comes before any other field is read, since those of another
// type or a newer version would only give a puzzling error.
func checkHeader(data []byte, kind string) error {
	var typ, version []byte
	if data[0] == '{' {
		for name, value := range members(data) {
			switch name {
			case "type":
				typ = value
			case "version":
				version = value
			}
		}
	}
	var name string
	if json.Unmarshal(typ, &name) != nil || !strings.HasPrefix(name, typePrefix) {
		return fmt.Errorf(`it is not an object with "type": %q`, typePrefix+kind)
	}
	switch v, err := strconv.Atoi(string(version)); {
	case err != nil || v < 1:
		return errors.New(`it has no "version" that is a whole number from 1 up`)
	case v > Version:
		return fmt.Errorf("it has format version %d, newer than this program's %d; a later release of sigmoidnet can read it", v, Version)
	case name != typePrefix+kind:
		return fmt.Errorf("it holds a %.40s, not a %s", strings.Trim(strconv.Quote(name[len(typePrefix):]), `"`), kind)
	}
	return nil
}

// decode stores the JSON value in data, which is valid and has no padding, in v.
func decode(data []byte, v reflect.Value) error {
	if err := checkKind(data, v.Type()); err != nil {
		return err
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if u, ok := v.Addr().Interface().(json.Unmarshaler); ok {
		return u.UnmarshalJSON(data)
	}
	switch v.Kind() {
	case reflect.Struct:
		return decodeFields(data, v)
	case reflect.Slice:
		return decodeList(data, v)
	case reflect.String:
		v.SetString(unquote(data))
	case reflect.Bool:
		v.SetBool(data[0] == 't')
	case reflect.Float64:
		x, err := strconv.ParseFloat(string(data), 64)
		if err != nil {
			return fmt.Errorf("%.40s is not finite as a float64", data)
		}
		v.SetFloat(x)
	default:
		n, err := strconv.ParseInt(string(data), 10, v.Type().Bits())
		if err != nil {
			return fmt.Errorf("%.40s is not a whole number, or is too large", data)
		}
		v.SetInt(n)
	}
	return nil
}

// checkKind tells from its first byte whether a value suits type t.
func checkKind(data []byte, t reflect.Type) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	first, want := "-0123456789", "a number"
	switch t.Kind() {
	case reflect.Struct:
		first, want = "{", "an object"
	case reflect.Slice:
		first, want = "[", "a list"
	case reflect.String:
		first, want = `"`, "a string"
	case reflect.Bool:
		first, want = "tf", "true or false"
	}
	if strings.IndexByte(first, data[0]) < 0 {
		return fmt.Errorf("%#.20q is not %s", data, want)
	}
	return nil
}

func decodeList(data []byte, v reflect.Value) error {
	n, elem := 0, v.Type().Elem()
	for item := range items(data) {
		if err := checkKind(item, elem); err != nil {
			return atIndex(n, err)
		}
		n++
	}
	v.Grow(n)
	v.SetLen(n)
	i := 0
	for item := range items(data) {
		if err := decode(item, v.Index(i)); err != nil {
			return atIndex(i, err)
		}
		i++
	}
	return nil
}

// decodeFields fills a struct from an object, which may also have the fields in header.
func decodeFields(data []byte, v reflect.Value, header ...string) error {
	n := v.NumField()
	names := make([]string, n, n+len(header))
	for i := range n {
		names[i], _ = tag(v.Type().Field(i))
	}
	names = append(names, header...)
	seen := make([]bool, len(names))
	for name, value := range members(data) {
		i := slices.Index(names, name)
		switch {
		case i < 0:
			return fmt.Errorf("the field %.40q is unknown", name)
		case seen[i]:
			return fmt.Errorf("the field %q is given twice", name)
		case i < n:
			if err := decode(value, v.Field(i)); err != nil {
				return at(name, err)
			}
		}
		seen[i] = true
	}
	for i := range n {
		if name, optional := tag(v.Type().Field(i)); !seen[i] && !optional {
			return fmt.Errorf("the field %q is missing", name)
		}
	}
	return nil
}
