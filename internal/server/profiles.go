package server

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/search"
	"github.com/skerry-grid/skerry/internal/social"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const errAskingTooFast = agent.Refusal("You are asking other grids too fast. Wait a few seconds and try again.")

// addProfiles plugs in profiles, display names and search.
func (s *Server) addProfiles() {
	g := s.Grid
	caps.Names{Accounts: g.Accounts, Profiles: g.Profiles, Announce: s.announceName}.Offer(s.caps)
	session.Profiles{
		Service: g.Profiles, Atlas: g.Atlas, Estates: g.Estates, Consult: s.consultProfile, ListGroups: s.groups.ListInProfile,
		SeesOnline: s.seesOnline,
	}.Route(s.router)
	session.Search{Service: search.NewService(g.DB), FindAbroad: s.findAbroad}.Route(s.router)
	s.router.OnArrive = append(s.router.OnArrive, func(_ *region.Tx, comer *session.Session, arrival travel.Arrival) {
		comer.Later(func(ctx context.Context) error { return s.nameAvatar(ctx, comer) })
		if comer.Agent.IsVisitor() && arrival.Means != travel.ByCrossing && comer.MayAskAbroad() {
			s.background.Go(func() { s.learnDisplayName(s.life, comer) })
		}
	})
}

func (s *Server) seesOnline(ctx context.Context, asker, person uuid.UUID) (bool, error) {
	if rights, err := s.friends.Rights(ctx, person, asker); rights&social.SeeOnline == 0 {
		return asker == person, err
	}
	if _, err := s.Grid.Presence.Of(ctx, person); !errors.Is(err, presence.ErrNotFound) {
		return err == nil, err
	}
	visiting, err := s.hypergrid.Locate(ctx, person)
	return visiting != "" || s.friends.ShownOnline(asker, person), err
}

func (s *Server) consultProfile(ctx context.Context, asker *session.Session, person uuid.UUID, work func(context.Context, session.ProfileSource) error) error {
	known, err := s.Grid.Accounts.Names(ctx, []uuid.UUID{person})
	switch {
	case err != nil:
		return err
	case len(known) == 0 || !known[0].IsVisitor():
		return work(ctx, s.Grid.Profiles)
	case !asker.MayAskAbroad():
		return errAskingTooFast
	}
	s.background.Go(func() { asker.Fail(work(s.life, s.hypergrid.ProfileOf(known[0]))) })
	return nil
}

func (s *Server) findAbroad(asker *session.Session, name, grid string, found func([]agent.Identity)) {
	if !asker.MayAskAbroad() {
		asker.Fail(errAskingTooFast)
		found(nil)
		return
	}
	s.background.Go(func() {
		who, err := s.hypergrid.FindPerson(s.life, name, grid)
		if err == nil {
			found([]agent.Identity{who})
			return
		} else if !errors.Is(err, account.ErrNotFound) {
			asker.Fail(err)
		}
		found(nil)
	})
}

// learnDisplayName gives a visitor the name that they have chosen at home, if this grid allows it.
func (s *Server) learnDisplayName(ctx context.Context, visitor *session.Session) {
	who, profiles := visitor.Agent.Identity, s.Grid.Profiles
	name, err := s.hypergrid.ProfileOf(who).DisplayName(ctx)
	if err != nil {
		return
	}
	if before, err := profiles.DisplayNames(ctx, who.ID); err == nil && before[who.ID] != name {
		if name, err = profiles.SetDisplayName(ctx, who.ID, name); err == nil {
			s.announceName(who.ID, caps.NameChange(who, before[who.ID], name))
		}
	}
}

// announceName tells every viewer that sees someone's region. Others learn within a day.
func (s *Server) announceName(agentID uuid.UUID, change llsd.Map) {
	renamed := s.Host.Session(agentID)
	if renamed == nil {
		return
	}
	renamed.Later(func(ctx context.Context) error { return s.nameAvatar(ctx, renamed) })
	renamed.Region().Post(func(tx *region.Tx) {
		for _, viewer := range renamed.Hub(tx).Sessions() {
			viewer.Events.Post("DisplayNameUpdate", change)
		}
	})
}

// nameAvatar lets scripts know someone's display name.
func (s *Server) nameAvatar(ctx context.Context, of *session.Session) error {
	chosen, err := s.Grid.Profiles.DisplayNames(ctx, of.Agent.ID)
	of.Region().Post(func(tx *region.Tx) {
		if a := of.Avatar(tx); a != nil {
			a.DisplayName = chosen[a.ID]
		}
	})
	return err
}
