package social

import (
	"context"
	"errors"
	"sync"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/login"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// Rights are what one friend grants another.
type Rights int32

// The rights, by their bits on the wire.
const (
	SeeOnline Rights = 1 << iota
	SeeOnMap
	EditObjects
)

// Friends keeps friendships and tells friends of each other.
type Friends struct {
	*Post
	arrivals    signal
	greeted     sync.Map // the ids of visitors who have arrived on this machine
	heardOnline sync.Map // the ids of friends of other grids who were online when this machine last heard

	finding    *cluster.Method[uuid.UUID, []msg.FindAgentLocationBlock]
	regranting *cluster.Method[uuid.UUID, bool]
}

// NewFriends returns the service, which works once it is routed and Watch runs.
func NewFriends(post *Post) *Friends {
	f := &Friends{Post: post, arrivals: make(signal, 1)}
	post.befriended = f.greetAbroad
	f.finding = cluster.Define(post.config.Cluster, "find", f.findHere)
	f.regranting = cluster.Define(post.config.Cluster, "regrant", func(_ context.Context, id uuid.UUID) (bool, error) {
		if viewer := post.config.Session(id); viewer != nil {
			viewer.Later(func(ctx context.Context) error { return f.loadPatrons(ctx, viewer.Main()) })
		}
		return true, nil
	})
	return f
}

// Route adds the handlers.
func (f *Friends) Route(r *session.Router) {
	f.routeOffers(r)
	f.routeCards(r)
	f.routeStatus(r)
	session.Aside(r, f.grant)
	session.Aside(r, f.find)
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.TerminateFriendship) error {
		return f.end(ctx, s.Agent.ID, m.ExBlock.OtherID, true)
	})
	r.Ignore(msg.IDTrackAgent) // a viewer goes on to ask with FindAgent
}

// A friend is the other side of one person's friendship.
type friend struct {
	agent.Identity
	// given is what that person grants the friend, and has what the friend grants them.
	given, has Rights
	secret     string
	// online is false for someone of another grid who is not here.
	online bool
}

const bothSides = `friendships mine JOIN friendships theirs ON theirs.owner_id = mine.friend_id AND theirs.friend_id = mine.owner_id`

const friendIsOnline = `EXISTS (SELECT 1 FROM announced WHERE agent_id = mine.friend_id)
	OR EXISTS (SELECT 1 FROM presence WHERE agent_id = mine.friend_id AND presence.home_url <> '')`

// friendsOf returns someone's friends, or those that meet a further condition on $2.
func (f *Friends) friendsOf(ctx context.Context, owner uuid.UUID, condition string, args ...any) ([]friend, error) {
	return store.GetAll(ctx, f.config.DB, func(row store.Row) (one friend, err error) {
		err = row.Scan(&one.ID, &one.First, &one.Last, &one.HomeURL, &one.given, &one.has, &one.secret, &one.online)
		return one, err
	}, `SELECT mine.friend_id, coalesce(first_name, ''), coalesce(last_name, ''), coalesce(foreigners.home_url, ''), mine.rights, theirs.rights, mine.secret, `+friendIsOnline+`
		FROM `+bothSides+` LEFT JOIN foreigners ON foreigners.id = mine.friend_id WHERE mine.owner_id = $1 `+condition, append([]any{owner}, args...)...)
}

// friend returns one with no id if the two are not friends.
func (f *Friends) friend(ctx context.Context, owner, other uuid.UUID) (friend, error) {
	found, err := f.friendsOf(ctx, owner, `AND mine.friend_id = $2`, other)
	if len(found) == 0 {
		return friend{}, err
	}
	return found[0], nil
}

// Rights returns what one person grants another: nothing, unless they are friends.
func (f *Friends) Rights(ctx context.Context, owner, other uuid.UUID) (Rights, error) {
	found, err := f.friend(ctx, owner, other)
	return found.given, err
}

// AreFriends reports whether two people are friends.
func (f *Friends) AreFriends(ctx context.Context, one, other uuid.UUID) (bool, error) {
	found, err := f.friend(ctx, one, other)
	return found.ID != uuid.Nil, err
}

