package policy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"runplan/dsl"
	"runplan/rules"
)

const snapshotVersion = 1

// A snapshot is the text of a policy, kept so that a run's decisions can be
// explained after the files have changed.
type snapshot struct {
	V      int         `json:"v"`
	Layers []dsl.Layer `json:"layers"`
}

func snapshotPath(state, digest string) string {
	return filepath.Join(state, "policy-"+filepath.Base(digest)+".json")
}

// Keep stores a policy in a run's state folder, under its digest.
func Keep(state string, p *rules.Policy) error {
	s := snapshot{V: snapshotVersion}
	for _, layer := range p.Source.Layers {
		files := slices.DeleteFunc(slices.Clone(layer.Files), dsl.File.IsTest)
		for i := range files {
			files[i].Source = WithoutSecrets(files[i].Source)
		}
		s.Layers = append(s.Layers, dsl.Layer{Name: layer.Name, Files: files})
	}
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(snapshotPath(state, p.Digest()), data, 0o600)
}

// Kept loads a policy that [Keep] stored.
func Kept(state, digest string) (*rules.Policy, error) {
	path := snapshotPath(state, digest)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var s snapshot
	if json.Unmarshal(data, &s) != nil || s.V != snapshotVersion {
		return nil, fmt.Errorf("%s is not a policy snapshot of version %d", path, snapshotVersion)
	}
	return rules.Load(s.Layers...)
}
