package slot

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A manager makes the file that it links as a command executable. In a
// workspace, that is one of the project's own, which each checkout resets.

// linkedProgram returns the executable file of the project's to which an install's link leads, if any.
func (s *Slot) linkedProgram(link string, sealed install) []string {
	target, err := filepath.EvalSymlinks(link)
	file, inside := strings.CutPrefix(target, s.Dir+"/")
	if _, installed := sealed.stamps[target]; err != nil || !inside || installed {
		return nil
	}
	if info, err := os.Stat(target); err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 == 0 {
		return nil
	}
	return []string{file}
}

func (s *Slot) programs() (files []string) {
	for _, sealed := range s.installs {
		files = append(files, sealed.programs...)
	}
	return files
}

// MarkPrograms makes those of the project's files executable that the slot's installs did.
func (s *Slot) MarkPrograms() { s.makeExecutable(s.programs()) }

func (s *Slot) makeExecutable(files []string) {
	for _, file := range files {
		path := filepath.Join(s.Dir, file)
		resolved, _ := filepath.EvalSymlinks(path) // a link may lead out of the slot
		if info, err := os.Stat(path); err == nil && resolved == path && info.Mode()&0o100 == 0 {
			_ = os.Chmod(path, info.Mode()|0o111) // what runs it will say
		}
	}
}

// withoutMarks returns tree without the changes of mode that are an install's, and nobody's work.
func (s *Slot) withoutMarks(ctx context.Context, tree string) (string, error) {
	programs := slices.DeleteFunc(s.programs(), func(file string) bool { return !s.top.written[file] })
	if len(programs) == 0 {
		return tree, nil
	}
	before, err := s.pool.repo.ReadFiles(ctx, s.note.Start, programs)
	if err != nil {
		return "", err
	}
	after, err := s.pool.repo.ReadFiles(ctx, tree, programs)
	if err != nil {
		return "", err
	}
	unedited := slices.DeleteFunc(programs, func(file string) bool {
		_, had := before[file]
		_, has := after[file]
		return !had || !has || !bytes.Equal(before[file], after[file])
	})
	return s.pool.repo.Restore(ctx, tree, s.note.Start, unedited)
}
