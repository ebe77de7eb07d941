package sharedmap

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/skerry-grid/skerry/internal/store"
)

// maxPlaces are stored. Later regions rank behind them, in the order of their confirmation.
const maxPlaces = 4096

// places rank other grids' regions from 1, in the order in which this grid first showed them. They
// are stored, so that a restart, ours or theirs, does not give a place to whoever came second.
type places map[Claim]int

func (p places) has(c Claim) bool   { return p[c] != 0 }
func (p places) lacks(c Claim) bool { return p[c] == 0 && len(p) < maxPlaces }

func (p places) compare(a, b word) int {
	return cmp.Compare(cmp.Or(p[a.Claim], math.MaxInt), cmp.Or(p[b.Claim], math.MaxInt))
}

func (s *Service) loadPlaces(ctx context.Context) error {
	claims, err := s.config.Store.Places(ctx)
	if err != nil {
		return err
	}
	s.places = places{}
	for i, c := range claims {
		s.places[c] = i + 1
	}
	return nil
}

// holdPlaces stores that the chosen ones of the regions on the map are there now.
func (s *Service) holdPlaces(ctx context.Context, chosen func(Claim) bool) error {
	var claims []Claim
	for _, r := range *s.shown.Load() {
		if chosen(r.Claim) {
			claims = append(claims, r.Claim)
		}
	}
	if claims == nil {
		return nil
	}
	if err := s.config.Store.hold(ctx, claims); err != nil {
		return err
	}
	return s.loadPlaces(ctx)
}

func (s Store) hold(ctx context.Context, claims []Claim) error {
	return s.DB.Write(ctx, func(tx store.Tx) error {
		for _, c := range claims {
			if _, err := tx.ExecContext(ctx, `INSERT INTO solipsis_places (gatekeeper, name, x, y, size, shown, serial)
				VALUES ($1, $2, $3, $4, $5, $6, (SELECT COALESCE(MAX(serial), 0) + 1 FROM solipsis_places))
				ON CONFLICT (gatekeeper, name, x, y, size) DO UPDATE SET shown = $6`,
				c.Gatekeeper, c.Name, c.X, c.Y, c.Size, time.Now().Unix()); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM solipsis_places WHERE serial >
			(SELECT serial FROM solipsis_places ORDER BY serial LIMIT 1 OFFSET $1)`, maxPlaces-1)
		return err
	})
}

// Places returns the other grids' regions that have lately been on the map, the first to come first.
func (s Store) Places(ctx context.Context) ([]Claim, error) {
	return store.GetAll(ctx, s.DB, scanClaim, "SELECT gatekeeper, name, x, y, size FROM solipsis_places ORDER BY serial")
}
