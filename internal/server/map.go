package server

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/worldmap"
	"github.com/skerry-grid/skerry/lludp/msg"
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
	session.WorldMap{Map: s.worldMap, Atlas: g.Atlas, Items: s.mapItems()}.Route(s.router)
}

// mapItemsLimit keeps a machine that hangs from holding up a viewer's other requests.
const mapItemsLimit = time.Second

func (s *Server) mapItems() func(context.Context, uuid.UUID, agent.Identity, uint32) []msg.MapItemReplyData {
	type question struct {
		Region uuid.UUID
		Asker  agent.Identity
		Groups agent.Affiliation
		Kind   uint32
	}
	ask := cluster.Define(s.cluster, "map-items", func(ctx context.Context, q question) (items []msg.MapItemReplyData, _ error) {
		if hub := s.Host.Awake(q.Region); hub != nil {
			items = hub.MapItems(ctx, q.Asker.Affiliated(q.Groups), q.Kind)
		}
		return items, nil
	})
	return func(ctx context.Context, regionID uuid.UUID, asker agent.Identity, kind uint32) (items []msg.MapItemReplyData) {
		ctx, cancel := context.WithTimeout(ctx, mapItemsLimit)
		defer cancel()
		if holder, err := s.cluster.Holder(ctx, regionID); err == nil {
			items, _ = ask.Call(ctx, holder, question{regionID, asker, asker.Affiliation(), kind}) // a viewer asks again
		}
		return items
	}
}
