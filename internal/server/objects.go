package server

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/script/world"
	"github.com/skerry-grid/skerry/region/session"
)

// addObjects plugs in building, attachments and objects' contents.
func (s *Server) addObjects() {
	session.Objects{Service: s.building, Inventory: s.Grid.Inventory, Uploads: s.Grid.Uploads}.Route(s.router)
	caps.Objects{Service: s.building, Region: func(grant *caps.Grant, work func(*region.Region) error) error {
		return s.withSession(grant, func(viewer *session.Session) error {
			err := work(viewer.Region())
			viewer.Fail(err) // a viewer only logs the failure of these requests
			return err
		})
	}, Correct: func(grant *caps.Grant, primIDs []uuid.UUID) {
		if viewer := s.Host.SessionIn(grant.Agent.ID, grant.Region); viewer != nil {
			viewer.Correct(primIDs)
		}
	}}.Offer(s.caps)
	caps.ScriptInfo{Survey: s.surveyScripts}.Offer(s.caps)
}

func (s *Server) surveyScripts(ctx context.Context, grant *caps.Grant, work func(*region.Tx, []world.Load)) error {
	return s.withSession(grant, func(viewer *session.Session) error {
		return viewer.Region().Call(ctx, func(tx *region.Tx) error {
			work(tx, viewer.Hub(tx).Scripts(tx).Loads(tx))
			return nil
		})
	})
}

// tradeTeller tells people, on any machine, what a move to or from the world did to their inventories.
func (s *Server) tradeTeller() func(building.Change) {
	afar := cluster.Define(s.cluster, "trade", func(_ context.Context, change building.Change) (bool, error) { return s.showTrade(change), nil })
	return func(change building.Change) {
		if !s.showTrade(change) && !s.cluster.Alone() {
			s.background.Go(func() { _, _ = afar.CallOthers(s.life, change) }) // or it shows at their next login
		}
		for _, r := range change.Returned {
			s.tellOfReturn(r)
		}
	}
}

// showTrade tells those who are on this machine, and reports whether that was everyone.
func (s *Server) showTrade(change building.Change) (all bool) {
	all = true
	viewerOf := func(owner uuid.UUID) *session.Session {
		viewer := s.Host.Session(owner)
		all = all && viewer != nil
		return viewer
	}
	filling := map[uuid.UUID][]inventory.Item{} // a new folder and its items are one delivery
	for _, item := range change.Added {
		if slices.ContainsFunc(change.Folders, func(f inventory.Folder) bool { return f.ID == item.FolderID }) {
			filling[item.FolderID] = append(filling[item.FolderID], item)
		} else if viewer := viewerOf(item.Permissions.OwnerID); viewer != nil {
			viewer.SendItem(item, 0)
		}
	}
	for _, folder := range change.Folders {
		if viewer := viewerOf(folder.OwnerID); viewer != nil {
			viewer.SendInventory([]inventory.Folder{folder}, filling[folder.ID])
		}
	}
	for _, item := range change.Removed {
		if viewer := viewerOf(item.Permissions.OwnerID); viewer != nil {
			viewer.SendItemsGone(item.ID)
		}
	}
	return all
}

// tellOfReturn tells each owner once a minute at most, which leaves room in their offline box.
func (s *Server) tellOfReturn(r building.Returned) {
	if !s.returnsTold.Take(r.Owner, allowance.Rate{PerSecond: rate.Every(time.Minute), Burst: 1}, time.Now(), 1) {
		return
	}
	text := fmt.Sprintf("Your object %q was returned from %s to your Lost And Found folder.", r.Name, r.From.Name)
	if r.Objects > 1 {
		text = fmt.Sprintf("%d of your objects were returned from %s to your Lost And Found folder, as the one item %q.", r.Objects, r.From.Name, r.Name)
	}
	message := session.ObjectMessage(world.Speaker{ID: r.From.ID, Name: r.From.Name}, r.From, r.Owner, text)
	s.background.Go(func() { s.post.SendFromObject(s.life, r.Owner, message) })
}
