package server

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/internal/scripting"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
	"github.com/skerry-grid/skerry/region/session"
)

// addScripts runs the scripts in every region's objects.
func (s *Server) addScripts() {
	g, secret, web := s.Grid, s.scriptSecret, s.config.Guard().Client()
	services := &world.Services{
		Assets: g.Assets, Metrics: world.NewMetrics(s.registry), Web: web,
		GridName: s.config.GridName, GridURL: s.URL, MachineURL: s.sockets.address.URL.String(), Secret: secret,
		Grid: scripting.Grid{
			Grid: g, Building: s.building, Host: s.Host, Post: s.post, Guide: s.guide, Desk: s.groups,
			Friends: s.friends, Map: s.worldMap, Easel: drawing.NewEasel(web), Made: &upload.Allowance{}, Secret: secret, Abroad: s.hypergrid.Search,
		},
	}
	session.Scripting{Services: services, Directory: g.Accounts, Inventory: g.Inventory}.Route(s.router)
	waker := &scripting.Waker{DB: g.DB, Host: s.Host, Life: s.life}
	s.router.OnRegion = append(s.router.OnRegion, waker.Watch)
	s.background.Go(waker.Run)
	s.mux.Handle(world.URLPrefix, scripting.Inbound{Services: services, Host: s.Host})
	caps.Scripts{
		Uploads: caps.Uploads{Service: g.Uploads}, SaveInPrim: s.saveScript,
		Compile: func(source []byte) (lines []string) {
			_, mistakes := services.Compile(source)
			for _, mistake := range mistakes {
				lines = append(lines, fmt.Sprintf("(%d, %d) : ERROR : %s", mistake.Line-1, mistake.Column-1, mistake.Message))
			}
			return lines
		},
	}.Offer(s.caps)
}

func (s *Server) saveScript(ctx context.Context, grant *caps.Grant, primID, itemID uuid.UUID, source asset.Asset, running bool) error {
	return s.withSession(grant, func(asker *session.Session) error {
		return s.building.SaveItem(ctx, asker.Region(), primID, itemID, source, func(item *prim.Item) { item.Stopped = !running })
	})
}
