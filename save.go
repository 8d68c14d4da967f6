package sigmoidnet

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/x/sigmoidnet/internal/atomicfile"
	"github.com/x/sigmoidnet/internal/envelope"
)

// ErrModelFile is the cause of the error from [Load] or an UnmarshalJSON method
// when the data is damaged, cut short, not finite, larger than 512 MiB, of
// another type or of a newer format.
var ErrModelFile = errors.New("bad model file")

// Save writes a [Model], [PiecewiseLinear], [TableModel] or [Forecaster] to a
// file, as JSON that [Load] reads back bit for bit. Whatever fails, and even if
// the process is killed, the path holds the earlier file or the whole new one.
func Save(path string, model json.Marshaler) error {
	if isNil(model) {
		return errors.New("sigmoidnet: the model to save is nil")
	}
	data, err := model.MarshalJSON()
	if err != nil {
		return err
	}
	err = atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(append(data, '\n'))
		return err
	})
	if err != nil {
		return fmt.Errorf("sigmoidnet: %w", err)
	}
	return nil
}

// Load reads a file that [Save] wrote into model, which points to a value of
// the type that was saved. After an error that value is as it was.
func Load(path string, model json.Unmarshaler) error {
	if isNil(model) {
		return errors.New("sigmoidnet: the model to load into is nil")
	}
	data, err := readModelFile(path)
	if err != nil {
		return fmt.Errorf("sigmoidnet: %w", err)
	}
	// Some editors start a file with a byte-order mark.
	if err := model.UnmarshalJSON(bytes.TrimPrefix(data, []byte("\ufeff"))); err != nil {
		return fmt.Errorf("sigmoidnet: %s: %w", path, unprefixed{err})
	}
	return nil
}

func readModelFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var b bytes.Buffer
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		if info.Size() > envelope.MaxSize {
			return nil, fmt.Errorf("%s: %w: %w", path, ErrModelFile, envelope.ErrTooLarge)
		}
		b.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err = b.ReadFrom(io.LimitReader(f, envelope.MaxSize+1))
	return b.Bytes(), err
}

// marshalAs is the MarshalJSON of the type called kind. file points to a
// struct with json tags, as package envelope describes.
func marshalAs(kind string, file any) ([]byte, error) {
	data, err := envelope.Marshal(kind, file)
	if err != nil {
		return nil, fmt.Errorf("sigmoidnet: cannot save the %s: %s", kind, innermost(err))
	}
	return data, nil
}

// unmarshalAs is the UnmarshalJSON of the type called kind. It decodes an F,
// which build checks and converts, and changes *dst only if all is well.
func unmarshalAs[T, F any](kind string, dst *T, data []byte, build func(*F) (*T, error)) error {
	if dst == nil {
		return fmt.Errorf("sigmoidnet: the %s to load into is nil", kind)
	}
	var file F
	var v *T
	err := envelope.Unmarshal(data, kind, &file)
	if err == nil {
		v, err = build(&file)
	}
	if err != nil {
		return fmt.Errorf("sigmoidnet: %w: %s", ErrModelFile, innermost(err))
	}
	*dst = *v
	return nil
}

// innermost words an error without the openings that a nested model repeats.
func innermost(err error) string {
	return strings.NewReplacer("sigmoidnet: ", "", ErrModelFile.Error()+": ", "").Replace(err.Error())
}

// unprefixed is an error without its opening "sigmoidnet: ".
type unprefixed struct{ error }

func (e unprefixed) Error() string { return strings.TrimPrefix(e.error.Error(), "sigmoidnet: ") }
func (e unprefixed) Unwrap() error { return e.error }
