package lludp_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/memnet"
)

const tickInterval = 33 * time.Millisecond

// A throng is peers who send junk to one endpoint in turn.
type throng struct {
	peers [10]lludp.Socket
	junk  []lludp.Datagram
	sent  uint64
}

func newThrong(t *testing.T, network *memnet.Network, to *lludp.Endpoint) *throng {
	th := &throng{junk: []lludp.Datagram{{Addr: to.Addr(), Data: []byte("junk")}}}
	for i := range th.peers {
		th.peers[i] = listen(t, network.Listen)
	}
	return th
}

// murmur sends for the time between two ticks.
func (th *throng) murmur(eachMillisecond int) {
	for range tickInterval.Milliseconds() {
		for range eachMillisecond {
			th.peers[th.sent%uint64(len(th.peers))].Write(th.junk)
			th.sent++
		}
		pass(time.Millisecond)
	}
}

func TestACrowdGathersLongerAndCatchingUpWaitsForNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network, stats := memnet.New(1), new(lludp.Stats)
		socket := &countingSocket{Socket: listen(t, network.Listen)}
		endpoint := lludp.NewEndpoint(socket, lludp.Config{Stats: stats})
		defer endpoint.Close()
		crowd := newThrong(t, network, endpoint)
		const ticks = 100
		for tick := range ticks {
			crowd.murmur(1)
			if endpoint.CatchUp(); stats.DatagramsIn.Load() != crowd.sent {
				t.Fatalf("tick %d had %d of %d datagrams", tick, stats.DatagramsIn.Load(), crowd.sent)
			}
		}
		if reads := socket.reads.Load(); reads > 3*ticks/2 {
			t.Errorf("the reader woke %d times in %d ticks", reads, ticks)
		}
		for range 2 { // the crowd has gone, and the ticks go on
			crowd.murmur(0)
			endpoint.CatchUp()
		}
		crowd.peers[0].Write(crowd.junk)
		if synctest.Wait(); stats.DatagramsIn.Load() != crowd.sent+1 {
			t.Error("a datagram waited although the endpoint was quiet")
		}
	})
}

func TestAThousandViewersGatherNoMoreThanASmallBufferHolds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := memnet.New(1)
		socket := &countingSocket{Socket: listen(t, network.Listen)}
		endpoint := lludp.NewEndpoint(socket, lludp.Config{})
		defer endpoint.Close()
		crowd := newThrong(t, network, endpoint)
		for tick := range 10 {
			if tick == 2 { // the first rest cannot know what is coming
				socket.most.Store(0)
			}
			crowd.murmur(30)
			endpoint.CatchUp()
		}
		if most := socket.most.Load(); most > 200 {
			t.Errorf("%d datagrams gathered", most)
		}
	})
}

// In a crowd the timer runs just before state is sent, and so has the first call on the throttle.
func TestABacklogOfMessagesAndStateShareAThrottleInACrowd(t *testing.T) {
	for _, bytesPerSecond := range []float32{10e3, 37e3, 375e3} {
		for _, statesPerTick := range []int{0, 1, 100} {
			simulate(t, func(t *testing.T, p *pair) {
				if err := p.server.SetThrottle(throttles(0, 0, 0, 0, 8*bytesPerSecond, 0, 0)); err != nil {
					t.Fatal(err)
				}
				const ticks, size = 90, 1000
				for range 2000 {
					p.server.Send(note(0, size), lludp.Task)
				}
				crowd, states := newThrong(t, p.Network, p.server.endpoint), 0
				for range ticks {
					crowd.murmur(1)
					p.server.endpoint.CatchUp()
					for i := 0; i < statesPerTick && p.server.Room(lludp.Task, time.Now()) > 0; i++ {
						p.server.sendState(1, size)
						states++
					}
				}
				synctest.Wait()
				all, fit := len(p.client.received()), int(float64(bytesPerSecond)*(ticks*tickInterval).Seconds()/size)
				if messages := all - states; all < fit*8/10 || messages < fit/4 || states < min(fit/4, statesPerTick*ticks/3) {
					t.Errorf("wanting %d a tick, %d states left, and %d messages, where %d fit", statesPerTick, states, messages, fit)
				}
			})
		}
	}
}
