package lludp

import (
	"encoding/binary"
	"time"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// Send delivers a message reliably. It leaves during the call if the throttle
// allows, and never before an earlier one of its category, though loss can
// reorder them. The message is encoded before Send returns.
func (c *Circuit) Send(m msg.Message, category Category) { c.send(m, category, FlagReliable, nil) }

// SendUnreliable is like Send, but the message is sent at most once, and is
// dropped if its category is backed up.
func (c *Circuit) SendUnreliable(m msg.Message, category Category) { c.send(m, category, 0, nil) }

// Queued returns how many bytes of a category's messages have yet to leave.
func (c *Circuit) Queued(category Category) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.queues[category].bytes()
}

// Settled reports whether every reliable message so far has left and needs no more resends.
func (c *Circuit) Settled() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.queued+len(c.messages.flights) == 0
}

func (c *Circuit) send(m msg.Message, category Category, flags byte, receipt *Receipt) (taken bool) {
	b := batches.Get().(*Batch)
	defer batches.Put(b)
	body := m.Append(b.body[:0])
	if len(body) > MaxLargeBody {
		c.endpoint.stats.drop(DropOversized)
		return false
	}
	b.body = appendUnnumbered(body, flags, m.MessageID(), body)
	datagram, now := b.body[len(body):], c.endpoint.now()

	c.mu.Lock()
	defer c.mu.Unlock()
	q := &c.queues[category]
	switch {
	case c.phase >= closing:
	case flags&FlagReliable == 0 && (q.bytes() > maxQueuedUnreliable || c.queued > MaxQueued):
		c.endpoint.stats.drop(DropBacklog)
	case c.queued > MaxQueued:
		c.endpoint.stats.drop(DropBacklog)
		c.end(ErrBacklog)
	default:
		taken = true
	}
	if taken && category == Control && flags&FlagReliable != 0 {
		c.receipts.take(receipt)
	}
	if taken && c.phase == open && q.bytes() == 0 && c.mayLeave(datagram, category, now) {
		c.transmit(b, datagram, category, now)
		b.Flush()
	} else if taken {
		q.push(datagram)
		c.countQueued()
		c.visitBy(now)
	}
	return taken
}

func (c *Circuit) countQueued() {
	before := c.queued
	c.queued = 0
	for i := range c.queues {
		c.queued += c.queues[i].bytes()
	}
	c.endpoint.stats.QueuedBytes.Add(int64(c.queued - before))
}

func (c *Circuit) mayLeave(datagram []byte, category Category, now time.Duration) bool {
	reliable := datagram[0]&FlagReliable != 0
	if category == Control {
		return !reliable || len(c.messages.flights) < 2*windowDatagrams
	}
	c.throttle.refill(now)
	return c.throttle.room(category) > 0 && now >= c.queues[category].yieldUntil && (!reliable || c.messages.room() > 0)
}

// drain sends what may leave the queues, giving the categories turns.
func (c *Circuit) drain(b *Batch, now time.Duration) {
	if c.queued == 0 {
		return
	}
	for progress := true; progress; {
		progress = false
		for _, category := range [...]Category{Control, Task, Land, Asset, Texture, Wind, Cloud, Resend} {
			if q := &c.queues[category]; q.bytes() > 0 && c.mayLeave(q.front(), category, now) {
				c.transmit(b, q.front(), category, now)
				q.pop()
				progress = true
			}
		}
	}
	c.countQueued()
}

func (c *Circuit) transmit(b *Batch, unnumbered []byte, category Category, now time.Duration) {
	datagram := c.number(append(b.next(c), unnumbered...))
	if datagram[0]&FlagReliable != 0 {
		kept := buffers.Get().(*[]byte)
		*kept = append((*kept)[:0], datagram...)
		f := flight{sequence: c.sequence, size: int32(len(datagram)), sent: now, datagram: kept}
		if category == Control {
			f.receipt = c.receipts.leave()
		}
		c.messages.add(f)
		c.visitBy(now + c.roundTrip.timeout)
	}
	c.queues[category].hadTurn = true
	c.emit(b, datagram, category, now)
}

// sendOwn sends one of the circuit's own small, unreliable messages.
func (c *Circuit) sendOwn(b *Batch, id msg.ID, body []byte, now time.Duration) {
	c.emit(b, c.number(appendUnnumbered(b.next(c), 0, id, body)), Control, now)
}

func (c *Circuit) sendAcks(b *Batch, now time.Duration) {
	var buffer [1 + 4*msg.MaxBlocks]byte
	body := append(buffer[:0], byte(len(c.acks)))
	for _, ack := range c.acks {
		body = binary.LittleEndian.AppendUint32(body, ack)
	}
	c.acks = c.acks[:0]
	c.sendOwn(b, msg.IDPacketAck, body, now)
}

func (c *Circuit) number(datagram []byte) []byte {
	c.sequence = (c.sequence + 1) & sequenceMask
	binary.BigEndian.PutUint32(datagram[1:], c.sequence)
	return datagram
}

// emit adds a datagram that was written in b.next. Acks ride along unless it is
// nearly full: such datagrams tend to come in equal sizes, which a socket can merge.
func (c *Circuit) emit(b *Batch, datagram []byte, category Category, now time.Duration) {
	if len(datagram)+4*len(c.acks) < targetDatagram*3/4 {
		datagram, c.acks = appendAcks(datagram, 0, c.acks), c.acks[:0]
	}
	c.throttle.spend(category, len(datagram))
	c.lastSent = now
	b.add(c, datagram)
}

// resend repeats, under their old numbers, the messages that seem lost. It
// returns when it must look again.
func (c *Circuit) resend(b *Batch, now time.Duration) time.Duration {
	due := never
	c.throttle.refill(now)
	for i := 0; i < len(c.messages.flights); i++ {
		f := &c.messages.flights[i]
		if by := c.resendBy(f); now < by {
			due = min(due, by)
			continue
		}
		if f.ignored == maxResends {
			c.endpoint.stats.drop(DropUnacknowledged)
			c.messages.remove(i).receipt.settle(false)
			i--
			continue
		}
		if c.throttle.room(Resend) <= 0 {
			return now
		}
		if c.lastAnswered > f.sent {
			f.ignored++
		}
		f.sent, f.resends = now, min(f.resends+1, maxResends)
		(*f.datagram)[0] |= FlagResent
		c.emit(b, append(b.next(c), *f.datagram...), Resend, now)
		c.endpoint.stats.Resends.Add(1)
		c.lossyUntil = now + lossMemory
		due = min(due, c.resendBy(f))
	}
	return due
}

func (c *Circuit) resendBy(f *flight) time.Duration {
	if f.resends == 0 && f.sent < c.overtaken {
		return f.sent
	}
	return f.sent + min(c.roundTrip.timeout<<(f.resends/2), maxRTO)
}
