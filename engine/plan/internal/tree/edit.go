package tree

import (
	"strconv"
	"strings"

	"runplan/engine/plan/internal/source"
)

// Set returns the edit to text that gives a member of a non-empty object a
// value, written as JSON. A new member is laid out like its neighbours.
func (n *Node) Set(text, name, value string) source.Edit {
	if member := n.member(name); member != nil {
		if member.start == member.end {
			value = " " + value
		}
		return source.Edit{Start: member.start, End: member.end, With: value}
	}
	if n.yaml {
		return n.insertYAML(text, name+": "+value)
	}
	last := n.Items[len(n.Items)-1]
	gap := text[len(strings.TrimRight(text[:last.keyAt], " \t\n")):last.keyAt]
	return source.Edit{Start: last.end, End: last.end, With: "," + gap + strconv.Quote(name) + ": " + value}
}

// insertYAML adds a member before the last, because only starts are known.
func (n *Node) insertYAML(text, member string) source.Edit {
	at := n.Items[len(n.Items)-1].keyAt
	if n.flow {
		return source.Edit{Start: at, End: at, With: member + ", "}
	}
	indent := at - strings.LastIndexByte(text[:at], '\n') - 1
	return source.Edit{Start: at, End: at, With: member + "\n" + strings.Repeat(" ", indent)}
}