// List is a login's list of friends. It asks no other grid.
func (f *Friends) List(ctx context.Context, resident uuid.UUID) ([]login.Friend, error) {
	return store.GetAll(ctx, f.config.DB, func(row store.Row) (one login.Friend, err error) {
		err = row.Scan(&one.ID, &one.Has, &one.Given)
		return one, err
	}, `SELECT mine.friend_id, theirs.rights, mine.rights FROM `+bothSides+` WHERE mine.owner_id = $1`, resident)
}

func (f *Friends) grant(ctx context.Context, s *session.Session, m *msg.GrantUserRights) error {
	if err := f.Messages.Spend(s.Agent.ID, 1); err != nil {
		return err
	}
	for _, change := range m.Rights {
		was, err := f.friend(ctx, s.Agent.ID, change.AgentRelated)
		if err == nil && was.ID != uuid.Nil {
			err = f.setRights(ctx, s.Agent.Identity, was, Rights(change.RelatedRights)&(SeeOnline|SeeOnMap|EditObjects))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func rightsChange(granter, to uuid.UUID, rights Rights) *msg.ChangeUserRights {
	return &msg.ChangeUserRights{
		AgentData: msg.ChangeUserRightsAgentData{AgentID: granter},
		Rights:    []msg.ChangeUserRightsRights{{AgentRelated: to, RelatedRights: int32(rights)}},
	}
}

func (f *Friends) setRights(ctx context.Context, owner agent.Identity, to friend, rights Rights) error {
	if err := f.config.DB.Exec(ctx, `UPDATE friendships SET rights = $3 WHERE owner_id = $1 AND friend_id = $2`, owner.ID, to.ID, rights); err != nil {
		return err
	}
	_, err := everywhere(ctx, f.config.Cluster, f.regranting, to.ID)
	change := rightsChange(owner.ID, to.ID, rights)
	err = errors.Join(err, f.Tell(ctx, change, owner.ID), f.notify(ctx, owner.ID, topicRights, change, to.ID))
	if (to.given^rights)&SeeOnline != 0 {
		to.given = SeeOnline // for this one word
		err = errors.Join(err, f.notify(ctx, owner.ID, topicStatus, statusOf(rights&SeeOnline != 0, owner.ID), to.ID))
		f.tellAbroad(owner, rights&SeeOnline != 0, []friend{to})
	}
	return err
}

// loadPatrons runs in the client's own queue, so that a later change is never overtaken.
func (f *Friends) loadPatrons(ctx context.Context, s *session.Session) error {
	if s == nil { // it has gone to another machine
		return nil
	}
	owners, err := store.GetAll(ctx, f.config.DB, store.One[uuid.UUID],
		`SELECT owner_id FROM friendships WHERE friend_id = $1 AND rights >= $2`, s.Agent.ID, EditObjects)
	patrons := map[uuid.UUID]bool{}
	for _, owner := range owners {
		patrons[owner] = true
	}
	s.Region().Try(ctx, func(tx *region.Tx) { // a region that has stopped has no avatar
		s.SetPatrons(tx, patrons)
	})
	return err
}

func (f *Friends) find(ctx context.Context, s *session.Session, m *msg.FindAgent) error {
	prey := m.AgentBlock.Prey
	if rights, err := f.Rights(ctx, prey, s.Agent.ID); rights&SeeOnMap == 0 {
		return err
	}
	replies, err := everywhere(ctx, f.config.Cluster, f.finding, prey)
	for _, found := range replies {
		if len(found) > 0 {
			m.AgentBlock.Hunter, m.LocationBlock = s.Agent.ID, found
			s.Send(m)
			break
		}
	}
	return err
}

func (f *Friends) findHere(ctx context.Context, id uuid.UUID) ([]msg.FindAgentLocationBlock, error) {
	viewer := f.config.Session(id)
	if viewer == nil {
		return nil, nil
	}
	return region.Ask(ctx, viewer.Region(), func(tx *region.Tx) (found []msg.FindAgentLocationBlock, _ error) {
		if a := viewer.Avatar(tx); a != nil {
			x, y := tx.Info().Handle().Metres()
			found = append(found, msg.FindAgentLocationBlock{GlobalX: float64(x) + float64(a.Position()[0]), GlobalY: float64(y) + float64(a.Position()[1])})
		}
		return found, nil
	})
}
