package archive

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

func TestSpawnPointsAreAnglesAndADistance(t *testing.T) {
	written := &Telehub{TelehubObject: uuid.New(), SpawnPoint: []string{"1.570796,-0.6435011,5", "1,5,0,2,3,1", "NaN,0,1"}}
	for range 2 {
		hub := written.inEstate("Home", &Report{})
		if len(hub.Spawns) != 1 || hub.Spawns[0].Sub(mgl32.Vec3{0, 4, 3}).Len() > 0.001 || hub.Object != written.TelehubObject {
			t.Fatalf("%v is read as %v", written, hub)
		}
		written = telehubOf(hub)
	}
}
