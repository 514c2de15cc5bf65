package dsl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Format gives a file in the standard layout, as UTF-8 with the line ends that
// it had. A file that is already laid out so comes back byte for byte.
func Format(file File) ([]byte, error) {
	var r reporter
	source := r.parse(file).Source
	if err := r.err(); err != nil {
		return nil, err
	}
	formatted := hclwrite.Format(source)
	if bytes.Equal(formatted, source) {
		return file.Source, nil
	}
	if bytes.Contains(file.Source, []byte("\r\n")) {
		formatted = bytes.ReplaceAll(formatted, []byte("\n"), []byte("\r\n"))
	}
	return formatted, nil
}

// Quote writes any text as one HCL string that reads back as that text, and
// can never be read as anything else.
func Quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for i, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case r > 0xffff && !unicode.IsPrint(r):
			fmt.Fprintf(&b, `\U%08x`, r)
		// Doubling the sign would not do: HCL has no way to write $${ with it.
		case !unicode.IsPrint(r), r == '{' && i > 0 && (text[i-1] == '$' || text[i-1] == '%'):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
}

// FromJSON writes a JSON value as an HCL expression, one attribute to a line.
func FromJSON(data []byte) (string, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return "", err
	}
	return literal(value), nil
}

func literal(value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case string:
		return Quote(value)
	case []any:
		items := make([]string, len(value))
		for i, item := range value {
			items[i] = literal(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case map[string]any:
		text := "{\n"
		for _, key := range slices.Sorted(maps.Keys(value)) {
			name := key
			if !hclsyntax.ValidIdentifier(key) || key == "for" {
				name = Quote(key)
			}
			text += name + " = " + literal(value[key]) + "\n"
		}
		return text + "}"
	}
	return fmt.Sprint(value)
}
