package syntax

import "slices"

var continuations = []string{"else", "elif", "catch", "except", "finally"}

// Statements splits a file or a block. An if keeps its else, and a try its
// handlers.
func Statements(language Language, e Expr) []Expr {
	var statements []Expr
	start := 0
	for i := 0; i <= len(e); i++ {
		if i < len(e) && !endsBefore(language, e[start:i], e[i]) {
			continue
		}
		statement := e[start:i:i].Trim(";")
		if statement.At(-1).Is(";") {
			statement = statement[:len(statement)-1]
		}
		if len(statement) > 0 {
			statements = append(statements, statement)
		}
		start = i
	}
	return statements
}

func endsBefore(language Language, statement Expr, next Node) bool {
	last := statement.At(-1)
	switch {
	case len(statement) == 0 || next.Is(continuations...):
		return false
	case last.Is(";"):
		closed := statement.At(-2).Is("{") && (statement.Index(":=") < 0 || statement.Index(";") < len(statement)-1)
		return language != Go || next.first || closed || !statement[0].Is("if", "for", "switch")
	case language == Python:
		return next.first
	case language == Rust || language == Java:
		return last.Is("{") && (next.Kind == Word || next.Is("#", "@", "{"))
	case !next.first:
		return language == JavaScript && last.Is("{") && next.Kind == Word && statement[0].Is("if", "for", "try", "function", "while")
	case language == JavaScript && (last.Is("else") || last.Is("(") && statement.At(-2).Is("if", "for", "while")):
		return false
	}
	ends := last.Kind != Op || last.Is("++", "--", "!")
	return ends && (language == Go || next.Kind != Op || next.Is("++", "--", "!", "@"))
}

// indented turns the bodies of Python's compound statements into groups.
func indented(nodes Expr, depth int) Expr {
	var out Expr
	for len(nodes) > 0 {
		line := nodes[:until(nodes, func(n Node) bool { return n.first })]
		head, _, found := line.Cut(":")
		if !found || depth > maxDepth || !line[0].Is("def", "async", "class", "if", "elif", "else", "for", "while", "with", "try", "except", "finally", "match", "case") {
			out, nodes = append(out, line...), nodes[len(line):]
			continue
		}
		end := until(nodes, func(n Node) bool { return n.first && n.column <= line[0].column })
		body := Node{Kind: Group, Text: "{", Line: line[0].Line, Kids: indented(nodes[len(head)+1:end], depth+1)}
		out, nodes = append(append(out, head...), body), nodes[end:]
	}
	return out
}

// until returns the place of the first node after the first that satisfies
// stop, or the length.
func until(nodes Expr, stop func(Node) bool) int {
	if i := slices.IndexFunc(nodes[1:], stop); i >= 0 {
		return i + 1
	}
	return len(nodes)
}
