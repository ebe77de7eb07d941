package physics_test

import (
	"os"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// otherGrid logs in to the grid that SKERRY_BENCH_GRID names, as the owner of its region. The
// viewer's rules are not held against it.
func otherGrid(t testing.TB) *e2e.User {
	url := os.Getenv("SKERRY_BENCH_GRID")
	if url == "" {
		t.Skip("SKERRY_BENCH_GRID names no running grid")
	}
	return e2e.Lenient(t, viewer.Options{LoginURL: url, Name: "Estate Owner", DrawDistance: 512})
}

// block builds a box that rests on a point.
func block(u *e2e.User, on, size mgl32.Vec3) viewer.Object {
	u.T.Helper()
	request := e2e.NewCube(on)
	request.ObjectData.Scale, request.ObjectData.AddFlags = size, 0
	return u.Makes(request)
}

// program saves a script as a viewer does, and drops it into a prim.
func program(u *e2e.User, o viewer.Object, source string) {
	u.T.Helper()
	const script, everything = 10, 0x7fffffff
	item := e2e.Ask[*msg.UpdateCreateInventoryItem](u, &msg.CreateInventoryItem{InventoryBlock: msg.CreateInventoryItemInventoryBlock{
		FolderID: u.Login.Folder(script), NextOwnerMask: everything, Type: script, InvType: script, Name: "Script",
	}}, nil).InventoryData[0]
	_, err := u.Upload(u.Ctx(), "UpdateScriptAgent", llsd.Map{"item_id": llsd.UUID(item.ItemID), "target": llsd.String("mono")}, []byte(source))
	u.Must(err)
	u.Send(&msg.RezScript{
		UpdateBlock:    msg.RezScriptUpdateBlock{ObjectLocalID: o.ID, Enabled: true},
		InventoryBlock: msg.RezScriptInventoryBlock{ItemID: item.ItemID, FolderID: item.FolderID, Type: script, InvType: script, Name: item.Name},
	})
}

func sit(u *e2e.User, on viewer.Object) {
	u.T.Helper()
	u.Sees(on.FullID, nil)
	e2e.Ask[*msg.AvatarSitResponse](u, &msg.AgentRequestSit{TargetObject: msg.AgentRequestSitTargetObject{TargetID: on.FullID}}, nil)
	u.Send(&msg.AgentSit{})
	seesSeated(u, u, on)
}

// seesSeated waits until one viewer shows another's avatar on an object.
func seesSeated(watcher, sitter *e2e.User, on viewer.Object) {
	watcher.T.Helper()
	watcher.Eventually(sitter.Login.FirstName+" is seen seated", func() bool {
		seat, _ := watcher.Object(on.FullID)
		avatar, _ := watcher.Object(sitter.ID)
		return seat.ID != 0 && avatar.ParentID == seat.ID
	})
}

func standUp(u *e2e.User) {
	u.T.Helper()
	u.Hold(viewer.StandUp)
	u.Sees(u.ID, func(self viewer.Object) bool { return self.ParentID == 0 })
	u.Hold(0)
}

// settles waits until a viewer shows an object at rest for a second.
func settles(u *e2e.User, o viewer.Object) viewer.Object {
	u.T.Helper()
	return u.Sees(o.FullID, func(o viewer.Object) bool { return o.Velocity == mgl32.Vec3{} && time.Since(o.Heard) > time.Second })
}

func near(t *testing.T, what string, got, want mgl32.Vec3, within float32) {
	t.Helper()
	if !(got.Sub(want).Len() <= within) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
