package markdown

import "strings"

// maxNesting is how many list markers may open one line. The parser's time
// grows with the square of the depth.
const maxNesting = 32

// misleadingLines returns the lines that the parser must not take at face
// value: absurdly deep lists, and fences nested in a fence of the same length.
// Authors nest those freely, though CommonMark ends the outer block at the
// first inner end. An outer fence that never closes is left to CommonMark.
func misleadingLines(lines []Line) []int {
	var found, inner []int
	var outer string
	depth := 0
	for i, l := range lines {
		written := strings.TrimSpace(l.Text)
		if isTooDeep(l.Text) {
			found = append(found, i)
		}
		fence := fenceOf(written)
		if fence == "" && depth == 0 {
			fence = fenceOf(l.Body)
		}
		switch {
		case fence == "" || depth > 0 && !strings.HasPrefix(fence, outer):
		case depth == 0:
			outer, depth, inner = fence, 1, nil
		case written != fence:
			depth++
			inner = append(inner, i)
		case depth > 1:
			depth--
			inner = append(inner, i)
		default:
			depth = 0
			found = append(found, inner...)
		}
	}
	return found
}

func isTooDeep(line string) bool {
	lead := line[:len(line)-len(strings.TrimLeft(line, "-*+0123456789.) \t"))]
	return len(lead) > 8*maxNesting || len(lead) > 2*maxNesting && len(strings.Fields(lead)) > maxNesting
}

// fenceOf returns the run of backticks or tildes that makes s a fence line.
func fenceOf(s string) string {
	if !strings.HasPrefix(s, "```") && !strings.HasPrefix(s, "~~~") {
		return ""
	}
	info := strings.TrimLeft(s, s[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return s[:len(s)-len(info)]
}

// mask turns a line into plain text of the same length, and within reason of
// the same indent.
func mask(line []byte) {
	for i, c := range line {
		if c != ' ' && c != '\t' || i > maxNesting {
			line[i] = 'x'
		}
	}
}

// Block returns the code that follows lines[0].
func Block(lines []Line) []Line {
	end := 1
	for end < len(lines) && lines[end].Kind == Code {
		end++
	}
	return lines[1:end]
}
