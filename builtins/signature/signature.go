// Package signature finds the function signatures that an edit has changed, by
// their tokens and not by their layout.
package signature

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// languages reads the rest of the C family as Java, whose methods look the same.
var languages = map[syntax.Language]string{
	syntax.Go: ".go", syntax.Python: ".py .pyi", syntax.Rust: ".rs",
	syntax.JavaScript: ".js .jsx .mjs .cjs .ts .tsx .mts .cts",
	syntax.Java:       ".java .kt .scala .swift .php .dart .cs .c .h .cc .cpp .hpp",
}

// declarationLine finds the functions of any other language that has a keyword for them.
var declarationLine = regexp.MustCompile(`(?m)^[ \t]*(?:defp?|function|sub) +[\w.:?!]+(?:\([^)]*\))?`)

// Changed lists the signatures that a file had before, and no longer has. A
// function that is added, or local to another, is no one's contract.
func Changed(file, before, after string) (lost []string) {
	kept := map[string]int{}
	for _, signature := range declared(file, after) {
		kept[signature]++
	}
	for _, signature := range declared(file, before) {
		if kept[signature]--; kept[signature] < 0 {
			lost = append(lost, signature)
		}
	}
	return lost
}

func declared(file, source string) (signatures []string) {
	for language, extensions := range languages {
		if slices.Contains(strings.Fields(extensions), strings.ToLower(path.Ext(file))) {
			return collect(language, syntax.Parse(language, source))
		}
	}
	for _, line := range declarationLine.FindAllString(source, -1) {
		signatures = append(signatures, strings.Join(strings.Fields(line), " "))
	}
	return signatures
}

func collect(language syntax.Language, e syntax.Expr) (signatures []string) {
	for i := 0; i < len(e); i++ {
		start, body := header(language, e, i)
		if body < 0 {
			signatures = append(signatures, collect(language, e[i].Kids)...)
			continue
		}
		for e.Before(start).Is("async", "static") {
			start--
		}
		signatures = append(signatures, e[start:body].String())
		if i = body; e[body].Is("=>") && e.At(body+1).Is("{") {
			i++
		}
	}
	return signatures
}

// header finds the declaration that e[i] begins or names, and where its body
// begins. That is negative if there is none.
func header(language syntax.Language, e syntax.Expr, i int) (start, body int) {
	name, next := e[i], e.At(i+1)
	switch {
	case name.Kind != syntax.Word:
	case name.Is("func", "def", "fn", "function"):
		isMethod := next.Is("(") && e.At(i+2).Kind == syntax.Word && e.At(i+3).Is("(")
		isExported := name.Is("function") && e.Before(i).Is("default")
		if next.Kind == syntax.Word || next.Is("*") || isMethod || isExported {
			return i, bodyOf(language, e, i+1)
		}
	case language == syntax.JavaScript && next.Is("=", ":"):
		return i, assigned(e, i+2)
	case language != syntax.JavaScript && language != syntax.Java, !next.Is("("), isStatement(e, i):
	case e.At(i+2).Is("{", ":", "throws", "const", "->"):
		if language == syntax.Java && i > 0 && e[i-1].Line == name.Line {
			return i - 1, bodyOf(language, e, i+1) // with its type
		}
		return i, bodyOf(language, e, i+1)
	}
	return i, -1
}

// isStatement tells "if (…) {" and "ok ? call(…) : {" from a method.
func isStatement(e syntax.Expr, i int) bool {
	return e[i].Is("if", "for", "foreach", "while", "switch", "catch", "with", "try", "using", "synchronized", "when", "return") ||
		e.Before(i).Is(".", "?", "=", "new", "case", "extends")
}

// assigned finds the body of the function that starts at e[i], if one does.
func assigned(e syntax.Expr, i int) int {
	if e.At(i).Is("async") {
		i++
	}
	switch value, next := e.At(i), e.At(i+1); {
	case next.Is("=>"):
		return i + 1
	case value.Is("function", "<"), value.Is("(") && next.Is(":"):
		return bodyOf(syntax.JavaScript, e, i)
	}
	return -1
}

// longestHeader bounds the search for a body, in tokens.
const longestHeader = 60

// bodyOf finds the body that follows the parameters at or after e[from]. Braces
// that belong to a type are passed over.
func bodyOf(language syntax.Language, e syntax.Expr, from int) int {
	hasParameters := false
	for i := from; i < min(len(e), from+longestHeader); i++ {
		isType := language != syntax.Python && e[i-1].Is("interface", "struct", ":", "|", "&", "<", ",")
		switch n := e[i]; {
		case n.Is("("):
			hasParameters = true
		case hasParameters && (n.Is("{") && !isType || n.Is("=>", ";")):
			return i
		case n.Is("=", ";"), language == syntax.Python && n.Line > e[i-1].Line && n.Kind == syntax.Word && !e[i-1].Is("->"):
			return -1
		}
	}
	return -1
}
