package profile

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

const maxNotes = 10_000 // of one writer

// ErrTooManyNotes refuses a note about one more person.
const ErrTooManyNotes = agent.Refusal("You may keep notes about at most 10,000 people.")

// Note returns what one person has written about another, or "".
func (s *Service) Note(ctx context.Context, writer, subject uuid.UUID) (string, error) {
	return store.GetOne[string](ctx, s.db, `SELECT coalesce(max(note), '') FROM profile_notes WHERE writer_id = $1 AND subject_id = $2`, writer, subject)
}

// SetNote replaces a note. An empty one is deleted.
func (s *Service) SetNote(ctx context.Context, writer, subject uuid.UUID, note string) error {
	if len(note) > MaxText {
		return ErrTooLong
	}
	return s.db.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM profile_notes WHERE writer_id = $1 AND subject_id = $2`, writer, subject); err != nil || note == "" {
			return err
		}
		others, err := store.One[int](tx.QueryRowContext(ctx, `SELECT count(*) FROM profile_notes WHERE writer_id = $1`, writer))
		if err != nil {
			return err
		} else if others >= maxNotes {
			return ErrTooManyNotes
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO profile_notes (writer_id, subject_id, note) VALUES ($1, $2, $3)`, writer, subject, note)
		return err
	})
}
