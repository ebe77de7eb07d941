package building_test

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestCopiesCannotFillTheDiskButAnOriginalCanAlwaysBeTaken(t *testing.T) {
	t.Setenv("SKERRY_TEST_POSTGRES", "") // the fake clock, which stops the allowance from refilling, has no network
	synctest.Test(t, func(t *testing.T) {
		w := newWorkshop(t, 1)
		who := w.people[0]
		cube := prim.NewObject(who, prim.Box, mgl32.Vec3{128, 128, 30})
		w.region.Try(t.Context(), func(tx *region.Tx) { tx.AddObject(cube, region.Rezzed) })
		ids := []uint32{w.objects()[0].Root().LocalID}
		verify.OK(w.t, w.service.Derez(t.Context(), w.region, who, building.TakeCopy, ids, uuid.Nil))
		verify.OK(w.t, w.service.Copies.Spend(who, 1<<30-16<<10))
		if err := w.service.Derez(t.Context(), w.region, who, building.TakeCopy, ids, uuid.Nil); err == nil || !strings.Contains(err.Error(), "1 GiB") {
			t.Errorf("a copy past the allowance gave %v", err)
		}
		shiny := []building.MaterialEdit{{LocalID: ids[0], Material: llsd.Map{}}}
		if err := w.service.SetMaterials(t.Context(), w.region, who, shiny); err == nil || !strings.Contains(err.Error(), "1 GiB") {
			t.Errorf("a material past the allowance gave %v", err)
		}
		verify.OK(w.t, w.service.Derez(t.Context(), w.region, who, building.Take, ids, uuid.Nil))
		if items := w.items(who); len(items) != 2 {
			t.Errorf("there are %d items, want the first copy and the original", len(items))
		}
	})
}
