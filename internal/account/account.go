// Package account keeps a grid's residents, with their passwords and places, and the names of
// people from other grids.
package account

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// ErrNotFound says that there is no such account.
var ErrNotFound = errors.New("no such user")

// An Account is one resident.
type Account struct {
	agent.Identity
	Banned  bool
	Created time.Time

	password string // as stored
}

// Furnish gives a new account its belongings, in the transaction that creates it.
type Furnish func(ctx context.Context, tx store.Tx, owner uuid.UUID) error

// Service keeps accounts in a database.
type Service struct {
	db      *store.DB
	furnish Furnish
}

// NewService returns the service for db. With a nil furnish, accounts start with nothing.
func NewService(db *store.DB, furnish Furnish) *Service { return &Service{db, furnish} }

// ByID finds a resident by id.
func (s *Service) ByID(ctx context.Context, id uuid.UUID) (Account, error) {
	return one(s.all(ctx, "WHERE id = $1", id))
}

// ByName finds a resident by name, whatever its letter case.
func (s *Service) ByName(ctx context.Context, first, last string) (Account, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (Account, error) { return Named(ctx, q, first, last) })
}

// Named is ByName inside a transaction.
func Named(ctx context.Context, q store.Querier, first, last string) (Account, error) {
	return one(query(ctx, q, "WHERE name_key = $1", nameKey(first, last)))
}

// Administrator returns the grid's first administrator.
func (s *Service) Administrator(ctx context.Context) (Account, error) {
	return one(s.all(ctx, "WHERE admin ORDER BY created_at, name_key LIMIT 1"))
}

// Administrators returns those who are not banned.
func (s *Service) Administrators(ctx context.Context) ([]uuid.UUID, error) {
	return store.GetAll(ctx, s.db, store.One[uuid.UUID], "SELECT id FROM accounts WHERE admin AND NOT banned")
}

// List returns every resident, by name.
func (s *Service) List(ctx context.Context) ([]Account, error) {
	return s.all(ctx, "ORDER BY name_key")
}

// SetBanned bars a resident from logging in, or lifts the bar.
func (s *Service) SetBanned(ctx context.Context, id uuid.UUID, banned bool) error {
	return s.update(ctx, id, "banned = $2", banned)
}

func (s *Service) update(ctx context.Context, id uuid.UUID, assignment string, value any) error {
	return s.db.Write(ctx, func(tx store.Tx) error {
		if _, err := one(query(ctx, tx, "WHERE id = $1", id)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "UPDATE accounts SET "+assignment+" WHERE id = $1", id, value)
		return err
	})
}

func (s *Service) all(ctx context.Context, clause string, args ...any) ([]Account, error) {
	return store.Get(ctx, s.db, func(q store.Querier) ([]Account, error) { return query(ctx, q, clause, args...) })
}

func query(ctx context.Context, q store.Querier, clause string, args ...any) ([]Account, error) {
	return store.All(ctx, q, func(row store.Row) (a Account, err error) {
		var created int64
		err = row.Scan(&a.ID, &a.First, &a.Last, &a.Admin, &a.Banned, &created, &a.password)
		a.Created = time.Unix(created, 0).UTC()
		return a, err
	}, "SELECT id, first_name, last_name, admin, banned, created_at, password FROM accounts "+clause, args...)
}

func one(accounts []Account, err error) (Account, error) {
	if err != nil {
		return Account{}, err
	}
	if len(accounts) == 0 {
		return Account{}, ErrNotFound
	}
	return accounts[0], nil
}
