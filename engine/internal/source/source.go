// Package source turns a file as people save it into plain text, and edits to
// that text back into the file's own bytes.
package source

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// ErrBinary reports a file that is not text in any supported encoding.
var ErrBinary = errors.New("the file is binary, not text")

var colourCode = regexp.MustCompile(`^\x1b\[[\d;]*m`)

// File is a decoded file.
type File struct {
	// Text is UTF-8 with no byte-order mark or colour codes, \n line ends and plain spaces.
	Text string

	raw   []byte
	order binary.ByteOrder // nil unless the file is UTF-16
}

// Edit replaces Text[Start:End].
type Edit struct {
	Start, End int
	With       string
}

// Decode reads UTF-8 or UTF-16. Bytes that are neither are Windows-1252.
func Decode(raw []byte) (*File, error) {
	f := &File{raw: raw, order: byteOrder(raw)}
	var text strings.Builder
	text.Grow(len(raw))
	controls := 0
	for _, r := range f.runes() {
		if r == 0 {
			return nil, ErrBinary
		}
		if r < ' ' && r != '\n' && r != '\t' && r != '\x1b' {
			controls++
		}
		text.WriteRune(r)
	}
	if controls > 2 && controls*20 > text.Len() {
		return nil, ErrBinary
	}
	f.Text = text.String()
	return f, nil
}

// byteOrder recognises UTF-16 by its mark, or by the zero halves of ASCII.
func byteOrder(raw []byte) binary.ByteOrder {
	switch {
	case len(raw) < 2 || len(raw)%2 != 0:
		return nil
	case raw[0] == 0xFF && raw[1] == 0xFE:
		return binary.LittleEndian
	case raw[0] == 0xFE && raw[1] == 0xFF:
		return binary.BigEndian
	case bytes.Count(raw, []byte{0})*8 < len(raw):
		return nil
	case raw[0] != 0 && raw[1] == 0:
		return binary.LittleEndian
	case raw[0] == 0 && raw[1] != 0:
		return binary.BigEndian
	}
	return nil
}

// runes yields each rune of Text with its offset in the raw bytes.
func (f *File) runes() iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		var previous rune
		for at := 0; at < len(f.raw); {
			r, size := f.decodeRune(f.raw[at:])
			if r == '\x1b' && f.order == nil {
				size = max(size, len(colourCode.Find(f.raw[at:min(at+32, len(f.raw))])))
			}
			skip := size > 1 && r == '\x1b' || r == '\uFEFF' || r == '\n' && previous == '\r'
			if !skip && !yield(at, plain(r)) {
				return
			}
			previous, at = r, at+size
		}
	}
}

func plain(r rune) rune {
	switch r {
	case '\r':
		return '\n'
	case '\u00A0', '\u202F':
		return ' '
	}
	return r
}

func (f *File) decodeRune(b []byte) (rune, int) {
	if f.order == nil {
		r, size := utf8.DecodeRune(b)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(b[0])
		}
		return r, size
	}
	r := rune(f.order.Uint16(b))
	if !utf16.IsSurrogate(r) {
		return r, 2
	}
	if len(b) < 4 {
		return utf8.RuneError, 2
	}
	return utf16.DecodeRune(r, rune(f.order.Uint16(b[2:]))), 4
}

// Apply returns the file's bytes with the edits made, in its own encoding and
// line ends. Of edits that overlap, the first is made.
func (f *File) Apply(edits []Edit) []byte {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Compare(a.Start, b.Start) })
	rawAt := f.rawOffsets(edits)
	newline := "\n"
	if bytes.Contains(f.raw, f.encode("\r\n")) {
		newline = "\r\n"
	}
	var out []byte
	copied := 0
	for _, e := range edits {
		if rawAt[e.Start] < copied {
			continue
		}
		out = append(out, f.raw[copied:rawAt[e.Start]]...)
		out = append(out, f.encode(strings.ReplaceAll(e.With, "\n", newline))...)
		copied = rawAt[e.End]
	}
	return append(out, f.raw[copied:]...)
}

// rawOffsets maps both ends of each edit to offsets in the raw bytes.
func (f *File) rawOffsets(edits []Edit) map[int]int {
	rawAt := map[int]int{}
	for _, e := range edits {
		rawAt[e.Start], rawAt[e.End] = len(f.raw), len(f.raw)
	}
	offset := 0
	for at, r := range f.runes() {
		if _, wanted := rawAt[offset]; wanted {
			rawAt[offset] = at
		}
		offset += utf8.RuneLen(r)
	}
	return rawAt
}

func (f *File) encode(s string) []byte {
	if f.order == nil {
		return []byte(s)
	}
	units := utf16.Encode([]rune(s))
	out := make([]byte, 2*len(units))
	for i, unit := range units {
		f.order.PutUint16(out[2*i:], unit)
	}
	return out
}
