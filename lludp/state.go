package lludp

import (
	"time"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// An Outcome is the fate of one call to SendState. A datagram that is reported
// lost may have arrived all the same, if it was the ack that went missing.
type Outcome struct {
	Tag       uint32
	Delivered bool
}

// Room returns how many bytes of state the throttle and the window allow now.
// It counts what idle categories lend. While it is positive a full datagram may
// be sent; the excess is paid back later. State that finds the throttle used up by
// messages has the next turn at it.
func (c *Circuit) Room(category Category, now time.Time) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase != open {
		return 0
	}
	at := now.Sub(c.endpoint.epoch)
	c.throttle.refill(at)
	room := c.throttle.room(category)
	c.queues[category].noteRoom(room > 0, at)
	return max(0, min(room, c.states.room()))
}

// SendState adds one message to a batch. The peer is asked to acknowledge it,
// but it is never resent: exactly one Outcome with this tag follows, and after
// a loss the caller sends whatever is newest. The caller keeps within Room and
// MaxBody, and collects Outcomes. A message passed to Send before the batch is
// flushed overtakes it.
func (c *Circuit) SendState(b *Batch, category Category, id msg.ID, body []byte, tag uint32, now time.Time) {
	if len(body) > MaxLargeBody {
		c.endpoint.stats.drop(DropOversized)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.outcomes = append(c.outcomes, Outcome{Tag: tag})
		return
	}
	datagram, sent := appendUnnumbered(b.next(c), FlagReliable, id, body), now.Sub(c.endpoint.epoch)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase != open {
		c.outcomes = append(c.outcomes, Outcome{Tag: tag})
		return
	}
	c.emit(b, c.number(datagram), category, sent)
	c.states.add(flight{sequence: c.sequence, size: int32(len(datagram)), sent: sent, tag: tag})
	c.visitBy(sent + c.roundTrip.timeout)
}

// Outcomes appends those that have become known since the last call.
func (c *Circuit) Outcomes(dst []Outcome) []Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	dst = append(dst, c.outcomes...)
	c.outcomes = c.outcomes[:0]
	return dst
}

// expireStates reports the state that is overtaken or overdue as lost, and
// returns when it must look again.
func (c *Circuit) expireStates(now time.Duration) time.Duration {
	overdue := now - c.roundTrip.timeout
	if len(c.states.flights) > 0 && c.states.flights[0].sent <= overdue && c.states.flights[0].sent >= c.overtaken {
		c.roundTrip.backOff()
	}
	for len(c.states.flights) > 0 {
		if sent := c.states.flights[0].sent; sent > overdue && sent >= c.overtaken {
			return sent + c.roundTrip.timeout
		}
		c.outcomes = append(c.outcomes, Outcome{Tag: c.states.remove(0).tag})
		c.endpoint.stats.StateLost.Add(1)
		c.lossyUntil = now + lossMemory
	}
	return never
}
