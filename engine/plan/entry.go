package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"runplan/engine/plan/internal/markdown"
	"runplan/engine/plan/internal/prose"
	"runplan/engine/plan/internal/tree"
)

// addEntry adds a task from another tool's JSON or YAML. Every field but the
// bookkeeping goes into its prompt, so that nothing the author wrote is lost.
func (r *reader) addEntry(n, id *tree.Node, bookkeeping ...string) *draft {
	d := &draft{Task: Task{ID: strings.TrimSpace(r.text(id)), Line: n.Line}}
	if d.ID == "" {
		d.ID, d.Positional = strconv.Itoa(len(r.drafts)+1), true
	}
	title := n.Get("title", "name")
	d.Title = titleFrom(strings.Join(strings.Fields(r.text(title)), " "))
	d.Prompt = fieldsOf(n, bookkeeping...)
	if d.Title == "" {
		d.Title = titleFrom(n.Get("description", "details").Outline())
	}
	if d.Prompt == "" {
		r.fail(n.Line, "task %s has neither a title nor a description; say what to do", d.ID)
	}
	d.Title = cmp.Or(d.Title, "Task "+d.ID)
	for _, file := range n.Get("files").Values() {
		d.mention(file.Outline())
	}
	r.drafts = append(r.drafts, d)
	return d
}

// fieldsOf writes an object's fields as paragraphs, less those named.
func fieldsOf(n *tree.Node, except ...string) string {
	var paragraphs []string
	for _, member := range n.Items {
		is := func(name string) bool { return tree.SameKey(name, member.Key) }
		if slices.ContainsFunc(except, is) {
			continue
		}
		switch text := member.Outline(); {
		case text == "":
		case is("title") || is("description") || is("details"):
			paragraphs = append(paragraphs, text)
		case strings.Contains(text, "\n") || len(member.Items) > 0:
			paragraphs = append(paragraphs, member.Key+":\n"+text)
		default:
			paragraphs = append(paragraphs, member.Key+": "+text)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// commandsIn returns the checks in a list of commands, each a string or an
// object with a command and what to expect of it.
func commandsIn(list *tree.Node) []string {
	var commands []string
	for _, n := range list.Values() {
		if command := strings.TrimSpace(n.Get("command", "run").Text()); command != "" {
			if prose.IsCheck(command, n.Get("expect", "expected").Text(), prose.Declared) {
				commands = append(commands, command)
			}
			continue
		}
		commands = append(commands, prose.Accept([]markdown.Line{{Kind: markdown.Item, Body: strings.TrimSpace(n.Text())}}, prose.Declared)...)
	}
	return distinct(commands)
}
