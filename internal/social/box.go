package social

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	// A box holds so many letters in all, from one sender and from one other grid.
	maxInBox, maxFromSender, maxFromGrid = 1000, 100, 250
	// maxQueued of one sender's letters may wait for other grids.
	maxQueued = 1000
	// ackGrace is how long a letter that a viewer has not acknowledged stays off the disk.
	ackGrace = 2 * time.Second
	// viewerHold outlasts any silent circuit.
	viewerHold = 6 * time.Minute
	// arrivalHold is short, since someone who has just left looks the same as someone who is arriving.
	arrivalHold = 5 * time.Second
	// ackRound is how often the acknowledged part of a backlog is crossed off.
	ackRound = 100 * time.Millisecond

	errBoxFull = agent.Refusal("That message was not sent: they are away, and their box of offline messages is full.")
)

// A row is a stored letter. It is deleted only when a viewer or another grid has acknowledged it.
type row struct {
	Letter
	grid   hypergrid.Grid
	heldBy string
	hold   time.Duration // from when it is stored
}

const rowColumns = `id, origin, sent_at, body, doubt_until`

func scanRow(from store.Row) (r row, err error) {
	var body []byte
	if err := from.Scan(&r.serial, &r.Origin, &r.Sent, &body, &r.doubtUntil); err != nil {
		return r, err
	}
	var m msg.ImprovedInstantMessage
	err = m.Decode(body)
	r.From, r.InstantMessage = m.AgentData.AgentID, m.MessageBlock
	return r, err
}

