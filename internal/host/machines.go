package host

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
)

const (
	// verdictLimit is how long another machine has to say whether a traveller has arrived.
	verdictLimit = 5 * time.Second

	errSilent    = agent.Refusal("The machine that runs that region does not answer. Try again in a few seconds.")
	errElsewhere = agent.Refusal("That region is running on another machine of this grid.")
)

// machines is what a host asks of the grid's other hosts, and what it answers them.
type machines struct {
	expect  *cluster.Method[expecting, promise]
	await   *cluster.Method[awaiting, bool]
	evict   *cluster.Method[eviction, bool]
	showing *cluster.Method[sight, prospect]

	mu sync.Mutex
	// waits are the Awaits of tickets that went to other machines, for as long as an arrival may take.
	waits map[uuid.UUID]func(context.Context) error
}

type expecting struct {
	travel.Arrival
	From origin
}

// A promise is a ticket whose Await stayed behind.
type promise struct {
	travel.Ticket
	Wait uuid.UUID
}

type awaiting struct {
	Wait   uuid.UUID
	GiveUp bool
}

func (h *Host) defineMethods(c *cluster.Cluster) {
	m := &h.machines
	m.waits = map[uuid.UUID]func(context.Context) error{}
	m.expect = cluster.Define(c, "expect", h.promise)
	m.await = cluster.Define(c, "await", m.verdict)
	m.showing = cluster.Define(c, "show", h.show)
	m.evict = cluster.Define(c, "evict", func(ctx context.Context, e eviction) (bool, error) {
		return true, h.evictHere(ctx, e.Agent, e.Reason)
	})
}

// onMachineOf has work done by the machine that runs a region, or is to. If another wakes the region
// first, the work goes there.
func (h *Host) onMachineOf(ctx context.Context, region uuid.UUID, work func(cluster.Machine) error) error {
	for retried := false; ; retried = true {
		machine, err := h.config.Cluster.Place(ctx, region)
		if err == nil {
			err = work(machine)
		}
		if retried || !errors.Is(err, errElsewhere) {
			return err
		}
	}
}

// promise expects an agent at another machine's request.
func (h *Host) promise(ctx context.Context, e expecting) (promise, error) {
	ticket, err := h.expectHere(ctx, e.Arrival, e.From)
	if err != nil {
		return promise{}, err
	}
	m, id := &h.machines, uuid.New()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waits[id] = ticket.Await
	contain.AfterFunc(firstArrivalLimit, func() {
		_, _ = m.verdict(context.Background(), awaiting{id, true}) // for a machine that died before it asked
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.waits, id)
	})
	return promise{ticket, id}, nil
}

// verdict reports whether the avatar has arrived. After a no, it never will.
func (m *machines) verdict(ctx context.Context, a awaiting) (arrived bool, err error) {
	m.mu.Lock()
	wait := m.waits[a.Wait]
	m.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if a.GiveUp {
		cancel()
	}
	return wait != nil && wait(ctx) == nil, nil
}

// expectOn has another machine expect an agent.
func (h *Host) expectOn(ctx context.Context, other cluster.Machine, arrival travel.Arrival) (travel.Ticket, error) {
	var letGo func()
	var from origin
	if g := h.guest(arrival.Agent.ID); g != nil && g.client.Agent.SessionID == arrival.Agent.SessionID {
		if letGo = g.prepareToLetGo(); letGo != nil {
			from = g.asOrigin()
			from.Habits = g.client.Habits()
		}
	}
	promised, err := h.machines.expect.Call(ctx, other, expecting{arrival, from})
	if _, unanswered := errors.AsType[*url.Error](err); unanswered {
		slog.Warn("another machine did not answer", "error", err)
		return travel.Ticket{}, errSilent
	}
	promised.Await = func(ctx context.Context) error {
		arrived, err := h.machines.await.Call(ctx, other, awaiting{Wait: promised.Wait})
		if err != nil { // the avatar may have arrived just as the wait broke off
			last, cancel := context.WithTimeout(context.WithoutCancel(ctx), verdictLimit)
			defer cancel()
			arrived, err = h.machines.await.Call(last, other, awaiting{promised.Wait, true})
		}
		if !arrived {
			return errors.Join(errLeft, err)
		}
		if letGo != nil {
			letGo()
		}
		return nil
	}
	return promised.Ticket, err
}
