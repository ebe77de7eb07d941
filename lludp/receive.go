package lludp

import (
	"time"

	"github.com/skerry-grid/skerry/lludp/msg"
)

func (r *reader) receiveAll(datagrams []Datagram, now time.Duration) {
	r.handling.Lock()
	defer r.handling.Unlock()
	bytes := 0
	for _, d := range datagrams {
		bytes += len(d.Data)
		r.receive(d, now)
	}
	r.stats.DatagramsIn.Add(uint64(len(datagrams)))
	r.stats.BytesIn.Add(uint64(bytes))
}

func (r *reader) receive(d Datagram, now time.Duration) {
	p := &r.packet
	if p.Parse(d.Data) != nil || !r.gatherAcks() {
		r.stats.drop(DropMalformed)
		return
	}
	c := r.circuit(d.Addr)
	if p.ID == msg.IDUseCircuitCode {
		if c = r.greet(c, d, now); c == nil {
			return
		}
	} else if c == nil {
		r.stats.drop(DropStranger)
		return
	}
	forHandler, live := c.hear(p, now)
	reliable := p.Flags&FlagReliable != 0
	switch {
	case !live:
		r.stats.drop(DropStranger)
		return
	case reliable && c.delivered.has(p.Sequence, p.Flags&FlagResent != 0):
		r.stats.drop(DropDuplicate)
	case forHandler && !c.handler.HandleMessage(p.ID, p.Body):
		r.stats.drop(DropBusy)
		return
	case reliable:
		c.delivered.add(p.Sequence)
	}
	if reliable || p.ID == msg.IDUseCircuitCode {
		c.acknowledge(p, now)
	}
}

// gatherAcks adds the contents of a PacketAck to the packet's appended acks.
// It reports whether the circuit's own messages are well formed.
func (r *reader) gatherAcks() bool {
	p := &r.packet
	switch p.ID {
	case msg.IDStartPingCheck, msg.IDCompletePingCheck:
		return len(p.Body) > 0
	case msg.IDPacketAck:
		if r.ack.Decode(p.Body) != nil {
			return false
		}
		for _, block := range r.ack.Packets {
			p.Acks = append(p.Acks, block.ID)
		}
	}
	return true
}

// greet returns the circuit that a UseCircuitCode belongs to, or nil. A viewer
// that logs in again may come from the address of its old circuit.
func (r *reader) greet(existing *Circuit, d Datagram, now time.Duration) *Circuit {
	p := &r.packet
	var hello msg.UseCircuitCode
	if hello.Decode(p.Body) != nil {
		r.stats.drop(DropMalformed)
		return nil
	}
	if existing != nil && existing.hello == hello && existing.isOpen() {
		if p.Flags&FlagResent == 0 && existing.delivered.has(p.Sequence, false) {
			existing.delivered = history{} // the peer has begun its numbering anew
		}
		return existing
	}
	if r.admit != nil && !r.closed.Load() {
		c := newCircuit(r.Endpoint, d.Addr, now)
		c.hello, c.delivered.newest = hello, p.Sequence
		if c.handler = r.admit(d.Addr, &hello, c); c.handler != nil {
			r.register(c)
			return c
		}
		c.discard()
	}
	r.stats.drop(DropRefused)
	return nil
}

func (c *Circuit) isOpen() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.phase == open
}

// discard ends a circuit that was never registered, without waking the timer.
func (c *Circuit) discard() {
	c.due.Store(0)
	c.abort(ErrClosed)
}

// hear does the circuit's own part of receiving a packet.
func (c *Circuit) hear(p *Packet, now time.Duration) (forHandler, live bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase == ended {
		return false, false
	}
	c.lastHeard = now
	if len(p.Acks) > 0 || p.ID == msg.IDCompletePingCheck {
		c.lastAnswered = now
	}
	if len(p.Acks) > 0 {
		c.takeAcks(p.Acks, now)
	}
	if c.phase == closing { // this may be the ack that it waits for
		c.visitBy(now)
	}
	switch p.ID {
	case msg.IDPacketAck, msg.IDUseCircuitCode:
	case msg.IDStartPingCheck:
		b := batches.Get().(*Batch)
		c.sendOwn(b, msg.IDCompletePingCheck, p.Body[:1], now)
		b.Flush()
		batches.Put(b)
	case msg.IDCompletePingCheck:
		if c.pingUnanswered && p.Body[0] == c.pingID {
			c.pingUnanswered = false
			c.roundTrip.sample(now - c.lastPing)
		}
	case msg.IDCloseCircuit:
		c.end(ErrClosedByPeer)
	case msg.IDAgentPause, msg.IDAgentResume:
		c.paused = p.ID == msg.IDAgentPause
		fallthrough
	default:
		return c.phase == open, true
	}
	return false, true
}

func (c *Circuit) takeAcks(acks []uint32, now time.Duration) {
	latest := -never // when the last to leave of those acknowledged left
	for _, sequence := range acks {
		var f flight
		if i, found := c.states.find(sequence); found {
			f = c.states.remove(i)
			c.outcomes = append(c.outcomes, Outcome{Tag: f.tag, Delivered: true})
		} else if i, found := c.messages.find(sequence); found {
			f = c.messages.remove(i)
			f.receipt.settle(true)
		} else {
			continue
		}
		if f.resends == 0 { // otherwise it is unknown which copy was acknowledged
			c.roundTrip.sample(now - f.sent)
			latest = max(latest, f.sent)
		}
	}
	if latest == -never {
		return
	}
	c.overtaken = max(c.overtaken, latest-c.roundTrip.reordering())
	c.visitBy(c.expireStates(now))
	for i := range c.messages.flights {
		if f := &c.messages.flights[i]; f.resends == 0 {
			c.visitBy(c.resendBy(f))
			break
		}
	}
}

// acknowledge owes the peer an ack. A viewer does nothing until its
// UseCircuitCode is acknowledged, so that ack leaves at once, followed by
// whatever was sent while Admit ran.
func (c *Circuit) acknowledge(p *Packet, now time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.phase == ended {
		return
	}
	if len(c.acks) == 0 {
		c.acksBy = now + ackDelay
		c.visitBy(c.acksBy)
	}
	c.acks = append(c.acks, p.Sequence)
	if len(c.acks) == msg.MaxBlocks || p.ID == msg.IDUseCircuitCode {
		b := batches.Get().(*Batch)
		c.sendAcks(b, now)
		c.drain(b, now)
		b.Flush()
		batches.Put(b)
	}
}
