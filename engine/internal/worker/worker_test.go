package worker

import (
	"strings"
	"testing"

	"runplan/builtins"
	"runplan/engine/internal/git"
	"runplan/engine/internal/step"
)

func TestPanicInAStepIsAnOutcome(t *testing.T) {
	w := &Worker{Repo: &git.Repo{}} // it has no policy to look the repair up in
	o := w.Do(t.Context(), step.Spec{Repair: &step.Repair{Use: "any"}})
	if !o.Failed || o.Facts.Step != builtins.StepInternal || !strings.Contains(o.Facts.Error, "panicked") {
		t.Errorf("got failed %v at step %q: %s", o.Failed, o.Facts.Step, o.Facts.Error)
	}
}
