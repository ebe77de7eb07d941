package host

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// musterLimit is how long a vehicle waits at a border until its riders' viewers can cross. It
	// covers the crossing before, and a viewer's second try at a circuit.
	musterLimit    = 15 * time.Second
	musterInterval = 10 * time.Millisecond
	// handOffLimit is how long after admitting an object a region looks in storage for it.
	handOffLimit = musterLimit + 10*time.Second
)

var errNotMustered = errors.New("a rider cannot cross yet")

// convoys is what a host asks of the one that runs the region beyond a border, which may be itself.
type convoys struct {
	admit   *cluster.Method[delivery, uuid.UUID] // gives the id that the object is to have
	receive *cluster.Method[delivery, bool]
	giveUp  *cluster.Method[delivery, bool]

	mu       sync.Mutex
	admitted map[admission]*time.Timer
}

type admission struct{ region, object uuid.UUID }

type delivery struct {
	Region uuid.UUID
	Convoy region.Convoy
	Rider  uuid.UUID
}

// inRegion serves a delivery on the goroutine of its region.
func inRegion[Reply any](h *Host, work func(*region.Tx, delivery) (Reply, error)) func(context.Context, delivery) (Reply, error) {
	return func(ctx context.Context, d delivery) (reply Reply, err error) {
		hub, release, err := h.Hold(ctx, d.Region)
		if err != nil {
			return reply, err
		}
		defer release()
		return region.Ask(ctx, hub.Region(), func(tx *region.Tx) (Reply, error) { return work(tx, d) })
	}
}

func (h *Host) defineConvoys(c *cluster.Cluster) {
	h.convoys.admitted = map[admission]*time.Timer{}
	h.convoys.admit = cluster.Define(c, "admit-convoy", h.admitConvoy)
	h.convoys.receive = cluster.Define(c, "receive-convoy", inRegion(h, func(tx *region.Tx, d delivery) (bool, error) {
		tx.Receive(d.Convoy)
		return true, nil
	}))
	h.convoys.giveUp = cluster.Define(c, "give-up-rider", inRegion(h, func(tx *region.Tx, d delivery) (bool, error) {
		tx.GiveUpOn(d.Rider)
		return true, nil
	}))
}

func (h *Host) admitConvoy(ctx context.Context, d delivery) (uuid.UUID, error) {
	for i, rider := range d.Convoy.Riders {
		if rider.SharedAffiliation() == nil { // it has come from another machine
			groups, err := h.config.Affiliation(ctx, rider.ID)
			if err != nil {
				return uuid.Nil, err
			}
			d.Convoy.Riders[i].Identity = rider.Affiliated(groups)
		}
	}
	return inRegion(h, func(tx *region.Tx, d delivery) (uuid.UUID, error) {
		id := d.Convoy.Object.ID()
		if tx.Prim(id) != nil {
			id = uuid.New()
		}
		err := tx.Admit(d.Convoy)
		if err == nil {
			h.watchFor(admission{d.Region, id})
		}
		return id, err
	})(ctx, d)
}

// watchFor brings an object in from storage if its sender dies or is cut off just after the commit.
func (h *Host) watchFor(a admission) {
	cs := &h.convoys
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if timer := cs.admitted[a]; timer != nil {
		timer.Reset(handOffLimit)
		return
	}
	cs.admitted[a] = contain.AfterFunc(handOffLimit, func() {
		cs.mu.Lock()
		delete(cs.admitted, a)
		cs.mu.Unlock()
		if hub := h.Awake(a.region); hub != nil {
			ctx, cancel := context.WithTimeout(context.Background(), storeLimit)
			defer cancel()
			if err := h.config.Building.ReceiveStray(ctx, hub.Region(), a.object); err != nil && !errors.Is(err, region.ErrStopped) {
				h.watchFor(a)
			}
		}
	})
}

// A convoy is one object's crossing. Its riders each take the usual hand-over, and it goes ahead
// of them once the neighbour expects them all.
type convoy struct {
	host    *Host
	object  *prim.Object // which only from's goroutine may read
	from    *region.Region
	to      atlas.Region
	machine cluster.Machine // that runs to
	plan    region.Plan
}

// Convey takes an object that has reached a border over it, with its riders, or stops it there.
func (h *Host) Convey(ctx context.Context, from *region.Region, crossing region.ObjectCrossing) {
	c := &convoy{host: h, object: crossing.Object, from: from}
	err := c.cross(ctx, from.Info().CellAt(crossing.Beyond))
	if err == nil {
		return
	}
	edge := errors.Is(err, atlas.ErrNotFound)
	from.Try(context.WithoutCancel(ctx), func(tx *region.Tx) { tx.StopAtBorder(c.object, edge) })
	text, refused := agent.Explain(err)
	if !refused && !edge && ctx.Err() == nil && !errors.Is(err, region.ErrStopped) {
		slog.Error("an object cannot cross a border", "region", from.Info().Name, "error", err)
	}
	for _, rider := range c.plan.Riders {
		if s := h.Session(rider.ID); s != nil {
			s.Alert("You cannot ride into " + c.to.Name + ". " + text)
		}
	}
}

