package tree

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"runplan/engine/internal/source"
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
	return source.Edit{Start: last.end, End: last.end, With: "," + gapBefore(text, last.keyAt) + strconv.Quote(name) + ": " + value}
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

// Append returns the edit to JSON text that adds a value to a list that an
// object holds, and leaves the list's other values as they are written.
func (n *Node) Append(text, name, value string) source.Edit {
	list := n.member(name)
	if !list.Is(List) || len(list.Items) == 0 {
		return n.Set(text, name, "["+value+"]")
	}
	last := list.Items[len(list.Items)-1]
	return source.Edit{Start: last.end, End: last.end, With: "," + cmp.Or(gapBefore(text, last.start), " ") + value}
}

func gapBefore(text string, at int) string {
	return text[len(strings.TrimRight(text[:at], " \t\n")):at]
}

// Differences returns the places at which two values differ, such as
// "steps[1].status". The order of an object's members does not matter.
func Differences(a, b *Node, place string) []string {
	var places []string
	switch {
	case a == nil || b == nil || a.Kind != b.Kind || a.text != b.text || a.Kind == List && len(a.Items) != len(b.Items):
		return []string{place}
	case a.Kind == List:
		for i := range a.Items {
			places = append(places, Differences(a.Items[i], b.Items[i], fmt.Sprintf("%s[%d]", place, i))...)
		}
	case a.Kind == Object:
		before, after := a.byKey(), b.byKey()
		for _, member := range slices.Concat(a.Items, b.Items) {
			if key := member.Key; member == cmp.Or(before[key], after[key]) {
				places = append(places, Differences(before[key], after[key], strings.TrimPrefix(place+"."+key, "."))...)
			}
		}
	}
	return places
}

func (n *Node) byKey() map[string]*Node {
	members := map[string]*Node{}
	for _, member := range n.Items {
		members[member.Key] = member
	}
	return members
}
