package slot

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Moved reports whether a commit was made in the slot, even one that was taken
// back, or its HEAD was pointed anywhere else.
func (s *Slot) Moved(ctx context.Context) bool {
	head, _ := os.ReadFile(filepath.Join(s.Dir, ".git", "HEAD"))
	if strings.TrimSpace(string(head)) != s.top.start {
		return true
	}
	activity, err := s.top.Activity(ctx, s.top.start)
	return err != nil || len(activity.Sides) > 0
}
