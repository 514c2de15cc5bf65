package plan

import (
	"fmt"
	"regexp"
	"strings"
)

// A reference is a statement that names other tasks.
type reference struct {
	text  string
	line  int
	trust trust
}

// trust is how much a reference can be held to.
type trust uint8

const (
	exact     trust = iota // one id, which must exist
	listed                 // a list of ids, which must exist
	hinted                 // text that may name ids; the rest is a warning
	inPassing              // the same, within a sentence, so only of tasks above it
)

var (
	saysNone      = regexp.MustCompile(`(?i)^[\s(（*_\x60]*(?:$|[-—–∅]+(?:\s|$|[)*_])|\[\]|(?:none|nothing|no (?:task )?(?:dep|block|prereq)\w*|n/a|nil|ninguna?o?|nada|nenhuma?|aucune?|keine?)\b|нет|无|無|なし|없음)`)
	parenthetical = regexp.MustCompile(`\([^()]*\)|（[^（）]*）|\s[—–]\s\pL{2,}\s.*`)
	listSeparator = regexp.MustCompile(`(?i)\s*(?:[,;，、；&+]|\s(?:and|y|et|und|и)\s|和)\s*`)
	taskPrefix    = regexp.MustCompile(`(?i)^(?:and\s+)?(?:` + taskWords + `)s?\s*#?`)
	idRange       = regexp.MustCompile(`(?i)^(\S*\d\w?)\s*(?:[-–—~]|\.\.+|\sto\s|\sthrough\s)\s*(?:task\s*)?(\pL*-?\d[\w.]*)`)
	leadingZeros  = regexp.MustCompile(`^(?:task|t)?[-_#]?0*(\d)`)
)

// maxRange is the most tasks that a range such as "T1-T9" may stand for.
const maxRange = 200

// An idIndex finds tasks by the ids that references give.
type idIndex struct {
	drafts   []*draft
	ids      []string
	exact    map[string][]int
	loose    map[string][]int // T001, t1 and 1 are one id
	children map[string][]int // 2 stands for 2.1 and 2.2
}

func newIDIndex(drafts []*draft) *idIndex {
	x := &idIndex{drafts: drafts, exact: map[string][]int{}, loose: map[string][]int{}, children: map[string][]int{}}
	for i, d := range drafts {
		x.ids = append(x.ids, d.ID)
		x.exact[d.ID] = append(x.exact[d.ID], i)
		key := looseID(d.ID)
		x.loose[key] = append(x.loose[key], i)
		if parent := parentID(key); parent != "" {
			x.children[parent] = append(x.children[parent], i)
		}
	}
	return x
}

func looseID(id string) string { return leadingZeros.ReplaceAllString(strings.ToLower(id), "$1") }

// parentID returns 2 for 2.1 and 2a, and "" for 2.
func parentID(id string) string {
	if dot := strings.LastIndexByte(id, '.'); dot >= 0 {
		return id[:dot]
	}
	if number := strings.TrimRight(id, "abcdefghij"); len(id)-len(number) == 1 {
		return number
	}
	return ""
}

// find returns the tasks that an id stands for, and whether it is ambiguous.
func (x *idIndex) find(id string) (found []int, ambiguous bool) {
	if found = x.exact[id]; found == nil {
		found = x.loose[looseID(id)]
	}
	if found == nil {
		return x.children[looseID(id)], false
	}
	return found, len(found) > 1
}

// findRange returns the tasks from one id to another, in file order.
func (x *idIndex) findRange(text string) []int {
	m := idRange.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	from, unsureFrom := x.find(m[1])
	to, unsureTo := x.find(strings.TrimRight(m[2], "."))
	if from == nil || to == nil || unsureFrom || unsureTo || to[len(to)-1]-from[0] > maxRange {
		return nil
	}
	var found []int
	for i := from[0]; i <= to[len(to)-1]; i++ {
		found = append(found, i)
	}
	return found
}

// lookUp returns the tasks that a reference names, and whether that was all
// that it said.
func (r *reader) lookUp(x *idIndex, d *draft, ref reference) (found []int, understood bool) {
	if ref.trust == exact {
		if found = x.exact[ref.text]; found == nil {
			r.fail(ref.line, "task %s refers to an unknown task %q%s", d.ID, ref.text, suggestion(ref.text, x.ids))
		}
		return found, true
	}
	if saysNone.MatchString(ref.text) {
		return nil, true
	}
	understood = true
	for _, piece := range listSeparator.Split(parenthetical.ReplaceAllString(ref.text, ""), -1) {
		tasks, problem, isProse := x.findPiece(strings.Trim(piece, " .。*_`[]"))
		found = append(found, tasks...)
		switch {
		case problem == "":
		case ref.trust == listed && !isProse:
			r.fail(ref.line, "task %s refers to %s", d.ID, problem)
		default:
			understood = false
			r.warn(ref.line, "task %s refers to %s; it keeps its place in the plan's order", d.ID, problem)
		}
	}
	return found, understood
}

// findPiece reads one entry of a list: ids, a range, or an id and a remark.
func (x *idIndex) findPiece(piece string) (found []int, problem string, isProse bool) {
	if x.exact[piece] == nil {
		piece = taskPrefix.ReplaceAllString(piece, "")
	}
	words := strings.FieldsFunc(piece, func(r rune) bool { return strings.ContainsRune(" /:：`*#", r) })
	if found = x.findRange(piece); len(words) == 0 || found != nil && x.exact[words[0]] == nil || found != nil && len(words) > 1 {
		return found, "", false
	}
	found = nil
	for i, word := range words {
		tasks, ambiguous := x.find(strings.TrimRight(word, "."))
		switch {
		case ambiguous:
			return nil, fmt.Sprintf("the duplicate task id %q, used on lines %d and %d", word, x.drafts[tasks[0]].Line, x.drafts[tasks[1]].Line), false
		case tasks == nil && i > 0:
			return found, "", false
		case tasks == nil && len(words) > 1 && !strings.ContainsAny(word, "0123456789"):
			return nil, fmt.Sprintf("%q, which names no task", piece), true
		case tasks == nil:
			return nil, fmt.Sprintf("an unknown task %q%s", word, suggestion(word, x.ids)), false
		}
		found = append(found, tasks...)
	}
	return found, "", false
}

// qualifyRepeats gives each later use of an id a suffix.
func (r *reader) qualifyRepeats(x *idIndex) {
	uses := map[string]int{}
	for _, d := range r.drafts {
		written := d.ID
		if uses[written]++; uses[written] == 1 {
			continue
		}
		for d.ID = fmt.Sprintf("%s-%d", written, uses[written]); x.exact[d.ID] != nil; d.ID = fmt.Sprintf("%s-%d", written, uses[written]) {
			uses[written]++
		}
		d.Positional = true
		r.warn(d.Line, "the id %s is also used on line %d, so this task is called %s", written, r.drafts[x.exact[written][0]].Line, d.ID)
	}
}
