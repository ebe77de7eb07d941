package server

import (
	"context"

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
	r.Do(func(tx *region.Tx) { tx.SetAdministrators(admins) })
	return r, s.building.Open(ctx, r)
}
