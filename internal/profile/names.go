package profile

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// maxDisplayName is in characters, as in viewers.
const maxDisplayName = 31

// The refusals of display names.
const (
	ErrDisplayName = agent.Refusal("A display name has at most 31 characters, all of them visible.")
	ErrOthersName  = agent.Refusal("That is the name of another resident's account.")
)

// SetDisplayName gives someone the name that viewers show above their account's, and returns it as
// it was stored. An empty one restores the default. Nobody takes another resident's account name.
func (s *Service) SetDisplayName(ctx context.Context, person uuid.UUID, name string) (string, error) {
	name = strings.Join(strings.Fields(name), " ")
	if utf8.RuneCountInString(name) > maxDisplayName || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return "", ErrDisplayName
	}
	key := store.NameKey(name)
	return name, s.db.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM display_names WHERE person_id = $1`, person); err != nil || name == "" {
			return err
		}
		taken, err := store.One[bool](tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM accounts WHERE name_key = $1 AND id <> $2)`,
			strings.Replace(key, ".", " ", 1), person))
		if err != nil {
			return err
		} else if taken {
			return ErrOthersName
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO display_names (person_id, name, name_key) VALUES ($1, $2, $3)`, person, name, key)
		return err
	})
}

// DisplayNames returns the names of those who have chosen one.
func (s *Service) DisplayNames(ctx context.Context, people ...uuid.UUID) (map[uuid.UUID]string, error) {
	list, args := store.List(1, people)
	return store.GetPairs[uuid.UUID, string](ctx, s.db, `SELECT person_id, name FROM display_names WHERE person_id IN `+list, args...)
}
