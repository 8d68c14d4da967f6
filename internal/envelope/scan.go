package envelope

import (
	"bytes"
	"encoding/json"
	"iter"
)

// The functions here cut up JSON that is known to be valid, without copying it.

// items yields the values of a list, or the names and values of an object in turn.
func items(data []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		start, depth := 1, 0
		for i := 1; i < len(data); i++ {
			if !punctuation[data[i]] {
				continue
			}
			switch data[i] {
			case '"':
				for i++; data[i] != '"'; i++ {
					if data[i] == '\\' {
						i++
					}
				}
				continue
			case '[', '{':
				depth++
			case ']', '}':
				depth--
			}
			if depth < 0 || depth == 0 && (data[i] == ',' || data[i] == ':') {
				if item := bytes.TrimSpace(data[start:i]); len(item) == 0 || !yield(item) {
					return
				}
				start = i + 1
			}
		}
	}
}

var punctuation = [256]bool{'"': true, '[': true, ']': true, '{': true, '}': true, ',': true, ':': true}

// members yields the fields of an object.
func members(data []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var name []byte
		for item := range items(data) {
			if name == nil {
				name = item
				continue
			}
			if !yield(unquote(name), item) {
				return
			}
			name = nil
		}
	}
}

func unquote(data []byte) string {
	if bytes.IndexByte(data, '\\') < 0 {
		return string(data[1 : len(data)-1])
	}
	var s string
	_ = json.Unmarshal(data, &s) // It is a valid string.
	return s
}
