package lludp_test

import (
	"math"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestMessagesLeaveAtOnceAndInOrder(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		if !p.client.Settled() {
			t.Error("UseCircuitCode was not acknowledged at once")
		}
		p.server.Send(note(0, 10), lludp.Task)
		if synctest.Wait(); len(p.client.received()) != 1 {
			t.Error("the first message waited")
		}
		for i := 1; i < 1000; i++ {
			p.server.Send(note(i, i), lludp.Task)
		}
		if p.server.Queued(lludp.Task) == 0 || p.server.stats.QueuedBytes.Load() == 0 {
			t.Error("nothing waits for the throttle")
		}
		if pass(10 * time.Second); !slices.Equal(p.client.received(), upTo(1000)) {
			t.Errorf("received %v", p.client.received())
		}
		if !p.server.Settled() || p.server.Lossy() || p.server.stats.Resends.Load() != 0 || p.server.stats.QueuedBytes.Load() != 0 {
			t.Error("a perfect link left something behind, or caused resends")
		}
	})
}

func TestEachMessageArrivesOnceOverABadLink(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.SetConditions(memnet.Conditions{Loss: 0.2, Duplicate: 0.1, Delay: 50 * time.Millisecond, Jitter: 80 * time.Millisecond})
		for i := range 500 {
			p.server.Send(note(i, 300), lludp.Category(i%8))
			p.client.Send(note(i, 10), lludp.Control)
			time.Sleep(2 * time.Millisecond)
		}
		if !p.server.Lossy() {
			t.Error("the loss went unnoticed")
		}
		pass(40 * time.Second)
		for _, s := range []*side{&p.server, &p.client} {
			if got := slices.Sorted(slices.Values(s.received())); !slices.Equal(got, upTo(500)) {
				t.Errorf("received %v", got)
			}
			if s.stats.Drops[lludp.DropDuplicate].Load() == 0 {
				t.Error("no duplicate was counted")
			}
		}
	})
}

func TestResendKeepsItsNumberAndFollowsTheRoundTrip(t *testing.T) {
	for delay, within := range map[time.Duration]time.Duration{time.Millisecond: 300 * time.Millisecond, 400 * time.Millisecond: 1500 * time.Millisecond} {
		simulate(t, func(t *testing.T, p *pair) {
			p.SetConditions(memnet.Conditions{Delay: delay})
			for i := range 20 {
				p.server.Send(note(i, 0), lludp.Task)
				pass(time.Second)
			}
			var copies []lludp.Packet
			p.watch(func(packet *lludp.Packet) bool {
				if packet.ID == msg.IDChatFromSimulator {
					copies = append(copies, *packet)
				}
				return len(copies) == 1
			})
			p.server.Send(note(20, 0), lludp.Task)
			pass(within)
			p.SetFilter(nil)
			if len(copies) != 2 || copies[1].Sequence != copies[0].Sequence || copies[1].Flags&lludp.FlagResent == 0 {
				t.Errorf("with a delay of %v, sent %+v", delay, copies)
			}
			if n := p.server.stats.Resends.Load(); n != 1 {
				t.Errorf("with a delay of %v, %d resends", delay, n)
			}
		})
	}
}

func TestBusyHandlerGetsTheMessageLater(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.server.setBusy(true)
		p.client.Send(note(0, 0), lludp.Control)
		pass(time.Second)
		p.server.setBusy(false)
		if pass(3 * time.Second); !slices.Equal(p.server.received(), upTo(1)) || p.server.stats.Drops[lludp.DropBusy].Load() == 0 {
			t.Errorf("received %v", p.server.received())
		}
	})
}

func TestMessageThatIsNeverAcknowledgedIsGivenUp(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.setBusy(true)
		p.server.Send(note(0, 0), lludp.Task)
		if pass(2 * time.Minute); !p.server.Settled() || p.server.stats.Drops[lludp.DropUnacknowledged].Load() != 1 {
			t.Error("it is still being resent")
		}
		p.server.wantEnds(t)
	})
}

func TestMessageOutlastsAnOutage(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.SetConditions(memnet.Conditions{Loss: 1})
		p.server.Send(note(0, 0), lludp.Task)
		pass(50 * time.Second)
		p.SetConditions(memnet.Conditions{})
		if pass(4 * time.Second); len(p.client.received()) != 1 {
			t.Error("it never arrived")
		}
	})
}

func TestPingsKeepACircuitAliveAndSilenceEndsIt(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		pass(10 * time.Minute)
		p.SetConditions(memnet.Conditions{Loss: 1})
		pass(lludp.Timeout - 6*time.Second)
		p.server.wantEnds(t)
		pass(7 * time.Second)
		p.server.wantEnds(t, lludp.ErrTimeout)
		if n := p.server.stats.Circuits.Load(); n != 0 {
			t.Errorf("%d circuits remain", n)
		}
	})
}

