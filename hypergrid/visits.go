package hypergrid

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// The stages of a visit.
const (
	expected = "expected" // the gatekeeper has been sent the agent
	present  = "present"
	// left is for a grid whose resident's viewer has knocked at the next. Until that one says how it
	// ended, this one may only send them home.
	left = "left"
)

const (
	expectedLife = 3 * time.Minute
	leftLife     = 2 * time.Minute
	// presentLife ends a visit to a grid that never reports a logout.
	presentLife = 48 * time.Hour
	// maxAddresses is the most machines of one grid that a visit is open to without its key.
	maxAddresses = 256
)

// A visit is one hop of a resident's journey, and the rights that it gives one grid.
type visit struct {
	key        string    // in the service URLs
	serviceKey string    // for the gatekeeper; empty once it has been verified
	journey    uuid.UUID // the same for every hop since the resident left home
	who        agent.Session
	grid       Grid
	stop       stop
	stage      string
	byAddress  bool // the grid cannot send the key with every request
}

// visits are stored, so that travellers can come home to a grid that has restarted.
type visits struct{ db *store.DB }

func until(life time.Duration) int64 { return time.Now().Add(life).Unix() }

// all returns the visits that meet a condition on $2.
func (t visits) all(ctx context.Context, condition string, value any) ([]visit, error) {
	return store.GetAll(ctx, t.db, func(row store.Row) (v visit, err error) {
		var session []byte
		if err := row.Scan(&v.key, &v.journey, &session, &v.grid, &v.stop.region, &v.stop.url, &v.stage, &v.byAddress); err != nil {
			return v, err
		}
		err = json.Unmarshal(session, &v.who)
		return v, err
	}, `SELECT visit_key, journey, session, gatekeeper, region_id, region_url, stage, by_address FROM visits WHERE expires_at > $1 AND `+condition, until(0), value)
}

// open is all for the visits that give a right to read and write.
func (t visits) open(ctx context.Context, condition string, value any) ([]visit, error) {
	return t.all(ctx, "stage <> '"+left+"' AND agent_id NOT IN (SELECT id FROM accounts WHERE id = agent_id AND banned) AND "+condition, value)
}

func (t visits) at(ctx context.Context, address netip.Addr) ([]visit, error) {
	return t.open(ctx, "by_address AND visit_key IN (SELECT visit_key FROM visit_addresses WHERE address = $2)", address.String())
}

func (t visits) byKey(ctx context.Context, key string) (visit, error) {
	found, err := t.all(ctx, "visit_key = $2", key)
	if err == nil && len(found) == 0 {
		err = errNoVisit
	}
	if err != nil {
		return visit{}, err
	}
	return found[0], nil
}

func hasKey(visits []visit, key string) bool {
	return slices.ContainsFunc(visits, func(v visit) bool { return v.key == key })
}

func enter(key string) statement {
	return do(`UPDATE visits SET stage = $2, expires_at = $3 WHERE visit_key = $1`, key, present, until(presentLife))
}

func newServiceKey(to Grid) string { return string(to) + ";" + uuid.NewString() }

// begin starts a hop with new keys. Only the visit that it starts from, if any, goes on beside it.
// It returns errNoVisit if that one has ended, as it may have while the next grid was being asked.
func (t visits) begin(ctx context.Context, who agent.Session, to farRegion, from string) (visit, error) {
	v := visit{key: strings.ToLower(rand.Text()), serviceKey: newServiceKey(to.grid), journey: uuid.New(), who: who, stage: expected}
	v.grid, v.stop = to.grid, to.stop()
	session, err := json.Marshal(who)
	if err != nil {
		return visit{}, err
	}
	err = t.db.Write(ctx, func(tx store.Tx) error {
		if from != "" {
			err := tx.QueryRowContext(ctx, `SELECT journey FROM visits WHERE visit_key = $1 AND expires_at > $2`, from, until(0)).Scan(&v.journey)
			if errors.Is(err, sql.ErrNoRows) {
				return errNoVisit
			} else if err != nil {
				return err
			}
		}
		return execute(ctx, tx,
			do(`DELETE FROM visits WHERE agent_id = $1 AND visit_key <> $2 OR expires_at < $3`, who.ID, from, until(0)),
			enter(from),
			do(`INSERT INTO visits (visit_key, service_key, journey, agent_id, session_id, session, gatekeeper, stage, by_address, expires_at,
				region_id, region_url)
				VALUES ($1, $2, $3, $4, $5, $6, $7, $8, FALSE, $9, $10, $11)`,
				v.key, v.serviceKey, v.journey, who.ID, who.SessionID, string(session), string(v.grid), expected, until(expectedLife), v.stop.region, v.stop.url))
	})
	return v, err
}

