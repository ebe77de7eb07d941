package lludp_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector empties pools at random")
	}
	p := newPair(t, lludp.Listen, 0)
	batch, state, update, outcomes := lludp.NewBatch(), make([]byte, 1000), new(msg.AgentUpdate), []lludp.Outcome(nil)
	exchange := func() {
		for tag := range uint32(8) {
			p.server.SendState(batch, lludp.Control, msg.IDImprovedTerseObjectUpdate, state, tag, time.Now())
			p.server.Send(update, lludp.Control)
			p.client.SendUnreliable(update, lludp.Task)
		}
		batch.Flush()
		for outcomes = outcomes[:0]; len(outcomes) < 8; time.Sleep(time.Millisecond) {
			outcomes = p.server.Outcomes(outcomes)
		}
	}
	for range 5 {
		exchange()
	}
	// Buffers still grow now and then, but an allocation for each packet would make at least 8.
	if n := testing.AllocsPerRun(15, exchange); n >= 4 {
		t.Errorf("%v allocations for each 24 datagrams", n)
	}
}

// countingSocket counts the reader's wake-ups, and the most datagrams that one of them found.
type countingSocket struct {
	lludp.Socket
	reads, most atomic.Int64
}

func (s *countingSocket) Read() ([]lludp.Datagram, bool, error) {
	s.reads.Add(1)
	datagrams, more, err := s.Socket.Read()
	s.most.Store(max(s.most.Load(), int64(len(datagrams))))
	return datagrams, more, err
}

func TestReaderGathersOnlyUnderLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network, stats := memnet.New(1), new(lludp.Stats)
		socket, peer := &countingSocket{Socket: listen(t, network.Listen)}, listen(t, network.Listen)
		endpoint := lludp.NewEndpoint(socket, lludp.Config{Stats: stats})
		defer endpoint.Close()
		one := []lludp.Datagram{{Addr: socket.Addr(), Data: []byte("junk")}}
		for range 10_000 {
			peer.Write(one)
			time.Sleep(100 * time.Microsecond)
		}
		if pass(time.Second); socket.reads.Load() > 250 || stats.DatagramsIn.Load() != 10_000 {
			t.Errorf("%d reads for %d datagrams in a second", socket.reads.Load(), stats.DatagramsIn.Load())
		}
		for i := range uint64(10) {
			peer.Write(one)
			if synctest.Wait(); stats.DatagramsIn.Load() != 10_001+i {
				t.Fatal("a datagram waited although the endpoint was quiet")
			}
		}
	})
}

// FuzzCircuit feeds an open circuit any datagrams, after which it must still close cleanly.
func FuzzCircuit(f *testing.F) {
	f.Add([]byte("\x50\x00\x00\x00\x02\x00\x01\x07\x00\x00\x00\x02\x01"), []byte("\x00\x00\x00\x00\x03\x00\xff\xff\xff\xfb\x01\x03\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		simulate(t, func(t *testing.T, p *pair) {
			p.server.Send(note(0, 0), lludp.Task)
			p.server.sendState(1, 0)
			to := p.server.endpoint.Addr()
			p.client.socket.Write([]lludp.Datagram{{Addr: to, Data: first}, {Addr: to, Data: second}})
			pass(time.Second)
			if err := p.server.endpoint.Close(); err != nil || len(p.server.Outcomes(nil)) != 1 || p.server.stats.Circuits.Load() != 0 {
				t.Error("the circuit did not end cleanly:", err)
			}
		})
	})
}

// BenchmarkSendState reports the time to send one full datagram over loopback, by how many go to one viewer in a row.
func BenchmarkSendState(b *testing.B) {
	for _, run := range []int{1, 4, 32} {
		b.Run(fmt.Sprint("run=", run), func(b *testing.B) {
			endpoint, sink := lludp.NewEndpoint(listen(b, lludp.Listen), lludp.Config{}), listen(b, lludp.Listen)
			defer endpoint.Close()
			c, batch, body := endpoint.Dial(sink.Addr(), new(recorder)), lludp.NewBatch(), make([]byte, lludp.MaxBody)
			var outcomes []lludp.Outcome
			b.ReportAllocs()
			for i := 1; b.Loop(); i++ {
				// Backdated, so that it expires at once: the sink sends no acks.
				c.SendState(batch, lludp.Task, msg.IDImprovedTerseObjectUpdate, body, 0, time.Now().Add(-time.Minute))
				if i%run == 0 {
					batch.Flush()
					outcomes = c.Outcomes(outcomes[:0])
				}
			}
		})
	}
}

// BenchmarkReceive reports the time to send one AgentUpdate over loopback, receive it and hand it over.
func BenchmarkReceive(b *testing.B) {
	p := newPair(b, lludp.Listen, 0)
	packet := lludp.Packet{ID: msg.IDAgentUpdate, Body: new(msg.AgentUpdate).Append(nil)}
	burst := slices.Repeat([]lludp.Datagram{{Addr: p.server.endpoint.Addr(), Data: packet.Append(nil)}}, 200)
	b.ReportAllocs()
	b.ResetTimer()
	for sent := 0; sent < b.N; sent += len(burst) {
		p.client.socket.Write(burst)
		for p.server.stats.DatagramsIn.Load()+uint64(len(burst)) < uint64(sent) {
			runtime.Gosched()
		}
	}
}
