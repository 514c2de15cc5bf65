package suite

import (
	"cmp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// run is the arguments of one run of a parameterised test.
type run struct {
	args  []syntax.Expr
	marks syntax.Expr
}

// parameters returns the runs that a test's marks ask for.
func (w *walker) parameters(fn *function, s *scope) []run {
	runs := []run{{}}
	var cases []run
	for _, mark := range fn.marks {
		args := mark.Kids.At(-1).Kids
		switch markName(mark) {
		case "parametrize":
			runs = product(runs, w.parametrize(w.resolveAll(args.Split(","), s)))
		case "case", "test_case":
			given, _, _ := args.Cut(";")
			cases = append(cases, run{args: w.resolveAll(given.Split(","), s)})
		case "ValueSource":
			for _, item := range annotationValues(args) {
				cases = append(cases, run{args: []syntax.Expr{item}})
			}
		case "CsvSource":
			cases = append(cases, csvRuns(annotationValues(args), cmp.Or(argument(args.Split(","), -1, "delimiter").At(0).Text, ","))...)
		case "MethodSource", "expand":
			cases = append(cases, w.sourceRuns(args, s)...)
		}
	}
	if len(cases) > 0 {
		return cases
	}
	return runs
}

func product(left, right []run) []run {
	var runs []run
	for _, l := range left {
		for _, r := range right {
			if len(runs) < maxRows {
				runs = append(runs, run{slices.Concat(l.args, r.args), slices.Concat(l.marks, r.marks)})
			}
		}
	}
	return runs
}

func (w *walker) parametrize(args []syntax.Expr) []run {
	var names []string
	argument(args, 0, "argnames").Any(func(n syntax.Node) bool {
		if n.Kind == syntax.String {
			names = append(names, strings.Fields(strings.ReplaceAll(n.Text, ",", " "))...)
		}
		return false
	})
	var runs []run
	for _, row := range w.rowsOrEach(argument(args, 1, "argvalues")) {
		var r run
		items, isList := elements(row)
		if marks := argument(items, -1, "marks"); marks != nil {
			r.marks = syntax.Expr{{Kind: syntax.Group, Line: marks.At(-1).Line, Kids: marks}}
		}
		for i, name := range names {
			item := row
			if isList && i < len(items) && (len(names) > 1 || row.At(-2).Is("param")) {
				item = items[i]
			} else if len(names) > 1 {
				item = slices.Concat(row, op("."), syntax.NewWord(name))
			}
			r.args = append(r.args, keyword(name, item))
		}
		runs = append(runs, r)
	}
	return runs
}

func annotationValues(args syntax.Expr) []syntax.Expr {
	if i := args.Index("{"); i >= 0 {
		return args[i].Kids.Split(",")
	}
	return []syntax.Expr{{args.At(-1)}}
}

func csvRuns(values []syntax.Expr, delimiter string) []run {
	var runs []run
	for _, v := range values {
		for line := range strings.Lines(strings.TrimSpace(v[0].Text)) {
			var r run
			for cell := range strings.SplitSeq(line, delimiter) {
				cell = strings.TrimSpace(cell)
				arg := syntax.Parse(syntax.Java, cell)
				if _, isNumber := arg.Float(); !isNumber && !arg.At(0).Is("true", "false") {
					arg = reasonText(strings.Trim(cell, "'"))
				}
				r.args = append(r.args, arg)
			}
			runs = append(runs, r)
		}
	}
	return runs
}

// sourceRuns reads rows from a list, or from the method that a string names.
func (w *walker) sourceRuns(args syntax.Expr, s *scope) []run {
	table := w.resolve(args, s)
	if fn := s.vars[args.At(0).Text].fn; fn != nil {
		table = w.call(fn, nil, s.child())
	}
	var runs []run
	for _, row := range w.rowsOrEach(table) {
		items, ok := elements(row)
		if !ok {
			items = []syntax.Expr{row}
		}
		runs = append(runs, run{args: items})
	}
	return runs
}
