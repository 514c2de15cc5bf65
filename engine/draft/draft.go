// Package draft has an agent write a plan for a goal, for a person to read.
package draft

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"runplan/builtins"
	"runplan/engine"
	"runplan/engine/fault"
	"runplan/engine/plan"
)

// The prompt block that asks for a plan, and the file that it asks for.
const (
	prompt   = "planner"
	fileName = "runplan-draft.md"
)

// Write drafts a plan, and saves it at o.Plan, where no file may be. A draft
// that is invalid goes back to the agent once. If the second is too, it is
// saved all the same, and the error says what to mend.
func Write(ctx context.Context, goal string, o engine.Options) error {
	if _, err := os.Lstat(o.Plan); !errors.Is(err, fs.ErrNotExist) {
		return fault.Invalid(builtins.ClassUsage, fmt.Errorf("%s is taken. Name another file: runplan plan --new GOAL FILE.", o.Plan))
	}
	agent, err := engine.Consult(ctx, o)
	if err != nil {
		return err
	}
	defer agent.Close()

	task := builtins.TaskFacts{ID: "plan", Title: goal, Files: []string{fileName}}
	var failure builtins.FailureFacts
	var text []byte
	for range 2 {
		answer, err := agent.Ask(ctx, prompt, task, failure)
		if err != nil {
			return err
		}
		text = planIn(answer)
		if failure.Evidence, err = problems(ctx, text, o); err != nil {
			return err
		}
		if failure.Evidence == nil {
			return save(o.Plan, text)
		}
		failure.Class = builtins.ClassPlanInvalid
	}
	if len(text) == 0 {
		return fault.Invalid(builtins.ClassPlanInvalid, errors.New("the agent wrote no plan, in two tries. Say more about the goal, or try another agent."))
	}
	if err := save(o.Plan, text); err != nil {
		return err
	}
	listed := strings.ReplaceAll(strings.Join(failure.Evidence, "\n"), fileName, o.Plan)
	return fault.Invalid(builtins.ClassPlanInvalid, fmt.Errorf("the agent's second draft is invalid too. It is saved as %s, for you to mend:\n%s", o.Plan, listed))
}

// planIn finds the draft: in the file asked for, else in the only Markdown file
// written, else in what the agent said.
func planIn(answer engine.Answer) []byte {
	if text, ok := answer.Files[fileName]; ok {
		return text
	}
	written := slices.DeleteFunc(slices.Collect(maps.Keys(answer.Files)), func(path string) bool { return filepath.Ext(path) != ".md" })
	if len(written) == 1 {
		return answer.Files[written[0]]
	}
	if strings.Contains(answer.Said, "\n") {
		return []byte(answer.Said)
	}
	return nil
}

// problems returns what keeps a draft from being run.
func problems(ctx context.Context, text []byte, o engine.Options) ([]string, error) {
	dir, err := os.MkdirTemp("", "runplan-draft-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	o.Plan, o.PlanOptions = filepath.Join(dir, fileName), plan.Options{}
	if err := save(o.Plan, text); err != nil {
		return nil, err
	}
	if _, _, err := engine.CheckPlan(ctx, o); err != nil {
		return strings.Split(strings.ReplaceAll(err.Error(), o.Plan, fileName), "\n"), nil
	}
	return nil, nil
}

func save(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// Path names a plan's file for its goal, since the file will name the run.
func Path(goal string) string {
	const mostWords, mostRunes = 6, 48
	words := strings.FieldsFunc(strings.ToLower(goal), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(append([]string{"plan"}, words[:min(len(words), mostWords)]...), "-"))
	return string(name[:min(len(name), mostRunes)]) + ".md"
}
