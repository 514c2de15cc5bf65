package suite

import (
	"slices"
	"strconv"
	"strings"

	"runplan/builtins/internal/syntax"
)

const (
	maxRows    = 2000
	maxCounted = 20 // passes of a loop that only counts
)

type field struct {
	key   string
	value syntax.Expr
}

// record returns the braces of a literal such as {a: 1} or &T{A: 1}.
func record(e syntax.Expr) (syntax.Expr, bool) {
	e = e.Bare()
	if !e.At(-1).Is("{") || e[:len(e)-1].Index("(", "=>", "->", "?", "|", "||", "func", "match") >= 0 {
		return nil, false
	}
	return e.At(-1).Kids, true
}

// fieldsOf returns the keyed fields of a record.
func fieldsOf(e syntax.Expr) []field {
	kids, _ := record(e)
	var fields []field
	for _, part := range kids.Split(",") {
		if part.At(1).Is(":") {
			fields = append(fields, field{part[0].Text, part[2:]})
		}
	}
	return fields
}

// elements returns the items of a list, tuple or array literal.
func elements(e syntax.Expr) ([]syntax.Expr, bool) {
	e = e.Bare()
	for e.At(-1).Is("(") && e.At(-2).Is("iter", "into_iter", "copied", "cloned", "stream") && len(e) > 3 {
		e = e[:len(e)-3]
	}
	last := e.At(-1)
	list := len(e) == 1 && last.Is("[", "(") ||
		last.Is("(") && len(e) <= 4 && (e.At(-2).Text == "of" || e.At(-2).Is("asList", "arguments", "param")) ||
		last.Is("{") && (e[0].Is("[") || e[0].Is("new") && e.At(-2).Is("[") || len(e) == 1 && last.Kids.Index(":") < 0)
	if !list || last.Kids.Index("for", "...", ";") >= 0 {
		return nil, false
	}
	return last.Kids.Split(","), true
}

// entries returns the pairs of Object.entries({...}) or {...}.items().
func entries(e syntax.Expr) []syntax.Expr {
	switch {
	case len(e) == 2 && e[0].Is("zip", "enumerate"):
		return zipped(e[0].Text, e[1].Kids.Split(","))
	case len(e) == 4 && e[2].Is("entries"):
		e = e[3].Kids
	case calledOn(e, "items"):
		e = e[:len(e)-3]
	default:
		return nil
	}
	kids, _ := record(e)
	var pairs []syntax.Expr
	for _, part := range kids.Split(",") {
		key, item, found := part.Cut(":")
		if !found {
			return nil
		}
		if len(key) == 1 && key[0].Kind == syntax.Word {
			key = reasonText(key[0].Text)
		}
		pairs = append(pairs, list([]syntax.Expr{key, item}))
	}
	return pairs
}

// zipped returns the rows of zip(a, b) or enumerate(a), over literals.
func zipped(name string, lists []syntax.Expr) []syntax.Expr {
	var rows []syntax.Expr
	for i := range maxRows {
		var row []syntax.Expr
		if name == "enumerate" {
			row = append(row, number(float64(i)))
		}
		for _, list := range lists {
			item, found := selectFrom(list, strconv.Itoa(i))
			if !found {
				return rows
			}
			row = append(row, item)
		}
		rows = append(rows, list(row))
	}
	return nil
}

// selectFrom returns a field or an element of a literal.
func selectFrom(e syntax.Expr, key string) (syntax.Expr, bool) {
	for _, f := range fieldsOf(e) {
		if f.key == key {
			return f.value, true
		}
	}
	if i, err := strconv.Atoi(key); err == nil {
		if items, ok := elements(e); ok && i >= 0 && i < len(items) {
			return items[i], true
		}
	}
	return nil, false
}

// rows returns the keys and values that a loop over a literal would see.
func (w *walker) rows(table syntax.Expr) (keys, values []syntax.Expr) {
	items, isList := elements(table)
	if pairs := entries(table); pairs != nil {
		items, isList = pairs, true
	}
	if count, ok := table.Float(); ok && count > 0 && count <= maxCounted {
		items, isList = slices.Repeat([]syntax.Expr{syntax.NewWord("_")}, int(count)), true
	}
	if kids, ok := record(table); ok && table[0].Is("map") {
		items = kids.Split(",")
	}
	if len(items) > maxRows || w.steps > maxSteps {
		return nil, nil
	}
	shape := w.rowShape(table)
	for i, item := range items {
		key := syntax.Expr{{Kind: syntax.Number, Text: strconv.Itoa(i)}}
		if !isList {
			key, item, _ = item.Cut(":")
		}
		keys, values = append(keys, key), append(values, withFieldNames(item, shape))
	}
	return keys, values
}

// rowsOrEach stands one unknown row in for a table that is not a literal.
func (w *walker) rowsOrEach(table syntax.Expr) []syntax.Expr {
	if _, values := w.rows(table); len(values) > 0 || table.String() == "[]" {
		return values
	}
	return []syntax.Expr{syntax.NewCall("each", table)}
}

// rowShape returns the fields of a Go table's struct, with their zero values.
func (w *walker) rowShape(table syntax.Expr) []field {
	if w.language != syntax.Go {
		return nil
	}
	declaration := w.structs[table.At(-2).Text]
	if table.At(-3).Is("struct") {
		declaration = table.At(-2).Kids
	}
	var shape []field
	for _, line := range syntax.Statements(syntax.Go, declaration) {
		names := line.Split(",")
		for _, name := range names {
			shape = append(shape, field{name[0].Text, zeroOf(names[len(names)-1].At(1).Text)})
		}
	}
	return shape
}

func zeroOf(goType string) syntax.Expr {
	switch {
	case goType == "string":
		return reasonText("")
	case goType == "bool":
		return syntax.NewWord("false")
	case goType != "interface" && strings.Contains(goType, "int") || strings.HasPrefix(goType, "float"):
		return syntax.Expr{{Kind: syntax.Number, Text: "0"}}
	}
	return syntax.NewWord("nil")
}

// withFieldNames writes a Go row with every field named.
func withFieldNames(row syntax.Expr, shape []field) syntax.Expr {
	kids, ok := record(row)
	if !ok || len(shape) == 0 {
		return row
	}
	items := kids.Split(",")
	var named syntax.Expr
	for i, f := range shape {
		if given, ok := selectFrom(row, f.key); ok {
			f.value = given
		} else if i < len(items) && !items[i].At(1).Is(":") {
			f.value = items[i]
		}
		named = slices.Concat(named, syntax.NewWord(f.key), op(":"), f.value, op(","))
	}
	return syntax.Expr{{Kind: syntax.Group, Text: "{", Kids: named}}
}

func op(text string) syntax.Expr {
	return syntax.Expr{{Kind: syntax.Op, Text: text}}
}

func list(items []syntax.Expr) syntax.Expr {
	return syntax.Expr{{Kind: syntax.Group, Text: "[", Kids: joined(items)}}
}

func joined(items []syntax.Expr) syntax.Expr {
	var list syntax.Expr
	for _, item := range items {
		list = append(append(list, item...), op(",")...)
	}
	return list
}
