package testlog

import (
	"slices"
	"strings"
	"unicode"
)

const (
	excerptEnd  = 60  // lines kept at each end
	excerptLoud = 200 // lines kept from the middle
	excerptLine = 600 // bytes kept of a line
)

// troubleWords choose which lines of a long log's middle are kept. They decide
// nothing else.
var troubleWords = []string{
	"err", "fail", "fatal", "panic", "exception", "assert", "expected", "not ", "no ", "n't", "cannot", "unable",
	"denied", "refused", "missing", "killed", "timed out", "already", "full", "exceeded", "too many", "out of",
	"read-only", "unreachable", "undefined", "requires", "disabled",
}

// excerpt keeps both ends of a run of lines, and from its middle one line of
// each shape that sounds like trouble.
type excerpt struct {
	head, loud, tail []string
	shapes           map[string]bool
	closed           bool
}

func (e *excerpt) add(line string) {
	if e.closed {
		return
	}
	if len(line) > excerptLine {
		line = strings.ToValidUTF8(line[:excerptLine/2]+" … "+line[len(line)-excerptLine/2:], "")
	}
	if len(e.head) < excerptEnd {
		e.head = append(e.head, line)
		return
	}
	if e.tail = append(e.tail, line); len(e.tail) > excerptEnd {
		e.sift(e.tail[0])
		e.tail = e.tail[1:]
	}
}

func (e *excerpt) addAll(lines []string) {
	for _, line := range lines {
		e.add(line)
	}
}

func (e *excerpt) sift(line string) {
	if len(e.loud) == excerptLoud {
		return
	}
	shape := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, line)
	if e.shapes[shape] || !slices.ContainsFunc(troubleWords, func(w string) bool { return strings.Contains(shape, w) }) {
		return
	}
	if e.shapes == nil {
		e.shapes = map[string]bool{}
	}
	e.shapes[shape] = true
	e.loud = append(e.loud, line)
}

func (e *excerpt) lines() []string {
	return slices.Concat(e.head, e.loud, e.tail)
}
