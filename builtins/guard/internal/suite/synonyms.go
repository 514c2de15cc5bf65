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
	if !e[0].Is("<") {
		return 0
	}
	end := slices.IndexFunc(e, func(n syntax.Node) bool { return n.Kind != syntax.Word && !n.Is("<", ">", ">>", ",", ".", "[") })
	if end < 0 || !e[end].Is("(") || !e[end-1].Is(">", ">>") {
		return 0
	}
	return end
}

// unwrapped writes x == Ok(v) as x.unwrap() == v.
func unwrapped(operands []syntax.Expr) []syntax.Expr {
	if len(operands) != 2 || len(operands[1]) != 2 || !operands[1][0].Is("Ok", "Some") {
		return operands
	}
	return []syntax.Expr{slices.Concat(operands[0], op("."), syntax.NewCall("unwrap", nil)), operands[1][1].Kids}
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

// distance reads abs(a - b) and (a - b).abs().
func distance(e syntax.Expr) (a, b syntax.Expr, ok bool) {
	if e = e.Bare(); len(e) > 4 || !e.At(-2).Is("abs", "Abs") || slices.ContainsFunc(e, isBinary) {
		return nil, nil, false
	}
	difference := e.At(-1).Kids
	if len(difference) == 0 {
		difference = e[0].Kids
	}
	a, b, ok = difference.Cut("-")
	return a, b, ok && len(a) > 0 && len(b) > 0 && b.Index("+", "-") < 0
}
