package social

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// maxSerials are kept for each address. A grid repeats only the last thing that it sent.
	maxSerials = 1000

	errNotYet = agent.Refusal("That cannot be settled yet. Try again later.")
)

// once runs take, unless it has succeeded for the serial before. The nil serial is never a repeat.
func (p *Post) once(ctx context.Context, origin string, serial uuid.UUID, take func(context.Context) error) error {
	if serial == uuid.Nil {
		return take(ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), errandLimit) // a caller who hangs up comes back for the answer
	defer cancel()
	now, abandoned := time.Now().UnixNano(), time.Now().Add(-errandLimit).UnixNano()
	var begun int64
	var done bool
	err := p.config.DB.Write(ctx, func(tx store.Tx) error {
		return tx.QueryRowContext(ctx, `INSERT INTO serials (id, origin, begun_at, done) VALUES ($1, $2, $3, FALSE) ON CONFLICT (id)
			DO UPDATE SET begun_at = CASE WHEN serials.begun_at < $4 THEN $3 ELSE serials.begun_at END RETURNING begun_at, done`,
			serial, origin, now, abandoned).Scan(&begun, &done)
	})
	switch {
	case err != nil || done:
		return err
	case begun != now:
		return errNotYet
	}
	if err := take(ctx); err != nil {
		return errors.Join(err, p.config.DB.Exec(ctx, `DELETE FROM serials WHERE id = $1`, serial))
	}
	return p.config.DB.Write(ctx, func(tx store.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE serials SET done = TRUE WHERE id = $1`, serial)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM serials WHERE begun_at < $1`, time.Now().Add(-2*queueLife).UnixNano())
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM serials WHERE origin = $1
				AND begun_at <= (SELECT begun_at FROM serials WHERE origin = $1 ORDER BY begun_at DESC LIMIT 1 OFFSET $2)`, origin, maxSerials)
		}
		return err
	})
}

// isForNow tells the refusals after which another Skerry tries again.
func isForNow(err error) bool { return errors.Is(err, errGridTooFast) || errors.Is(err, errNotYet) }
