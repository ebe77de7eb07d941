package arrival

import (
	"fmt"
	"net/netip"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func over(link *memnet.Link) func(*viewer.Options) {
	return func(o *viewer.Options) { o.Wrap = link.Wrap }
}

// settleIn checks that a viewer gets all that it needs to show its region, and that the other sees it dressed.
func settleIn(u, other *e2e.User) {
	u.T.Helper()
	bakes, err := u.Dress(u.Ctx())
	u.Must(err)
	other.Sees(u.ID, func(o viewer.Object) bool { return o.Bakes() == [3]uuid.UUID(bakes) })
	u.Sees(other.ID, func(o viewer.Object) bool { return o.Appearance != nil && o.Animations != nil })
	for chunk := range int32(4) {
		e2e.Await(u, func(m *msg.ParcelOverlay) bool { return m.ParcelData.SequenceID == chunk })
	}
	e2e.Await(u, func(m *msg.LayerData) bool { return m.LayerID.Type == 'L' })
	e2e.Await[*msg.ParcelProperties](u, nil)
	u.Say("made it")
	other.Hears("made it")
}

var badLink = memnet.Conditions{Loss: 0.1, Duplicate: 0.02, Delay: 20 * time.Millisecond, Jitter: 80 * time.Millisecond}

func TestStartUpWithATenthOfDatagramsLostAndReordered(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(_ *testing.T, g *e2e.Grid) {
		bob, ann := g.Join("Bob Birch"), g.AddUser("Ann Ash")
		for seed := range uint64(25) {
			link := memnet.NewLink(seed)
			link.SetConditions(badLink)
			u := g.Login(ann, over(link))
			settleIn(u, bob)
			u.Must(u.Logout(u.Ctx()))
		}
	})
}

func TestStartUpWithLossOnRealSockets(t *testing.T) {
	t.Parallel()
	g, link := e2e.Start(t), memnet.NewLink(1)
	link.SetConditions(badLink)
	settleIn(g.Join("Ann Ash", over(link)), g.Join("Bob Birch"))
}

// dropNext has a link lose the next datagram with a message, and counts the losses.
func dropNext(link *memnet.Link, id msg.ID, dropped *atomic.Int32) {
	var armed atomic.Bool
	armed.Store(true)
	link.SetFilter(func(_, _ netip.AddrPort, datagram []byte) bool {
		var p lludp.Packet
		if p.Parse(datagram) != nil || p.ID != id || !armed.Swap(false) {
			return false
		}
		dropped.Add(1)
		return true
	})
}

// At a teleport a viewer does not wait for the ack of UseCircuitCode, so CompleteAgentMovement overtakes it.
func TestLoginAndTeleportOutlastTheLossOfEachStep(t *testing.T) {
	t.Parallel()
	for _, id := range []msg.ID{
		msg.IDUseCircuitCode, msg.IDPacketAck, msg.IDCompleteAgentMovement, msg.IDRegionHandshake,
		msg.IDRegionHandshakeReply, msg.IDAgentMovementComplete, msg.IDObjectUpdate,
	} {
		t.Run(fmt.Sprint(id), func(t *testing.T) {
			e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
				away, link := g.AddRegion("Away", 10, 0, 256), memnet.NewLink(1)
				var dropped atomic.Int32
				dropNext(link, id, &dropped)
				ann := g.Join("Ann Ash", over(link))
				settleIn(ann, g.Join("Bob Birch"))

				dropNext(link, id, &dropped)
				ann.Must(ann.Teleport(ann.Ctx(), uint64(away.Handle()), mgl32.Vec3{128, 128, 0}))
				settleIn(ann, g.Join("Cat Cole", e2e.At("Away&128&128&0")))
				if dropped.Load() != 2 {
					t.Errorf("%d datagrams were dropped", dropped.Load())
				}
			})
		})
	}
}
