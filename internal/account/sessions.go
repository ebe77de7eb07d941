package account

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// sessions are those of viewers, here and on other grids, at the time $1. A visit that has expired
// keeps its row, and no logout removes that.
const sessions = "(SELECT agent_id, session_id FROM presence UNION SELECT agent_id, session_id FROM visits WHERE expires_at > $1) AS sessions"

// markStale notes the sessions that an account has, for whichever server ends them.
func markStale(ctx context.Context, tx store.Tx, id uuid.UUID) error {
	if _, err := tx.ExecContext(ctx, "DELETE FROM stale_sessions WHERE agent_id = $1", id); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "INSERT INTO stale_sessions (agent_id, session_id) SELECT agent_id, session_id FROM "+sessions+
		" WHERE agent_id = $2 ON CONFLICT DO NOTHING", time.Now().Unix(), id)
	return err
}

// Unwelcome returns the residents who have a session although they are banned, or that began with
// an earlier password.
func (s *Service) Unwelcome(ctx context.Context) ([]Account, error) {
	return s.all(ctx, "WHERE id IN (SELECT agent_id FROM "+sessions+` JOIN accounts AS users ON users.id = agent_id
		WHERE users.banned OR session_id IN (SELECT session_id FROM stale_sessions))`, time.Now().Unix())
}

// Confirm returns ErrCredentials if an account's password has changed since it was read.
func (s *Service) Confirm(ctx context.Context, read Account) error {
	return s.db.Read(ctx, func(q store.Querier) error { return confirm(ctx, q, read) })
}

func confirm(ctx context.Context, q store.Querier, read Account) error {
	current, err := one(query(ctx, q, "WHERE id = $1", read.ID))
	if err == nil && current.password != read.password {
		return ErrCredentials
	}
	return err
}
