// Package tidy returns the memory of a burst of work to the system. An idle server would otherwise keep it for minutes.
package tidy

import (
	"runtime/debug"
	"time"

	"github.com/skerry-grid/skerry/internal/contain"
)

// After returns a function to call during the work. The memory is returned once it has not been called for a lull.
func After(lull time.Duration) func() {
	timer := contain.AfterFunc(time.Hour, debug.FreeOSMemory)
	timer.Stop()
	return func() { timer.Reset(lull) }
}
