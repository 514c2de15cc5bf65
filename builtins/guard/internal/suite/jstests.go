package suite

import (
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	jsTests  = []string{"test", "it", "specify", "xit", "xtest", "fit", "It", "XIt", "PIt", "FIt"}
	jsGroups = []string{"describe", "suite", "context", "xdescribe", "xcontext", "fdescribe", "Describe", "Context", "XDescribe", "PDescribe", "FDescribe"}
)

func isJSTest(n syntax.Node) bool {
	return n.Is(jsTests...) || n.Is(jsGroups...)
}

// jsTest walks a call such as it("name", fn) or describe.each(rows)("name", fn),
// which Ginkgo has too, and reports whether c is one.
func (w *walker) jsTest(c chain, line int, outer *scope) bool {
	if len(c) > 1 && c[0].name == "t" {
		c = c[1:] // a subtest
	}
	if name := c[0].name; w.imported[name] == "node:test" && name != "mock" && !slices.Contains(jsGroups, name) {
		c = append(chain{{name: "test", args: c[0].args, called: c[0].called}}, c[1:]...) // under any name
	}
	args := c.last().args
	if len(args) < 2 || !isJSTest(syntax.Node{Text: c[0].name}) || w.language != syntax.JavaScript && w.language != syntax.Go {
		return false
	}
	var fn *function
	for _, arg := range args[1:] {
		if fn == nil {
			fn = w.callable(arg, outer)
		}
	}
	if fn == nil {
		return false
	}
	for _, row := range w.eachRows(c, outer) {
		s := outer.child()
		s.test, s.testAt = strings.TrimPrefix(s.test+" > "+title(args[0]), " > "), w.at(line)
		w.jsModifiers(c, line, s)
		w.jsOptions(args[1], line, s)
		if slices.Contains(jsTests, c[0].name) {
			w.runTest(fn, row, s)
		} else {
			w.call(fn, row, s)
		}
	}
	return true
}

func title(e syntax.Expr) string {
	if len(e) == 1 {
		return e[0].Text
	}
	return e.String()
}

func (w *walker) jsModifiers(c chain, line int, s *scope) {
	switch c[0].name[0] {
	case 'x', 'X', 'P':
		w.block(s, Skipped, line, "skip")
	case 'f', 'F':
		w.mark(Focus, line, "")
	}
	for _, link := range c[1:] {
		switch link.name {
		case "only":
			w.mark(Focus, line, "")
		case "skip", "todo", "fixme", "fails", "failing", "fail":
			w.block(s, Skipped, line, "skip")
		case "skipIf", "runIf", "if", "todoIf":
			s.guard(Guard{Place: w.at(line), Kind: Skipped, condition: slices.Concat(reasonText(link.name), w.resolve(link.arg(0), s))})
		}
	}
}

func (w *walker) jsOptions(options syntax.Expr, line int, s *scope) {
	for _, f := range fieldsOf(w.resolveUnlessFunction(options, s)) {
		if holds, known := truth(f.value); known && !holds {
			continue
		}
		switch f.key {
		case "only":
			w.mark(Focus, line, "")
		case "retry", "retries":
			if f.value.String() != "0" {
				w.mark(Bypass, line, "retries "+f.value.String())
			}
		case "skip", "todo", "fails", "expectFailure":
			if isLiteral(f.value) {
				w.block(s, Skipped, line, "skip")
			} else {
				s.guard(Guard{Place: w.at(line), Kind: Skipped, condition: f.value})
			}
		}
	}
}

func (w *walker) resolveUnlessFunction(e syntax.Expr, s *scope) syntax.Expr {
	if w.literal(e) != nil {
		return nil
	}
	return w.resolve(e, s)
}

// eachRows returns the arguments of each run of a test.
func (w *walker) eachRows(c chain, s *scope) [][]syntax.Expr {
	i := slices.IndexFunc(c, func(l link) bool { return l.name == "each" || l.name == "for" })
	if i < 0 {
		return [][]syntax.Expr{nil}
	}
	if isText(c[i].arg(0)) {
		return templateRows(c[i].arg(0)[0].Text)
	}
	var rows [][]syntax.Expr
	for _, row := range w.rowsOrEach(w.resolve(c[i].arg(0), s)) {
		if len(row) == 1 && row[0].Is("[") && c[i].name == "each" {
			rows = append(rows, row[0].Kids.Split(","))
		} else {
			rows = append(rows, []syntax.Expr{row})
		}
	}
	return rows
}

// templateRows reads a table written as a template: a line of headings, then
// lines of ${values}.
func templateRows(table string) [][]syntax.Expr {
	heading, body, _ := strings.Cut(strings.TrimSpace(table), "\n")
	names := strings.Split(heading, "|")
	var rows [][]syntax.Expr
	for line := range strings.Lines(body) {
		var record []string
		for i, cell := range syntax.Parse(syntax.JavaScript, line).Split("|") {
			record = append(record, names[min(i, len(names)-1)]+":"+cell.At(-1).Kids.String())
		}
		rows = append(rows, []syntax.Expr{syntax.Parse(syntax.JavaScript, "{"+strings.Join(record, ",")+"}")})
	}
	return rows
}

// maySkip reads (ready ? it : it.skip)(...), and the same through a variable.
func (w *walker) maySkip(e syntax.Expr, s *scope) bool {
	if w.language != syntax.JavaScript || len(e) != 2 || !e[1].Is("(") {
		return false
	}
	chosen := slices.Concat(e[0].Kids, s.vars[e[0].Text].expr)
	return chosen.Any(isJSTest) && chosen.Has("skip", "todo", "xit", "xtest", "xdescribe")
}
