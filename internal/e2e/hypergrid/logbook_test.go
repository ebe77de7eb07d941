package hypergrid_test

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A logbook keeps the steps, calls and datagrams of the last few hops, to explain a failure.
type logbook struct {
	mu   sync.Mutex
	hops [3][]string // the newest last
}

func (l *logbook) turnPage() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hops = [3][]string{l.hops[1], l.hops[2]}
}

func (l *logbook) note(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hops[2] = append(l.hops[2], time.Now().Format("15:04:05.000 ")+fmt.Sprintf(format, args...))
}

func (l *logbook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var text strings.Builder
	for _, lines := range l.hops {
		text.WriteString(strings.Join(lines, "\n") + "\n")
	}
	return text.String()
}

// A loggedSocket is the viewer's.
type loggedSocket struct {
	lludp.Socket
	log *logbook
}

func (s loggedSocket) Read() ([]lludp.Datagram, bool, error) {
	datagrams, more, err := s.Socket.Read()
	s.note("from", datagrams)
	return datagrams, more, err
}

func (s loggedSocket) Write(datagrams []lludp.Datagram) int {
	s.note("to", datagrams)
	return s.Socket.Write(datagrams)
}

func (s loggedSocket) note(direction string, datagrams []lludp.Datagram) {
	var p lludp.Packet
	for _, d := range datagrams {
		if p.Parse(d.Data) == nil && p.ID != msg.IDLayerData && p.ID != msg.IDStartPingCheck && p.ID != msg.IDCompletePingCheck {
			s.log.note("%s %d: #%d %v, resent: %t", direction, d.Addr.Port(), p.Sequence, p.ID, p.Flags&lludp.FlagResent != 0)
		}
	}
}
