package sharedmap

import (
	"context"
	"crypto/ed25519"
	"errors"
	"slices"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/internal/store"
)

// Of each of these, the latest are kept.
const (
	maxPeers = 16 // named, and as many met
	maxNodes = 64
)

// forgetAfter is how long a grid may be away and still be called, and keep its places.
const forgetAfter = 7 * 24 * time.Hour

// Deadlines are the stored times, none of which lies ahead.
var Deadlines = []store.Deadline{{Table: "solipsis_peers", Column: "met"}, {Table: "solipsis_places", Column: "shown"}}

// Name adds a peer through which to enter the overlay. The newest few are kept.
func (s Store) Name(ctx context.Context, address string) error {
	return s.addPeers(ctx, true, []string{address})
}

func (s Store) addPeers(ctx context.Context, named bool, addresses []string) error {
	return s.DB.Write(ctx, func(tx store.Tx) error {
		for _, address := range addresses {
			if _, err := tx.ExecContext(ctx, `INSERT INTO solipsis_peers (address, named, met) VALUES ($1, $2, $3)
				ON CONFLICT (address) DO UPDATE SET named = solipsis_peers.named OR $2, met = $3`, address, named, time.Now().Unix()); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM solipsis_peers WHERE named = $1 AND address NOT IN
			(SELECT address FROM solipsis_peers WHERE named = $1 ORDER BY met DESC LIMIT $2)`, named, maxPeers)
		return err
	})
}

// Peers returns the addresses that were named or met, the latest first.
func (s Store) Peers(ctx context.Context) ([]string, error) {
	return s.column(ctx, "SELECT address FROM solipsis_peers ORDER BY met DESC, address")
}

func (s Store) column(ctx context.Context, query string) ([]string, error) {
	return store.GetAll(ctx, s.DB, store.One[string], query)
}

// A Sighting is another grid's region that a server has heard of.
type Sighting struct {
	Claim
	Problem string // why it is not on the map; empty if it is
}

// Sightings returns what the running servers see.
func (s Store) Sightings(ctx context.Context) ([]Sighting, error) { return s.sightings(ctx, "") }

func (s Store) sightings(ctx context.Context, where string, args ...any) ([]Sighting, error) {
	return store.GetAll(ctx, s.DB, func(row store.Row) (s Sighting, err error) {
		err = row.Scan(&s.Gatekeeper, &s.Name, &s.X, &s.Y, &s.Size, &s.Problem)
		return s, err
	}, "SELECT DISTINCT gatekeeper, name, x, y, size, problem FROM solipsis_sightings "+where+" ORDER BY gatekeeper, name, problem", args...)
}

// setSightings replaces a machine's sightings. Usually nothing has changed, and then nothing is written.
func (s Store) setSightings(ctx context.Context, machine string, sightings map[Sighting]bool) error {
	stored, err := s.sightings(ctx, "WHERE machine = $1", machine)
	if err != nil || len(stored) == len(sightings) && !slices.ContainsFunc(stored, func(old Sighting) bool { return !sightings[old] }) {
		return err
	}
	return s.DB.Write(ctx, func(tx store.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM solipsis_sightings WHERE machine = $1", machine)
		for s := range sightings {
			if err == nil {
				_, err = tx.ExecContext(ctx, `INSERT INTO solipsis_sightings (machine, gatekeeper, name, x, y, size, problem)
					VALUES ($1, $2, $3, $4, $5, $6, $7)`, machine, s.Gatekeeper, s.Name, s.X, s.Y, s.Size, s.Problem)
			}
		}
		return err
	})
}

// clearSightings also drops what a crash has left. Machines that are running write theirs again.
func (s Store) clearSightings(ctx context.Context) error {
	return s.DB.Exec(ctx, "DELETE FROM solipsis_sightings")
}

// tidy drops the peers and places that have long been gone, and the sightings of the other machines,
// one of which may have died.
func (s Store) tidy(ctx context.Context, machine string) error {
	longAgo := time.Now().Add(-forgetAfter).Unix()
	return errors.Join(
		s.DB.Exec(ctx, "DELETE FROM solipsis_sightings WHERE machine <> $1", machine),
		s.DB.Exec(ctx, "DELETE FROM solipsis_places WHERE shown < $1", longAgo),
		// They are counted from the latest, so that a grid which is cut off keeps its ways back.
		s.DB.Exec(ctx, "DELETE FROM solipsis_peers WHERE NOT named AND met < (SELECT MAX(met) FROM solipsis_peers WHERE NOT named) - $1",
			int64(forgetAfter.Seconds())),
	)
}

// key returns a machine's key, which is made when it is first needed.
func (s Store) key(ctx context.Context, machine string) (ed25519.PrivateKey, error) {
	public, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	var seed []byte
	if err := s.DB.Write(ctx, func(tx store.Tx) error {
		if err := tx.QueryRowContext(ctx, `INSERT INTO solipsis_nodes (machine, seed, fingerprint, started) VALUES ($1, $2, $3, $4)
			ON CONFLICT (machine) DO UPDATE SET started = $4 RETURNING seed`,
			machine, key.Seed(), solipsis.FingerprintOf(public).String(), time.Now().Unix()).Scan(&seed); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM solipsis_nodes WHERE machine NOT IN
			(SELECT machine FROM solipsis_nodes ORDER BY started DESC LIMIT $1)`, maxNodes)
		return err
	}); err != nil {
		return nil, err
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

func (s Store) fingerprints(ctx context.Context) ([]string, error) {
	return s.column(ctx, "SELECT fingerprint FROM solipsis_nodes ORDER BY fingerprint")
}
