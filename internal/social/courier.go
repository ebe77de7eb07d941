package social

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/url"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// queueLife is how long another grid is tried. The pause after a failure is a quarter of the
	// oldest letter's age, within these bounds.
	queueLife          = 7 * 24 * time.Hour
	minPause, maxPause = 2 * time.Second, 10 * time.Minute
	// carryLimit is the time for one letter, which may be a large gift. Its courier holds it for longer.
	carryLimit, courierHold = 4 * time.Minute, 5 * time.Minute
	// doubtLife is how long a letter that was not answered waits for its grid to say whether it has it.
	doubtLife     = 5 * time.Minute
	roundInterval = 2 * time.Second
	// maxCouriers grids are written to at once, each in order. maxRelays bounds the calls that are not queued.
	maxCouriers, maxRelays = 64, 512

	// These are errands for a courier, about the person in the letter's ID, if any. The bucket has the rest.
	errandKeeper, errandGroups, errandCall, errandGift = 252, 253, 254, 255
)

// followsAbroad reports whether other grids show a dialog. Any other waits for its recipient here.
func followsAbroad(dialog uint8) bool { return dialog == dialogText || dialog == dialogFromObject }

// whereabouts returns the other grid at which someone is reached, or "".
func (p *Post) whereabouts(ctx context.Context, who agent.Identity) (hypergrid.Grid, error) {
	if who.IsVisitor() {
		return hypergrid.Grid(who.HomeURL), nil
	}
	return p.config.Abroad.Locate(ctx, who.ID)
}

