package scripting

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/script/world"
)

const (
	mailLife = 24 * time.Hour
	// How many mails may wait for one prim, and from one owner's objects.
	maxMailForPrim, maxMailOfOwner = 100, 2000
)

const errMailWaits = agent.Refusal("Too much mail waits for that prim, or from this owner. The mail was not sent.")

func (g Grid) SendMail(ctx context.Context, owner uuid.UUID, m world.Mail) error {
	return g.DB.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM script_mail WHERE sent_at < $1`, m.Sent.Add(-mailLife).UnixMicro()); err != nil {
			return err
		}
		var forPrim, ofOwner int
		err := tx.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM script_mail WHERE prim_id = $1), (SELECT count(*) FROM script_mail WHERE owner_id = $2)`,
			m.To, owner).Scan(&forPrim, &ofOwner)
		if err != nil {
			return err
		} else if forPrim >= maxMailForPrim || ofOwner >= maxMailOfOwner {
			return errMailWaits
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO script_mail (id, prim_id, owner_id, sender, subject, body, sent_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			uuid.New(), m.To, owner, m.From, append([]byte{}, m.Subject...), []byte(m.Body), m.Sent.UnixMicro())
		return err
	})
}

// TakeMail writes nothing unless there is mail, since scripts ask often.
func (g Grid) TakeMail(ctx context.Context, like world.Mail) (m world.Mail, fitting int, err error) {
	var first uuid.UUID
	err = g.DB.Read(ctx, func(q store.Querier) error {
		fitting = 0
		return store.Each(ctx, q, func(row store.Row) error {
			var id uuid.UUID
			var from, subject string
			err := row.Scan(&id, &from, &subject)
			if strings.EqualFold(cmp.Or(like.From, from), from) && cmp.Or(like.Subject, subject) == subject {
				if fitting++; fitting == 1 {
					first, m.From, m.Subject = id, from, subject
				}
			}
			return err
		}, `SELECT id, sender, subject FROM script_mail WHERE prim_id = $1 AND sent_at >= $2 ORDER BY sent_at`, like.To, time.Now().Add(-mailLife).UnixMicro())
	})
	if err != nil || fitting == 0 {
		return m, 0, err
	}
	var sent int64
	err = g.DB.Write(ctx, func(tx store.Tx) error {
		return tx.QueryRowContext(ctx, `DELETE FROM script_mail WHERE id = $1 RETURNING body, sent_at`, first).Scan(&m.Body, &sent)
	})
	if m.Sent = time.UnixMicro(sent); errors.Is(err, sql.ErrNoRows) { // another of the prim's scripts has it
		return m, 0, nil
	}
	return m, fitting, err
}
