package transport

import (
	"net/netip"
	"testing"
	"time"

	"github.com/pion/dtls/v2"
)

// The numbers here are those of docs/solipsis-protocol.md, and not the code's constants.

// portOf gives the ports of one host.
func portOf(port int) netip.AddrPort {
	return netip.AddrPortFrom(address(9).Addr(), uint16(port))
}

func TestTheEdgesOfHandshakes(t *testing.T) {
	for _, c := range []struct {
		what  string
		limit int
		from  func(i int) netip.AddrPort
	}{
		{"from one address", 32, func(i int) netip.AddrPort { return portOf(1 + i) }},
		{"at once", 200, func(i int) netip.AddrPort { return address(100 + i) }},
	} {
		onNetwork(t, func(w *network) {
			target, _ := w.pair()
			opening, _ := w.between(address(2), address(1))
			for i := range c.limit + 1 {
				_, _ = w.socket(c.from(i)).WriteToUDPAddrPort(opening[0], address(1))
			}
			time.Sleep(FlightInterval / 2)
			answered := 0
			for i := range c.limit + 1 {
				answers, _ := w.between(address(1), c.from(i))
				answered += min(len(answers), 1)
			}
			if answered != c.limit || target.Counters().Limited != 1 {
				t.Errorf("%s: %d of %d are answered, %+v", c.what, answered, c.limit+1, target.Counters())
			}
		})
	}
}

func TestTheEdgesOfSessions(t *testing.T) {
	for _, c := range []struct {
		what  string
		limit int
		from  func(i int) netip.AddrPort
	}{
		{"from one address", 256, func(i int) netip.AddrPort { return portOf(1 + i) }},
		{"in all", 4096, func(i int) netip.AddrPort { return address(100 + i) }},
	} {
		onNetwork(t, func(w *network) {
			target := w.peer(1)
			target.mu.Lock()
			for i := range c.limit - 1 { // places are taken as by sessions, without their handshakes
				target.remoteAt(c.from(i))
			}
			target.mu.Unlock()
			last, err := w.rogueAt(c.from(c.limit-1), func(*dtls.Config) {})
			if err != nil {
				t.Fatalf("%s: the last is refused: %v", c.what, err)
			}
			defer last.Close()
			opening, _ := w.between(c.from(c.limit-1), address(1))
			_, _ = w.socket(c.from(c.limit)).WriteToUDPAddrPort(opening[0], address(1))
			time.Sleep(FlightInterval / 2)
			if answers, _ := w.between(address(1), c.from(c.limit)); len(answers) > 0 || target.Counters().Limited != 1 {
				t.Errorf("%s: one more gets %d answers, %+v", c.what, len(answers), target.Counters())
			}
		})
	}
}

func TestOneAddressIsDialledAtSixteenPorts(t *testing.T) {
	onNetwork(t, func(w *network) {
		w.peer(1)
		conn, dialled := w.flooder(2), 0
		for port := 1; port <= 17; port++ {
			_, _ = conn.Write(locateFor(portOf(port)))
		}
		time.Sleep(handshakeTimeout)
		for port := 1; port <= 17; port++ {
			hellos, _ := w.between(address(1), portOf(port))
			dialled += min(len(hellos), 1)
		}
		if dialled != 16 {
			t.Errorf("%d are dialled", dialled)
		}
	})
}
