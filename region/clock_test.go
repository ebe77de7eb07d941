package region

import (
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/terrain"
)

// jumped is what time.Now gives in place of now once the wall clock has been set. Package time has no
// way to make one.
func jumped(t *testing.T, now time.Time, by time.Duration) time.Time {
	set := now.Add(by)
	(*struct {
		_         uint64
		monotonic time.Duration
	})(unsafe.Pointer(&set)).monotonic -= by
	if set.Sub(now) != 0 || set.Round(0).Sub(now) != by {
		t.Skip("time.Time has another layout")
	}
	return set
}

func TestATemporaryObjectHasItsMinuteThoughTheClockJumps(t *testing.T) {
	for _, by := range []time.Duration{time.Hour, -time.Hour} {
		New(Config{Info: atlas.Region{Size: 256}, Terrain: terrain.Island(256, 1)}).Do(func(tx *Tx) {
			o := prim.NewObject(uuid.New(), prim.Box, mgl32.Vec3{128, 128, 30})
			o.Set(prim.Temporary, true)
			tx.AddObject(o, Rezzed)
			set := jumped(t, tx.now, by)
			for _, age := range []time.Duration{temporaryLife - time.Second, temporaryLife} {
				if tx.tick(set.Add(age)); slices.Contains(slices.Collect(tx.Objects()), o) != (age < temporaryLife) {
					t.Errorf("after a jump of %v, at the age of %v, it is there: %v", by, age, age >= temporaryLife)
				}
			}
		})
	}
}
