package tree

import "strings"

// Relaxed blanks what people and models put in JSON that is not JSON: comments,
// trailing commas, and a Markdown fence around it. Every offset stays the same.
func Relaxed(text string) string {
	out := []byte(text)
	comma := -1 // the last comma, while no value has followed it
	for i := 0; i < len(text); {
		rest := text[i:]
		size := 1
		switch {
		case rest[0] == '"':
			size, comma = stringSize(rest), -1
		case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "```"):
			size = blankTo(out[i:], rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			size = blankTo(out[i:], rest, "*/")
		case rest[0] == ',':
			comma = i
		case (rest[0] == '}' || rest[0] == ']') && comma >= 0:
			out[comma], comma = ' ', -1
		case !strings.ContainsRune(" \t\n", rune(rest[0])):
			comma = -1
		}
		i += size
	}
	return string(out)
}

func stringSize(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(s)
}

// blankTo blanks out as far as the first end in text, and returns how far that is.
func blankTo(out []byte, text, end string) int {
	size := len(text)
	if at := strings.Index(text, end); at >= 0 {
		size = at + len(end)
	}
	for i := range size {
		if out[i] != '\n' {
			out[i] = ' '
		}
	}
	return size
}
