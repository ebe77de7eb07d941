package transport

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/solipsis/torus"
	"github.com/skerry-grid/skerry/lludp/memnet"
)

func TestAHundredPeersOnLoopbackConverge(t *testing.T) {
	random, started := rand.New(rand.NewPCG(1, 0)), time.Now()
	var peers []*peer
	positions := map[solipsis.ID]torus.Point{}
	isUnsettled := func(p *peer) bool {
		status, neighbours, inside := p.Status(), p.Neighbours(), 0
		for id, position := range positions {
			if way := status.Position.To(position); id != p.ID() && way.Within(status.Radius) {
				if inside++; !slices.ContainsFunc(neighbours, func(n solipsis.Neighbour) bool { return n.ID == id }) {
					return true
				}
			}
		}
		return !status.Surrounded || inside < 2
	}
	// They come in waves: a slow machine could not finish all the handshakes at once in time.
	for len(peers) < 100 {
		for range 20 {
			socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
			if err != nil {
				t.Fatal(err)
			}
			at := torus.Point{}.Shift(random.Float64()*torus.Side, random.Float64()*torus.Side)
			p := startPeer(t, socket, newKey(), func(to netip.AddrPort) bool { return to.Addr().IsLoopback() }, at)
			if len(peers) > 0 {
				p.Join(peers[random.IntN(len(peers))].socket.LocalAddr().(*net.UDPAddr).AddrPort())
			}
			peers, positions[p.ID()] = append(peers, p), at
		}
		for poll := time.Tick(100 * time.Millisecond); slices.ContainsFunc(peers, isUnsettled); <-poll {
			if time.Since(started) > 5*time.Minute {
				t.Fatalf("%d have not converged", len(peers))
			}
		}
	}
	t.Logf("converged in %v", time.Since(started))
}

func TestPeersChatAndPart(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.pair()
		if got := first.Neighbours()[0]; got.ID.Node != second.Fingerprint() || got.Addr != address(2) {
			t.Errorf("%+v", got)
		}
		if err := second.Broadcast([]byte("hello")); err != nil || <-first.heard != "hello" {
			t.Error(err)
		}
		second.Leave()
		time.Sleep(time.Second)
		w.expectLinks(0, first)
		_ = second.Close()
		if time.Sleep(time.Second); first.Counters().Sessions != 0 {
			t.Error("the session outlives its peer")
		}
	})
}

func TestTheSimulatorChargesWhatASessionCosts(t *testing.T) {
	onNetwork(t, func(w *network) {
		_, second := w.pair()
		there, _ := w.between(address(2), address(1))
		back, _ := w.between(address(1), address(2))
		handshake := 0
		for _, datagram := range append(there, back...) {
			if records, _ := sortRecords(datagram); records != nil {
				handshake += len(datagram) + ipOverhead
			}
		}
		if handshake > HandshakeBytes || handshake < HandshakeBytes*9/10 {
			t.Errorf("a handshake takes %d bytes", handshake)
		}
		_, before := w.between(address(2), address(1))
		_ = second.Broadcast(nil)
		if _, after := w.between(address(2), address(1)); after-before != 1+DatagramOverhead {
			t.Errorf("a message of one byte takes %d", after-before)
		}
	})
}

func TestEntitiesOfOneNodeShareASession(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.pair()
		for i := range uint16(3) {
			if _, err := second.Add(solipsis.Config{Position: torus.AtCell(i, 1)}, nil); err != nil {
				t.Fatal(err)
			}
		}
		time.Sleep(10 * time.Second)
		if w.expectLinks(4, first, second); first.Counters().Handshakes != 1 {
			t.Errorf("%+v", first.Counters())
		}
	})
}

func TestTwoNodesWithTheSameManyRegionsStayLinked(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.pair()
		var members []*Member
		for i := range uint16(2 * 150) {
			member, err := []*peer{first, second}[i%2].Add(solipsis.Config{Position: torus.AtCell(i/2%15, 1+i/2/15), Capacity: 32}, nil)
			if err != nil {
				t.Fatal(err)
			}
			members = append(members, member)
		}
		time.Sleep(40 * time.Second)
		before := first.Counters()
		time.Sleep(5 * time.Second)
		if after := first.Counters(); after.Limited-before.Limited > 100 || after.MessagesReceived-before.MessagesReceived < 5*messagesPerSecond {
			t.Errorf("from %+v to %+v", before, after)
		}
		for i, member := range members {
			if !slices.ContainsFunc(member.Neighbours(), func(n solipsis.Neighbour) bool { return n.ID == members[i^1].ID() }) {
				t.Fatalf("%d does not know its twin", i)
			}
		}
	})
}

func TestAllTheRegionsOfANodeVanishWhenItCloses(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.pair()
		var staying []*Member
		for i := range uint16(2 * 18) { // so few that all are linked, and no link comes or goes
			member, err := []*peer{first, second}[i%2].Add(solipsis.Config{Position: torus.AtCell(i%10, 1+i/10), Capacity: 32}, nil)
			if err != nil {
				t.Fatal(err)
			}
			if i%2 == 0 {
				staying = append(staying, member)
			}
		}
		time.Sleep(30 * time.Second)
		_ = second.Close()
		time.Sleep(time.Second)
		for _, member := range staying {
			if slices.ContainsFunc(member.Neighbours(), func(n solipsis.Neighbour) bool { return n.ID.Node == second.Fingerprint() }) {
				t.Fatalf("a region lingers: %+v", first.Counters())
			}
		}
	})
}

func TestPeersThatDialEachOtherAtOnceLink(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.peer(1), w.peer(2)
		first.Join(address(2))
		second.Join(address(1))
		time.Sleep(3 * time.Second)
		w.expectLinks(1, first, second)
	})
}

func TestPeersLinkOverABadNetwork(t *testing.T) {
	onNetwork(t, func(w *network) {
		w.SetConditions(memnet.Conditions{Loss: 0.05, Duplicate: 0.1, Delay: 50 * time.Millisecond, Jitter: 100 * time.Millisecond})
		peers := []*peer{w.peer(1)}
		for host := 2; host <= 6; host++ {
			peers = append(peers, w.peer(host))
			peers[host-1].Join(address(1))
		}
		for range 300 {
			if time.Sleep(time.Second); !slices.ContainsFunc(peers, func(p *peer) bool { return p.Status().Links < 5 }) {
				return
			}
		}
		w.expectLinks(5, peers...)
	})
}

func TestACrashedPeerIsDroppedAndFoundAgain(t *testing.T) {
	onNetwork(t, func(w *network) {
		key := newKey()
		first, second := w.peer(1), startPeer(w.T, w.socket(address(2)), key, anywhere, torus.Point{})
		second.Join(address(1))
		time.Sleep(3 * time.Second)
		_ = second.socket.Close()
		time.Sleep(time.Minute)
		w.expectLinks(0, first)
		second = startPeer(w.T, w.socket(address(2)), key, anywhere, torus.Point{})
		time.Sleep(time.Minute)
		w.expectLinks(1, first, second)
	})
}

func TestASessionIsReplacedLongBeforeItsNoncesMightRepeat(t *testing.T) {
	onNetwork(t, func(w *network) {
		first, second := w.pair()
		second.mu.Lock()
		second.remotes[address(1)].session.records = renewAfter - 1
		second.mu.Unlock()
		time.Sleep(20 * time.Second)
		if w.expectLinks(1, first, second); second.Counters().Handshakes != 2 {
			t.Errorf("%+v", second.Counters())
		}
	})
}
