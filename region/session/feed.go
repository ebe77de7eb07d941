package session

import (
	"time"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// A Feed keeps one viewer up to date on one subject. What it sends is never resent as it was: the
// feed learns of each loss and sends the newest state instead. It runs on the region's goroutine.
type Feed interface {
	// Fill sends what the viewer lacks, as far as the outlet has room. It is called every tick.
	Fill(tx *region.Tx, out *Outlet)
	// Settle gives back the receipt of one datagram, whose IDs are valid only during the call.
	Settle(tx *region.Tx, receipt Receipt, delivered bool)
}

// A Receipt says, in a feed's own terms, what one datagram held.
type Receipt struct {
	Kind uint8
	IDs  []uint32
}

// An Outlet is where a session's feeds send.
type Outlet struct {
	circuit *lludp.Circuit
	batch   *lludp.Batch
	now     time.Time
	filling Feed

	// A datagram's tag is the index of its entry. The circuit's window bounds how many there are.
	entries  []ledgerEntry
	freeTags []uint32
	outcomes []lludp.Outcome
}

type ledgerEntry struct {
	feed Feed
	Receipt
}

// A farTurn keeps distant changes from starving what is sent after them. Once they have used up the
// throttle, they yield until the rest has had a turn at it.
type farTurn struct{ yields bool }

func (t *farTurn) end(sent, roomLeft bool) { t.yields = (t.yields || sent) && !roomLeft }

// AddFeed starts a feed. Earlier feeds have the first call on the viewer's bandwidth.
func (s *Session) AddFeed(_ *region.Tx, feed Feed) { s.feeds = append(s.feeds, feed) }

// Room is how many bytes the viewer's throttle allows now. A feed may send while it is above zero.
func (o *Outlet) Room(category lludp.Category) int { return o.circuit.Room(category, o.now) }

// Send sends one message body, of at most lludp.MaxBody bytes unless it is a single block. It copies
// both the body and the receipt.
func (o *Outlet) Send(category lludp.Category, id msg.ID, body []byte, receipt Receipt) {
	tag := uint32(len(o.entries))
	if last := len(o.freeTags) - 1; last >= 0 {
		tag, o.freeTags = o.freeTags[last], o.freeTags[:last]
	} else {
		o.entries = append(o.entries, ledgerEntry{})
	}
	entry := &o.entries[tag]
	entry.feed, entry.Kind, entry.IDs = o.filling, receipt.Kind, append(entry.IDs[:0], receipt.IDs...)
	o.circuit.SendState(o.batch, category, id, body, tag, o.now)
}

func (s *Session) runFeeds(tx *region.Tx, now time.Time) {
	o := &s.outlet
	o.now = now
	o.outcomes = o.circuit.Outcomes(o.outcomes[:0])
	for _, outcome := range o.outcomes {
		entry := &o.entries[outcome.Tag]
		entry.feed.Settle(tx, entry.Receipt, outcome.Delivered)
		o.freeTags = append(o.freeTags, outcome.Tag)
	}
	for _, o.filling = range s.feeds {
		o.filling.Fill(tx, o)
	}
}
