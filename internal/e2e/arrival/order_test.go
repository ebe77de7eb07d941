package arrival

import (
	"net/netip"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// losing drops the messages of a type for as long as it is on.
func losing(id msg.ID, on *atomic.Bool) fault {
	return editDatagrams(func(p *lludp.Packet, datagram []byte) [][]byte {
		if p.ID == id && on.Load() {
			return nil
		}
		return [][]byte{datagram}
	})
}

func TestALostStartDoesNotFollowItsTeleport(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		var lost atomic.Bool
		ann := g.Join("Ann Ash", losing(msg.IDTeleportStart, &lost))
		lost.Store(true)
		ann.Must(ann.Teleport(ann.Ctx(), uint64(g.Home.Handle()), mgl32.Vec3{50, 50, 30}))
		lost.Store(false)
		time.Sleep(5 * time.Second)
		verify.Equal(t, "starts after the arrival", len(viewer.Take[*msg.TeleportStart](ann.Viewer)), 0)
	})
}

func TestTheNewParcelIsNamedOnlyOnceTheViewerKnowsOfItsArrival(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		var lost atomic.Bool
		far, ann := g.AddRegion("Far", 9, 9, 256), g.Join("Ann Ash", losing(msg.IDAgentMovementComplete, &lost))
		underfoot := func(m *msg.ParcelProperties) bool { return m.ParcelData.SequenceID >= 0 }
		e2e.Await(ann, underfoot)
		lost.Store(true)
		arrived := make(chan error)
		go func() { arrived <- ann.Teleport(ann.Ctx(), uint64(far.Handle()), mgl32.Vec3{50, 50, 30}) }()
		time.Sleep(2 * time.Second)
		verify.Equal(t, "a parcel came early", slices.ContainsFunc(viewer.Take[*msg.ParcelProperties](ann.Viewer), underfoot), false)
		lost.Store(false)
		ann.Must(<-arrived)
		e2e.Await(ann, underfoot)
	})
}

func TestSomeoneWhoIsLeavingIsShownToANewcomerOnlyIfTheyStay(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		far, ann := g.AddRegion("Far", 9, 9, 256), g.Join("Ann Ash")
		home := ann.Region().Addr
		g.Network.SetFilter(func(from, to netip.AddrPort, _ []byte) bool { return from != home && to != home })
		ended := make(chan error)
		go func() { ended <- ann.Teleport(ann.Ctx(), uint64(far.Handle()), mgl32.Vec3{50, 50, 30}) }()
		time.Sleep(time.Second)
		bob := g.Join("Bob Birch")
		time.Sleep(time.Second)
		_, shown := bob.Object(ann.ID)
		verify.Equal(t, "she is shown as she leaves", shown, false)
		verify.Equal(t, "her teleport fails", <-ended != nil, true)
		bob.Sees(ann.ID, func(o viewer.Object) bool { return o.Appearance != nil })
	})
}
