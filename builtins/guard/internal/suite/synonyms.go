package suite

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"runplan/builtins/internal/syntax"
)

var (
	jestAliases   = strings.NewReplacer("toBeCalled", "toHaveBeenCalled", "lastCalledWith", "toHaveBeenLastCalledWith", "toReturn", "toHaveReturned")
	statusHolders = []string{"http", "HTTPStatus", "HttpStatus", "StatusCode", "StatusCodes", "status"}
	statusFiller  = regexp.MustCompile(`^(?:Status|HTTP_\d+)|[^A-Za-z]`)
	// Those that tests commonly expect. net/http has them all, and would bring
	// an HTTP and a TLS stack into the binary.
	statusCodes = map[string]int{
		"continue": 100, "switchingprotocols": 101,
		"ok": 200, "created": 201, "accepted": 202, "nocontent": 204, "partialcontent": 206,
		"movedpermanently": 301, "found": 302, "seeother": 303, "notmodified": 304, "temporaryredirect": 307, "permanentredirect": 308,
		"badrequest": 400, "unauthorized": 401, "paymentrequired": 402, "forbidden": 403, "notfound": 404, "methodnotallowed": 405,
		"notacceptable": 406, "requesttimeout": 408, "conflict": 409, "gone": 410, "preconditionfailed": 412,
		"requestentitytoolarge": 413, "unsupportedmediatype": 415, "unprocessableentity": 422, "locked": 423, "toomanyrequests": 429,
		"internalservererror": 500, "notimplemented": 501, "badgateway": 502, "serviceunavailable": 503, "gatewaytimeout": 504,
	}
)

func statusKey(name string) string {
	return strings.ToLower(statusFiller.ReplaceAllString(name, ""))
}

// httpStatus reads http.StatusOK and its like, at the start of e, as a number.
func httpStatus(e syntax.Expr) syntax.Expr {
	if !e[0].Is(statusHolders...) || !e.At(1).Is(".", "::") || e.At(3).Is("(") {
		return nil
	}
	code, known := statusCodes[statusKey(e.At(2).Text)]
	if !known {
		return nil
	}
	return syntax.Expr{{Kind: syntax.Number, Text: strconv.Itoa(code)}}
}

// typeArguments returns the length of the <...> that e starts with, if a call's
// arguments follow it.
func typeArguments(e syntax.Expr) int {
	if !e.At(0).Is("<") {
		return 0
	}
	end := slices.IndexFunc(e, func(n syntax.Node) bool { return n.Kind != syntax.Word && !n.Is("<", ">", ">>", ",", ".", "[") })
	if end < 0 || !e[end].Is("(") || !e[end-1].Is(">", ">>") {
		return 0
	}
	return end
}

// typeLength returns the length of the TypeScript type that e starts with.
func typeLength(e syntax.Expr) int {
	open := 0
	for i, n := range e {
		switch {
		case n.Is("<"):
			open++
		case n.Is(">") && open > 0:
			open--
		case i > 0 && open == 0 && !n.Is(".", "[") && !e[i-1].Is("."):
			return i
		}
	}
	return len(e)
}

// unwrapped writes x == Ok(v) as x.unwrap() == v.
func unwrapped(operands []syntax.Expr) []syntax.Expr {
	if len(operands) != 2 || len(operands[1]) != 2 || !operands[1][0].Is("Ok", "Some", "Err") {
		return operands
	}
	opener := "unwrap"
	if operands[1][0].Is("Err") {
		opener = "unwrap_err"
	}
	return []syntax.Expr{slices.Concat(operands[0], op("."), syntax.NewCall(opener, nil)), operands[1][1].Kids}
}

// conversions change a constant's type and not its value.
var conversions = regexp.MustCompile(`^(?:u?int\d*|float\d+|byte|rune|string|Duration)$`)

// plainly rewrites the call that out ends with, where another spelling is usual.
func (w *walker) plainly(out syntax.Expr) syntax.Expr {
	n, name, args := len(out), out.At(-2), out.At(-1).Kids
	if n < 2 || !out[n-1].Is("(") {
		return out
	}
	method := out.At(-3).Is(".")
	switch {
	case method && name.Is("getMessage"):
		return member(out[:n-3], "message")
	case method && name.Is("catch") && args.At(-2).Is("=>") && args.At(-1).Is("$0"):
		return syntax.NewCall(thrown, out[:n-3])
	case method && name.Is("orElseThrow") && len(args) == 0:
		return slices.Concat(out[:n-2], syntax.NewCall("get", nil))
	case method:
	case name.Is("never") && w.language == syntax.Java:
		return slices.Concat(out[:n-2], syntax.NewCall("times", number(0)))
	case name.Is("dict") && w.language == syntax.Python && args.At(1).Is("="):
		return slices.Concat(out[:n-2], keywordRecord(args.Split(",")))
	case name.Is("str", "String") && len(args) == 2 && isThrown(args):
		return slices.Concat(out[:n-2], member(args, "message"))
	case name.Is("byte") && out.At(-3).Is("["):
		return slices.Concat(out[:n-3], args)
	case name.Is("from") && out.At(-4).Is("String"):
		return slices.Concat(out[:n-4], args)
	case w.language == syntax.Go && conversions.MatchString(name.Text) && (isConstant(args) || name.Is("string")):
		return slices.Concat(out[:n-2], args)
	}
	return out
}

// calledOn reports whether all that e does is to call one of these methods.
func calledOn(e syntax.Expr, methods ...string) bool {
	return e.At(-2).Is(methods...) && e.At(-3).Is(".") && !e[0].Is("!") && !slices.ContainsFunc(e, isBinary)
}

// tuple returns the items of (a, b).
func tuple(e syntax.Expr) []syntax.Expr {
	if len(e) != 1 || !e[0].Is("(") || e[0].Kids.Index(",") < 0 || e[0].Kids.Index("for") >= 0 {
		return nil
	}
	return e[0].Kids.Split(",")
}

// requireAll reads all(condition for name in table) as the loop that it is,
// and reports whether e has that form.
func (w *walker) requireAll(e syntax.Expr, line int, s *scope) bool {
	condition, loop, _ := e.At(1).Kids.Cut("for")
	pattern, table, found := loop.Cut("in")
	if len(e) != 2 || !e[0].Is("all") || !found || table.Index("if", "for") >= 0 {
		return false
	}
	w.forEach(table, line, s, func(_, row syntax.Expr) {
		names := &scope{vars: map[string]value{}} // the others are resolved already
		w.bind(pattern, row, names)
		w.require(w.resolve(condition, names), true, line, s)
	})
	return true
}

// isBoolean reports whether e, if it can be compared with true, can only be
// true or false.
func (w *walker) isBoolean(e syntax.Expr) bool {
	relation, _, _ := comparison(e.Bare())
	return relation != "" || w.typed()
}

func (w *walker) typed() bool {
	return w.language != syntax.JavaScript && w.language != syntax.Python
}
