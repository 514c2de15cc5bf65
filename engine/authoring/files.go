package authoring

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"runplan/dsl"
	"runplan/engine/internal/wholefile"
	"runplan/engine/policy"
)

// Format lists the files under paths that are not in the standard layout and,
// if write is set, rewrites them. A syntax error in any file changes none.
func Format(paths []string, write bool) ([]string, error) {
	layers, err := policy.PathLayers(paths)
	if err != nil {
		return nil, err
	}
	var changed []dsl.File
	var problems dsl.Diagnostics
	for _, layer := range layers {
		for _, file := range layer.Files {
			formatted, err := dsl.Format(file)
			if found, ok := errors.AsType[dsl.Diagnostics](err); ok {
				problems = append(problems, found...)
			} else if !bytes.Equal(formatted, file.Source) {
				changed = append(changed, dsl.File{Name: file.Name, Source: formatted})
			}
		}
	}
	if len(problems) > 0 {
		return nil, problems
	}
	names := []string{}
	for _, file := range changed {
		if names = append(names, file.Name); write {
			if err := wholefile.Save(file.Name, file.Source); err != nil {
				return nil, err
			}
		}
	}
	return names, nil
}

// Ejected says what [Eject] did, by path from the repository's root.
type Ejected struct {
	Written []string `json:"written"`
	Kept    []string `json:"kept"` // there already, and different
}

// Eject copies the shipped files of some topics, and their tests, into the
// repository's policy folder. With no topic it copies the whole pack. It never
// overwrites a file.
func Eject(repoRoot string, topics []string) (Ejected, error) {
	files, err := shippedFiles(topics)
	if err != nil {
		return Ejected{}, err
	}
	done := Ejected{Written: []string{}, Kept: []string{}}
	for _, file := range files {
		name := filepath.Join(policy.RepoFolder, filepath.Base(file.Name))
		path := filepath.Join(repoRoot, name)
		if _, err := os.Lstat(path); err == nil {
			if present, _ := os.ReadFile(path); !bytes.Equal(present, file.Source) {
				done.Kept = append(done.Kept, name)
			}
			continue
		}
		if err := wholefile.Save(path, file.Source); err != nil {
			return done, err
		}
		done.Written = append(done.Written, name)
	}
	return done, nil
}

func shippedFiles(topics []string) ([]dsl.File, error) {
	pack, err := policy.Pack()
	if err != nil || len(topics) == 0 {
		return pack.Files, err
	}
	var known []string
	for _, file := range pack.Files {
		// The pack block alone would put an empty pack in the shipped one's place.
		if topic := topicOf(file.Name); !file.IsTest() && topic != "pack" {
			known = append(known, topic)
		}
	}
	var files []dsl.File
	for _, topic := range topics {
		if topic = topicOf(topic); !slices.Contains(known, topic) {
			return nil, fmt.Errorf("the pack has no topic %q. %s", topic, dsl.Suggest(topic, known))
		}
		for _, file := range pack.Files {
			if topicOf(file.Name) == topic {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func topicOf(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(name), ".hcl"), "_test")
}
