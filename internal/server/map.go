package server

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/worldmap"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/session"
)

// addMap plugs in the world map. Features that come after it may add their sources.
func (s *Server) addMap() {
	g := s.Grid
	s.worldMap = worldmap.New(worldmap.Config{
		URL: s.URL, Atlas: g.Atlas, Estates: g.Estates, DB: g.DB, Assets: g.Assets, Presence: g.Presence,
		Objects: func(ctx context.Context, regionID uuid.UUID, use func(*prim.Object)) error {
			return s.building.Each(ctx, regionID, use)
		},
	})
	s.keep(s.worldMap.Paint)
	s.mux.Handle(worldmap.StrangersPattern, s.worldMap)
	s.mux.Handle(worldmap.InsidersPattern, s.worldMap)
	session.WorldMap{Map: s.worldMap, Atlas: g.Atlas, Awake: s.Host.Awake}.Route(s.router)
}
