package cli

// Choose returns the parser of a flag that takes one of a few words, which list names.
func Choose[T any](dst *T, list string, choices map[string]T) func(string) error {
	return choose(dst, list, choices)
}
