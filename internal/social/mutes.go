package social

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	maxMutes = 5000 // viewers stop at 1,000 unless told otherwise
	// silenced holds for the entries that block text. The lowest flag is an exception for it.
	silenced = `allowed % 2 = 0`
	// sameMute is the entry of an id whatever its name, or that of a name alone.
	sameMute = `owner_id = $1 AND muted_id = $2 AND (name = $3 OR muted_id <> '00000000-0000-0000-0000-000000000000')`
)

// openEars spares a query for each message to someone who is on this machine and blocks nobody. Their
// list changes only by a session here, and what is known of it is dropped when they come or go.
type openEars struct{ byAgent sync.Map } // of *atomic.Bool

func (o *openEars) forget(s *session.Session) { o.byAgent.Delete(s.Agent.ID) }

// blocksNobody is true only of someone who is here.
func (p *Post) blocksNobody(ctx context.Context, id uuid.UUID) bool {
	if p.config.Session(id) == nil {
		return false
	}
	// The entry is made before the query, so that a change meanwhile drops the answer with it.
	entry, asked := p.openEars.byAgent.LoadOrStore(id, new(atomic.Bool))
	open := entry.(*atomic.Bool)
	if !asked {
		none, err := store.GetOne[bool](ctx, p.config.DB, `SELECT NOT EXISTS (SELECT 1 FROM mutes WHERE owner_id = $1 AND `+silenced+`)`, id)
		open.Store(none && err == nil)
	}
	return open.Load()
}

func (p *Post) routeMutes(r *session.Router) {
	r.OnArrive = append(r.OnArrive, func(_ *region.Tx, s *session.Session, _ travel.Arrival) { p.openEars.forget(s) })
	r.OnLeave = append(r.OnLeave, func(_ *region.Tx, s *session.Session) { p.openEars.forget(s) })
	session.Aside(r, p.sendMutes)
	session.Aside(r, p.mute)
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.RemoveMuteListEntry) error {
		return p.config.DB.Exec(ctx, `DELETE FROM mutes WHERE `+sameMute, s.Agent.ID, m.MuteData.MuteID, inventory.CleanText(m.MuteData.MuteName))
	})
}

func (p *Post) sendMutes(ctx context.Context, s *session.Session, _ *msg.MuteListRequest) error {
	lines, err := store.GetAll(ctx, p.config.DB, func(row store.Row) (string, error) {
		var id, name string
		var kind, allowed int64
		err := row.Scan(&kind, &id, &name, &allowed)
		return fmt.Sprintf("%d %s %s|%d\n", kind, id, name, allowed), err
	}, `SELECT kind, muted_id, name, allowed FROM mutes WHERE owner_id = $1 ORDER BY name, muted_id`, s.Agent.ID)
	switch file := "mutes" + s.Agent.ID.String(); {
	case err != nil:
	case len(lines) == 0:
		s.Send(&msg.GenericMessage{
			AgentData:  msg.GenericMessageAgentData{AgentID: s.Agent.ID},
			MethodData: msg.GenericMessageMethodData{Method: "emptymutelist"},
		})
	default:
		s.Files().Offer(file, []byte(strings.Join(lines, "")))
		s.Send(&msg.MuteListUpdate{MuteData: msg.MuteListUpdateMuteData{AgentID: s.Agent.ID, Filename: file}})
	}
	return err
}

func (p *Post) mute(ctx context.Context, s *session.Session, m *msg.UpdateMuteListEntry) error {
	defer p.openEars.forget(s)
	entry, name := m.MuteData, inventory.CleanText(m.MuteData.MuteName)
	return p.config.DB.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM mutes WHERE `+sameMute, s.Agent.ID, entry.MuteID, name); err != nil {
			return err
		}
		if entry.MuteFlags%2 == 0 { // it takes back an offer of friendship, which nothing else in a viewer can
			if _, err := tx.ExecContext(ctx, `DELETE FROM friend_offers WHERE from_id = $1 AND to_id = $2`, s.Agent.ID, entry.MuteID); err != nil {
				return err
			}
		}
		var count int
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM mutes WHERE owner_id = $1`, s.Agent.ID).Scan(&count); err != nil {
			return err
		} else if count >= maxMutes {
			return agent.Refusef("Your block list is full: it holds %d entries.", maxMutes)
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO mutes (owner_id, muted_id, name, kind, allowed) VALUES ($1, $2, $3, $4, $5)`,
			s.Agent.ID, entry.MuteID, name, entry.MuteType, entry.MuteFlags)
		return err
	})
}

// mutes reports whether a letter's recipient has blocked its sender, its sender's name or its object.
func (p *Post) mutes(ctx context.Context, l Letter) (bool, error) {
	if p.blocksNobody(ctx, l.ToAgentID) {
		return false, nil
	}
	object := l.From
	if l.Dialog == dialogFromObject {
		object = l.ID
	}
	found, err := store.GetAll(ctx, p.config.DB, store.One[string], `SELECT muted_id FROM mutes WHERE owner_id = $1 AND `+silenced+`
		AND muted_id IN ($2, $3, $4) AND (muted_id <> $4 OR name = $5) LIMIT 1`, l.ToAgentID, l.From, object, uuid.Nil, inventory.CleanText(l.FromAgentName))
	return len(found) > 0, err
}

// listeners returns those of some people who have not blocked a speaker.
func (p *Post) listeners(ctx context.Context, people []uuid.UUID, speaker uuid.UUID) ([]uuid.UUID, error) {
	deaf, err := store.GetAll(ctx, p.config.DB, store.One[uuid.UUID], `SELECT owner_id FROM mutes WHERE muted_id = $1 AND muted_id <> $2 AND `+silenced, speaker, uuid.Nil)
	return slices.DeleteFunc(slices.Clone(people), func(id uuid.UUID) bool { return slices.Contains(deaf, id) }), err
}
