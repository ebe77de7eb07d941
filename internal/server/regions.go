package server

import (
	"context"
	"time"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region"
)

// loadRegion builds a region from what is stored of it.
func (s *Server) loadRegion(ctx context.Context, info atlas.Region) (*region.Region, error) {
	admins, err := s.Grid.Accounts.Administrators(ctx)
	if err != nil {
		return nil, err
	}
	r, err := s.Grid.Estates.Wake(ctx, region.Config{Info: info, Meshes: s.readMesh, Metrics: s.regionMetrics})
	if err != nil {
		return nil, err
	}
	r.Do(func(tx *region.Tx) {
		tx.SetAdministrators(admins)
		tx.Keep(s.followAdministrators(tx.Now()))
	})
	return r, s.building.Open(ctx, r)
}

// followAdministrators has a region's saves look, now and then, for those who have been added or banned.
func (s *Server) followAdministrators(checked time.Time) func(*region.Tx) region.Write {
	const interval = 10 * time.Second
	return func(tx *region.Tx) region.Write {
		if tx.Now().Sub(checked) < interval {
			return nil
		}
		r := tx.Region()
		checked = tx.Now()
		return func(ctx context.Context) error {
			admins, err := s.Grid.Accounts.Administrators(ctx)
			if err == nil {
				r.Post(func(tx *region.Tx) { tx.SetAdministrators(admins) })
			}
			return err
		}
	}
}
