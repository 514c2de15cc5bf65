package suite

import (
	"runplan/builtins/internal/syntax"
)

// link is one name of a chain such as expect(x).not.toBe(y).
type link struct {
	name   string
	args   []syntax.Expr
	called bool
	start  int // its place in the expression
}

type chain []link

func (l link) arg(i int) syntax.Expr {
	if i < len(l.args) {
		return l.args[i]
	}
	return nil
}

func (c chain) last() link {
	if len(c) == 0 {
		return link{}
	}
	return c[len(c)-1]
}

// chainOf reads the names and calls of an expression, whatever else is in it.
func chainOf(e syntax.Expr) chain {
	var c chain
	for i, n := range e {
		switch {
		case n.Kind == syntax.Word:
			c = append(c, link{name: n.Text, start: i})
		case n.Is("[") && len(n.Kids) == 1 && n.Kids[0].Kind == syntax.String: // it["skip"]
			c = append(c, link{name: n.Kids[0].Text, start: i})
		case n.Is("(") || e.Before(i).Is("!") && i > 1 && n.Kind == syntax.Group || n.Kind == syntax.String && e.Before(i).Is("each"):
			if len(c) == 0 || c.last().called {
				c = append(c, link{start: i})
			}
			c[len(c)-1].args, c[len(c)-1].called = n.Kids.Split(","), true
			if n.Kind == syntax.String {
				c[len(c)-1].args = []syntax.Expr{{n}}
			}
		}
	}
	return c
}
