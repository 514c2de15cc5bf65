// Package view draws the state of a run for a terminal: once, as text, or live.
package view

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"runplan/builtins/logtext"
)

// ink is a colour of the terminal's own palette, so that it suits any theme.
type ink int

const (
	plain ink = iota
	faint
	bold
	good
	bad
	busy
	warning
)

func (i ink) paint(text string) string {
	style := lipgloss.NewStyle()
	switch i {
	case plain:
		return text
	case faint:
		style = style.Faint(true)
	case bold:
		style = style.Bold(true)
	case good:
		style = style.Foreground(lipgloss.Green)
	case bad:
		style = style.Foreground(lipgloss.Red)
	case busy:
		style = style.Foreground(lipgloss.Cyan)
	case warning:
		style = style.Foreground(lipgloss.Yellow)
	}
	return style.Render(text)
}

// clean makes one line of outside text. It also takes joined emoji apart,
// since terminals disagree on their width.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && (unicode.In(r, unicode.Cf, unicode.Variation_Selector) || r >= '\U0001F3FB' && r <= '\U0001F3FF') {
			return -1
		}
		return r
	}, logtext.Line(text))
}

func cut(text string, width int) string { return ansi.Truncate(text, max(width, 0), "…") }

// left and right fit text into exactly width cells.
func left(text string, width int) string {
	text = cut(text, width)
	return text + spaces(width-ansi.StringWidth(text))
}

func right(text string, width int) string { return spaces(width-ansi.StringWidth(text)) + text }

// spread puts one text at each end of a line, and shortens the first if need be.
func spread(first, last string, width int) string {
	if last == "" {
		return cut(first, width)
	}
	return left(first, width-ansi.StringWidth(last)-2) + "  " + last
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// listed joins the parts that are not empty.
func listed(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}

// span writes a time in at most six cells, up to a hundred hours.
func span(seconds float64) string {
	switch s := int(max(seconds, 0)); {
	case s < 60:
		return fmt.Sprintf("%ds", s)
	case s < 3600:
		return fmt.Sprintf("%dm%02ds", s/60, s%60)
	default:
		return fmt.Sprintf("%dh%02dm", s/3600, s/60%60)
	}
}

func countdown(seconds float64) string { return span(math.Ceil(seconds)) }

func dollars(amount float64) string {
	if amount <= 0 {
		return ""
	}
	return fmt.Sprintf("$%.2f", amount)
}
