package session

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// An Usher takes people out of a region.
type Usher interface {
	Teleporter
	// Evict ends a login, and returns once it is gone.
	Evict(ctx context.Context, agentID uuid.UUID, reason string) error
}

// Borders keeps people out of the estates and parcels that are closed to them.
type Borders struct {
	Usher Usher
	Guide *travel.Guide
}

// Route adds the hooks.
func (b Borders) Route(r *Router) {
	r.OnVisit = append(r.OnVisit, func(tx *region.Tx, who agent.Identity) error { return tx.Land().Admit(who) })
	r.OnExpect = append(r.OnExpect, placeArrival)
	r.OnRegion = append(r.OnRegion, func(tx *region.Tx, h *Hub) {
		tx.Events().Tick.Listen(h.mindOnlookers)
		tx.Events().TurnedBack.Listen(func(tx *region.Tx, t region.Trespass) {
			if s := h.Session(t.Avatar.ID); s != nil && s.warn(tx.Now(), t.Reason) {
				s.showBanLines(tx, t)
			}
		})
		tx.Events().Expelled.Listen(func(_ *region.Tx, t region.Trespass) {
			if s := h.Session(t.Avatar.ID); s != nil {
				b.expel(s, t)
			}
		})
	})
}

// An admission is all that an estate's welcome depends on.
type admission struct {
	land   *land.Land
	groups *agent.Affiliation
}

// mindOnlookers ends the view of those whom the estate has shut out since they began to look in, or
// has sent home next door.
func (h *Hub) mindOnlookers(tx *region.Tx, _ time.Duration) {
	l := tx.Land()
	for _, s := range h.sessions {
		if s.avatar != nil || s.expected != nil {
			s.admitted = admission{}
		} else if now := (admission{l, s.Agent.SharedAffiliation()}); s.admitted != now {
			if s.admitted = now; l.Admit(s.Agent.Identity) != nil {
				s.owner.Unwelcome()
			}
		}
	}
}

// placeArrival applies the telehub or the landing point, and sets someone down beside a parcel that is closed.
func placeArrival(tx *region.Tx, arrival *travel.Arrival) (err error) {
	l, who := tx.Land(), arrival.Agent.Identity
	if len(tx.Avatars()) >= int(l.Estate.AgentLimit) && tx.Avatar(who.ID) == nil && !l.Manages(who) {
		return land.ErrRegionFull
	}
	if arrival.Means == travel.ByCrossing {
		return tx.MayStand(who, arrival.Spot.Position)
	}
	if !arrival.Direct {
		arrival.Spot, err = tx.Route(who, arrival.Spot)
	}
	if err == nil {
		err = tx.MayStand(who, arrival.Spot.Position)
	}
	if err == nil || tx.Avatar(who.ID) != nil { // someone who is here already stays where they are
		return err
	}
	refuge, found := tx.Refuge(who, arrival.Spot.Position, l.At(arrival.Spot.Position))
	if arrival.Spot.Position = refuge; found && !arrival.Direct {
		arrival.Spot, err = tx.Route(who, arrival.Spot)
	} else if found {
		err = nil
	}
	return err
}

func (s *Session) showBanLines(tx *region.Tx, t region.Trespass) {
	switch {
	case errors.Is(t.Reason, land.ErrParcelBan):
		s.describeParcel(tx, t.Parcel, parcelQuery{sequence: bannedParcel})
	case errors.Is(t.Reason, land.ErrPrivateParcel):
		s.describeParcel(tx, t.Parcel, parcelQuery{sequence: privateParcel})
	}
}

// expel sends someone home, and logs them out if that is here or they could not get there.
func (b Borders) expel(s *Session, t region.Trespass) {
	reason := s.Explain(t.Reason)
	s.Later(func(ctx context.Context) error {
		home, err := b.Guide.Home(ctx, s.Agent)
		if t.Again || err != nil || home.Abroad == nil && home.Spot.Region == s.Region().Info().ID {
			logOut(b.Usher, s.Agent.ID, reason)
		} else {
			s.Alert(reason)
			b.Usher.Teleport(s.Agent.ID, ViaHome|Forced, b.Guide.Home)
		}
		return nil
	})
}

// logOut does not wait, since an eviction itself waits for the client's errands.
func logOut(usher Usher, agentID uuid.UUID, reason string) {
	contain.Go(func() { _ = usher.Evict(context.Background(), agentID, reason) }) // only its context can fail it
}
