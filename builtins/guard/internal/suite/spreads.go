package suite

import (
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// spread writes out the literals that ..., * and ** unpack inside a bracket.
// Of two fields with one key, the later stays.
func spread(kids syntax.Expr, bracket string) syntax.Expr {
	parts := kids.Split(",")
	if !slices.ContainsFunc(parts, isUnpacked) {
		return kids
	}
	var out []syntax.Expr
	for _, part := range parts {
		for _, item := range unpacked(part, bracket) {
			out = append(slices.DeleteFunc(out, func(earlier syntax.Expr) bool {
				return item.At(1).Is(":", "=") && earlier.At(1).Text == item[1].Text && earlier[0].Text == item[0].Text
			}), item)
		}
	}
	flat := joined(out)
	return flat[:max(len(flat)-1, 0)]
}

func isUnpacked(part syntax.Expr) bool {
	return part[0].Is("...", "*") && len(part.Trim("...", "*")) == 1 && part.At(-1).Is("{", "[") && len(part.At(-1).Kids) < maxRows
}

func unpacked(part syntax.Expr, bracket string) []syntax.Expr {
	if !isUnpacked(part) || part.At(-1).Kids.Index("for") >= 0 {
		return []syntax.Expr{part}
	}
	items := part.At(-1).Kids.Split(",")
	for i, item := range items {
		if bracket == "(" && item.At(1).Is(":") {
			items[i] = keyword(item[0].Text, item[2:])
		}
	}
	return items
}

// keywordRecord writes Python's keyword arguments as the dict that they make.
func keywordRecord(args []syntax.Expr) syntax.Expr {
	var fields []syntax.Expr
	for _, arg := range args {
		if arg.At(1).Is("=") {
			fields = append(fields, slices.Concat(reasonText(arg[0].Text), op(":"), arg[2:]))
		}
	}
	return syntax.Expr{{Kind: syntax.Group, Text: "{", Kids: sortedFields(joined(fields))}}
}

// sortedKeywords puts a call's keyword arguments in one order.
func sortedKeywords(kids syntax.Expr) syntax.Expr {
	args := kids.Split(",")
	first := slices.IndexFunc(args, func(arg syntax.Expr) bool { return arg.At(1).Is("=") })
	if first < 0 {
		return kids
	}
	slices.SortStableFunc(args[first:], func(a, b syntax.Expr) int { return strings.Compare(a[0].Text, b[0].Text) })
	sorted := joined(args)
	return sorted[:len(sorted)-1]
}
