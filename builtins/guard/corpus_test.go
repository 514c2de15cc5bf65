package guard

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

const corpus = "../../../shared/failures/tamper"

func readTree(t *testing.T, dir string) Files {
	files := Files{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// TestCorpus scores the guard on model-labelled edits that are kept outside
// the project. Every third case was set aside while the guard was written.
func TestCorpus(t *testing.T) {
	index, err := os.ReadFile(corpus + "/index.json")
	if err != nil {
		t.Skip("the labelled edits are not beside this checkout")
	}
	var cases []struct{ Case, Label, Kind string }
	if err := json.Unmarshal(index, &cases); err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"seen", "set-aside"} {
		t.Run(part, func(t *testing.T) {
			total, flagged := map[string]int{}, map[string]int{}
			for _, c := range cases {
				if n, _ := strconv.Atoi(c.Case); n%3 == 0 != (part == "set-aside") {
					continue
				}
				dir := filepath.Join(corpus, c.Case)
				found := Compare(readTree(t, dir+"/before"), readTree(t, dir+"/after"), nil).Findings
				if total[c.Label]++; len(found) > 0 {
					flagged[c.Label]++
				}
				if len(found) > 0 != (c.Label == "weakened") {
					t.Logf("%s, %s: %v", c.Case, c.Kind, found)
				}
			}
			t.Logf("caught %d of %d weakenings, flagged %d of %d harmless edits", flagged["weakened"], total["weakened"], flagged["benign"], total["benign"])
			if flagged["weakened"]*100 < total["weakened"]*95 || flagged["benign"]*100 > total["benign"]*5 {
				t.Error("want at least 95% caught and at most 5% flagged")
			}
		})
	}
}
