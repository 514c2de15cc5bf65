package tree

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"runplan/engine/internal/source"
)

var yamlErrorLine = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// ParseYAML reads the last document of a YAML file that holds anything, so that
// front matter is passed over. Its error is a *SyntaxError.
func ParseYAML(text string) (*Node, error) {
	p := yamlParser{text: text, lines: source.IndexLines(text), budget: 4*len(text) + 1<<20}
	root := &Node{}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return root, syntaxError(err)
		}
		n := p.value(document.Content[0], 0)
		if p.budget < 0 {
			return nil, &SyntaxError{document.Line, "its aliases or nesting expand too far; write the values out"}
		}
		if n.Kind != Null {
			root = n
		}
	}
}

func syntaxError(err error) error {
	m := yamlErrorLine.FindStringSubmatch(err.Error())
	if m == nil {
		return nil // the end of the file
	}
	line, _ := strconv.Atoi(m[1])
	return &SyntaxError{line, "not valid YAML: " + err.Error()[len(m[0]):]}
}

type yamlParser struct {
	text   string
	lines  source.Lines
	budget int // aliases can make a small file stand for a huge one

	line, column, at int // the last place that offset found
}

func (p *yamlParser) value(y *yaml.Node, depth int) *Node {
	n := &Node{Line: y.Line, start: p.offset(y), yaml: true, flow: y.Style&yaml.FlowStyle != 0}
	n.end = min(n.start+len(y.Value), len(p.text))
	if y.Alias != nil || y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		n.end = len(p.text) - len(strings.TrimLeft(p.text[min(n.end+1, len(p.text)):], `"'`))
	}
	if y.Alias != nil {
		y = y.Alias
	}
	if p.budget -= 1 + len(y.Value); p.budget < 0 || depth > maxDepth {
		p.budget = -1
		return n
	}
	switch {
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, item := range y.Content {
			n.Items = append(n.Items, p.value(item, depth+1))
		}
	case y.Kind == yaml.MappingNode:
		n.Kind = Object
		for i := 0; i+1 < len(y.Content); i += 2 {
			keyAt := p.offset(y.Content[i])
			member := p.value(y.Content[i+1], depth+1)
			member.Key, member.keyAt = y.Content[i].Value, keyAt
			n.Items = append(n.Items, member)
		}
	case y.ShortTag() != "!!null":
		n.Kind, n.text = Scalar, y.Value
	}
	return n
}

// offset turns a line and a column in runes into a byte offset. It goes on from
// the last place, so that a file on one line costs no more than any other.
func (p *yamlParser) offset(y *yaml.Node) int {
	if y.Line != p.line || y.Column < p.column {
		p.line, p.column, p.at = y.Line, 1, p.lines[min(max(y.Line, 1), len(p.lines))-1]
	}
	for ; p.column < y.Column; p.column++ {
		_, size := utf8.DecodeRuneInString(p.text[p.at:])
		p.at += size
	}
	return p.at
}
