package session

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// TeleportFlags tell a viewer what kind of teleport it is on.
type TeleportFlags uint32

// The kinds of teleport.
const (
	ViaLure     TeleportFlags = 1 << 2
	ViaLandmark TeleportFlags = 1 << 3
	ViaLocation TeleportFlags = 1 << 4
	ViaHome     TeleportFlags = 1 << 5
	// Forced teleports, such as an ejection, cannot be cancelled.
	Forced TeleportFlags = 1 << 11

	arriveFlying TeleportFlags = 1 << 13
)

// Direct reports whether the teleport passes by landing points.
func (f TeleportFlags) Direct() bool { return f&(ViaLure|ViaHome) != 0 }

func (f TeleportFlags) with(flying bool) uint32 {
	if flying {
		f |= arriveFlying
	}
	return uint32(f)
}

// A Teleporter moves agents. Its methods return at once, and it tells the viewer how things went.
type Teleporter interface {
	Teleport(agentID uuid.UUID, flags TeleportFlags, find travel.Finder)
	CancelTeleport(agentID uuid.UUID)
}

// Homes stores where residents' homes are.
type Homes interface {
	SetHome(ctx context.Context, id uuid.UUID, spot atlas.Spot) error
}

// Teleports handles a viewer's requests to go somewhere, and to make a place its home.
type Teleports struct {
	Teleporter Teleporter
	Guide      *travel.Guide
	Homes      Homes
}

// Route adds the handlers.
func (t Teleports) Route(r *Router) {
	InWorld(r, t.toLocation)
	InWorld(r, t.toLandmark)
	Aside(r, func(ctx context.Context, s *Session, _ *msg.SetStartLocationRequest) error {
		_, err := t.SetHome(ctx, s)
		return err
	})
	atOnce(r, func(s *Session, _ *msg.TeleportCancel) { t.Teleporter.CancelTeleport(s.Agent.ID) })
}

func (t Teleports) toLocation(_ *region.Tx, s *Session, m *msg.TeleportLocationRequest) error {
	t.Teleporter.Teleport(s.Agent.ID, ViaLocation, t.Guide.Location(atlas.Handle(m.Info.RegionHandle), m.Info.Position, m.Info.LookAt))
	return nil
}

func (t Teleports) toLandmark(_ *region.Tx, s *Session, m *msg.TeleportLandmarkRequest) error {
	if m.Info.LandmarkID == uuid.Nil {
		t.Teleporter.Teleport(s.Agent.ID, ViaHome, t.Guide.Home)
	} else {
		t.Teleporter.Teleport(s.Agent.ID, ViaLandmark, t.Guide.Landmark(m.Info.LandmarkID))
	}
	return nil
}

// SetHome makes the spot where a resident stands their home.
func (t Teleports) SetHome(ctx context.Context, s *Session) (atlas.Spot, error) {
	if s.Agent.IsVisitor() {
		return atlas.Spot{}, agent.Refusal("Your home can only be on your own grid.")
	}
	spot, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) (atlas.Spot, error) {
		if s.avatar == nil {
			return atlas.Spot{}, ErrNotHere
		}
		spot := tx.SpotOf(s.avatar)
		return spot, mayMakeHome(tx, s.Agent.Identity, spot)
	})
	if err != nil {
		return spot, err
	} else if err := t.Homes.SetHome(ctx, s.Agent.ID, spot); err != nil {
		return spot, err
	}
	s.Alert("Home position set.") // viewers know these words, and take a picture of the place
	return spot, nil
}

// mayMakeHome refuses a spot that a teleport would not reach, since going home passes by landing rules.
func mayMakeHome(tx *region.Tx, who agent.Identity, spot atlas.Spot) error {
	const near = 2 // metres
	end, err := tx.Route(who, spot)
	if err == nil && end.Position.Sub(spot.Position).Len() <= near || who.HasPower(tx.Land().At(spot.Position).Group, agent.MaySetHome) {
		return nil
	}
	return agent.Refusal("You cannot set your home here, since teleports to this spot are blocked or land elsewhere.")
}

// BeginTeleport has the viewer show its progress screen. It is never resent: a viewer does without
// it, but would take a late copy for the start of another teleport, and wait for that.
func (s *Session) BeginTeleport(flags TeleportFlags) {
	if circuit := s.Circuit(); circuit != nil {
		circuit.SendUnreliable(&msg.TeleportStart{Info: msg.TeleportStartInfo{TeleportFlags: uint32(flags)}}, lludp.Control)
	}
}

// FailTeleport ends the viewer's wait, and says why.
func (s *Session) FailTeleport(err error) {
	s.Send(&msg.TeleportFailed{Info: msg.TeleportFailedInfo{AgentID: s.Agent.ID, Reason: s.Explain(err)}})
}

// TeleportWithin moves the avatar to another spot of its region.
func (s *Session) TeleportWithin(tx *region.Tx, spot atlas.Spot, flags TeleportFlags) error {
	a := s.avatar
	if a == nil {
		return ErrNotHere
	}
	arrival := travel.Arrival{Agent: s.Agent, Means: travel.ByTeleport, Spot: spot, Direct: flags.Direct(), Flying: a.Flying()}
	if err := s.vet(tx, &arrival); err != nil {
		return err
	}
	tx.Put(a, arrival.Spot.Position, arrival.Spot.LookAt)
	s.viewpoint.reset(tx.Info(), a.Position())
	if scripts := s.hub.scripts; scripts != nil {
		scripts.TeleportedWithin(tx, a)
	}
	s.Send(&msg.TeleportLocal{Info: msg.TeleportLocalInfo{
		AgentID: a.ID, Position: a.Position(), LookAt: a.Facing(), TeleportFlags: flags.with(arrival.Flying),
	}})
	return nil
}
