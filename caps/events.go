package caps

import (
	"net/http"
	"sync"
	"time"

	"github.com/skerry-grid/skerry/internal/llsd"
)

const (
	// pollHold lies between the 10 s below which a viewer counts an empty poll as an error and
	// the 60 s after which it gives up.
	pollHold = 25 * time.Second
	// So much may wait for one viewer. Beyond it the oldest events are dropped.
	maxEvents, maxEventBytes = 1024, 8 << 20
)

type eventQueue struct {
	mu      sync.Mutex
	waiting llsd.Array
	bytes   int           // of what is waiting
	sent    llsd.Array    // the batch that the viewer has not acknowledged
	id      int32         // of the last batch
	wake    chan struct{} // closed to end the polls that are being held
	closed  bool
}

// Post queues an event and never blocks. The body must not be changed afterwards.
func (g *Grant) Post(name string, body llsd.Value) {
	q := &g.events
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return
	}
	event := llsd.Map{"message": llsd.String(name), "body": body}
	q.waiting, q.bytes = append(q.waiting, event), q.bytes+bulk(event)
	for len(q.waiting) > maxEvents || q.bytes > maxEventBytes && len(q.waiting) > 1 {
		q.bytes -= bulk(q.waiting[0])
		q.waiting[0], q.waiting = nil, q.waiting[1:]
		g.server.droppedEvents.Inc()
	}
	q.endHold()
}

// bulk is about how many bytes a value holds.
func bulk(value llsd.Value) int {
	bytes := 16
	switch v := value.(type) {
	case llsd.Binary:
		bytes += len(v)
	case llsd.String:
		bytes += len(v)
	case llsd.Array:
		for _, element := range v {
			bytes += bulk(element)
		}
	case llsd.Map:
		for _, member := range v {
			bytes += bulk(member)
		}
	}
	return bytes
}

func (q *eventQueue) endHold() {
	if q.wake != nil {
		close(q.wake)
		q.wake = nil
	}
}

func (q *eventQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.endHold()
}

// begin returns what is closed when there is reason to answer. A poll does not end another: one that
// a viewer has given up can arrive after its successor, and viewers count an early answer as an error.
func (q *eventQueue) begin(ack int32, done bool) <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	if ack == q.id {
		q.sent = nil
	}
	if q.wake == nil {
		q.wake = make(chan struct{})
	}
	wake := q.wake
	if done || q.closed || len(q.sent)+len(q.waiting) > 0 {
		q.endHold()
	}
	return wake
}

// batch is nil if there is nothing to send. Viewers act on repeats, so a batch is sent again only
// when a poll has shown that it was missed.
func (q *eventQueue) batch() (batch llsd.Map, closed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.sent == nil && len(q.waiting) > 0 {
		q.sent, q.waiting, q.bytes = q.waiting, nil, 0
		q.id++
	}
	if q.sent == nil {
		return nil, q.closed
	}
	return llsd.Map{"id": llsd.Integer(q.id), "events": q.sent}, q.closed
}

func pollEvents(w http.ResponseWriter, r *http.Request, g *Grant) {
	request, err := ReadLLSD(w, r)
	if err != nil {
		g.Fail(w, err)
		return
	}
	select {
	case <-g.events.begin(request.Int("ack"), request.Bool("done")):
	case <-time.After(pollHold):
	case <-r.Context().Done():
	}
	switch batch, closed := g.events.batch(); {
	case batch != nil:
		Reply(w, batch)
	case request.Bool("done"): // node-metaverse exits if this is answered with an error
		Reply(w, llsd.Map{})
	case closed: // tells the viewer to stop polling
		w.WriteHeader(http.StatusNotFound)
	default: // the protocol's "nothing yet"
		w.WriteHeader(http.StatusBadGateway)
	}
}
