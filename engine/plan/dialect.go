package plan

import (
	"errors"
	"strings"

	"runplan/engine/plan/internal/tree"
)

func (r *reader) readDialect() {
	if !strings.HasPrefix(strings.TrimSpace(r.file.Text), "{") {
		r.Format = "markdown"
		r.readHeadings(r.newDocument())
		return
	}
	r.Format = "json"
	root, err := tree.ParseJSON(r.file.Text)
	if syntax := (*tree.SyntaxError)(nil); errors.As(err, &syntax) {
		r.fail(syntax.Line, "%s", syntax.Message)
		return
	}
	r.readNative(root)
}