func put(ctx context.Context, tx store.Tx, r row) error {
	var heldUntil int64
	if r.heldBy != "" {
		heldUntil = time.Now().Add(r.hold).Unix()
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO letters (`+rowColumns+`, recipient_id, sender_id, grid, due_at, held_by, held_until)
		VALUES ($1, $2, $3, $4, 0, $5, $6, $7, 0, $8, $9)`,
		cmp.Or(r.serial, uuid.New()), r.Origin, r.Sent, r.message().Append(nil), r.ToAgentID, r.From, string(r.grid), r.heldBy, heldUntil)
	return err
}

func putIfRoom(ctx context.Context, tx store.Tx, r row) error {
	var queued, all, fromSender, fromGrid int
	if r.grid != "" {
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM letters WHERE sender_id = $1 AND grid <> ''`, r.From).Scan(&queued); err != nil {
			return err
		} else if queued >= maxQueued {
			return agent.Refusal("That was not sent: 1,000 of your messages are waiting for other grids to answer.")
		} else if r.ToAgentID == uuid.Nil {
			return put(ctx, tx, r)
		}
	}
	err := tx.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE sender_id = $2), count(*) FILTER (WHERE origin = $3 AND origin <> '')
		FROM letters WHERE recipient_id = $1`, r.ToAgentID, r.From, r.Origin).Scan(&all, &fromSender, &fromGrid)
	if err != nil {
		return err
	} else if all >= maxInBox || fromSender >= maxFromSender || fromGrid >= maxFromGrid {
		return errBoxFull
	}
	return put(ctx, tx, r)
}

// A posting is a stored letter on a circuit.
type posting struct {
	id      uuid.UUID
	dialog  uint8
	receipt *lludp.Receipt
}

// deliver sends a letter at once, and stores it only if the viewer is slow to acknowledge it.
func (p *Post) deliver(viewer *session.Session, l Letter) {
	circuit, receipt := viewer.Circuit(), viewer.SendInstantMessage(l.From, l.InstantMessage)
	p.config.Go(func() {
		if acknowledgedSoon(receipt) {
			return
		}
		l.serial = uuid.New()
		r := row{Letter: l, heldBy: viewer.Agent.SessionID.String(), hold: viewerHold}
		if followsAbroad(l.Dialog) {
			r.grid = hypergrid.Grid(viewer.Agent.HomeURL)
		}
		errand("store a message", func(ctx context.Context) error {
			defer p.wake(ctx, l.ToAgentID) // they may have logged in anew
			return p.config.DB.Write(ctx, func(tx store.Tx) error { return put(ctx, tx, r) })
		})
		p.settle(viewer, circuit, []posting{{r.serial, l.Dialog, receipt}})
	})
}

func acknowledgedSoon(receipt *lludp.Receipt) bool {
	select {
	case <-receipt.Done():
		return receipt.Acknowledged()
	case <-time.After(ackGrace):
		return false
	}
}

// showBacklog sends a viewer the stored letters that it has not been sent, and that no courier has.
func (p *Post) showBacklog(ctx context.Context, viewer *session.Session) error {
	const unsent = `recipient_id = $1 AND held_by <> $2 AND (held_by <> '' OR held_until < $3) AND doubt_until < $3`
	who, now := viewer.Agent, time.Now()
	if some, err := store.GetAll(ctx, p.config.DB, store.One[string], `SELECT id FROM letters WHERE `+unsent+` LIMIT 1`,
		who.ID, who.SessionID, now.Unix()); len(some) == 0 { // which spares most arrivals a commit
		return err
	}
	var rows []row
	if err := p.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		rows, err = store.All(ctx, tx, scanRow, `UPDATE letters SET held_by = $2, held_until = $4 WHERE `+unsent+` RETURNING `+rowColumns,
			who.ID, who.SessionID, now.Unix(), now.Add(viewerHold).Unix())
		return err
	}); err != nil {
		return err
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.Sent, b.Sent) })
	circuit, postings := viewer.Circuit(), make([]posting, len(rows))
	for i, r := range rows {
		r.Offline, r.Timestamp = 1, uint32(time.Unix(0, r.Sent).Unix())
		postings[i] = posting{r.serial, r.Dialog, viewer.SendInstantMessage(r.From, r.InstantMessage)}
	}
	p.config.Go(func() { p.settle(viewer, circuit, postings) })
	return nil
}

// settle deletes each letter as it is acknowledged, and frees the rest when the circuit ends.
func (p *Post) settle(viewer *session.Session, circuit *lludp.Circuit, postings []posting) {
	lost := false
	for len(postings) > 0 {
		select {
		case <-postings[0].receipt.Done():
		case <-time.After(ackRound):
		}
		var settled []posting
		postings = slices.DeleteFunc(postings, func(one posting) bool {
			select {
			case <-one.receipt.Done():
				settled, lost = append(settled, one), lost || !one.receipt.Acknowledged()
				return true
			default:
				return false
			}
		})
		if len(settled) > 0 {
			errand("cross off messages", func(ctx context.Context) error { return p.crossOff(ctx, viewer, settled) })
		}
	}
	if now := p.config.Session(viewer.Agent.ID); lost && (now == nil || now.Circuit() != circuit) {
		errand("send messages again", func(ctx context.Context) error {
			p.wake(ctx, viewer.Agent.ID)
			return nil
		})
	}
}

func (p *Post) crossOff(ctx context.Context, viewer *session.Session, settled []posting) error {
	const free = `UPDATE letters SET held_by = '', held_until = 0, grid = $3 WHERE id = $1 AND held_by = $2`
	var abroad hypergrid.Grid
	if !p.isHere(ctx, viewer.Agent.ID) || viewer.Agent.IsVisitor() {
		abroad, _ = p.whereabouts(ctx, viewer.Agent.Identity) // or else it waits here
	}
	return p.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		for _, one := range settled {
			switch {
			case one.receipt.Acknowledged():
				_, err = tx.ExecContext(ctx, `DELETE FROM letters WHERE id = $1`, one.id)
			case followsAbroad(one.dialog):
				_, err = tx.ExecContext(ctx, free, one.id, viewer.Agent.SessionID, string(abroad))
			default:
				_, err = tx.ExecContext(ctx, free, one.id, viewer.Agent.SessionID, "")
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// wake follows the storing of letters, whose recipients may have arrived meanwhile.
func (p *Post) wake(ctx context.Context, recipients ...uuid.UUID) {
	_, _ = everywhere(ctx, p.config.Cluster, p.waking, recipients) // the letters wait for the next arrival
}

func (p *Post) wakeHere(ctx context.Context, recipients []uuid.UUID) (_ bool, err error) {
	for _, id := range recipients {
		if viewer := p.config.Session(id); viewer != nil && err == nil {
			err = p.showBacklog(ctx, viewer)
		}
	}
	return true, err
}
