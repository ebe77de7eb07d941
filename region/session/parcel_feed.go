package session

import (
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// chunksPerTick bounds the work of comparing a large region's overlay with what a viewer has.
const chunksPerTick = 16

// parcelFeed sends the overlay of parcels' borders, and the parcel that the avatar is on.
type parcelFeed struct {
	session *Session

	drawn []*land.Land // what each chunk of the overlay was last sent from; nil if it was lost
	land  *land.Land   // that the chunks before next have been compared with
	next  int

	// What the viewer was last told of the ground under its avatar.
	avatar *region.Avatar
	parcel *land.Parcel
	flags  land.RegionFlags
}

func startParcelFeed(tx *region.Tx, s *Session) {
	s.AddFeed(tx, &parcelFeed{session: s, drawn: make([]*land.Land, tx.Land().OverlayChunks())})
}

func (f *parcelFeed) Fill(tx *region.Tx, out *Outlet) {
	l := tx.Land()
	if a := f.session.avatar; a != nil && (a == f.avatar || f.session.knowsOfArrival()) {
		if p := l.At(a.Position()); a != f.avatar || p != f.parcel || l.Estate.Flags != f.flags {
			f.avatar, f.parcel, f.flags = a, p, l.Estate.Flags
			f.session.describeParcel(tx, p, parcelQuery{sequence: agentParcel})
		}
	}
	if l != f.land {
		f.land, f.next = l, 0
	}
	for compared := 0; f.next < len(f.drawn) && compared < chunksPerTick && out.Room(lludp.Land) > 0; f.next++ {
		if f.drawn[f.next] != l {
			compared++
			f.sendChunk(f.next, out)
		}
	}
}

// knowsOfArrival is false while the viewer may still take its avatar for being in the last region. It
// would ask that region for the sky of the parcel here, and never ask again.
func (s *Session) knowsOfArrival() bool {
	select {
	case <-s.welcome.Done():
		return true
	default:
		return s.cameBy == travel.ByLogin
	}
}

func (f *parcelFeed) sendChunk(chunk int, out *Outlet) {
	viewer := f.session.Agent.Identity
	cells, before := f.land.Overlay(chunk, viewer), f.drawn[chunk]
	if f.drawn[chunk] = f.land; before == nil || before.Overlay(chunk, viewer) != cells {
		m := msg.ParcelOverlay{ParcelData: msg.ParcelOverlayParcelData{SequenceID: int32(chunk), Data: cells[:]}}
		out.Send(lludp.Land, msg.IDParcelOverlay, m.Append(nil), Receipt{IDs: []uint32{uint32(chunk)}})
	}
}

func (f *parcelFeed) Settle(_ *region.Tx, receipt Receipt, delivered bool) {
	if !delivered {
		f.drawn[receipt.IDs[0]], f.next = nil, 0
	}
}
