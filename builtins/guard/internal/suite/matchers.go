package suite

import "strings"

// matcher is what an assertion library's function requires.
type matcher struct {
	relation string
	against  string  // a fixed second operand
	slack    float64 // for equality
	ofError  bool    // it is about the text of a Go error
	swapped  bool    // its operands are in the other order
}

// Equality that ignores some differences is a little slack, so that a move
// towards it shows as loosening.
const (
	ignoresUndefined = 1e-300
	coerces          = 1e-200
)

// matchers is keyed by a name in lower case, without underscores and without
// prefixes such as assert, toBe and is.
var matchers = func() map[string]matcher {
	table := map[string]matcher{}
	for names, m := range map[string]matcher{
		"be is eq eql equal equals equalto same sameas exactly strictequal deepequal deepstrictequal arrayequals iterableequals " +
			"listequal dictequal setequal tupleequal sequenceequal multilineequal closeto almostequal indelta inepsilon allclose relativeeq absdiffeq approxeq " +
			"erroris equalvalues withinduration": {relation: equal},
		"ne neq isnot notequals": {relation: "not " + equal},
		"ok true truthy that":    {relation: truthy},
		"false falsy":            {relation: "not " + truthy},
		"nil noerror":            {relation: equal, against: "nil"},
		"error":                  {relation: "not " + equal, against: "nil"},
		"zero":                   {relation: equal, against: "0"},
		"null nullvalue":         {relation: equal, against: "null"},
		"nan":                    {relation: equal, against: "NaN"},
		"none":                   {relation: equal, against: "None"},
		"undefined":              {relation: equal, against: "undefined"},
		"defined":                {relation: "not " + equal, against: "undefined"},
		"len length havelength hassize lengthof havelen": {relation: hasLength},
		"empty": {relation: hasLength, against: "0"},
		"contain contains include includes containing containsstring hasitem containequal containskey": {relation: contains},
		"startswith startwith startingwith": {relation: startsWith},
		"endswith endwith endingwith":       {relation: endsWith},
		"regexp":                            {relation: matches, swapped: true},
		"in":                                {relation: contains, swapped: true},
		"less lessthan below":               {relation: less},
		"greater greaterthan above":         {relation: less, swapped: true},
		"lessequal lessorequal lessthanorequal lessthanorequalto":                 {relation: atMost},
		"greaterequal greaterorequal greaterthanorequal greaterthanorequalto":     {relation: atMost, swapped: true},
		"throw throws throwerror raises raisesregex rejects panics throwsexactly": {relation: throws},
		"doesnotcontain doesnotcontainkey":                                        {relation: "not " + contains},
		"positive":                                                                {relation: less, against: "0", swapped: true},
		"doesnotthrow doesnotreject":                                              {relation: "not " + throws},
		"errorcontains":                                                           {relation: contains, ofError: true},
		"equalerror":                                                              {relation: equal, ofError: true},
		"instance instanceof":                                                     {relation: isInstance},
		"match matches regex matching":                                            {relation: matches},
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] = m
		}
	}
	return table
}()

func matcherNamed(name string) matcher {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for _, prefix := range []string{"", "assert", "assertis", "tobe", "to", "is", "be"} {
		rest, found := strings.CutPrefix(name, prefix)
		if !found {
			continue
		}
		for _, candidate := range []string{rest, strings.TrimSuffix(rest, "f")} { // testify's Equalf
			if m, ok := matchers[candidate]; ok {
				return m
			}
			if m, ok := matchers[strings.TrimPrefix(candidate, "not")]; ok {
				m.relation = opposite(m.relation)
				return m
			}
		}
	}
	return matcher{}
}
