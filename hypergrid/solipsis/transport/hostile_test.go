package transport

import (
	"crypto/tls"
	"encoding/binary"
	"math/rand/v2"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/pion/dtls/v2"

	"github.com/skerry-grid/skerry/hypergrid/solipsis/torus"
)

// locateFor is a framed Locate, written from the wire's specification, whose answer goes to victim.
func locateFor(victim netip.AddrPort) []byte {
	frame := []byte{0, 1, 0, 0, 11, 0, 0, 0, 1, 0}
	frame = append(append(frame, slices.Repeat([]byte{7}, 16+2)...), make([]byte, 32)...)
	return binary.BigEndian.AppendUint16(append(append(frame, 4), victim.Addr().AsSlice()...), victim.Port())
}

func (w *network) flooder(host int) *dtls.Conn {
	conn, err := w.rogue(host, func(*dtls.Config) {})
	if err != nil {
		w.Fatal(err)
	}
	w.Cleanup(func() { _ = conn.Close() })
	go func() {
		for buffer := make([]byte, maxDatagram); ; {
			if _, err := conn.Read(buffer); err != nil {
				return
			}
		}
	}()
	return conn
}

func TestOnlyAProvenEd25519KeyOpensASession(t *testing.T) {
	for name, edit := range map[string]func(*dtls.Config){
		"no certificate": func(c *dtls.Config) { c.Certificates = nil },
		"another's certificate": func(c *dtls.Config) {
			c.Certificates = []tls.Certificate{{Certificate: c.Certificates[0].Certificate, PrivateKey: newKey()}}
		},
		"CBC": func(c *dtls.Config) { c.CipherSuites = []dtls.CipherSuiteID{dtls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA} },
	} {
		onNetwork(t, func(w *network) {
			target := w.peer(1)
			if _, err := w.rogue(2, edit); err == nil || target.Counters().Handshakes != 0 {
				t.Errorf("%s was accepted", name)
			}
		})
	}
}

func TestForgedAndReplayedDatagramsChangeNothing(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.pair()
		_ = second.Broadcast([]byte("once"))
		<-first.heard
		forgeries, _ := w.between(address(2), address(1))
		random := rand.New(rand.NewPCG(1, 0))
		for contentType := byte(20); contentType <= 25; contentType++ {
			for epoch := range byte(3) {
				for _, body := range [][]byte{{}, {1}, {1, 0}, {2, 40}, slices.Repeat([]byte{byte(random.Int())}, 60)} {
					header := []byte{contentType, 0xfe, 0xfd, 0, epoch, 0, 0, 0, 0, 9, byte(random.Int()), 0, byte(len(body))}
					forgeries = append(forgeries, append(header, body...))
				}
			}
		}
		for _, datagram := range forgeries {
			_, _ = second.socket.WriteToUDPAddrPort(datagram, address(1))
			time.Sleep(time.Millisecond)
		}
		time.Sleep(time.Minute)
		if w.expectLinks(1, first, second); len(first.heard) != 0 || first.Counters().Handshakes != 1 {
			t.Errorf("%d events again, %+v", len(first.heard), first.Counters())
		}
	})
}

func TestStalledHandshakesAreBoundedAndNotAmplified(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.pair()
		opening, _ := w.between(address(2), address(1))
		const stallers = 3 * maxAccepting
		for host := 100; host < 100+stallers; host++ {
			_, _ = w.socket(address(host)).WriteToUDPAddrPort(opening[0], address(1))
			time.Sleep(time.Second / acceptsPerSecond * 2)
		}
		remotes := func() int {
			first.mu.Lock()
			defer first.mu.Unlock()
			return len(first.remotes)
		}
		if got := remotes(); got != 1+maxAccepting {
			t.Errorf("%d remotes", got)
		}
		third := w.peer(3)
		third.Join(address(1))
		time.Sleep(handshakeTimeout + time.Second)
		w.expectLinks(2, first, second, third)
		if answers, bytes := w.between(address(1), address(100+stallers-1)); remotes() != 2 || len(answers) != 1 || bytes > len(opening[0]) {
			t.Errorf("%d remotes; %d answers of %d bytes", remotes(), len(answers), bytes)
		}
	})
}

func TestAForgedSeekerIsSentLittle(t *testing.T) {
	onNetwork(t, func(w *network) {
		forbidden := address(99)
		target := startPeer(w.T, w.socket(address(1)), newKey(), func(to netip.AddrPort) bool { return to != forbidden }, torus.Point{})
		conn, victims := w.flooder(2), 0
		for range 4 {
			for host := 99; host < 200; host++ {
				_, _ = conn.Write(locateFor(address(host)))
				time.Sleep(time.Second / routedPerSecond)
			}
		}
		time.Sleep(handshakeTimeout)
		for host := 99; host < 200; host++ {
			_, bytes := w.between(address(1), address(host))
			if bytes > UnansweredBytes || bytes > 0 && address(host) == forbidden {
				t.Errorf("%v was sent %d bytes", address(host), bytes)
			}
			victims += min(bytes, 1)
		}
		if victims != maxDialsByCause || target.Counters().Guarded != 4 {
			t.Errorf("%d victims, %+v", victims, target.Counters())
		}
	})
}

func TestAFloodIsNotPassedOn(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := startPeer(w.T, w.socket(address(1)), newKey(), anywhere, torus.AtCell(9, 9)), w.peer(2)
		second.Join(address(1))
		conn := w.flooder(3)
		time.Sleep(3 * time.Second)
		const seconds = 4
		for range seconds * 2000 {
			_, _ = conn.Write(locateFor(address(99)))
			time.Sleep(time.Second / 2000)
		}
		w.expectLinks(1, first, second)
		if passed := second.Counters().MessagesReceived; passed < routedBurst || passed > routedBurst+seconds*routedPerSecond+50 {
			t.Errorf("%d messages were passed on", passed)
		}
	})
}

func TestMalformedFramesAreCounted(t *testing.T) {
	onNetwork(t, func(w *network) {
		target, conn := w.peer(1), w.flooder(2)
		for _, frame := range [][]byte{{1}, {0, 0, 0, 1, 6}, {0, 1, 0, 1}, {0, 1, 0, 1, 99}} {
			_, _ = conn.Write(frame)
		}
		if time.Sleep(time.Second); target.Counters().Malformed != 4 {
			t.Errorf("%+v", target.Counters())
		}
	})
}

func FuzzSortRecords(f *testing.F) {
	f.Add([]byte{21, 0xfe, 0xfd, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 2, 40})
	f.Add([]byte{23, 0xfe, 0xfd, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 9})
	f.Fuzz(func(t *testing.T, datagram []byte) {
		openingHello(datagram)
		if _, forSession := sortRecords(datagram); len(forSession) > len(datagram) || len(forSession) > 0 && forSession[4] != 1 {
			t.Errorf("the session was given %x", forSession)
		}
	})
}

func TestOnlyABurstOfAFloodIsRead(t *testing.T) {
	onNetwork(t, func(w *network) {
		target, conn := w.peer(1), w.flooder(2)
		_, _ = conn.Write([]byte{0}) // the allowance grows to its full size after the first
		time.Sleep(3 * time.Second)
		const burst = 2 * (500 + 20) // for a node of one entity
		for range burst + 1 {
			_, _ = conn.Write([]byte{0})
			time.Sleep(time.Microsecond) // so that each is read before the next comes
		}
		time.Sleep(time.Second)
		if counted := target.Counters(); counted.Malformed != 1+burst || counted.Limited != 1 {
			t.Errorf("%+v", counted)
		}
	})
}
