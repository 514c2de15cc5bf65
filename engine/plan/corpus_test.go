package plan

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const corpus = "../../../shared/plans"

type sample struct {
	File, Dialect string
	Done          int
	IDs           []string
}

func samples(t *testing.T) []sample {
	t.Helper()
	manifest, err := os.ReadFile(filepath.Join(corpus, "manifest.json"))
	if err != nil {
		t.Skip("the public plans are not beside the project")
	}
	var all []sample
	if err := json.Unmarshal(manifest, &all); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestPublicPlans(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.File, func(t *testing.T) {
			p := mustRead(t, filepath.Join(corpus, s.File), Options{})
			var ids []string
			done := 0
			for i, task := range p.Tasks {
				if i > 0 && task.Positional {
					task.ID = strings.TrimSuffix(task.ID, "-2")
				}
				if ids = append(ids, task.ID); task.Done {
					done++
				}
			}
			equal(t, ids, s.IDs)
			equal(t, done, s.Done)

			again := filepath.Join(t.TempDir(), "again.json")
			if err := os.WriteFile(again, []byte(marshal(t, p)), 0o644); err != nil {
				t.Fatal(err)
			}
			equal(t, marshal(t, mustRead(t, again, Options{}).Tasks), marshal(t, p.Tasks))
		})
	}
}
