package building

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestANewItemBeginsPast4096PrimsAndItems(t *testing.T) {
	chest := prim.NewObject(uuid.New(), prim.Box, mgl32.Vec3{})
	chest.Root().Contents = make([]prim.Item, 1023)
	objects := append(slices.Repeat([]*prim.Object{chest}, 4), prim.NewObject(chest.Owner(), prim.Box, mgl32.Vec3{}))
	verify.Equal(t, "items for 4,096", len(bundles(objects[:4], maxBundle)), 1)
	verify.Equal(t, "items for one more", len(bundles(objects, maxBundle)), 2)
}