func (c *convoy) cross(ctx context.Context, cell atlas.Cell) (err error) {
	if c.to, err = c.host.config.Atlas.At(ctx, cell); err != nil {
		return err
	}
	if err := c.host.onMachineOf(ctx, c.to.ID, func(machine cluster.Machine) error {
		c.machine = machine
		return c.admit(ctx)
	}); err != nil {
		return err
	}
	for limit := time.After(musterLimit); ; {
		if err := c.try(ctx); !errors.Is(err, errNotMustered) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-limit:
			return agent.Refusal("Not every rider's viewer has reached it.")
		case <-time.After(musterInterval):
		}
	}
}

// admit asks whether the neighbour will have the object. Riders who have yet to catch up with it
// are asked about in their own hand-overs.
func (c *convoy) admit(ctx context.Context) error {
	planned, err := region.Ask(ctx, c.from, func(tx *region.Tx) (region.Convoy, error) { return tx.ConvoyOf(c.object, c.to) })
	if err == nil {
		c.plan = region.Plan{Riders: planned.Riders, Temporary: planned.Object.Is(prim.Temporary)}
		c.plan.ID, err = c.host.convoys.admit.Call(ctx, c.machine, delivery{Region: c.to.ID, Convoy: planned})
	}
	return err
}

func (c *convoy) try(ctx context.Context) error {
	err := c.from.Call(ctx, func(tx *region.Tx) error {
		var ready bool
		if c.plan.Riders, ready = tx.Muster(c.object, c.to); !ready {
			return errNotMustered
		}
		return nil
	})
	if err != nil {
		return err
	}
	contexts, journeys := make([]context.Context, len(c.plan.Riders)), make([]*journey, len(c.plan.Riders))
	for i, rider := range c.plan.Riders {
		if g := c.host.guest(rider.ID); g != nil {
			contexts[i], journeys[i] = g.setOut(0)
		}
		if journeys[i] == nil {
			for _, j := range journeys[:i] {
				j.finish(nil)
			}
			return errNotMustered
		}
	}
	return c.handOver(ctx, contexts, journeys)
}

// handOver returns an error if the object stays, and otherwise once each rider has followed or not.
func (c *convoy) handOver(ctx context.Context, contexts []context.Context, journeys []*journey) (verdict error) {
	ready, decided := make(chan error, len(journeys)), make(chan struct{})
	var riders contain.Group
	for i, j := range journeys {
		riders.Go(func() {
			c.follow(contexts[i], j, func(err error) (gone bool) {
				ready <- err
				<-decided
				return verdict == nil
			})
		})
	}
	for range journeys {
		verdict = cmp.Or(verdict, <-ready)
	}
	if verdict == nil {
		verdict = c.carry(ctx)
	}
	close(decided)
	riders.Wait()
	return verdict
}

func (c *convoy) carry(ctx context.Context) error {
	sent, err := c.host.config.Building.SendOff(ctx, c.from, c.object, c.plan, c.to)
	if err == nil {
		c.deliver(ctx, c.host.convoys.receive, delivery{Convoy: sent})
	}
	return err
}

// deliver tries twice. A neighbour that is past reach finds the object in its storage, and gives up on riders by itself.
func (c *convoy) deliver(ctx context.Context, method *cluster.Method[delivery, bool], d delivery) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), verdictLimit)
	defer cancel()
	d.Region = c.to.ID
	_, err := method.Call(ctx, c.machine, d)
	if err != nil {
		_, err = method.Call(ctx, c.machine, d)
	}
	if err != nil && !errors.Is(err, errClosing) {
		slog.Warn("a neighbour was not told of an object that crossed", "region", c.to.Name, "error", err)
	}
}

// follow is one rider's hand-over. It reports once whether the neighbour expects the rider, and
// learns whether the object has gone.
func (c *convoy) follow(ctx context.Context, j *journey, report func(error) (gone bool)) {
	reported, gone := false, false
	goal := j.from.goalOver(c.to)
	goal.Gather = func() {
		if reported, gone = true, report(nil); !gone {
			j.cancel()
		}
	}
	err := c.host.mover.HandOver(ctx, j, goal, travel.ByCrossing)
	j.finish(err)
	if !reported {
		report(err)
	} else if gone && err != nil {
		j.from.session.Fail(err)
		c.deliver(ctx, c.host.convoys.giveUp, delivery{Rider: j.from.session.Agent.ID})
	}
}
