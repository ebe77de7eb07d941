package lludp

import (
	"net/netip"
	"sync"
	"time"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// A reader takes an endpoint's datagrams from its socket. Under load it rests between reads, since
// waking costs more than reading.
type reader struct {
	*Endpoint

	reading  sync.Mutex // held by the reader's goroutine, except while that rests
	alarm    *time.Timer
	lastRead time.Duration
	sender   netip.AddrPort // of the latest datagram
	packet   Packet
	ack      msg.PacketAck
}

func newReader(e *Endpoint) *reader {
	r := &reader{Endpoint: e, alarm: time.NewTimer(never)}
	r.reading.Lock()
	return r
}

func (r *reader) run() {
	defer close(r.readerDone)
	var rested time.Duration // when the reader will have its whole burst again
	for {
		lull, err := r.drain(r.socket.Read)
		if err != nil {
			r.fail(err)
			return
		}
		if lull > 0 {
			r.rest(lull)
		} else if rested = max(rested, r.lastRead) + readInterval; rested > r.lastRead+readBurst*readInterval {
			r.rest(rested - r.lastRead - readBurst*readInterval)
		}
	}
}

func (r *reader) rest(span time.Duration) {
	r.alarm.Reset(span)
	r.reading.Unlock()
	<-r.alarm.C
	r.reading.Lock()
}

// drain reads until nothing more waits. If that was a crowd's, it returns how long the next may gather.
func (r *reader) drain(read func() ([]Datagram, bool, error)) (lull time.Duration, err error) {
	since, count, turns := r.lastRead, 0, 0
	for more := true; more; {
		var datagrams []Datagram
		if datagrams, more, err = read(); err != nil {
			return 0, err
		}
		r.lastRead = r.now()
		r.receiveAll(datagrams, r.lastRead)
		count += len(datagrams)
		for _, d := range datagrams {
			if d.Addr != r.sender {
				r.sender, turns = d.Addr, turns+1
			}
		}
	}
	if turns < crowdTurns {
		return 0, nil
	}
	spacing := (r.lastRead - since) / time.Duration(count)
	return min(max(spacing*maxGathered, readInterval), crowdRest), nil
}

// CatchUp handles, on the caller's goroutine, what has gathered while the reader rests. A caller that
// is awake anyway gets the latest input by it, and in a crowd spares the reader and the timer a
// waking. It never waits for a datagram, and a handler must not call it.
func (e *Endpoint) CatchUp() {
	r := e.reader
	if !r.reading.TryLock() {
		return
	}
	defer r.reading.Unlock()
	if r.now()-r.lastRead < catchUpGrain {
		return
	}
	reads, flooded := 0, false
	lull, _ := r.drain(func() ([]Datagram, bool, error) { // the reader's goroutine meets any error too
		datagrams, more, err := r.socket.Poll()
		reads++
		flooded = more && reads == maxCatchUpReads
		return datagrams, more && !flooded, err
	})
	if flooded {
		r.alarm.Reset(0)
	} else if lull > 0 {
		r.alarm.Reset(lull)
		e.timer.standIn()
	}
}
