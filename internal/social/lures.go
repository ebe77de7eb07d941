package social

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	lureLife = 2 * time.Hour

	errNoLure    = agent.Refusal("That teleport offer is no longer open.")
	errNotOnline = agent.Refusal("They are not online.")
)

// ratingNames let a viewer warn of a region that is rated above its user's choice.
var ratingNames = map[land.Maturity]string{land.General: "PG", land.Moderate: "M", land.Adult: "A"}

// A place is where a lure leads.
type place struct {
	grid hypergrid.Grid
	atlas.Spot
}

func (p place) gatekeeperOnWire() string { return strings.TrimSuffix(string(p.grid), "/") }

func (p *Post) routeLures(r *session.Router) {
	session.InWorld(r, p.lure)
	session.InWorld(r, func(_ *region.Tx, s *session.Session, m *msg.TeleportLureRequest) error {
		p.config.Teleporter.Teleport(s.Agent.ID, session.ViaLure, p.follow(m.Info.LureID))
		return nil
	})
	r.Dialog(dialogLureRequest, func(ctx context.Context, s *session.Session, m session.InstantMessage) error {
		l, err := letterOf(s, m)
		if err = errors.Join(err, p.Offers.Spend(s.Agent.ID, 1)); err != nil {
			return err
		}
		return unlessReached(p.pass(ctx, l))
	})
	r.Dialog(dialogLureDeclined, func(ctx context.Context, s *session.Session, m session.InstantMessage) error {
		return p.config.DB.Exec(ctx, `DELETE FROM lures WHERE id = $1 AND recipient_id = $2`, m.ID, s.Agent.ID)
	})
}

func unlessReached(reached bool, err error) error {
	if err == nil && !reached {
		return errNotOnline
	}
	return err
}

func (p *Post) lure(tx *region.Tx, s *session.Session, m *msg.StartLure) error {
	if err := p.Offers.Spend(s.Agent.ID, len(m.TargetData)); err != nil {
		return err
	}
	spot := tx.SpotOf(s.Avatar(tx))
	x, y := tx.Info().Handle().Metres()
	at, facing := tx.Confine(spot.Position.Add(spot.LookAt)), spot.LookAt.Mul(-1) // a step in front of the sender
	spot.Position = at
	rating := ratingNames[tx.Land().Estate.Maturity]
	s.Later(func(ctx context.Context) (err error) {
		for _, target := range m.TargetData {
			l := newLetter(s.Agent.Identity, target.TargetID, dialogLure, m.Info.Message)
			l.BinaryBucket = fmt.Appendf(nil, "%d|%d|%.0f|%.0f|%.0f|%.0f|%.0f|0|%s\x00", x, y, at[0], at[1], at[2], facing[0], facing[1], rating)
			err = errors.Join(err, unlessReached(p.offerLure(ctx, l, place{p.config.Grid, spot})))
		}
		return err
	})
	return nil
}

// offerLure stores the place under an id of this grid's choosing, for the recipient alone.
func (p *Post) offerLure(ctx context.Context, l Letter, to place) (reached bool, err error) {
	l.ID, l.RegionID, l.Position, l.lureTo = uuid.New(), to.Region, to.Position, to
	if !p.isHere(ctx, l.ToAgentID) {
		l.BinaryBucket = nil // its place on this grid's map means nothing on another
		return p.pass(ctx, l)
	}
	if to.grid == p.config.Grid {
		to.grid = ""
	} else {
		l.Message += " (on " + to.grid.Host() + ")"
	}
	now := time.Now()
	if err := p.config.DB.Write(ctx, func(tx store.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM lures WHERE expires_at < $1`, now.Unix())
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO lures (id, recipient_id, gatekeeper, region_id, x, y, z, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
				l.ID, l.ToAgentID, string(to.grid), to.Region, to.Position[0], to.Position[1], to.Position[2], now.Add(lureLife).Unix())
		}
		return err
	}); err != nil {
		return false, err
	}
	return p.pass(ctx, l)
}

// takeLure reads the gatekeeper from the end of the text, after an @.
func (p *Post) takeLure(ctx context.Context, l Letter, m wire.Message) error {
	at := strings.LastIndex(l.Message, "@")
	grid, err := hypergrid.ParseGrid(l.Message[at+1:])
	if at < 0 || err != nil {
		return errUnreadable
	} else if grid.Host() == p.config.Grid.Host() { // which would be a way past landing points
		return agent.Refusal("Another grid cannot offer a teleport within this one.")
	}
	l.Message = l.Message[:at]
	_, err = p.offerLure(ctx, l, place{grid, atlas.Spot{Region: m.Region, Position: m.Position}})
	return err
}

// follow leaves the offer open, so that a teleport that fails can be tried again.
func (p *Post) follow(lure uuid.UUID) travel.Finder {
	return func(ctx context.Context, who agent.Session) (travel.Goal, error) {
		found, err := store.GetAll(ctx, p.config.DB, func(row store.Row) (to place, err error) {
			err = row.Scan(&to.grid, &to.Region, &to.Position[0], &to.Position[1], &to.Position[2])
			return to, err
		}, `SELECT gatekeeper, region_id, x, y, z FROM lures WHERE id = $1 AND recipient_id = $2 AND expires_at >= $3`, lure, who.ID, time.Now().Unix())
		if err != nil {
			return travel.Goal{}, err
		} else if len(found) == 0 {
			return travel.Goal{}, errNoLure
		}
		return p.config.Abroad.Goal(ctx, who, cmp.Or(found[0].grid, p.config.Grid), found[0].Region, found[0].Position, mgl32.Vec3{1, 0, 0})
	}
}