// RunCouriers carries stored letters to other grids until ctx ends.
func (p *Post) RunCouriers(ctx context.Context) {
	var couriers contain.Group
	defer couriers.Wait()
	busy, returned := map[hypergrid.Grid]bool{}, make(chan hypergrid.Grid, maxCouriers)
	for rounds := time.Tick(roundInterval); ; {
		due, _ := store.GetAll(ctx, p.config.DB, store.One[hypergrid.Grid], // the next round tries again
			`SELECT grid FROM letters WHERE grid > '' AND due_at <= $1 AND held_until < $1 GROUP BY grid ORDER BY min(due_at)`, time.Now().Unix())
		for _, grid := range due {
			if !busy[grid] && len(busy) < maxCouriers {
				busy[grid] = true
				couriers.Go(func() {
					var progressed bool
					if contain.Do(func() { progressed = p.carryAll(ctx, grid) }); progressed {
						defer p.posted.raise() // more may have come just now
					}
					returned <- grid
				})
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-rounds:
		case <-p.posted:
		}
		for len(returned) > 0 {
			delete(busy, <-returned)
		}
	}
}

// A signal wakes a loop, once for however many raisings.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// carryAll takes a grid's letters to it, oldest first, and reports whether it got rid of any.
func (p *Post) carryAll(ctx context.Context, grid hypergrid.Grid) (progressed bool) {
	for ctx.Err() == nil {
		var next []row
		err := p.config.DB.Write(ctx, func(tx store.Tx) (err error) {
			next, err = store.All(ctx, tx, scanRow, `UPDATE letters SET held_by = '', held_until = $3 WHERE held_until < $2
				AND id = (SELECT id FROM letters WHERE grid = $1 AND (held_by = '' OR held_until < $2) ORDER BY sent_at LIMIT 1) RETURNING `+rowColumns,
				string(grid), time.Now().Unix(), time.Now().Add(courierHold).Unix())
			return err
		})
		if err != nil || len(next) == 0 || !p.carry(ctx, grid, next[0]) {
			break
		}
		progressed = true
	}
	return progressed
}

// carry reports whether the letter has left the grid's queue.
func (p *Post) carry(life context.Context, grid hypergrid.Grid, r row) (gone bool) {
	ctx, cancel := context.WithTimeout(life, carryLimit)
	defer cancel()
	about := r.ToAgentID
	if about == uuid.Nil {
		about = r.ID
	}
	to, err := agent.Identity{HomeURL: string(grid)}, error(nil)
	if r.Dialog != errandKeeper {
		to, err = p.person(ctx, about)
	}
	now := grid
	if err == nil {
		now, err = p.whereabouts(ctx, to)
	}
	moved := err == nil && now != grid && r.doubtUntil < time.Now().Unix()
	if err == nil && !moved {
		err = p.dispatch(ctx, grid, to, r.Letter)
	}
	age := time.Since(time.Unix(0, r.Sent))
	final := hypergrid.IsFinal(err) || errors.Is(err, errUnknown) || err != nil && age > queueLife
	errand("update the queue for other grids", func(ctx context.Context) error {
		switch {
		case moved:
			return p.redirect(ctx, r, now)
		case final && to.ID != uuid.Nil && !to.IsVisitor(): // a traveller's home keeps it, unless they have just gone on
			if now, _ = p.whereabouts(ctx, to); now == grid {
				now = ""
			}
			return p.redirect(ctx, r, now)
		case final:
			return errors.Join(p.config.DB.Exec(ctx, `DELETE FROM letters WHERE id = $1`, r.serial), p.bounce(ctx, r.Letter, to, err))
		case err != nil:
			slog.Info("another grid will be tried again", "grid", grid, "error", err)
			defer p.wake(ctx, about) // they may have come here while the courier had it
			return p.putOff(ctx, grid, r, min(max(age/4, minPause), maxPause), errors.Is(err, hypergrid.ErrUnanswered))
		}
		return p.config.DB.Exec(ctx, `DELETE FROM letters WHERE id = $1`, r.serial)
	})
	return err == nil || final
}

// putOff frees a letter, and has its grid's whole queue wait.
func (p *Post) putOff(ctx context.Context, grid hypergrid.Grid, r row, pause time.Duration, unanswered bool) error {
	if unanswered && r.doubtUntil == 0 {
		r.doubtUntil = time.Now().Add(doubtLife).Unix()
	}
	return p.config.DB.Exec(ctx, `UPDATE letters SET due_at = $3, held_until = CASE WHEN id = $2 THEN 0 ELSE held_until END,
		doubt_until = CASE WHEN id = $2 THEN $4 ELSE doubt_until END WHERE grid = $1`, string(grid), r.serial, time.Now().Add(pause).Unix(), r.doubtUntil)
}

func (p *Post) redirect(ctx context.Context, r row, to hypergrid.Grid) error {
	defer p.wake(ctx, r.ToAgentID)
	return p.config.DB.Exec(ctx, `UPDATE letters SET grid = $2, due_at = 0, held_until = 0, doubt_until = 0 WHERE id = $1`, r.serial, string(to))
}

// bounce tells a person that what they sent did not arrive.
func (p *Post) bounce(ctx context.Context, l Letter, to agent.Identity, why error) error {
	what := map[uint8]string{dialogText: "message", errandGift: "gift", dialogLure: "teleport offer", dialogLureRequest: "teleport request"}[l.Dialog]
	if what == "" || l.Origin != "" {
		return nil
	}
	reason, _ := agent.Explain(why)
	if l.Dialog == errandGift {
		reason += " It waits on this grid for their next visit."
	}
	_, err := p.Send(ctx, remark(l.From, "Your "+what+" to "+to.Name()+" was not delivered. "+reason))
	return err
}

// dispatch makes one try at another grid.
func (p *Post) dispatch(ctx context.Context, grid hypergrid.Grid, to agent.Identity, l Letter) (err error) {
	abroad, service := p.config.Abroad, string(grid)
	switch l.Dialog {
	case errandCall:
		form, _ := url.ParseQuery(string(l.BinaryBucket)) // this grid wrote it
		form.Set(wire.Serial, l.serial.String())
		if _, err = abroad.AskFriends(ctx, to, form); err == nil && form.Get("METHOD") == "newfriendship" {
			p.befriended(ctx, l.From, to.ID)
		}
		return err
	case errandGroups:
		form, _ := url.ParseQuery(string(l.BinaryBucket)) // this grid wrote it
		return abroad.TellGroups(ctx, to, form)
	case errandKeeper:
		form, _ := url.ParseQuery(string(l.BinaryBucket)) // this grid wrote it
		return abroad.TellKeeper(ctx, grid, form)
	case errandGift:
		return p.dispatchGift(ctx, to, l)
	}
	if to.IsVisitor() {
		if service, err = abroad.ServiceOf(ctx, to, wire.MessageService); err != nil {
			return err
		}
	}
	m := wire.Message{
		From: l.From, To: to.ID, ID: l.ID, FromName: l.FromAgentName, Text: l.Message, Dialog: l.Dialog,
		Sent: l.Timestamp, Region: l.RegionID, Position: l.Position, Bucket: l.BinaryBucket,
		Serial: l.serial, Again: l.doubtUntil != 0 && followsAbroad(l.Dialog),
	}
	if from, err := p.person(ctx, l.From); err == nil && l.Dialog != dialogFromObject {
		from.HomeURL = cmp.Or(from.HomeURL, string(p.config.Grid))
		m.FromName, m.FromHome = from.Name(), from.HomeURL
	}
	if l.Dialog == dialogLure {
		m.Text += "@" + l.lureTo.gatekeeperOnWire()
	}
	return abroad.SendMessage(ctx, service, m)
}

// relay runs a call to another grid that is worth one try. It is dropped if too many are under way.
func (p *Post) relay(work func(context.Context)) {
	select {
	case p.relays <- struct{}{}:
		p.config.Go(func() {
			defer func() { <-p.relays }()
			work(p.config.Life)
		})
	default:
		slog.Warn("too many calls to other grids are under way, so a notice was dropped")
	}
}

// queue stores an errand in the commit that causes it. The caller raises posted afterwards.
func queue(ctx context.Context, tx store.Tx, from uuid.UUID, about agent.Identity, l Letter) error {
	l.From, l.ToAgentID, l.ID, l.Sent = from, uuid.Nil, about.ID, time.Now().UnixNano()
	return putIfRoom(ctx, tx, row{Letter: l, grid: hypergrid.Grid(about.HomeURL)})
}

func queueCall(ctx context.Context, tx store.Tx, from uuid.UUID, about agent.Identity, form url.Values) error {
	var l Letter
	l.Dialog, l.BinaryBucket = errandCall, []byte(form.Encode())
	return queue(ctx, tx, from, about, l)
}
