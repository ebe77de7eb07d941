package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/session"
)

// addLand plugs in parcels, estates, terraforming and the environment.
func (s *Server) addLand() {
	g := s.Grid
	session.Borders{Usher: s.Host, Guide: s.guide}.Route(s.router)
	parcels := session.Parcels{Store: g.Estates, Atlas: g.Atlas, Return: s.building.Return}
	parcels.Route(s.router)
	session.Estates{
		Store: g.Estates, Atlas: g.Atlas, Inventory: g.Inventory, Usher: s.Host, Return: s.building.Return, Keep: s.archives().KeepRegion,
	}.Route(s.router)
	s.router.OnRegion = append(s.router.OnRegion, s.returnOverdue)

	caps.Environments{Lands: runningLands{s}, Assets: g.Assets}.Offer(s.caps)
	caps.Land{Lands: runningLands{s}, Atlas: g.Atlas,
		SetOptions: func(ctx context.Context, grant *caps.Grant, parcel int32, edit func(*land.Options)) error {
			return s.withSession(grant, func(viewer *session.Session) error { return parcels.SetOptions(ctx, viewer, parcel, edit) })
		},
	}.Offer(s.caps)
	s.allowLandSales()
}

// returnOverdue carries out a region's auto-return, one batch at a time.
func (s *Server) returnOverdue(tx *region.Tx, hub *session.Hub) {
	var returning atomic.Bool
	tx.Events().Overdue.Listen(func(_ *region.Tx, objects []uuid.UUID) {
		if returning.Swap(true) {
			return
		}
		s.background.Go(func() {
			defer returning.Store(false)
			if err := s.building.Return(s.life, hub.Region(), objects); err != nil && !errors.Is(err, region.ErrStopped) {
				slog.Error("auto-return failed, and will be tried again", "region", hub.Region().Info().Name, "error", err)
			}
		})
	})
}

// allowLandSales answers the questions without which a viewer keeps its Buy Land button off. Land
// costs nothing, so the answer is always yes; the region decides on the sale itself.
func (s *Server) allowLandSales() {
	type approval struct {
		Success bool `xmlrpc:"success"`
	}
	s.mux.Handle("POST /landtool.php", s.calls)
	for _, method := range []string{"preflightBuyLandPrep", "buyLandPrep"} {
		s.calls.Handle(method, func(*http.Request, xmlrpc.Fields) any { return approval{true} })
	}
}

// runningLands reaches the land of a region that a viewer's session keeps awake.
type runningLands struct{ *Server }

func (s runningLands) Land(ctx context.Context, regionID uuid.UUID) (*land.Land, error) {
	hub := s.Host.Awake(regionID)
	if hub == nil {
		return nil, session.ErrNotHere
	}
	return hub.Region().Land(ctx)
}

func (s runningLands) Change(ctx context.Context, regionID uuid.UUID, by agent.Identity, change func(land.Draft) error) (*land.Land, error) {
	hub := s.Host.Awake(regionID)
	if hub == nil {
		return nil, session.ErrNotHere
	}
	return s.Grid.Estates.Apply(ctx, hub.Region(), by, change)
}
