package dsl

import (
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// HCL puts no limit on an expression's work, and a few nested loops or joins
// can ask for years or terabytes. So every value that one is built from is paid
// for, in bytes, from a budget that the evaluation context carries.
const (
	budgetName   = " budget" // no identifier can name it
	budgetSize   = 32 << 20
	costOfAValue = 64
)

type budget struct{ left int }

var budgetType = cty.Capsule("budget", reflect.TypeFor[budget]())

func newBudget() cty.Value { return cty.CapsuleVal(budgetType, &budget{budgetSize}) }

func budgetOf(ctx *hcl.EvalContext) *budget {
	for ctx.Parent() != nil {
		ctx = ctx.Parent()
	}
	return ctx.Variables[budgetName].EncapsulatedValue().(*budget)
}

func (b *budget) pay(value cty.Value) {
	b.left -= costOfAValue
	switch {
	case !value.IsKnown() || value.IsNull():
	case !isModest(value):
		b.left = -1
	case value.Type() == cty.String:
		b.left -= len(value.AsString())
	case value.CanIterateElements():
		for elements := value.ElementIterator(); b.left >= 0 && elements.Next(); {
			_, element := elements.Element()
			b.pay(element)
		}
	}
}

// A meteredExpr pays for its value. To HCL's walks it is a pair of brackets.
type meteredExpr struct{ *hclsyntax.ParenthesesExpr }

func (e meteredExpr) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	if b := budgetOf(ctx); b.left >= 0 {
		value, diags := e.Expression.Value(ctx)
		if b.pay(value); b.left >= 0 {
			return value, diags
		}
	}
	return cty.DynamicVal, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "This takes too much work", Detail: "Use fewer loops, and smaller texts and numbers."}}
}

// meter prepares an expression for evaluation under a budget. It refuses one
// that is too deep to walk again and again.
func (d *decoder) meter(expr hclsyntax.Expression) bool {
	m := meterer{decoder: d}
	before := d.count
	_ = hclsyntax.Walk(expr, &m)
	return d.count == before
}

type meterer struct {
	*decoder
	depth int
}

func (m *meterer) Enter(node hclsyntax.Node) hcl.Diagnostics {
	const maxDepth = 50
	if m.depth++; m.depth == maxDepth {
		m.report(m.file.at(node.Range()), "this is nested too deeply", "Write it with fewer brackets and operators.")
	}
	if literal, ok := node.(*hclsyntax.LiteralValueExpr); ok && !isModest(literal.Val) {
		m.report(m.file.at(node.Range()), "this number is out of range", "Write one of ordinary size.")
	}
	return nil
}

func (m *meterer) Exit(node hclsyntax.Node) hcl.Diagnostics {
	m.depth--
	switch node := node.(type) {
	case *hclsyntax.ForExpr:
		node.CollExpr, node.ValExpr = metered(node.CollExpr), metered(node.ValExpr)
	case *hclsyntax.BinaryOpExpr:
		node.LHS, node.RHS = metered(node.LHS), metered(node.RHS)
	case *hclsyntax.FunctionCallExpr:
		meterEach(node.Args)
	case *hclsyntax.TemplateExpr:
		meterEach(node.Parts)
	}
	return nil
}

func meterEach(exprs []hclsyntax.Expression) {
	for i, expr := range exprs {
		exprs[i] = metered(expr)
	}
}

func metered(expr hclsyntax.Expression) hclsyntax.Expression {
	return meteredExpr{&hclsyntax.ParenthesesExpr{Expression: expr, SrcRange: expr.Range()}}
}
