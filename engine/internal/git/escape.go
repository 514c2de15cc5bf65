package git

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// maxEscaped leaves room for two names and a time in one 255-byte file name.
const maxEscaped = 80

// Escape makes any name safe as one component of a ref or a path. Different
// names stay different, and plain ones such as "T5", "2.1" and "my-plan" stay
// as they are. Other bytes become "+XX": build tools trip over a "%" in a path.
func Escape(name string) string {
	var out strings.Builder
	for i := range len(name) {
		if isPlain(name, i) {
			out.WriteByte(name[i])
		} else {
			fmt.Fprintf(&out, "+%02X", name[i])
		}
	}
	escaped := out.String()
	if escaped != "" && len(escaped) <= maxEscaped {
		return escaped
	}
	sum := sha256.Sum256([]byte(name))
	suffix := fmt.Sprintf("++%x", sum[:8])
	return escaped[:min(len(escaped), maxEscaped-len(suffix))] + suffix
}

func isPlain(name string, i int) bool {
	switch c := name[i]; c {
	case '-':
		return i > 0
	case '.':
		return i > 0 && i < len(name)-1 && name[i-1] != '.' && !strings.EqualFold(name[i:], ".lock")
	default:
		return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
	}
}

var globCharacters = regexp.MustCompile(`[*?\[\]{}\\ ]`)

// Literal returns the glob, or gitignore pattern, that matches only the given path.
func Literal(file string) string { return globCharacters.ReplaceAllString(file, `\$0`) }
