package prose

import (
	"regexp"
	"strings"

	"runplan/engine/plan/internal/markdown"
)

// A statement is one command of a shell block, able to run by itself.
type statement struct {
	command string
	remark  string // its comments
}

var (
	compound = regexp.MustCompile(`^(?:for|while|if|case|function)\b|<<|\(\)\s*\{|^#!`)
	setUp    = regexp.MustCompile(`^(?:cd|export|source|\.)\s[^&;|]*$|^\w+=\S*$|^\w+=["$].*[")]$`)
	outcome  = regexp.MustCompile(`(?i)^(?:expect|should|must|→|->|=>|预期|期望)`)
)

// statements splits a shell block into its commands, each with the cd and
// export lines that came before it. A block that is a script of its own, or
// that starts something for its later lines to use, gives nothing more.
func statements(block []markdown.Line) []statement {
	const maxPrefix = 1 << 10
	var found []statement
	var prefix, comment, pending string
	prompted := len(block) > 0 && strings.HasPrefix(block[0].Body, "$ ")
	for _, l := range block {
		text, prompt := strings.CutPrefix(l.Body, "$ ")
		if compound.MatchString(text) || len(prefix)+len(pending) > maxPrefix {
			break
		}
		if remark, ok := strings.CutPrefix(text, "#"); ok {
			comment = strings.TrimSpace(remark)
			if outcome.MatchString(comment) && len(found) > 0 {
				found[len(found)-1].remark, comment = comment, ""
			}
			continue
		}
		if text == "" || prompted && !prompt && pending == "" {
			continue
		}
		if start, continued := strings.CutSuffix(text, `\`); continued || strings.HasSuffix(text, "&&") || strings.HasSuffix(text, "|") {
			pending += strings.TrimSpace(start) + " "
			continue
		}
		command, remark := cutComment(pending + text)
		switch {
		case strings.HasSuffix(command, "&") || strings.Count(command, `"`)%2 != 0:
			return found
		case setUp.MatchString(command):
			prefix += command + " && "
		default:
			found = append(found, statement{prefix + command, strings.TrimSpace(remark + " " + comment)})
			if dir, _, ok := strings.Cut(command, "&&"); ok && strings.HasPrefix(dir, "cd ") {
				return append(found, sameFolder(dir+"&& ", block[l.Number-block[0].Number+1:])...)
			}
		}
		comment, pending = "", ""
	}
	return found
}

// sameFolder reads what follows a line such as "cd web && npm test". Authors
// start each such line from the root, and mean other lines to stay in web.
func sameFolder(prefix string, block []markdown.Line) []statement {
	var found []statement
	for _, l := range block {
		command, remark := cutComment(l.Body)
		switch dir, _, chained := strings.Cut(command, "&&"); {
		case compound.MatchString(command) || strings.HasSuffix(command, `\`) || strings.HasPrefix(command, "cd ..") || setUp.MatchString(command):
			return found
		case command == "" || strings.HasPrefix(command, "#"):
		case chained && strings.HasPrefix(dir, "cd "):
			prefix = dir + "&& "
			found = append(found, statement{command, remark})
		default:
			found = append(found, statement{prefix + command, remark})
		}
	}
	return found
}

func cutComment(line string) (command, comment string) {
	if at := strings.Index(quotedText.ReplaceAllStringFunc(line, blank), " #"); at >= 0 {
		return strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+2:])
	}
	return line, ""
}
