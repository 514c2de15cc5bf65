package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// putOffFirstCollection lets the heap reach 32 MB, not 4, before it is first
// collected. Loading a policy would otherwise take several collections.
func putOffFirstCollection() {
	if os.Getenv("GOGC") == "" {
		runtime.AddCleanup(new(*int), func(usual int) { debug.SetGCPercent(usual) }, debug.SetGCPercent(800))
	}
}
