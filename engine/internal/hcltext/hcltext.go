// Package hcltext writes values as HCL, so that text from a log stays text.
package hcltext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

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
