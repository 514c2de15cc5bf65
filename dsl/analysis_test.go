package dsl

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

type smallFacts struct {
	A    bool   `expr:"a"`
	B    bool   `expr:"b"`
	N    int    `expr:"n"`
	Text string `expr:"text"`
}

var small = &Loaded{vocabulary: &Vocabulary{Facts: smallFacts{}}}

func parse(t rapid.TB, text string) Condition {
	c, err := small.ParseCondition("condition", text)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAnalysisFindsWhatPeopleWrite(t *testing.T) {
	for name, found := range map[string]bool{
		"narrower":         parse(t, "a && n == 1").Implies(parse(t, "n == 1 || b")),
		"another value":    parse(t, "n == 1").Implies(parse(t, "n != 2")),
		"other values":     parse(t, "a && n in [1, 2]").Excludes(parse(t, "n == 3")),
		"negation":         parse(t, "a && b").Excludes(parse(t, "!b")),
		"contradiction":    parse(t, "n == 1 && a && n == 2").Never(),
		"tautology":        parse(t, "a || !a").Always(),
		"a shorter list":   parse(t, "text == 'x'").Implies(parse(t, "text in ['x', 'y']")),
		"a bound":          parse(t, "n == 137").Implies(parse(t, "n > 100")),
		"crossed bounds":   parse(t, "n > 5 && n < 3").Never(),
		"a longer text":    parse(t, "text contains 'is stale'").Implies(parse(t, "text contains 'stale'")),
		"a wider pattern":  parse(t, "text contains 'Is Stale'").Implies(parse(t, "text matches `(?i)old|stale`")),
		"a longer pattern": parse(t, "text matches `\\w+ is stale|went stale`").Implies(parse(t, "text matches `stale`")),
		"no facts":         parse(t, "b || 1 < 2").Always(),
	} {
		if !found {
			t.Errorf("missed: %s", name)
		}
	}
}

func drawCondition(t *rapid.T, depth int) string {
	if depth == 0 || rapid.Bool().Draw(t, "simple") {
		return rapid.SampledFrom([]string{
			"a", "!a", "b", "true", "false", "n == 1", "n != 1", "n == 2", "n in [0, 2]", "n not in [1]", "n > 0", "n <= 1", "n >= 2", "n < 2",
			"text == 'x'", "text contains 'x'", "text contains 'xy'", "text not contains 'x'", "text startsWith 'y'",
			"text matches `^x`", "text matches `(?i)xy`", "text matches `xy|yx`", "text matches `(xy)?y`", "text matches `x+`",
		}).Draw(t, "clause")
	}
	form := rapid.SampledFrom([]string{"(%s && %s)", "(%s || %s)", "!(%s && %s)"}).Draw(t, "form")
	return fmt.Sprintf(form, drawCondition(t, depth-1), drawCondition(t, depth-1))
}

func TestAnalysisIsNeverWrong(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := parse(t, drawCondition(t, 2)), parse(t, drawCondition(t, 2))
		texts := []string{"", "x", "y", "xy", "yx", "yxy", "XY"}
		for i := range 16 * len(texts) {
			f := smallFacts{A: i&1 > 0, B: i&2 > 0, N: i / 4 % 4, Text: texts[i/16]}
			xHolds, _ := x.Holds(f)
			yHolds, _ := y.Holds(f)
			if x.Implies(y) && xHolds && !yHolds || x.Excludes(y) && xHolds && yHolds || x.Always() && !xHolds || x.Never() && xHolds || x.Explain(f).Holds != xHolds {
				t.Fatalf("%s and %s, under %+v", x, y, f)
			}
		}
	})
}
