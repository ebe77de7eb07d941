package session

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// Inventories handles what a viewer does with its inventory, and with the assets that it names.
type Inventories struct {
	Service *inventory.Service
	Uploads *upload.Service
	// GridURL is written into landmarks, so that they work from other grids.
	GridURL string
	// Notify calls ShowNotice wherever on the grid its agent is, and reports whether they are online.
	Notify func(context.Context, GiftNotice) bool
	// Expect may refuse a gift before anything is given.
	Expect func(ctx context.Context, from uuid.UUID, m InstantMessage) error
	// Hides reports whether someone keeps a friend from knowing when they are online.
	Hides func(ctx context.Context, owner, from uuid.UUID) bool
}

// Route adds the handlers.
func (v Inventories) Route(r *Router) {
	v.routeFolders(r)
	v.routeItems(r)
	v.routeGestures(r)
	v.routeGifts(r)
	register(r, v.receiveAsset)
	Aside(r, v.fetchItems)
	Aside(r, v.fetchFolder)
}

// Settle waits, for a few seconds at most, until the client's messages so far have been acted on.
// Clients take a datagram's acknowledgement to mean "done", and at once read over HTTP.
func (c *Client) Settle(ctx context.Context) {
	const patience = 5 * time.Second
	done := make(chan struct{})
	c.errands.add(func(context.Context) { close(done) })
	select {
	case <-done:
	case <-ctx.Done():
	case <-time.After(patience):
	}
}

// A change is one part of a request, which a viewer has already made in its own copy.
type change struct {
	subject uuid.UUID // an item or a folder
	make    func(inventory.Editor) error
}

// apply makes changes in one commit. If one is refused it makes the others by themselves, and shows
// the viewer what the refused one's subject is really like.
func (v Inventories) apply(ctx context.Context, s *Session, changes ...change) error {
	err := v.Service.Edit(ctx, s.Agent.ID, func(e inventory.Editor) error {
		for _, c := range changes {
			if err := c.make(e); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case err == nil:
		return nil
	case len(changes) == 1:
		return errors.Join(err, v.correct(ctx, s, changes[0].subject))
	}
	var first error
	for _, c := range changes {
		first = cmp.Or(first, v.apply(ctx, s, c))
	}
	return first
}

// applyEach is apply for a request that asks for one change in each of its blocks.
func applyEach[B any](ctx context.Context, v Inventories, s *Session, blocks []B, read func(B) change) error {
	changes := make([]change, len(blocks))
	for i, block := range blocks {
		changes[i] = read(block)
	}
	return v.apply(ctx, s, changes...)
}

// correct tells the viewer the true state of an item or a folder, if it has one with that id.
func (v Inventories) correct(ctx context.Context, s *Session, id uuid.UUID) error {
	return v.Service.View(ctx, s.Agent.ID, func(view inventory.View) error {
		item, err := view.Item(ctx, id)
		if err == nil {
			s.SendInventory(nil, []inventory.Item{item})
		}
		if !errors.Is(err, inventory.ErrNoItem) {
			return err
		}
		folder, err := view.Folder(ctx, id)
		if err == nil {
			s.SendInventory([]inventory.Folder{folder}, nil)
		}
		return unlessGone(err)
	})
}

// unlessGone drops the error of looking for, or removing, what is not there.
func unlessGone(err error) error {
	if errors.Is(err, inventory.ErrNoItem) || errors.Is(err, inventory.ErrNoFolder) {
		return nil
	}
	return err
}

func (v Inventories) routeFolders(r *Router) {
	Aside(r, func(ctx context.Context, s *Session, m *msg.CreateInventoryFolder) error {
		want := m.FolderData
		return v.apply(ctx, s, change{want.FolderID, func(e inventory.Editor) error {
			_, err := e.AddFolder(ctx, inventory.Folder{ID: want.FolderID, ParentID: want.ParentID, Name: want.Name, Type: inventory.FolderType(want.Type)})
			return err
		}})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.UpdateInventoryFolder) error {
		return applyEach(ctx, v, s, m.FolderData, func(b msg.UpdateInventoryFolderFolderData) change {
			return change{b.FolderID, func(e inventory.Editor) error {
				return e.UpdateFolder(ctx, inventory.Folder{ID: b.FolderID, ParentID: b.ParentID, Name: b.Name, Type: inventory.FolderType(b.Type)})
			}}
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.MoveInventoryFolder) error {
		return applyEach(ctx, v, s, m.InventoryData, func(b msg.MoveInventoryFolderInventoryData) change {
			return change{b.FolderID, func(e inventory.Editor) error { return e.MoveFolder(ctx, b.FolderID, b.ParentID) }}
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.RemoveInventoryFolder) error {
		return applyEach(ctx, v, s, m.FolderData, func(b msg.RemoveInventoryFolderFolderData) change {
			return removeFolder(ctx, b.FolderID)
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.RemoveInventoryObjects) error {
		var changes []change
		for _, b := range m.FolderData {
			changes = append(changes, removeFolder(ctx, b.FolderID))
		}
		for _, b := range m.ItemData {
			changes = append(changes, removeItem(ctx, b.ItemID))
		}
		return v.apply(ctx, s, changes...)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.PurgeInventoryDescendents) error {
		id := m.InventoryData.FolderID
		return v.apply(ctx, s, change{id, func(e inventory.Editor) error { return unlessGone(e.Purge(ctx, id)) }})
	})
}

func removeFolder(ctx context.Context, id uuid.UUID) change {
	return change{id, func(e inventory.Editor) error { return unlessGone(e.RemoveFolder(ctx, id)) }}
}

func removeItem(ctx context.Context, id uuid.UUID) change {
	return change{id, func(e inventory.Editor) error {
		_, err := e.RemoveItem(ctx, id)
		return unlessGone(err)
	}}
}
