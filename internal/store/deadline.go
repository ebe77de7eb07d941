package store

import (
	"cmp"
	"context"
	"time"
)

// A Deadline is a column of seconds since 1970 that is never set more than Longest ahead.
type Deadline struct {
	Table, Column string
	Longest       time.Duration
	// Only is a condition on the rows, or empty for all.
	Only string
}

// Rewind brings forward the deadlines that are further off than they can be, as they are after the
// clock has been set back.
func (db *DB) Rewind(ctx context.Context, deadlines []Deadline) error {
	return db.Write(ctx, func(tx Tx) error {
		for _, d := range deadlines {
			statement := "UPDATE " + d.Table + " SET " + d.Column + " = $1 WHERE " + d.Column + " > $1 AND " + cmp.Or(d.Only, "TRUE")
			if _, err := tx.ExecContext(ctx, statement, time.Now().Add(d.Longest).Unix()); err != nil {
				return err
			}
		}
		return nil
	})
}
