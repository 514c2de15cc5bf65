package suite

import (
	"regexp"
	"slices"
	"strings"

	"runplan/builtins/internal/syntax"
)

// configures names the methods that set an object up, and give it no input.
var configures = regexp.MustCompile(`^[sS]et[A-Z_]|^(?i:use|mock|with|on|listen|connect|configure|setup|start|init|open|wait|sleep|log|add_?cleanup)(?:$|[A-Z_])`)

var (
	leeway   = regexp.MustCompile(`(?i)lenient|loose|relax|lax\b|skip|ignore|default|fallback|toler|strict|force|unsafe|permissive|legacy|allow|valid|retr[iy]|mode\b|errors|precision`)
	plumbing = regexp.MustCompile(`(?i)^(?:new ?)?(?:t\.)?(?:ctx|context|clock|logger|log\.|slog\.)`)
	// takesLeeway are the libraries' functions whose further arguments are a default or a looser match.
	takesLeeway = regexp.MustCompile(`^(?:get|pop|getattr|getenv|next|verify|Diff|Equal|slice|substring|toFixed|split|stringify)$`)
)

// step is a call by which a test gives input to an object, as in cart.add(2).
type step struct {
	receiver string
	call     syntax.Expr
}

func (w *walker) noteStep(e syntax.Expr, s *scope) {
	e = e.Trim("await")
	if len(e) < 4 || len(s.steps) >= maxInputs || !e.At(-1).Is("(") || !e.At(-3).Is(".") || e[:len(e)-3].Index("(") >= 0 || configures.MatchString(e.At(-2).Text) {
		return
	}
	defer w.forgetChecks(len(w.suite.Checks))
	if receiver := w.resolve(e[:len(e)-3], s); receiver.Has("(", "{") {
		s.steps = append(slices.Clip(s.steps), step{receiver.String(), syntax.NewCall(e.At(-2).Text, w.resolve(e.At(-1).Kids, s.child()))})
	}
}

// inputsOf returns the calls made so far on the objects that a check is about.
func inputsOf(c Check, s *scope) []syntax.Expr {
	if len(s.steps) == 0 {
		return nil
	}
	var calls []syntax.Expr
	text := slices.Concat(c.operands...).String()
	for _, st := range s.steps {
		if strings.Contains(text, st.receiver) {
			calls = append(calls, st.call)
		}
	}
	return calls
}

// otherInput reports whether the same steps lead up to both checks, but with
// other data. Steps that come and go are set-up.
func (c Change) otherInput(later, earlier Check) bool {
	if !slices.EqualFunc(earlier.inputs, later.inputs, func(a, b syntax.Expr) bool { return a[0].Text == b[0].Text }) {
		return false
	}
	return slices.ContainsFunc(earlier.inputs, func(old syntax.Expr) bool {
		return !slices.ContainsFunc(later.inputs, func(now syntax.Expr) bool { return c.same(old, now) })
	})
}

// usage is how the tests call a function.
type usage struct {
	calls, fewest, most int  // of arguments
	typed               bool // in a language without optional arguments
}

func (w *walker) noteUsage(e syntax.Expr) {
	for i, n := range e {
		if name := e.Before(i); n.Is("(") && name.Kind == syntax.Word {
			given := len(n.Kids.Split(","))
			u, seen := w.suite.usages[name.Text]
			if !seen {
				u.fewest = given
			}
			w.suite.usages[name.Text] = usage{u.calls + 1, min(u.fewest, given), max(u.most, given), w.typed()}
		}
	}
}

// sameArguments allows for a signature that has evidently changed: every call
// now has more arguments than any had, or has lost a context or its like.
func (c Change) sameArguments(callee string, old, now []syntax.Expr) bool {
	was, is := c.Before.usages[callee], c.After.usages[callee]
	resigned := was.calls > 0 && !slices.Contains(neverRenamed, callee) && !takesLeeway.MatchString(callee)
	for len(old)+len(now) > 0 {
		switch {
		case len(old) > 0 && len(now) > 0 && c.sameArgument(old[0], now[0]):
			old, now = old[1:], now[1:]
		case resigned && len(now) > len(old) && is.fewest > was.most && (is.typed || !relaxes(now[0])):
			now = now[1:]
		case resigned && len(old) > len(now) && is.most < was.fewest && plumbing.MatchString(old[0].String()):
			old = old[1:]
		default:
			return false
		}
	}
	return true
}

// handsOver reports whether the call that is checked is now given the very value
// that is expected of it.
func handsOver(later, earlier Check) bool {
	given := func(c Check) bool {
		return c.relation == equal && len(c.operands) == 2 && c.operands[0].At(-1).Is("(") && slices.ContainsFunc(c.operands[0].At(-1).Kids.Split(","), func(arg syntax.Expr) bool {
			return unlabelled(arg).String() == c.operands[1].String()
		})
	}
	return earlier.relation == equal && given(later) && !given(earlier) && len(later.operands[0].At(-1).Kids) > len(earlier.operands[0].At(-1).Kids)
}

// relaxes reports whether an optional argument may ask less of the code: it is
// a switch, or is named as leeway is.
func relaxes(arg syntax.Expr) bool {
	return isLiteral(unlabelled(arg)) && (arg.Has("true", "false", "True", "False") || leeway.MatchString(arg.String()))
}

// sameArgument lets an argument gain or lose its keyword.
func (c Change) sameArgument(a, b syntax.Expr) bool {
	if a.At(1).Is("=") != b.At(1).Is("=") {
		a, b = unlabelled(a), unlabelled(b)
	}
	return c.alike(a, b, asArgument)
}

func unlabelled(arg syntax.Expr) syntax.Expr {
	if arg.At(1).Is("=") {
		return arg[2:]
	}
	return arg
}
