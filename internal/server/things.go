package server

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/region/session"
)

// addThings plugs in assets, inventory and uploads.
func (s *Server) addThings() {
	g := s.Grid
	inventories := session.Inventories{Service: g.Inventory, Uploads: g.Uploads, GridURL: s.URL}
	inventories.Notify, inventories.Expect, inventories.Hides = s.giftNotifier(inventories), s.post.Expect, s.post.Hides
	s.post.ShowGift = inventories.Notify
	inventories.Route(s.router)
	session.Transfers{Assets: g.Assets, Inventory: g.Inventory}.Route(s.router)
	caps.Assets{Store: g.Assets}.Offer(s.caps)
	caps.Inventory{Service: g.Inventory, Settle: s.settle}.Offer(s.caps)
	caps.Uploads{Service: g.Uploads, Show: s.showItem, ReplaceInPrim: s.replaceInPrim}.Offer(s.caps)
	caps.Notecards{Extract: func(ctx context.Context, grant *caps.Grant, e caps.Extraction) error {
		return s.withSession(grant, func(viewer *session.Session) error {
			notecard := session.ItemRef{PrimID: e.PrimID, ItemID: e.NotecardID}
			viewer.Fail(inventories.Extract(ctx, viewer, notecard, e.ItemID, e.FolderID, e.CallbackID))
			return nil
		})
	}}.Offer(s.caps)
	caps.Preferences{SetHoverHeight: s.setHoverHeight, SetObjectDefaults: s.setObjectDefaults, SetLanguage: s.setLanguage}.Offer(s.caps)
}

func (s *Server) giftNotifier(inventories session.Inventories) func(context.Context, session.GiftNotice) bool {
	show := func(notice session.GiftNotice) bool {
		viewer := s.Host.Session(notice.For())
		if viewer != nil {
			inventories.ShowNotice(viewer, notice)
		}
		return viewer != nil
	}
	afar := cluster.Define(s.cluster, "gift", func(_ context.Context, notice session.GiftNotice) (bool, error) { return show(notice), nil })
	return func(ctx context.Context, notice session.GiftNotice) bool {
		if show(notice) {
			return true
		}
		shown, _ := afar.CallOthers(ctx, notice) // an offer that is not shown now waits for the next login
		return slices.Contains(shown, true) || s.post.Forward(ctx, notice)
	}
}

// withSession runs work with the session that a capability belongs to.
func (s *Server) withSession(grant *caps.Grant, work func(*session.Session) error) error {
	viewer := s.Host.SessionIn(grant.Agent.ID, grant.Region)
	if viewer == nil {
		return session.ErrNotHere
	}
	return work(viewer)
}

func (s *Server) settle(ctx context.Context, grant *caps.Grant) {
	if viewer := s.Host.SessionIn(grant.Agent.ID, grant.Region); viewer != nil {
		viewer.Settle(ctx)
	}
}

func (s *Server) showItem(agentID uuid.UUID, item inventory.Item) {
	if viewer := s.Host.Session(agentID); viewer != nil {
		viewer.SendInventory(nil, []inventory.Item{item})
	}
}

func (s *Server) replaceInPrim(ctx context.Context, grant *caps.Grant, primID, itemID uuid.UUID, d upload.Draft) error {
	return s.withSession(grant, func(viewer *session.Session) error {
		item, err := session.ItemRef{PrimID: primID, ItemID: itemID}.Find(ctx, viewer, s.Grid.Inventory)
		if err != nil {
			return err
		}
		next, err := s.Grid.Uploads.NextAsset(ctx, item, d)
		if err != nil {
			return err
		}
		return s.building.SaveItem(ctx, viewer.Region(), primID, itemID, next, nil)
	})
}

func (s *Server) setHoverHeight(ctx context.Context, grant *caps.Grant, metres float32) error {
	return s.withSession(grant, func(viewer *session.Session) error {
		return session.Appearances{Wardrobe: s.wardrobe}.SetHoverHeight(ctx, viewer, metres)
	})
}

func (s *Server) setObjectDefaults(grant *caps.Grant, masks permission.Masks) error {
	return s.withSession(grant, func(viewer *session.Session) error {
		viewer.SetObjectDefaults(masks)
		return nil
	})
}

func (s *Server) setLanguage(ctx context.Context, grant *caps.Grant, language string) error {
	return s.withSession(grant, func(viewer *session.Session) error { return viewer.SetLanguage(ctx, language) })
}
