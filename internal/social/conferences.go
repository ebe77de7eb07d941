package social

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	maxConference = 200 // people
	// stillOnline holds for the members whose login goes on.
	stillOnline = `session_id IN (SELECT session_id FROM presence)`

	errCrowded = agent.Refusal("A conference has room for 200 people.")
)

func (c *Chats) conference(ctx context.Context, id uuid.UUID) (room Room, err error) {
	room.Members, err = store.GetAll(ctx, c.post.config.DB, func(row store.Row) (member uuid.UUID, err error) {
		err = row.Scan(&member, &room.Name)
		return member, err
	}, `SELECT member_id, name FROM conference_members WHERE conference_id = $1 AND `+stillOnline, id)
	if err == nil && len(room.Members) == 0 {
		err = ErrNoChat
	}
	return room, err
}

func invitees(request llsd.Map) (people []uuid.UUID) {
	for _, id := range request.Array("params") {
		people = append(people, llsd.AsUUID(id))
	}
	return people
}

func (c *Chats) startConference(ctx context.Context, g *caps.Grant, request llsd.Map) (llsd.Value, error) {
	viewer := c.post.config.Session(g.Agent.ID)
	if viewer == nil {
		return nil, session.ErrNotHere
	}
	viewer.Fail(c.convene(ctx, viewer, request.UUID("session-id"), invitees(request)))
	return llsd.Map{}, nil
}

// startConferenceByMessage is for clients that do not use the capability. The bucket lists the ids.
func (c *Chats) startConferenceByMessage(ctx context.Context, s *session.Session, m session.InstantMessage) error {
	var people []uuid.UUID
	for id := range slices.Chunk(m.BinaryBucket, len(uuid.Nil)) {
		if len(id) == len(uuid.Nil) {
			people = append(people, uuid.UUID(id))
		}
	}
	return c.convene(ctx, s, m.ID, people)
}

// convene chooses the id itself, so that no conference can pose as another chat.
func (c *Chats) convene(ctx context.Context, s *session.Session, asked uuid.UUID, people []uuid.UUID) error {
	id := uuid.New()
	_, err := c.admit(ctx, id, s.Agent.Name()+" Conference", s.Agent.ID, append(people, s.Agent.ID))
	return c.answerStart(ctx, s, asked, id, err)
}

func (c *Chats) invite(ctx context.Context, g *caps.Grant, request llsd.Map) (llsd.Value, error) {
	id := request.UUID("session-id")
	room, err := c.conference(ctx, id)
	if err != nil {
		return nil, err
	} else if !slices.Contains(room.Members, g.Agent.ID) {
		return nil, ErrNoChat
	}
	joined, err := c.admit(ctx, id, room.Name, g.Agent.ID, invitees(request))
	if err != nil {
		return nil, err
	}
	if _, err := everywhere(ctx, c.post.config.Cluster, c.reopening, newcomers{id, joined}); err != nil {
		return nil, err
	}
	return llsd.Map{}, c.announce(ctx, id, "ENTER", joined, room.Members)
}

type newcomers struct {
	Chat   uuid.UUID
	People []uuid.UUID
}

// reopenHere lets people who had left a chat be invited to it again.
func (c *Chats) reopenHere(_ context.Context, n newcomers) (bool, error) {
	for _, id := range n.People {
		if viewer := c.post.config.Session(id); viewer != nil {
			viewer.Chats.Delete(n.Chat)
		}
	}
	return true, nil
}

// admit adds those of some people who are online, and neither block the inviter nor hide from them, and returns them.
func (c *Chats) admit(ctx context.Context, id uuid.UUID, name string, inviter uuid.UUID, people []uuid.UUID) (joined []uuid.UUID, err error) {
	if len(people) > maxConference {
		return nil, errCrowded
	} else if err := c.post.Offers.Spend(inviter, len(people)); err != nil {
		return nil, err
	}
	if people, err = c.post.listeners(ctx, people, inviter); err != nil {
		return nil, err
	}
	people = slices.DeleteFunc(people, func(id uuid.UUID) bool { return c.post.Hides(ctx, id, inviter) }) // the roster would show them
	err = c.post.config.DB.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM conference_members WHERE NOT `+stillOnline); err != nil {
			return err
		}
		for _, person := range people {
			added, err := store.All(ctx, tx, store.One[uuid.UUID], `INSERT INTO conference_members (conference_id, member_id, session_id, name)
				SELECT CAST($1 AS TEXT), agent_id, session_id, CAST($3 AS TEXT) FROM presence WHERE agent_id = $2
				ON CONFLICT DO NOTHING RETURNING member_id`, id, person, name)
			if joined = append(joined, added...); err != nil {
				return err
			}
		}
		var count int
		err := tx.QueryRowContext(ctx, `SELECT count(*) FROM conference_members WHERE conference_id = $1`, id).Scan(&count)
		if err == nil && count > maxConference {
			return errCrowded
		}
		return err
	})
	return joined, err
}

func (c *Chats) leaveConference(ctx context.Context, id, member uuid.UUID) error {
	room, _ := c.conference(ctx, id) // viewers also leave chats that are not conferences
	if !slices.Contains(room.Members, member) {
		return nil
	}
	if err := c.post.config.DB.Exec(ctx, `DELETE FROM conference_members WHERE conference_id = $1 AND member_id = $2`, id, member); err != nil {
		return err
	}
	return c.announce(ctx, id, "LEAVE", []uuid.UUID{member}, room.Members)
}

func (c *Chats) announce(ctx context.Context, id uuid.UUID, transition string, people, to []uuid.UUID) error {
	updates := llsd.Map{}
	for _, person := range people {
		updates[person.String()] = llsd.Map{"transition": llsd.String(transition)}
	}
	return c.post.TellEvent(ctx, "ChatterBoxSessionAgentListUpdates", llsd.Map{"session_id": llsd.UUID(id), "agent_updates": updates}, to...)
}
