package session

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const cameraInterval = 200 * time.Millisecond

// cameraFeed keeps the camera on its avatar's side of walls, of which a viewer knows nothing.
type cameraFeed struct {
	session *Session
	looked  time.Time

	// What the last look was taken from, and the plane that the viewer was told of; zero for none.
	avatar       *region.Avatar
	head, camera mgl32.Vec3
	wall         mgl32.Vec4
}

func (f *cameraFeed) Fill(tx *region.Tx, out *Outlet) {
	const still, samePlane = 0.1, 0.02 // metres
	a := f.session.avatar
	if a == nil || out.now.Sub(f.looked) < cameraInterval {
		return
	}
	f.looked = out.now
	head, camera, arrived := a.Position().Add(mgl32.Vec3{0, 0, a.Size()[2] / 2}), f.session.view.Camera, a != f.avatar
	if !arrived && head.Sub(f.head).Len() < still && camera.Sub(f.camera).Len() < still {
		return
	}
	f.avatar, f.head, f.camera = a, head, camera
	var wall mgl32.Vec4
	if tx.ObjectCount() > 0 && a.Seat() == nil && !a.Input().Controls.Has(region.ControlMouselook) {
		wall = wallBetween(tx, head, camera)
	}
	if arrived || wall.Sub(f.wall).Len() > samePlane { // a viewer brings along the last region's
		f.wall = wall
		f.session.Send(&msg.CameraConstraint{CameraCollidePlane: msg.CameraConstraintCameraCollidePlane{Plane: wall}})
	}
}

// Settle does nothing, since the circuit resends what this feed says.
func (*cameraFeed) Settle(*region.Tx, Receipt, bool) {}

// wallBetween looks past the camera, which a wall may be holding back already.
func wallBetween(tx *region.Tx, head, camera mgl32.Vec3) mgl32.Vec4 {
	const nearest, furthest, beyond = 0.1, 20, 1 // metres
	way := camera.Sub(head)
	if distance := way.Len(); distance > nearest && distance < furthest {
		for _, hit := range tx.CastRay(head, camera.Add(way.Mul(beyond/distance))) {
			if hit.Prim != nil && !hit.Prim.Object.Is(prim.Phantom|prim.VolumeDetect) {
				return hit.Normal.Vec4(hit.Point.Dot(hit.Normal))
			}
		}
	}
	return mgl32.Vec4{}
}
