// Package presence records who is on the grid, in which session and in which region. An agent has
// one session at most.
package presence

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// ErrNotFound says that the agent is not on the grid, or not in that session.
var ErrNotFound = errors.New("no such session")

// A Presence says where an agent is.
type Presence struct {
	Agent, SessionID, Region uuid.UUID
	CircuitCode              uint32
	HomeURL                  string
}

// Service keeps presences in a database.
type Service struct {
	db      *store.DB
	unended sync.Map // the ids of sessions whose end could not be stored
}

// NewService returns the service for db.
func NewService(db *store.DB) *Service { return &Service{db: db} }

// Begin records a session in place of any other that the agent had.
func (s *Service) Begin(ctx context.Context, session agent.Session, region uuid.UUID) error {
	_, err := s.exec(ctx, `INSERT INTO presence (agent_id, session_id, circuit_code, home_url, region_id)
		VALUES ($1, $2, $3, $4, $5) ON CONFLICT (agent_id)
		DO UPDATE SET session_id = $2, circuit_code = $3, home_url = $4, region_id = $5`,
		session.ID, session.SessionID, session.CircuitCode, session.HomeURL, region)
	return err
}

// Verify returns ErrNotFound unless this is the agent's current session.
func (s *Service) Verify(ctx context.Context, session agent.Session) error {
	current, err := s.Of(ctx, session.ID)
	if err != nil {
		return err
	}
	if current.SessionID != session.SessionID || current.CircuitCode != session.CircuitCode || current.HomeURL != session.HomeURL {
		return ErrNotFound
	}
	return nil
}

// Of returns an agent's presence, or ErrNotFound.
func (s *Service) Of(ctx context.Context, agentID uuid.UUID) (Presence, error) {
	p, err := store.GetRow(ctx, s.db, func(row store.Row) (Presence, error) {
		p := Presence{Agent: agentID}
		err := row.Scan(&p.SessionID, &p.Region, &p.CircuitCode, &p.HomeURL)
		return p, err
	}, "SELECT session_id, region_id, circuit_code, home_url FROM presence WHERE agent_id = $1", agentID)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return p, err
}

// Sessions returns the ids of all the current ones.
func (s *Service) Sessions(ctx context.Context) (map[uuid.UUID]bool, error) {
	ids, err := store.GetAll(ctx, s.db, store.One[uuid.UUID], "SELECT session_id FROM presence")
	current := make(map[uuid.UUID]bool, len(ids))
	for _, id := range ids {
		current[id] = true
	}
	return current, err
}

// Move records a session's new region. It returns ErrNotFound if the session has ended.
func (s *Service) Move(ctx context.Context, sessionID, region uuid.UUID) error {
	moved, err := s.exec(ctx, "UPDATE presence SET region_id = $2 WHERE session_id = $1", sessionID, region)
	if err == nil && moved == 0 {
		return ErrNotFound
	}
	return err
}

// End forgets a session. It does nothing if a newer one has taken its place.
func (s *Service) End(ctx context.Context, sessionID uuid.UUID) error {
	_, err := s.exec(ctx, "DELETE FROM presence WHERE session_id = $1", sessionID)
	if err != nil {
		s.unended.Store(sessionID, nil)
	} else {
		s.unended.Delete(sessionID)
	}
	return err
}

// CatchUp ends the sessions that End could not.
func (s *Service) CatchUp(ctx context.Context) error {
	for sessionID := range s.unended.Range {
		if err := s.End(ctx, sessionID.(uuid.UUID)); err != nil {
			return err
		}
	}
	return nil
}

// Clear forgets every session, as a grid's only server must when it starts.
func (s *Service) Clear(ctx context.Context) error {
	_, err := s.exec(ctx, "DELETE FROM presence")
	return err
}

// Vacate forgets the sessions in a region whose machine has died.
func Vacate(ctx context.Context, tx store.Tx, region uuid.UUID) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM presence WHERE region_id = $1", region)
	return err
}

func (s *Service) exec(ctx context.Context, query string, args ...any) (changed int64, err error) {
	return store.Put(ctx, s.db, func(tx store.Tx) (int64, error) { return tx.Change(ctx, query, args...) })
}
