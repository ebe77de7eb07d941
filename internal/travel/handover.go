package travel

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
)

// How long a destination has to get ready, and a viewer to get there. A crossing leaves an avatar
// coasting, so it gives up sooner.
const (
	prepareLimit  = 30 * time.Second
	teleportLimit = 30 * time.Second
	crossingLimit = 8 * time.Second
)

// A Goal is where a journey leads.
type Goal struct {
	Name string // of the region, for messages
	// Spot is where to stand. A crossing adds the position that the avatar has in the region it leaves.
	Spot atlas.Spot
	// Abroad is the way to another grid's region, and nil for a region of this grid.
	Abroad Destination
	// Gather, if set, runs once the destination expects the traveller, to wait for those who go
	// along. It may cancel the hand-over.
	Gather func()
}

// A Traveller is an agent in the region that it is about to leave.
type Traveller interface {
	// Depart returns a snapshot of the agent, which then waits for Release or Stay.
	Depart(ctx context.Context, means Means) (Arrival, error)
	// Introduce has the viewer open a circuit to the destination, as to a neighbour.
	Introduce(ticket Ticket)
	// Redirect sends the viewer on.
	Redirect(ticket Ticket, arrival Arrival)
	Release()
	Stay()
}

// A Mover hands agents over, whether to the region next door or to another grid.
type Mover struct {
	home  Destination
	steps *prometheus.HistogramVec
}

// NewMover returns a mover for the grid whose regions home stands for.
func NewMover(home Destination, registerer prometheus.Registerer) *Mover {
	return &Mover{home, promauto.With(registerer).NewHistogramVec(prometheus.HistogramOpts{
		Name: "skerry_handover_step_seconds", Help: "Time that each step of a teleport or a crossing took.",
		Buckets: prometheus.ExponentialBuckets(0.0005, 4, 9),
	}, []string{"means", "step", "result"})}
}

// HandOver moves a traveller to a goal. After any error they are where they stood, whole. Ending ctx
// cancels it until the viewer has been sent on.
func (m *Mover) HandOver(ctx context.Context, traveller Traveller, goal Goal, means Means) (err error) {
	defer func() {
		if err != nil {
			traveller.Stay()
		}
	}()
	var arrival Arrival
	if err := m.step(ctx, means, "depart", prepareLimit, func(ctx context.Context) (err error) {
		arrival, err = traveller.Depart(ctx, means)
		return err
	}); err != nil {
		return err
	}
	arrival.From, arrival.Spot = arrival.Spot.Region, goal.spotFor(arrival)

	destination, ticket := m.home, Ticket{}
	if goal.Abroad != nil {
		destination = goal.Abroad
	}
	if err := m.step(ctx, means, "expect", prepareLimit, func(ctx context.Context) (err error) {
		ticket, err = destination.Expect(ctx, arrival)
		return err
	}); err != nil {
		return explain(err, agent.Refusal(goal.Name+" could not get ready for you."))
	}

	if goal.Gather != nil {
		goal.Gather()
	}
	limit := teleportLimit
	if means == ByCrossing {
		limit = crossingLimit
	}
	if ticket.Precede != nil && ctx.Err() == nil {
		traveller.Introduce(ticket)
		err = m.step(ctx, means, "precede", prepareLimit, ticket.Precede)
	}
	if err == nil && ctx.Err() == nil { // else Await ends at once, and withdraws the expectation
		traveller.Redirect(ticket, arrival)
		ctx = context.WithoutCancel(ctx)
	}
	if err := m.step(ctx, means, "arrive", limit, ticket.Await); err != nil {
		return explain(err, agent.Refusal("Your viewer did not reach "+goal.Name+"."))
	}
	traveller.Release()
	return nil
}

func (g Goal) spotFor(leaving Arrival) atlas.Spot {
	if leaving.Means == ByCrossing {
		g.Spot.Position, g.Spot.LookAt = g.Spot.Position.Add(leaving.Spot.Position), leaving.Spot.LookAt
	}
	return g.Spot
}

func (m *Mover) step(ctx context.Context, means Means, name string, limit time.Duration, run func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	began, result := time.Now(), "done"
	err := run(ctx)
	if err != nil {
		result = "failed"
	}
	m.steps.WithLabelValues(means.String(), name, result).Observe(time.Since(began).Seconds())
	return err
}

// explain gives an error that has no words for the traveller the words that name its step.
func explain(err error, step agent.Refusal) error {
	if _, refused := agent.Explain(err); refused {
		return err
	}
	slog.Info("a hand-over failed", "step", step, "error", err)
	return step
}
