package dialect

import "strings"

// separators are tried in order, since the later ones also occur inside cells.
const separators = "\t;,|"

// separator returns the separator that leaves the most of the opening lines
// inside numbers and dates.
func separator(text string) rune {
	var lines []string
	for line := range strings.Lines(text) {
		if lines = append(lines, line); len(lines) == sampleRows {
			break
		}
	}
	head := strings.Join(lines, "")
	best, most := ',', 0
	for _, sep := range separators {
		if !strings.ContainsRune(head, sep) {
			continue
		}
		score, r := 0, newReader([]byte(head), sep)
		for fields, err := r.Read(); err == nil; fields, err = r.Read() {
			if len(fields) == 1 {
				continue
			}
			score++
			for _, f := range fields {
				if f = trim(f); classify(f).isValue() {
					score += len(f)
				}
			}
		}
		if score > most {
			best, most = sep, score
		}
	}
	if best == ',' && oneColumn(lines) {
		return ';'
	}
	return best
}

// oneColumn reports whether the commas in lines lie inside the numbers of a
// single column: its header has none or, with no header, some number has none.
func oneColumn(lines []string) bool {
	header, numbers, commas, others := "", 0, 0, 0
	for _, line := range lines {
		line = trim(line)
		switch c := classify(line); {
		case c == numeric:
			numbers++
			commas += min(strings.Count(line, ","), 1)
		case commas == 0:
			header = line
		case c != blank:
			others++
		}
	}
	if commas == 0 || others > numbers/4 || strings.Contains(header, ",") {
		return false
	}
	return commas < numbers || header != "" && !isRemark(header)
}
