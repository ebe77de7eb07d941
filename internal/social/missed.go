package social

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/session"
)

// A topic is one thing that a viewer knows of a friend. A later notice replaces an earlier one.
type topic string

const topicStatus, topicRights, topicFriendship topic = "status", "rights", "friendship"

// notify tells people of a friend. Travellers are told when they come home: the grid that they are
// visiting has no right to know.
func (f *Friends) notify(ctx context.Context, about uuid.UUID, t topic, m msg.Message, to ...uuid.UUID) error {
	if len(to) == 0 {
		return nil
	}
	away, err := store.GetAll(ctx, f.config.DB, store.One[uuid.UUID], `SELECT DISTINCT agent_id FROM visits`)
	if away = slices.DeleteFunc(away, func(id uuid.UUID) bool { return !slices.Contains(to, id) }); len(away) > 0 {
		err = f.config.DB.Write(ctx, func(tx store.Tx) error {
			for _, id := range away {
				if _, err := tx.ExecContext(ctx, `INSERT INTO missed_notices (recipient_id, friend_id, topic, session_id, noted_at, message, body)
					VALUES ($1, $2, $3, coalesce((SELECT min(session_id) FROM visits WHERE agent_id = $1), ''), $4, $5, $6)
					ON CONFLICT (recipient_id, friend_id, topic) DO UPDATE SET session_id = excluded.session_id, noted_at = $4, message = $5, body = $6`,
					id, about, string(t), time.Now().UnixNano(), int64(m.MessageID()), m.Append(nil)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return errors.Join(err, f.Tell(ctx, m, to...))
}

// catchUp sends a viewer what it has missed, but for logins, of which greet has the present state.
func (f *Friends) catchUp(ctx context.Context, s *session.Session) error {
	type missed struct {
		notice
		session string
		at      int64
	}
	all, err := store.GetAll(ctx, f.config.DB, func(row store.Row) (m missed, err error) {
		err = row.Scan(&m.session, &m.at, &m.Message, &m.Body)
		return m, err
	}, `SELECT session_id, noted_at, message, body FROM missed_notices WHERE recipient_id = $1`, s.Agent.ID)
	if len(all) == 0 {
		return err
	}
	slices.SortFunc(all, func(a, b missed) int { return cmp.Compare(a.at, b.at) })
	for _, one := range all {
		if m := msg.New(one.Message); one.session == s.Agent.SessionID.String() && one.Message != msg.IDOnlineNotification && m.Decode(one.Body) == nil {
			s.Send(m)
		}
	}
	return f.config.DB.Exec(ctx, `DELETE FROM missed_notices WHERE recipient_id = $1`, s.Agent.ID)
}