func TestPausedViewerIsGivenLonger(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.Send(&msg.AgentPause{}, lludp.Control)
		p.SetConditions(memnet.Conditions{Loss: 1})
		pass(4 * time.Minute)
		p.server.wantEnds(t)
		pass(2 * time.Minute)
		p.server.wantEnds(t, lludp.ErrTimeout)
	})
}

func TestKeepAliveFillsSilences(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := memnet.New(1)
		p := newPair(t, network.Listen, 800*time.Millisecond)
		p.Network = network
		last, longest := time.Now(), time.Duration(0)
		p.watch(func(*lludp.Packet) bool {
			last, longest = time.Now(), max(longest, time.Since(last))
			return false
		})
		pass(time.Minute)
		if p.SetFilter(nil); longest == 0 || longest > 850*time.Millisecond {
			t.Errorf("the longest silence was %v", longest)
		}
	})
}

func TestThrottleIsKeptAndIdleSharesAreLent(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		if err := p.server.SetThrottle(throttles(8e4, 8e4, 8e4, 8e4, 32e4, 8e4, 8e4)); err != nil { // 100 kB/s
			t.Fatal(err)
		}
		for range 2000 {
			p.server.Send(note(int(lludp.Texture), 1000), lludp.Texture)
		}
		pass(5 * time.Second)
		if sent := p.server.stats.BytesOut.Load(); sent < 450e3 || sent > 530e3 {
			t.Errorf("one busy category sent %d bytes in 5 s", sent)
		}
		before := len(p.client.received())
		p.server.Send(note(-1, 0), lludp.Control)
		for range 40 {
			p.server.Send(note(int(lludp.Task), 900), lludp.Task)
		}
		pass(time.Second)
		if got := p.client.received()[before:]; got[0] != -1 || p.server.Queued(lludp.Task) != 0 {
			t.Errorf("textures held up the rest: %v", got)
		}
	})
}

func TestMalformedThrottleIsRefused(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		for _, wire := range [][]byte{nil, throttles(1, 2, 3), throttles(1, 1, 1, -1, 1, 1, 1), throttles(1, 1, 1, 1, 1, 1, float32(math.NaN()))} {
			if p.server.SetThrottle(wire) == nil {
				t.Errorf("%x was accepted", wire)
			}
		}
		if err := p.server.SetThrottle(make([]byte, 28)); err != nil {
			t.Fatal(err)
		}
		for i := range 10 {
			p.server.Send(note(i, 1000), lludp.Wind)
		}
		if pass(10 * time.Second); len(p.client.received()) != 10 {
			t.Error("a throttle of zero stopped the circuit")
		}
	})
}

func TestFullQueues(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.server.Send(note(0, lludp.MaxLargeBody), lludp.Task)
		for range 100 {
			p.server.SendUnreliable(note(0, 1000), lludp.Task)
		}
		drops := &p.server.stats.Drops
		if synctest.Wait(); drops[lludp.DropOversized].Load() != 1 || drops[lludp.DropBacklog].Load() == 0 {
			t.Error("nothing was dropped")
		}
		p.server.wantEnds(t)
		for range lludp.MaxQueued/7000 + 10 {
			p.server.Send(note(0, 7000), lludp.Asset)
		}
		pass(time.Second)
		p.server.wantEnds(t, lludp.ErrBacklog)
		if n := p.server.stats.QueuedBytes.Load(); n != 0 {
			t.Errorf("%d bytes are still counted as queued", n)
		}
	})
}

func TestCloseDeliversLastWords(t *testing.T) {
	for name, closeIt := range map[string]func(*side){
		"circuit":  func(s *side) { s.Close() },
		"endpoint": func(s *side) { _ = s.endpoint.Close() },
	} {
		simulate(t, func(t *testing.T, p *pair) {
			pass(6 * time.Second) // a ping measures the round trip
			p.watch(func(packet *lludp.Packet) bool { return packet.Flags&lludp.FlagResent == 0 })
			p.server.Send(note(0, 0), lludp.Control)
			closeIt(&p.server)
			p.server.Send(note(1, 0), lludp.Control)
			if pass(time.Second); !slices.Equal(p.client.received(), upTo(1)) {
				t.Errorf("closing the %s delivered %v", name, p.client.received())
			}
			p.server.wantEnds(t, lludp.ErrClosed)
		})
	}
}

