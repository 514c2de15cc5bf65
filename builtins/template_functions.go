package builtins

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"runplan/dsl"
)

var templateFunctions = []dsl.TemplateFunction{
	{Name: "join", Usage: "join(separator, list)", Doc: "The items as one text.", Call: guarded(stdlib.JoinFunc, checkSeparator)},
	{Name: "split", Usage: "split(separator, text)", Doc: "The text as a list.", Call: stdlib.SplitFunc},
	{Name: "length", Usage: "length(list)", Doc: "How many items it has.", Call: stdlib.LengthFunc},
	{Name: "concat", Usage: "concat(list, list)", Doc: "The lists as one.", Call: stdlib.ConcatFunc},
	{Name: "flatten", Usage: "flatten(lists)", Doc: "A list of lists as one list.", Call: stdlib.FlattenFunc},
	{Name: "distinct", Usage: "distinct(list)", Doc: "The list without repeats.", Call: distinctFunc},
	{Name: "compact", Usage: "compact(list)", Doc: "The list without empty strings.", Call: stdlib.CompactFunc},
	{Name: "slice", Usage: "slice(list, from, to)", Doc: "A part of the list.", Call: stdlib.SliceFunc},
	{Name: "contains", Usage: "contains(list, item)", Doc: "The list holds the item.", Call: stdlib.ContainsFunc},
	{Name: "min", Usage: "min(a, b)", Doc: "The smaller number.", Call: stdlib.MinFunc},
	{Name: "max", Usage: "max(a, b)", Doc: "The larger number.", Call: stdlib.MaxFunc},
	{Name: "lower", Usage: "lower(text)", Doc: "The text in lower case.", Call: stdlib.LowerFunc},
	{Name: "upper", Usage: "upper(text)", Doc: "The text in upper case.", Call: stdlib.UpperFunc},
	{Name: "trimspace", Usage: "trimspace(text)", Doc: "The text without the space around it.", Call: stdlib.TrimSpaceFunc},
	{Name: "strcontains", Usage: "strcontains(text, part)", Doc: "The text holds the part.", Call: strcontains},
	{Name: "jsonencode", Usage: "jsonencode(value)", Doc: "The value as JSON.", Call: stdlib.JSONEncodeFunc},
	{Name: "format", Usage: `format("%.2f", value)`, Doc: "The values, laid out as by printf.", Call: guarded(stdlib.FormatFunc, checkWidths)},
	{Name: "indent", Usage: "indent(spaces, text)", Doc: "The text with every line but the first indented.", Call: guarded(stdlib.IndentFunc, checkIndent)},
	{Name: "bytes", Usage: "bytes(number)", Doc: "A size for people, such as 1.5 GiB.", Call: bytesFunc},
}

var bytesFunc = function.New(&function.Spec{
	Params: []function.Parameter{{Name: "number", Type: cty.Number}},
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		size, _ := args[0].AsBigFloat().Uint64()
		return cty.StringVal(humanize.IBytes(size)), nil
	},
})

// distinctFunc takes linear time, where cty's own takes quadratic.
var distinctFunc = function.New(&function.Spec{
	Params: []function.Parameter{{Name: "list", Type: cty.List(cty.String)}},
	Type:   function.StaticReturnType(cty.List(cty.String)),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(args[0].Type()), nil
		}
		seen := map[string]bool{}
		items := slices.DeleteFunc(args[0].AsValueSlice(), func(item cty.Value) bool {
			repeated := seen[item.GoString()]
			seen[item.GoString()] = true
			return repeated
		})
		if len(items) == 0 {
			return args[0], nil
		}
		return cty.ListVal(items), nil
	},
})

// guarded vets a function's first argument, by which one call could ask for gigabytes.
func guarded(f function.Function, check func(cty.Value) error) function.Function {
	return function.New(&function.Spec{
		Params:   f.Params(),
		VarParam: f.VarParam(),
		Type:     f.ReturnTypeForValues,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if err := check(args[0]); err != nil {
				return cty.NilVal, function.NewArgError(0, err)
			}
			return f.Call(args)
		},
	})
}

var hugeWidth = regexp.MustCompile(`%[^a-zA-Z%]*\d{4}`)

func checkWidths(layout cty.Value) error {
	if hugeWidth.MatchString(layout.AsString()) {
		return errors.New("a width must be under 1000")
	}
	if strings.Count(layout.AsString(), "%") > 20 {
		return errors.New("it may hold at most 20 verbs")
	}
	return nil
}

func checkSeparator(separator cty.Value) error {
	if len(separator.AsString()) > 100 {
		return errors.New("it may be at most 100 bytes long")
	}
	return nil
}

func checkIndent(spaces cty.Value) error {
	if n, _ := spaces.AsBigFloat().Int64(); n < 0 || n > 100 {
		return errors.New("it must be from 0 to 100")
	}
	return nil
}

var strcontains = function.New(&function.Spec{
	Params: []function.Parameter{{Name: "text", Type: cty.String}, {Name: "part", Type: cty.String}},
	Type:   function.StaticReturnType(cty.Bool),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		return cty.BoolVal(strings.Contains(args[0].AsString(), args[1].AsString())), nil
	},
})
