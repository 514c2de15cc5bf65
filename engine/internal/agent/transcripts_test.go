package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// TestTranscripts replays recorded output of the real CLIs, which is kept
// outside the project.
func TestTranscripts(t *testing.T) {
	dir, _ := filepath.Abs("../../../../shared/transcripts")
	data, err := os.ReadFile(filepath.Join(dir, "index.json"))
	if err != nil {
		t.Skipf("the recorded transcripts are absent: %v", err)
	}
	var index []struct {
		CLI, Case, Expect string
		Exit              int
	}
	if err := json.Unmarshal(data, &index); err != nil || len(index) == 0 {
		t.Fatalf("the index lists nothing: %v", err)
	}
	ruleFor := map[string]string{
		"ok": "", "auth": "cli-auth", "quota": "cli-quota", "engine-down": "cli-engine-down",
		"bad-model": "cli-unknown-model", "context-overflow": "cli-context-overflow", "refusal": "cli-refusal",
	}
	for _, recorded := range index {
		j := shellJob(t, recorded.CLI, fmt.Sprintf(`cat "$0.stdout"; cat "$0.stderr" >&2; exit %d`, recorded.Exit))
		j.Launch.Argv = append(j.Launch.Argv, filepath.Join(dir, recorded.CLI, recorded.Case))
		ending := run(t, j)
		want, known := ruleFor[recorded.Expect]
		if got := classify(ending); !known || got.Rule != want || ending.Finished != (want == "") {
			t.Errorf("%s/%s is labelled %s: got %+v", recorded.CLI, recorded.Case, recorded.Expect, got)
		}
	}
	t.Logf("%d transcripts", len(index))
}
