package git

import (
	"strings"
	"testing"
	"time"
)

func TestHungGitIsStopped(t *testing.T) {
	r := &Repo{program: "git", patience: 100 * time.Millisecond}
	_, err := r.run(t.Context(), call{args: []string{"hang"}, config: []string{"alias.hang=!sleep 60"}, dir: t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), "git hang was stopped after 100ms") {
		t.Fatalf("got %v, want git stopped and named", err)
	}
}
