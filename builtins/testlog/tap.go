package testlog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	tapPoint     = regexp.MustCompile(`^(\s*)(not ok|ok)(?: \d+\b(?: -)?| -|$) ?(.*)`)
	tapDirective = regexp.MustCompile(`(?i)(?:^|\s)#\s*(?:skip|todo)`)
	tapSubtest   = regexp.MustCompile(`^(\s*)# Subtest: (.*)`)
	tapTime      = regexp.MustCompile(`\s*# time=.*`)
	nodeCount    = regexp.MustCompile(`^(?:#|ℹ) (tests|suites|pass|fail|cancelled|skipped|todo|duration_ms) +(\d+)`)
	tapKeyword   = regexp.MustCompile(`^\s*(?:duration_ms|failureType|type|exitCode|signal): |^\s*(?:error: '?test failed|code: 'ERR_TEST_FAILURE|\w+: [|>]-?$)`)
)

type tapState struct {
	parents    []tapParent
	afterPoint bool
	yamlEnd    string // the line that ends the YAML block being read
}

type tapParent struct {
	indent int
	name   string
}

// tapLine reads TAP, which node:test, bats, tape and prove print.
func (r *Reader) tapLine(line string) bool {
	if line == "ok" { // unittest's verdict, after a test that printed
		r.passed()
	} else if m := tapPoint.FindStringSubmatch(line); m != nil {
		r.tapResult(len(m[1]), m[2] == "ok", tapTime.ReplaceAllString(m[3], ""))
	} else if m := tapSubtest.FindStringSubmatch(line); m != nil {
		r.open = nil
		r.keepRecent()
		r.tap.parents = append(r.tap.above(len(m[1])), tapParent{len(m[1]), m[2]})
	} else if m := nodeCount.FindStringSubmatch(line); m != nil {
		n, _ := strconv.Atoi(m[2])
		r.summary(tallyOf(m[1], n))
	} else if strings.HasPrefix(line, "Bail out!") {
		r.broke(line)
	} else if strings.HasPrefix(strings.TrimSpace(line), "1..") {
		r.open = nil
	} else {
		return strings.HasPrefix(line, "TAP version")
	}
	return true
}

func (t *tapState) above(indent int) []tapParent {
	return slices.DeleteFunc(t.parents, func(p tapParent) bool { return p.indent >= indent })
}

func (r *Reader) tapResult(indent int, ok bool, name string) {
	r.tap.parents, r.tap.afterPoint = r.tap.above(indent), true
	if tapDirective.MatchString(name) {
		r.marked.skipped++
		r.passed()
		return
	}
	r.marked.ran++
	if ok {
		r.passed()
		return
	}
	var path []string
	for _, p := range r.tap.parents {
		path = append(path, p.name)
	}
	r.fail("", strings.Join(append(path, name), " > "))
}

// tapDetail reads the YAML block that may follow a test point.
func (r *Reader) tapDetail(line string) bool {
	t := &r.tap
	opens := t.afterPoint && strings.TrimSpace(line) == "---"
	t.afterPoint = false
	switch {
	case opens:
		t.yamlEnd = strings.TrimSuffix(line, "---") + "..."
	case t.yamlEnd == "":
		return false
	case line == t.yamlEnd || !strings.HasPrefix(line, strings.TrimSuffix(t.yamlEnd, "...")):
		ended := line == t.yamlEnd
		t.yamlEnd, r.open = "", nil
		return ended
	case r.open != nil:
		r.open.tapField(line)
	}
	return true
}

func (s *section) tapField(line string) {
	switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); {
	case key == "location":
		s.locate(value)
	case key == "failureType" && value == "'subtestsFailed'":
		s.parent = true
	case key == "exitCode": // node:test's point for a file that died
		s.broken = true
	case !tapKeyword.MatchString(line):
		s.body.add(line)
	}
}
