package account

import (
	"context"
	"crypto/md5"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

// Why Authenticate refuses.
var (
	ErrCredentials = errors.New("wrong name or password")
	ErrBanned      = errors.New("this account is banned")
)

// A Digest is the MD5 of a password, which is all that most viewers send. It is as secret as the
// password.
type Digest [md5.Size]byte

// DigestOf returns the digest of a password in clear text.
func DigestOf(password string) Digest { return md5.Sum([]byte(password)) }

// ParseDigest reads a viewer's "$1$" and hexadecimal MD5. Anything else is a password in clear text.
func ParseDigest(sent string) Digest {
	if digits, hashed := strings.CutPrefix(sent, "$1$"); hashed {
		if raw, err := hex.DecodeString(digits); err == nil && len(raw) == md5.Size {
			return Digest(raw)
		}
	}
	return DigestOf(sent)
}

// Authenticate returns the account that a name and password open. An unknown name takes as long
// as a wrong password and gives the same error; only the right password learns of a ban.
func (s *Service) Authenticate(ctx context.Context, first, last string, digest Digest) (Account, error) {
	account, err := s.ByName(ctx, first, last)
	if errors.Is(err, ErrNotFound) {
		_, err = hashDigest(ctx, digest)
		if err == nil {
			err = ErrCredentials
		}
	}
	if err != nil {
		return Account{}, err
	}
	if err := verifyDigest(ctx, account.password, digest); err != nil {
		return Account{}, err
	}
	if account.Banned {
		return Account{}, ErrBanned
	}
	return account, nil
}

// SetPassword replaces a resident's password and ends their passes. If they are logged in, they become Unwelcome.
func (s *Service) SetPassword(ctx context.Context, id uuid.UUID, password string) error {
	return s.replacePassword(ctx, password, func(tx store.Tx) (uuid.UUID, error) {
		_, err := one(query(ctx, tx, "WHERE id = $1", id))
		return id, err
	})
}
