package worker

import (
	"math"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"

	"runplan/builtins"
	"runplan/engine/internal/step"
)

func (w *Worker) lease(spec step.Spec) step.Outcome {
	o := begin(spec, builtins.StepLease)
	o.Facts.Host = w.Host()
	return o
}

// Host describes this machine as it is now.
func (w *Worker) Host() builtins.HostFacts {
	host := builtins.HostFacts{OS: runtime.GOOS, GitVersion: w.Repo.Version, FreeBytes: math.MaxInt}
	for _, dir := range []string{w.Repo.CommonDir, w.SlotsDir} {
		if free := freeBytes(dir); free < host.FreeBytes {
			host.FreeBytes, host.FreePath = free, dir
		}
	}
	return host
}

// freeBytes measures the disk that dir is on, or would be made on.
func freeBytes(dir string) int {
	var disk unix.Statfs_t
	for unix.Statfs(dir, &disk) != nil {
		if dir == filepath.Dir(dir) {
			return math.MaxInt
		}
		dir = filepath.Dir(dir)
	}
	return int(min(disk.Bavail*uint64(disk.Bsize), math.MaxInt))
}
