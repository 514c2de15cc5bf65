// Package syntax reads Go, JavaScript, TypeScript, Python, Rust and Java into
// one loose shape: tokens, nested by their brackets. It accepts any text.
package syntax

import (
	"slices"
	"strconv"
	"strings"
)

// Language decides how comments, strings and statements are written.
type Language int

// The languages. JavaScript includes TypeScript.
const (
	Unknown Language = iota
	Go
	JavaScript
	Python
	Rust
	Java
)

// Kind is what a Node is.
type Kind int

// The kinds of node.
const (
	Word Kind = iota + 1
	Number
	String // its Text is without quotes
	Op
	Group // its Text is the opening bracket; a Python block is a "{"
)

// Node is a token, or a bracketed run of them.
type Node struct {
	Kind Kind
	Text string
	Kids Expr
	Line int
	// Pattern marks a String that is a regular expression of JavaScript's.
	Pattern bool

	foreign bool // a name here, though a keyword in another language
	first   bool // on its line
	column  int
}

// Expr is a run of nodes.
type Expr []Node

// NewWord returns an expression of one word.
func NewWord(text string) Expr { return Expr{{Kind: Word, Text: text}} }

// NewCall returns name(arg).
func NewCall(name string, arg Expr) Expr {
	return Expr{{Kind: Word, Text: name}, {Kind: Group, Text: "(", Kids: arg}}
}

// Is reports whether n is one of these words, operators or brackets.
func (n Node) Is(texts ...string) bool {
	return n.Kind != String && !n.foreign && slices.Contains(texts, n.Text)
}

// StartsLine reports whether n is the first node on its line.
func (n Node) StartsLine() bool { return n.first }

// At returns the i-th node, counting from the end if i is negative, or a zero
// Node if there is none.
func (e Expr) At(i int) Node {
	if i < 0 {
		i += len(e)
	}
	if i < 0 || i >= len(e) {
		return Node{}
	}
	return e[i]
}

// Before returns the node before the i-th, or a zero Node.
func (e Expr) Before(i int) Node {
	return e[:i].At(-1)
}

// Index returns the place of the first top-level node that Is one of texts.
func (e Expr) Index(texts ...string) int {
	return slices.IndexFunc(e, func(n Node) bool { return n.Is(texts...) })
}

// Cut splits e around the first top-level node that Is one of texts.
func (e Expr) Cut(texts ...string) (before, after Expr, found bool) {
	if i := e.Index(texts...); i >= 0 {
		return e[:i:i], e[i+1:], true
	}
	return e, nil, false
}

// Split returns the non-empty parts between top-level separators.
func (e Expr) Split(separators ...string) []Expr {
	var parts []Expr
	for more := true; more; {
		var part Expr
		if part, e, more = e.Cut(separators...); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// Trim drops leading nodes that are one of texts.
func (e Expr) Trim(texts ...string) Expr {
	for len(e) > 0 && e[0].Is(texts...) {
		e = e[1:]
	}
	return e
}

// Bare drops parentheses that enclose the whole of e, unless they make a tuple.
func (e Expr) Bare() Expr {
	for len(e) == 1 && e[0].Is("(") && len(e[0].Kids) > 0 && e[0].Kids.Index(",") < 0 {
		e = e[0].Kids
	}
	return e
}

// Any reports whether a node at any depth satisfies test.
func (e Expr) Any(test func(Node) bool) bool {
	return slices.ContainsFunc(e, func(n Node) bool { return test(n) || n.Kids.Any(test) })
}

// Has reports whether a node at any depth Is one of texts.
func (e Expr) Has(texts ...string) bool {
	return e.Any(func(n Node) bool { return n.Is(texts...) })
}

// Float returns the value of a number.
func (e Expr) Float() (float64, bool) {
	if len(e) == 0 || len(e) > 2 || e.At(-1).Kind != Number {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(e.String(), " ", ""), 64)
	return value, err == nil
}

// String is the same for expressions that differ only in layout, quotes,
// semicolons and trailing commas.
func (e Expr) String() string {
	var out strings.Builder
	e.write(&out)
	return out.String()
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

func (e Expr) write(out *strings.Builder) {
	for i, n := range e {
		if n.Is(";") || n.Is(",") && i == len(e)-1 {
			continue
		}
		if i > 0 && n.Kind != Group && !n.Is(".") && !e[i-1].Is(".") {
			out.WriteByte(' ')
		}
		if n.Kind == String {
			out.WriteString(strconv.Quote(n.Text))
			continue
		}
		out.WriteString(n.Text)
		if n.Kind == Group {
			n.Kids.write(out)
			out.WriteString(closers[n.Text])
		}
	}
}
