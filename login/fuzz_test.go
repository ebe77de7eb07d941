package login

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/verify"
)

func FuzzStartPosition(f *testing.F) {
	f.Add("128&-1e39&NaN&4")
	f.Fuzz(func(t *testing.T, coordinates string) {
		for axis, metres := range position(verify.Awkward(coordinates), atlas.Region{Size: 256}) {
			if within := metres >= 0 && (metres < 256 || axis == 2 && metres <= maxStartHeight); !within {
				t.Errorf("axis %d is at %v", axis, metres)
			}
		}
	})
}
