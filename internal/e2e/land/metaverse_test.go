package land

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/e2e/metaverse"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestMetaverseBotsShapeLandAndReadTheMap(t *testing.T) {
	metaverse.Need(t)
	g := e2e.Start(t)
	g.AddUser("Ann Ash")
	far := g.AddRegion("Far Isle", 10, 0, 256)
	var found struct{ X, Y uint32 }
	metaverse.Run(t, "land.ts", g.URL, nil, &found)
	verify.Equal(t, "the place of Far Isle", [2]uint32{found.X, found.Y}, [2]uint32{far.X, far.Y})
}
