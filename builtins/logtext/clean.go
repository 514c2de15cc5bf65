// Package logtext makes the output of other programs safe to store and show:
// no terminal escapes, no secrets, and a bounded size.
package logtext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const escape = '\x1b'

// Clean returns s as valid UTF-8 with no escape sequences, no marks that
// reorder text, and no control characters but newline and tab. A carriage
// return ends a line.
func Clean(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == escape:
			size = escapeLength(s)
		case r == '\r':
			if !strings.HasPrefix(s, "\r\n") && !strings.HasPrefix(s, "\r\r") {
				out.WriteByte('\n')
			}
		case r == '\n', r == '\t', !unicode.IsControl(r) && !reorders(r):
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// Line is Clean on one line, with each run of white space as one space.
func Line(s string) string {
	return strings.Join(strings.Fields(Clean(s)), " ")
}

// Clip returns at most limit bytes of s: its start and, at greater length, its
// end, where programs put their conclusions. It never splits a character.
func Clip(s string, limit int) string {
	if limit = max(limit, 0); len(s) <= limit {
		return s
	}
	gap := "…"
	if limit >= 1024 {
		gap = Gap(int64(len(s)))
	}
	room := limit - len(gap)
	if room <= 0 {
		return s[:runeStart(s, limit)]
	}
	head := runeStart(s, room/3)
	tail := len(s) - (room - head)
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	if limit >= 1024 {
		gap = Gap(int64(tail - head))
	}
	return s[:head] + gap + s[tail:]
}

// Gap is the line that stands for omitted bytes.
func Gap(omitted int64) string {
	return fmt.Sprintf("\n[… %d bytes omitted …]\n", omitted)
}

func runeStart(s string, at int) int {
	for at > 0 && !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

func reorders(r rune) bool {
	return r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// escapeLength measures the ECMA-48 sequence at the start of s. One that is
// never finished hides no text: only its introducer is counted.
func escapeLength(s string) int {
	if len(s) < 2 {
		return 1
	}
	switch s[1] {
	case '[':
		return throughFinalByte(s, 2, '?')
	case ']', 'P', 'X', '^', '_':
		end := 2 + strings.IndexAny(s[2:], "\a\x1b\n")
		if end < 2 || s[end] == '\n' {
			return 2
		}
		return end // the terminator is a control or a sequence of its own
	}
	return throughFinalByte(s, 1, '/')
}

func throughFinalByte(s string, from int, lastParameter byte) int {
	end := from
	for end < len(s) && s[end] >= ' ' && s[end] <= lastParameter {
		end++
	}
	if end < len(s) && s[end] > lastParameter && s[end] <= '~' {
		return end + 1
	}
	return from
}

// Shorten is [Line], cut to a width in characters.
func Shorten(text string, width int) string {
	runes := []rune(Line(text))
	if len(runes) > width {
		runes = append(runes[:width-1], '…')
	}
	return string(runes)
}
