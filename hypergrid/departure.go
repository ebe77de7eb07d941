package hypergrid

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

// The teleport flags that OpenSimulator's own connectors send.
const viaHome, viaLogin = 1 << 5, 1 << 7

// A departure is the travel.Destination for a region of another grid.
type departure struct {
	service *Service
	to      farRegion
}

// Goal finds a region of any grid by its id. A position of zero stands for its middle.
func (s *Service) Goal(ctx context.Context, who agent.Session, grid Grid, id uuid.UUID, position, lookAt mgl32.Vec3) (travel.Goal, error) {
	if grid.Host() == s.config.Grid.Host() {
		return s.config.Guide.Spot(atlas.Spot{Region: id, Position: position, LookAt: lookAt})(ctx, who)
	}
	to, err := s.region(ctx, grid, id, who.ID, cmp.Or(Grid(who.HomeURL), s.config.Grid))
	return s.goal(to, position, lookAt), err
}

func (s *Service) goal(to farRegion, position, lookAt mgl32.Vec3) travel.Goal {
	spot := atlas.Spot{Region: to.ID, Position: position, LookAt: lookAt}
	if position == (mgl32.Vec3{}) || !to.Holds(position) || !prim.Finite(position[:]...) || !prim.Finite(lookAt[:]...) {
		spot = to.Centre()
	}
	return travel.Goal{Name: to.Name + " on " + to.grid.Host(), Spot: spot, Abroad: departure{s, to}}
}

// Home finds a visitor's home.
func (s *Service) Home(ctx context.Context, visitor agent.Session) (travel.Goal, error) {
	to, position, lookAt, err := s.homeOf(ctx, visitor)
	return s.goal(to, position, lookAt), err
}

// Landmark finds the place of a landmark that names a gatekeeper.
func (s *Service) Landmark(ctx context.Context, who agent.Session, l atlas.Landmark) (travel.Goal, error) {
	grid, err := ParseGrid(l.Gatekeeper)
	if err != nil {
		return travel.Goal{}, agent.Refusef("That landmark cannot be read: %v.", err)
	}
	return s.Goal(ctx, who, grid, l.Region, l.Position, l.LookAt)
}

// Expect has the traveller's home launch them at the other grid's gatekeeper.
func (d departure) Expect(ctx context.Context, arrival travel.Arrival) (travel.Ticket, error) {
	s, who := d.service, arrival.Agent
	if err := d.checkPlace(ctx, arrival.From); err != nil {
		return travel.Ticket{}, err
	}
	if err := s.dress(ctx, &arrival); err != nil {
		return travel.Ticket{}, err
	}
	a := agentOf(who)
	a.CapsPath, a.Position, a.Destination = uuid.NewString(), wire.Vector(arrival.Spot.Position), wire.DestinationOf(d.to.Region)
	var v visit // a visitor's is their home's business
	var err error
	if who.IsVisitor() {
		err = d.launchVisitor(ctx, who, a)
	} else {
		v, err = s.launch(ctx, who, a, d.to, "")
	}
	if err != nil {
		return travel.Ticket{}, err
	}
	callback := s.newCallback(cmp.Or(v.key, rand.Text()))
	await := func(ctx context.Context) error {
		err := s.handOver(ctx, d.to, who, wire.UpdateOf(arrival, cmp.Or(arrival.From, d.to.ID), d.to.Region), callback)
		if err != nil {
			s.later("recall an agent", func(ctx context.Context) error { return s.recall(ctx, d.to.stop(), who, v.key) })
		}
		if !who.IsVisitor() {
			s.conclude(v, err == nil)
		}
		return err
	}
	ticket := travel.Ticket{Region: d.to.Region.Region, Simulator: d.to.simulator, SeedURL: d.to.SeedURL(a.CapsPath), Await: await}
	ticket.Settled = callback.came.Done()
	if needsHeadStart(d.to, arrival.Attachments) {
		early := &headStart{service: s, key: v.key, handOver: await}
		ticket.Precede, ticket.Await = early.precede, early.await
	}
	return ticket, nil
}