func TestCloseDoesNotWaitLongForTheDead(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.SetConditions(memnet.Conditions{Loss: 1})
		p.server.Send(note(0, 0), lludp.Control)
		start := time.Now()
		if err := p.server.endpoint.Close(); err != nil || time.Since(start) > 1100*time.Millisecond {
			t.Errorf("took %v: %v", time.Since(start), err)
		}
		p.server.wantEnds(t, lludp.ErrClosed)
	})
}

func TestPeerMayCloseTheCircuit(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.client.SendUnreliable(&msg.CloseCircuit{}, lludp.Control)
		pass(time.Second)
		p.server.wantEnds(t, lludp.ErrClosedByPeer)
	})
}

func TestStrangersGetNothing(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		stranger, answered := listen(t, p.Listen), false
		p.SetFilter(func(_, to netip.AddrPort, _ []byte) bool {
			answered = answered || to == stranger.Addr()
			return false
		})
		for _, m := range []msg.Message{note(0, 0), &msg.StartPingCheck{}, &msg.CompleteAgentMovement{}, hello(goodCode - 1)} {
			packet := lludp.Packet{Flags: lludp.FlagReliable, Sequence: 1, ID: m.MessageID(), Body: m.Append(nil)}
			stranger.Write([]lludp.Datagram{{Addr: p.server.endpoint.Addr(), Data: packet.Append(nil)}})
		}
		stranger.Write([]lludp.Datagram{{Addr: p.server.endpoint.Addr(), Data: []byte{1, 2, 3}}})
		pass(10 * time.Second)
		p.SetFilter(nil)
		stats := &p.server.stats
		if answered || len(p.server.received()) != 0 || stats.Circuits.Load() != 1 || stats.QueuedBytes.Load() != 0 {
			t.Error("a stranger was answered, heard or remembered")
		}
		for cause, want := range map[lludp.DropCause]uint64{lludp.DropStranger: 3, lludp.DropRefused: 1, lludp.DropMalformed: 1} {
			if got := stats.Drops[cause].Load(); got != want {
				t.Errorf("%d dropped as %s, want %d", got, cause, want)
			}
		}
	})
}

func TestSameAddressMayBeginAgain(t *testing.T) {
	for code, ends := range map[uint32][]error{goodCode: nil, goodCode + 1: {lludp.ErrReplaced}} {
		simulate(t, func(t *testing.T, p *pair) {
			p.client.Send(note(0, 0), lludp.Control)
			pass(time.Second)
			_ = p.client.socket.Close() // as in a crash
			socket, err := p.Listen(p.client.socket.Addr())
			if err != nil {
				t.Fatal(err)
			}
			restarted := lludp.NewEndpoint(socket, lludp.Config{})
			defer restarted.Close()
			again := restarted.Dial(p.server.endpoint.Addr(), new(recorder))
			again.Send(hello(code), lludp.Control)
			if synctest.Wait(); !again.Settled() {
				t.Error("the new UseCircuitCode was not acknowledged at once")
			}
			again.Send(note(1, 0), lludp.Control) // reuses the first note's number
			if pass(time.Second); !slices.Equal(p.server.received(), upTo(2)) {
				t.Errorf("received %v", p.server.received())
			}
			p.server.wantEnds(t, ends...)
		})
	}
}

func TestAPeerThatKeptItsCircuitMissesNothingOfTheNext(t *testing.T) {
	for _, absence := range []time.Duration{0, lludp.Timeout / 2} {
		simulate(t, func(t *testing.T, p *pair) {
			for _, number := range upTo(10) {
				if p.server.Send(note(number, 0), lludp.Control); number == 4 {
					p.server.Close()
					pass(absence)
					p.client.Send(hello(goodCode), lludp.Control)
					p.server.Circuit = <-p.admitted
				}
			}
			if pass(time.Second); !slices.Equal(p.client.received(), upTo(10)) {
				t.Errorf("received %v", p.client.received())
			}
		})
	}
}

func TestACircuitThatIsDialledAgainIsNotTakenForTheLast(t *testing.T) {
	simulate(t, func(t *testing.T, p *pair) {
		p.SetConditions(memnet.Conditions{Delay: 50 * time.Millisecond})
		p.client.Send(note(1, 0), lludp.Control)
		p.SetConditions(memnet.Conditions{})
		again := p.client.endpoint.Dial(p.server.endpoint.Addr(), new(recorder))
		again.Send(hello(goodCode), lludp.Control) // which overtakes that note
		pass(time.Second)
		again.Send(note(2, 0), lludp.Control)
		if pass(time.Second); !slices.Equal(p.server.received(), []int{1, 2}) {
			t.Errorf("received %v", p.server.received())
		}
		p.client.wantEnds(t, lludp.ErrReplaced)
	})
}
