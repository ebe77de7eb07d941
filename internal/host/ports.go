package host

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// keepAlive stays under the second of silence after which a viewer freezes steady walkers.
const keepAlive = 800 * time.Millisecond

var errNoPort = errors.New("all of this viewer's UDP ports are in use")

// ports lends UDP ports to links. A viewer tells regions apart by port, so one agent's links each
// need their own, but any number of agents and regions share the same few.
type ports struct {
	endpoints []*lludp.Endpoint

	mu    sync.Mutex
	doors map[door]*link
	freed chan struct{} // closed and replaced whenever a door is
}

// A door is one port as lent to one agent.
type door struct {
	agent uuid.UUID
	port  int // an index of the endpoints
}

func newPorts(sockets []lludp.Socket, registerer prometheus.Registerer) *ports {
	p, stats := &ports{doors: map[door]*link{}, freed: make(chan struct{})}, &lludp.Stats{}
	for port, socket := range sockets {
		admit := func(from netip.AddrPort, hello *msg.UseCircuitCode, circuit *lludp.Circuit) (handler lludp.Handler) {
			p.mu.Lock()
			l := p.doors[door{hello.CircuitCode.ID, port}]
			p.mu.Unlock()
			if l == nil {
				return nil
			}
			contain.Do(func() { handler = l.admit(from, hello.CircuitCode, circuit) })
			return handler
		}
		p.endpoints = append(p.endpoints, lludp.NewEndpoint(socket, lludp.Config{Admit: admit, KeepAlive: keepAlive, Stats: stats}))
	}
	exposeStats(stats, registerer)
	return p
}

// lend gives a link a port if more than spare are free. Otherwise it returns what to wait for.
func (p *ports) lend(l *link, spare int) (retry <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var free []door
	var holders []*link
	for i := range p.endpoints {
		d := door{l.guest.client.Agent.ID, (l.guest.nextPort + i) % len(p.endpoints)}
		if holder := p.doors[d]; holder != nil {
			holders = append(holders, holder)
		} else {
			free = append(free, d)
		}
	}
	if len(free) <= spare {
		for _, holder := range holders {
			holder.hurry()
		}
		return p.freed
	}
	l.door, p.doors[free[0]], l.guest.nextPort = free[0], l, free[0].port+1
	return nil
}

// await is lend for the region that an avatar must go to.
func (p *ports) await(ctx context.Context, l *link) error {
	for retry := p.lend(l, 0); retry != nil; retry = p.lend(l, 0) {
		select {
		case <-retry:
		case <-time.After(shortFarewell): // to hurry those that have hung up since
		case <-ctx.Done():
			return errNoPort
		}
	}
	return nil
}

func (p *ports) reclaim(l *link) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.doors[l.door] == l {
		delete(p.doors, l.door)
		close(p.freed)
		p.freed = make(chan struct{})
	}
}

// catchUp has a region's ticks begin with what its viewers have sent.
func (p *ports) catchUp(tx *region.Tx, _ *session.Hub) {
	tx.Events().Stirring.Listen(func(*region.Tx, struct{}) {
		for _, endpoint := range p.endpoints {
			endpoint.CatchUp()
		}
	})
}

func (p *ports) number(d door) uint16 { return p.endpoints[d.port].Addr().Port() }

func (p *ports) close() error {
	var closing errgroup.Group
	for _, endpoint := range p.endpoints {
		closing.Go(endpoint.Close)
	}
	return closing.Wait()
}
