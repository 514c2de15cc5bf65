// Package tree reads JSON and YAML into one tree that knows where each value
// stands, so that problems have lines and a value can be changed in place.
package tree

import (
	"fmt"
	"strings"
)

// Kind is a value's type.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Scalar
	List
	Object
)

// These bound recursion and memory.
const (
	maxDepth  = 100
	maxValues = 1_000_000
)

// Node is a value. Its methods treat nil as a value that is missing.
type Node struct {
	Kind  Kind
	Key   string  // its name, in an object
	Items []*Node // a list's values or an object's members
	Line  int

	text       string
	keyAt      int // where its name starts
	start, end int // in YAML, end holds only for one-word scalars
	yaml, flow bool
}

// SyntaxError is text that is not valid JSON or YAML.
type SyntaxError struct {
	Line    int
	Message string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Get returns the first member with one of the names, whatever its letter case
// and word separators, or nil. A null counts as missing.
func (n *Node) Get(names ...string) *Node {
	for _, name := range names {
		if member := n.member(name); member != nil && member.Kind != Null {
			return member
		}
	}
	return nil
}

func (n *Node) member(name string) *Node {
	if !n.Is(Object) {
		return nil
	}
	for _, member := range n.Items {
		if SameKey(member.Key, name) {
			return member
		}
	}
	return nil
}

// SameKey reports whether two names differ only in case and word separators.
func SameKey(a, b string) bool {
	return strings.EqualFold(squeeze(a), squeeze(b))
}

func squeeze(key string) string {
	if !strings.ContainsAny(key, "_- ") {
		return key
	}
	return separators.Replace(key)
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Is reports whether the value is present and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Text returns a scalar as written, or "".
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.text
}

// Word returns a scalar trimmed and in lower case, for comparing.
func (n *Node) Word() string { return strings.ToLower(strings.TrimSpace(n.Text())) }

// True reports whether a scalar says yes.
func (n *Node) True() bool {
	word := n.Word()
	return word == "true" || word == "yes" || word == "1"
}

// Values returns a list's values. Any other value is a list of one.
func (n *Node) Values() []*Node {
	switch {
	case n == nil || n.Kind == Null:
		return nil
	case n.Kind == List:
		return n.Items
	}
	return []*Node{n}
}

// Outline returns the value as Markdown: text as it is, the rest as a list.
func (n *Node) Outline() string {
	if n == nil || len(n.Items) == 0 {
		return strings.TrimSpace(n.Text())
	}
	var lines []string
	for _, item := range n.Items {
		text := item.Outline()
		switch {
		case text == "":
			continue
		case item.Key != "" && len(item.Items) > 0:
			text = item.Key + ":\n" + text
		case item.Key != "":
			text = item.Key + ": " + text
		case len(item.Items) > 0:
			text = strings.TrimPrefix(strings.ReplaceAll(text, "\n- ", "\n"), "- ")
		}
		lines = append(lines, "- "+strings.ReplaceAll(text, "\n", "\n  "))
	}
	return strings.Join(lines, "\n")
}

// IsYAML reports whether the value was read from YAML.
func (n *Node) IsYAML() bool { return n.yaml }
