package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"runplan/engine/internal/source"
	"runplan/engine/plan/internal/tree"
)

var (
	planFields = strings.Fields("name format preamble deps gates tasks warnings $schema")
	taskFields = strings.Fields("id title prompt description deps dependsOn dependencies after wave files accept done tier agent " +
		"skip stopped manual testFirst partial exact parts phase positional")
)

// readNative reads runplan's own JSON form.
func (r *reader) readNative(root *tree.Node) {
	r.warnOfUnknown(root, planFields)
	r.Name = r.text(root.Get("name"))
	r.Preamble = r.text(root.Get("preamble"))
	r.Gates = r.texts(root.Get("gates"))
	for _, n := range root.Get("deps").Values() {
		r.readDep(n)
	}
	ordered := false
	firstLine := map[string]int{}
	for _, n := range r.entries(root.Get("tasks")) {
		d := r.nativeTask(n)
		if line, taken := firstLine[d.ID]; taken && d.ID != "" {
			r.fail(d.Line, "duplicate task id %q, first used on line %d; give each task its own", d.ID, line)
			continue
		}
		firstLine[d.ID] = d.Line
		ordered = ordered || d.stated || d.waved || n.Get("after") != nil
		r.drafts = append(r.drafts, d)
	}
	for _, d := range r.drafts {
		d.placed = ordered
	}
}

func (r *reader) nativeTask(n *tree.Node) *draft {
	r.warnOfUnknown(n, taskFields)
	needs := n.Get("deps", "dependsOn", "dependencies")
	d := &draft{
		Task: Task{
			ID:         strings.TrimSpace(r.text(n.Get("id"))),
			Title:      r.text(n.Get("title")),
			Prompt:     r.text(n.Get("prompt", "description")),
			Accept:     r.texts(n.Get("accept")),
			Done:       r.flag(n.Get("done")),
			Agent:      r.text(n.Get("agent")),
			Skip:       r.text(n.Get("skip")),
			Stopped:    r.text(n.Get("stopped")),
			Manual:     r.flag(n.Get("manual")),
			TestFirst:  r.flag(n.Get("testFirst")),
			Partial:    r.flag(n.Get("partial")),
			Exact:      r.flag(n.Get("exact")),
			Parts:      r.texts(n.Get("parts")),
			Phase:      r.text(n.Get("phase")),
			Positional: r.flag(n.Get("positional")),
			Line:       n.Line,
		},
		needs:     r.references(needs, exact),
		follows:   r.references(n.Get("after"), exact),
		automatic: n.Get("manual") != nil,
		stated:    needs != nil,
		ticks:     []source.Edit{n.Set(r.file.Text, "done", "true")},
	}
	if d.ID == "" {
		r.fail(n.Line, `a task has no "id"; give it one`)
	}
	if strings.TrimSpace(d.Title+d.Prompt) == "" {
		r.fail(n.Line, `task %s has neither a "title" nor a "prompt"; say what to do`, d.ID)
	}
	d.Title = cmp.Or(d.Title, titleFrom(d.Prompt))
	if wave := n.Get("wave"); wave != nil {
		r.setWave(d, wave.Line, r.text(wave))
	}
	if tier := n.Get("tier"); tier != nil {
		r.setTier(d, tier.Line, r.text(tier), r.fail)
	}
	for _, file := range n.Get("files").Values() {
		r.declare(d, file.Line, r.text(file))
	}
	return d
}

func (r *reader) setWave(d *draft, line int, text string) {
	wave, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || wave < 0 {
		r.fail(line, "the wave of task %s is %q; write a whole number", d.ID, text)
	}
	d.Wave, d.waved, d.placed = wave, true, true
}

func (r *reader) setTier(d *draft, line int, text string, report func(int, string, ...any)) {
	if tier := strings.ToLower(text); tier == "standard" || tier == "high" {
		d.Tier = tier
	} else if tier != "" {
		report(line, `the tier of task %s is %q; write "standard" or "high"`, d.ID, text)
	}
}

func (r *reader) warnOfUnknown(n *tree.Node, known []string) {
	for _, member := range n.Items {
		if n.Is(tree.Object) && !slices.ContainsFunc(known, func(name string) bool { return tree.SameKey(name, member.Key) }) {
			r.warn(member.Line, "the field %q is ignored%s", member.Key, suggestion(member.Key, known))
		}
	}
}
