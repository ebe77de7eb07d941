package social

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	watchInterval = time.Second
	// startUpPause keeps calls to other grids out of the way of a viewer that is starting.
	startUpPause = time.Second
	idsPerNotice = 60 // fill one datagram

	// onlineResidents selects those who are on this grid or travelling, given the time as $1.
	onlineResidents = `SELECT agent_id FROM presence WHERE home_url = '' UNION SELECT agent_id FROM visits WHERE stage <> 'left' AND expires_at > $1`
	unannounced     = `SELECT agent_id FROM (` + onlineResidents + `) online WHERE agent_id NOT IN (SELECT agent_id FROM announced)`
	departed        = `FROM announced WHERE agent_id NOT IN (` + onlineResidents + `)`
)

func (f *Friends) routeStatus(r *session.Router) {
	r.OnArrive = append(r.OnArrive, func(_ *region.Tx, s *session.Session, arrival travel.Arrival) {
		s.Later(func(ctx context.Context) error {
			if s.Agent.IsVisitor() {
				f.greeted.Store(s.Agent.ID, true)
			}
			if arrival.From == uuid.Nil {
				return errors.Join(f.greet(ctx, s), f.loadPatrons(ctx, s))
			}
			return f.loadPatrons(ctx, s)
		})
	})
	r.Generic("requestonlinenotification", nil) // befriend has told it
}

// Watch tells friends of residents' logins and logouts until ctx ends. It compares who is online with
// who has been announced, and so also notices a logout abroad, a crash, and a machine that has died.
func (f *Friends) Watch(ctx context.Context) {
	for rounds := time.Tick(watchInterval); ; {
		if err := f.announce(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("friends could not be told who is online", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-rounds:
		case <-f.arrivals:
		}
	}
}

func (f *Friends) announce(ctx context.Context) error {
	now := time.Now().Unix()
	if changed, err := store.GetAll(ctx, f.config.DB, store.One[string], unannounced+` UNION ALL SELECT agent_id `+departed+` LIMIT 1`, now); len(changed) == 0 {
		return err
	}
	var came, went []uuid.UUID
	err := f.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		if came, err = store.All(ctx, tx, store.One[uuid.UUID], `INSERT INTO announced (agent_id) `+unannounced+` RETURNING agent_id`, now); err == nil {
			went, err = store.All(ctx, tx, store.One[uuid.UUID], `DELETE `+departed+` RETURNING agent_id`, now)
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, id := range slices.Concat(came, went) {
		online := i < len(came)
		err = errors.Join(err, f.tellOnGrid(ctx, id, online))
		if !online || !f.isHere(ctx, id) { // greet tells other grids of someone who is here
			err = errors.Join(err, f.tellHomes(ctx, id, online))
		}
	}
	return err
}

// greet tells someone who has come onto the grid which of their friends are online.
func (f *Friends) greet(ctx context.Context, s *session.Session) error {
	f.arrivals.raise()
	missedErr := f.catchUp(ctx, s)
	condition := `AND (` + friendIsOnline + `)`
	if s.Agent.IsVisitor() {
		condition = ""
	}
	friends, err := f.friendsOf(ctx, s.Agent.ID, condition)
	var online []uuid.UUID
	for _, one := range friends {
		if one.online && one.has&SeeOnline != 0 {
			online = append(online, one.ID)
		}
		if s.Agent.IsVisitor() && one.has != SeeOnline { // their home does not know what they have been granted here
			s.Send(rightsChange(one.ID, s.Agent.ID, one.has))
		}
	}
	for some := range slices.Chunk(online, idsPerNotice) {
		s.Send(statusOf(true, some...))
	}
	if s.Agent.IsVisitor() {
		return errors.Join(err, f.tellOnGrid(ctx, s.Agent.ID, true))
	}
	f.later("tell other grids of a login", func(ctx context.Context) error {
		select {
		case <-f.config.Life.Done():
		case <-time.After(startUpPause):
			if f.isHere(ctx, s.Agent.ID) {
				return f.tellHomes(ctx, s.Agent.ID, true)
			}
		}
		return nil
	})
	return errors.Join(err, missedErr)
}

// Left tells a visitor's friends of their logout here, which an OpenSimulator home would not.
func (f *Friends) Left(who agent.Identity, wentAbroad bool) {
	if _, hadCome := f.greeted.LoadAndDelete(who.ID); hadCome && !wentAbroad {
		f.later("tell friends of a logout", func(ctx context.Context) error { return f.tellOnGrid(ctx, who.ID, false) })
	}
}

// exchangeStatus tells one of two new friends that the other is online, if so.
func (f *Friends) exchangeStatus(ctx context.Context, to agent.Identity, about uuid.UUID) error {
	other, err := f.friend(ctx, to.ID, about)
	if err != nil || !other.online {
		return err
	}
	return f.Tell(ctx, statusOf(true, about), to.ID)
}

func statusOf(online bool, people ...uuid.UUID) msg.Message {
	var came msg.OnlineNotification
	var went msg.OfflineNotification
	for _, id := range people {
		came.AgentBlock = append(came.AgentBlock, msg.OnlineNotificationAgentBlock{AgentID: id})
		went.AgentBlock = append(went.AgentBlock, msg.OfflineNotificationAgentBlock{AgentID: id})
	}
	if online {
		return &came
	}
	return &went
}

func noteStatus(viewer *session.Session, m msg.Message) {
	switch m := m.(type) {
	case *msg.OnlineNotification:
		for _, one := range m.AgentBlock {
			viewer.ShownOnline.Store(one.AgentID, true)
		}
	case *msg.OfflineNotification:
		for _, one := range m.AgentBlock {
			viewer.ShownOnline.Delete(one.AgentID)
		}
	}
}

// ShownOnline reports whether someone's viewer has been told that a friend is online. That is all that
// is known of a friend on another grid, whose home decides whom it tells.
func (f *Friends) ShownOnline(to, friend uuid.UUID) (shown bool) {
	if viewer := f.config.Session(to); viewer != nil {
		_, shown = viewer.ShownOnline.Load(friend)
	}
	return shown
}

// tellOnGrid tells those who may know, and are on this grid or travelling from it.
func (f *Friends) tellOnGrid(ctx context.Context, about uuid.UUID, online bool) error {
	to, err := store.GetAll(ctx, f.config.DB, store.One[uuid.UUID], `SELECT friend_id FROM friendships WHERE owner_id = $1 AND rights % 2 = 1
		AND (EXISTS (SELECT 1 FROM presence WHERE agent_id = friend_id) OR EXISTS (SELECT 1 FROM visits WHERE agent_id = friend_id))`, about)
	return errors.Join(err, f.notify(ctx, about, topicStatus, statusOf(online, about), to...))
}

// tellHomes tells other grids of a resident's login or logout.
func (f *Friends) tellHomes(ctx context.Context, resident uuid.UUID, online bool) error {
	friends, err := f.friendsOf(ctx, resident, `AND foreigners.id IS NOT NULL`)
	f.tellAbroad(agent.Identity{ID: resident}, online, friends)
	return err
}
