package viewer

import (
	"bytes"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// A receiver is a region as its circuit sees it.
type receiver struct{ *Region }

func (r receiver) HandleMessage(id msg.ID, body []byte) bool {
	v := r.viewer
	if v.options.Ignore != nil && v.options.Ignore(id, body) {
		return true
	}
	m := msg.New(id)
	if m == nil {
		return false
	}
	err := m.Decode(bytes.Clone(body))
	v.change(func() {
		switch {
		case !r.live():
		case err != nil:
			v.violate(WholeBlocks, "%v: %v", id, err)
		case id == msg.IDTeleportFinish || id == msg.IDCrossedRegion || id == msg.IDEnableSimulator:
			v.violate(TravelByQueue, "%v came over UDP", id)
		default:
			r.receive(m, v.tap.inHand.Sequence)
		}
	})
	return true
}

func (r receiver) HandleClose(reason error) {
	r.viewer.change(func() {
		if r.live() {
			r.lose(reason)
		}
	})
}

// receive acts on a message from either channel as a viewer does, and files it for Await.
func (r *Region) receive(m msg.Message, packet uint32) {
	v := r.viewer
	r.check(m)
	v.inbox.add(m.MessageID().String(), letter{message: m})
	switch m := m.(type) {
	case *msg.RegionHandshake:
		r.takeHandshake(m)
	case *msg.AgentMovementComplete:
		r.takeArrival(m)
	case *msg.EnableSimulator:
		v.takeNeighbour(m)
	case *msg.TeleportFinish:
		v.takeTeleport(m)
	case *msg.TeleportFailed:
		v.endTeleport()
	case *msg.CrossedRegion:
		v.takeCrossing(m)
	case *msg.DisableSimulator:
		r.takeDisable()
	case *msg.KickUser:
		v.end(Kicked(m.UserInfo.Reason))
	case *msg.ObjectUpdate:
		r.takeFull(m, packet)
	case *msg.ObjectUpdateCompressed:
		r.takeCompressed(m, packet)
	case *msg.ObjectUpdateCached:
		r.takeCached(m)
	case *msg.ImprovedTerseObjectUpdate:
		r.takeTerse(m, packet)
	case *msg.KillObject:
		r.takeKill(m)
	case *msg.AvatarAppearance:
		v.takeAppearance(m)
	case *msg.AvatarAnimation:
		v.takeAnimations(m)
	}
}
