package source

import "sort"

// Lines holds the offset at which each line of a text starts.
type Lines []int

// IndexLines finds the lines of text.
func IndexLines(text string) Lines {
	starts := Lines{0}
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// Number returns the line that holds an offset, counting from 1.
func (l Lines) Number(offset int) int {
	return sort.SearchInts(l, offset+1)
}
