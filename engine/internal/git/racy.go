package git

import (
	"context"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// Git compares file times in whole seconds. It therefore distrusts a file that
// was written in the same second as the index, and reads it again at every
// call, which in a worktree that has just been filled is every file.

// vouching calls do with a worktree in which git trusts those files, if the
// same test in nanoseconds clears them all. Nothing else may write meanwhile.
func (w Worktree) vouching(ctx context.Context, do func(Worktree) error) error {
	if indexed := w.indexTime(); w.staged != "" && indexed.Unix() == w.filled.Unix() {
		w.vouched = true
		err := w.Repo.Walk(ctx, w.staged, func(path string, _ Entry) {
			w.vouched = w.vouched && !hidesAChange(w.Dir+"/"+path, indexed)
		})
		if err != nil {
			return err
		}
	}
	return do(w)
}

// hidesAChange reports whether a file was changed after the index, but within its second.
func hidesAChange(path string, indexed time.Time) bool {
	var stat unix.Stat_t
	if unix.Lstat(path, &stat) != nil {
		return false // git sees that it is gone
	}
	changed := time.Unix(stat.Ctim.Unix())
	return changed.Unix() == indexed.Unix() && !changed.Before(indexed)
}

// postdateIndex makes the index look younger than every file, until git writes
// it or restore is called.
func (w Worktree) postdateIndex() (restore func() error) {
	indexed := w.indexTime()
	_ = os.Chtimes(w.index(), time.Time{}, indexed.Add(time.Hour)) // if not, git is only slower
	postdated := w.indexTime()
	return func() error {
		if !w.indexTime().Equal(postdated) {
			return nil
		}
		return os.Chtimes(w.index(), time.Time{}, indexed)
	}
}

// indexTime is zero if there is no index.
func (w Worktree) indexTime() time.Time {
	info, err := os.Stat(w.index())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