// spendServiceKey succeeds once, for the newest hop. Whoever has the key is that hop's gatekeeper.
func (t visits) spendServiceKey(ctx context.Context, sessionID uuid.UUID, serviceKey string, gatekeeper netip.Addr) error {
	return t.db.Write(ctx, func(tx store.Tx) error {
		var key string
		var grid Grid
		err := tx.QueryRowContext(ctx, `UPDATE visits SET service_key = '' WHERE session_id = $1 AND service_key = $2 AND service_key <> ''
			AND expires_at > $3 RETURNING visit_key, gatekeeper`, sessionID, serviceKey, until(0)).Scan(&key, &grid)
		if errors.Is(err, sql.ErrNoRows) {
			return agent.Refusal("No such journey has been started.")
		} else if err != nil {
			return err
		}
		return execute(ctx, tx, append(sightings(grid, []netip.Addr{gatekeeper}), noteAddress(key, gatekeeper))...)
	})
}

func noteAddress(key string, address netip.Addr) statement {
	return do(`INSERT INTO visit_addresses (visit_key, address) SELECT visit_key, $2 FROM visits
		WHERE visit_key = $1 AND (SELECT count(*) FROM visit_addresses WHERE visit_key = $1) < $3 ON CONFLICT DO NOTHING`,
		key, address.String(), maxAddresses)
}

// trustAddresses opens a visit to requests that have no key but come from the grid's machines.
func (t visits) trustAddresses(ctx context.Context, key string, addresses []netip.Addr) error {
	statements := []statement{do(`UPDATE visits SET by_address = TRUE WHERE visit_key = $1`, key)}
	for _, address := range addresses {
		statements = append(statements, noteAddress(key, address))
	}
	return commit(ctx, t.db, statements...)
}

// earlier selects the visits that came before the one with the key $1.
const earlier = `visit_key <> $1 AND stage <> '` + expected + `' AND agent_id IN (SELECT agent_id FROM visits WHERE visit_key = $1)`

// knock takes the rights of the visit before this one, whose viewer has come to the door.
func knock(key string) []statement {
	return []statement{
		do(`UPDATE visits SET stage = $2, expires_at = $3 WHERE `+earlier+` AND (SELECT stage FROM visits WHERE visit_key = $1) = $4`,
			key, left, until(leftLife), expected),
		do(`UPDATE visits SET stage = $2, expires_at = $3 WHERE visit_key = $1 AND stage = $4`, key, present, until(presentLife), expected),
	}
}

// arrive ends the visit before this one.
func (t visits) arrive(ctx context.Context, key string) error {
	return commit(ctx, t.db, append(knock(key), do(`DELETE FROM visits WHERE stage = $2 AND `+earlier, key, left))...)
}

// undo ends a hop that has failed, and gives the visit before it its rights back. If the hop only may
// have failed, it does so unless the viewer has knocked.
func (t visits) undo(ctx context.Context, from, to string, inDoubt bool) (undone bool, err error) {
	err = t.db.Write(ctx, func(tx store.Tx) error {
		err := tx.QueryRowContext(ctx, `DELETE FROM visits WHERE visit_key = $2 AND (stage = $3 OR NOT $4)
			AND EXISTS (SELECT 1 FROM visits WHERE visit_key = $1) RETURNING TRUE`, from, to, expected, inDoubt).Scan(&undone)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		}
		return errors.Join(err, execute(ctx, tx, enter(from)))
	})
	return undone && err == nil, err
}

// end ends a visit, and the one before it if that has been left.
func (t visits) end(ctx context.Context, key string) error {
	return commit(ctx, t.db, do(`DELETE FROM visits WHERE visit_key = $1 OR stage = $2 AND `+earlier, key, left))
}

// endJourney also ends the hops that a visited grid has started and the resident never took. It
// spares a journey that has begun since.
func (t visits) endJourney(ctx context.Context, resident, journey uuid.UUID) error {
	return commit(ctx, t.db, do(`DELETE FROM visits WHERE agent_id = $1 AND journey = $2`, resident, journey))
}

// endAll returns the visits that it has ended.
func (t visits) endAll(ctx context.Context, resident uuid.UUID) ([]visit, error) {
	some, err := t.all(ctx, "agent_id = $2", resident)
	if len(some) == 0 { // as at nearly every login
		return nil, err
	}
	return some, commit(ctx, t.db, do(`DELETE FROM visits WHERE agent_id = $1`, resident))
}
