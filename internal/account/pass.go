package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// ErrNoPass says that a secret opens nothing.
const ErrNoPass = agent.Refusal("That code is wrong, has been used, or has expired.")

// A Pass is a kind of secret that stands in for a password for a time.
type Pass struct {
	kind string
	Life time.Duration
}

// The kinds of pass. A change of password ends all that were issued to the account.
var (
	// SessionPass keeps a browser signed in.
	SessionPass = Pass{"session", 12 * time.Hour}
	// ResetPass sets a password, once.
	ResetPass = Pass{"reset", 24 * time.Hour}
	// InvitationPass makes an account, once. It is issued to whoever invites.
	InvitationPass = Pass{"invitation", 7 * 24 * time.Hour}
)

func passDigest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Issue returns a new secret. It fails if the account's password has changed since it was read.
func (s *Service) Issue(ctx context.Context, p Pass, to Account) (secret string, err error) {
	secret, now := rand.Text(), time.Now()
	return secret, s.db.Write(ctx, func(tx store.Tx) error {
		if err := confirm(ctx, tx, to); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "DELETE FROM passes WHERE expires_at <= $1", now.Unix()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, "INSERT INTO passes (digest, kind, account_id, expires_at) VALUES ($1, $2, $3, $4)",
			passDigest(secret), p.kind, to.ID, now.Add(p.Life).Unix())
		return err
	})
}

// Holder returns the account that a secret was issued to, unless that is banned.
func (s *Service) Holder(ctx context.Context, p Pass, secret string) (Account, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (Account, error) { return holder(ctx, q, p, secret) })
}

func holder(ctx context.Context, q store.Querier, p Pass, secret string) (Account, error) {
	found, err := one(query(ctx, q, "WHERE NOT banned AND id = (SELECT account_id FROM passes WHERE digest = $1 AND kind = $2 AND expires_at > $3)",
		passDigest(secret), p.kind, time.Now().Unix()))
	if errors.Is(err, ErrNotFound) {
		err = ErrNoPass
	}
	return found, err
}

// Revoke ends a pass, if there is one.
func (s *Service) Revoke(ctx context.Context, secret string) error {
	return s.db.Write(ctx, func(tx store.Tx) error { return revoke(ctx, tx, secret) })
}

func revoke(ctx context.Context, tx store.Tx, secret string) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM passes WHERE digest = $1", passDigest(secret))
	return err
}

// Reset spends a ResetPass on a new password.
func (s *Service) Reset(ctx context.Context, secret, password string) (user Account, err error) {
	if _, err := s.Holder(ctx, ResetPass, secret); err != nil { // before the cost of a hash
		return Account{}, err
	}
	err = s.replacePassword(ctx, password, func(tx store.Tx) (uuid.UUID, error) {
		user, err = holder(ctx, tx, ResetPass, secret)
		return user.ID, err
	})
	return user, err
}

func (s *Service) replacePassword(ctx context.Context, password string, whose func(store.Tx) (uuid.UUID, error)) error {
	if password == "" {
		return errEmptyPassword
	}
	stored, err := hashDigest(ctx, DigestOf(password))
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx store.Tx) error {
		id, err := whose(tx)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "UPDATE accounts SET password = $2 WHERE id = $1", id, stored); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "DELETE FROM passes WHERE account_id = $1", id); err != nil {
			return err
		}
		return markStale(ctx, tx, id)
	})
}