// checkPlace refuses a journey that would disconnect the viewer. It takes a region whose corner lies
// within another to replace that one.
func (d departure) checkPlace(ctx context.Context, fromID uuid.UUID) error {
	from, err := d.service.config.Atlas.ByID(ctx, fromID)
	if errors.Is(err, atlas.ErrNotFound) { // as at a login
		return nil
	} else if err == nil && from.Holds(from.OffsetOf(d.to.Region.Region)) {
		return agent.Refusef("%s on %s has the same place on its map as this region, which viewers cannot cope with. Go by way of another region.",
			d.to.Name, d.to.grid.Host())
	}
	return err
}

// dress leaves behind the attachments that may not go.
func (s *Service) dress(ctx context.Context, arrival *travel.Arrival) error {
	who := arrival.Agent.ID
	if arrival.Appearance == nil {
		outfit, err := s.config.Outfit(ctx, who)
		if err != nil {
			return err
		}
		arrival.Appearance, arrival.Attachments = &outfit.Appearance, outfit.Attachments
	}
	worn := arrival.Attachments
	arrival.Attachments = nil
	var leaving []uuid.UUID
	err := s.withCustoms(ctx, who, func(c customs) error {
		atHome, err := visitorAsHolder(who).foreignIDs(ctx, c.q, contentsOf(worn))
		if err != nil {
			return err
		}
		for _, o := range worn {
			if s.withholds(asset.Object) && !arrival.Agent.IsVisitor() { // a visitor would come home without their own
				s.alert(who, o.Root().Name+" stays on this grid, which lets no objects leave.")
				continue
			}
			if passes, err := c.passesObjects(ctx, 0, o); err != nil {
				return err
			} else if !passes {
				s.alert(who, o.Root().Name+" stays on this grid, since its maker has not allowed it to be exported.")
				continue
			}
			o = o.Clone()
			leaving = append(leaving, contentsOf([]*prim.Object{o})...)
			eachContent([]*prim.Object{o}, atHome.apply)
			world.AddOpenSimStates(o)
			arrival.Attachments = append(arrival.Attachments, o)
			if _, err := c.credit(ctx, o); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil || !arrival.Agent.IsVisitor() {
		return err
	}
	return visitorAsHolder(who).entrust(ctx, s.config.DB, leaving)
}

func agentOf(who agent.Session) wire.Agent {
	viewer := wire.Viewer(who.Viewer)
	// OpenSimulator finds an empty text in every list of banned machines.
	viewer.MAC, viewer.ID0 = cmp.Or(viewer.MAC, who.ID.String()), cmp.Or(viewer.ID0, who.ID.String())
	return wire.Agent{
		ID: wire.ID(who.ID), SessionID: wire.ID(who.SessionID), SecureSessionID: wire.ID(who.SecureSessionID),
		CircuitCode: wire.Number(who.CircuitCode), First: who.First, Last: who.Last, ClientIP: who.ClientIP.String(), Viewer: viewer, Child: true,
	}
}

// conclude records how a resident's hop from home has ended.
func (s *Service) conclude(v visit, arrived bool) {
	var err error
	if arrived {
		err = s.visits.arrive(s.life, v.key)
	} else {
		err = s.visits.end(s.life, v.key)
	}
	if err != nil && s.life.Err() == nil {
		slog.Error("the end of a journey could not be stored", "agent", v.who.ID, "error", err)
	}
}

func (d departure) launchVisitor(ctx context.Context, who agent.Session, a wire.Agent) error {
	s := d.service
	services, found := s.machines.depart.ask(ctx, who.ID)
	if !found {
		return agent.Refusal("This grid has lost your papers, and cannot send you on. Please log in again.")
	}
	a.Services, a.Gatekeeper, a.Flags = services, string(d.to.grid), viaHome
	_, err := s.send(ctx, stepLaunch, Grid(who.HomeURL), "homeagent", a)
	return err
}
