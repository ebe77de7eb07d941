package hypergrid

import (
	"context"
	"errors"
	"maps"
	"net/url"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// sendChanges tells the home of each change since the last time. One that it refuses stays here.
// What has been used up goes first, since the visitor would have two if they left before it had.
// Ending patience stops it only between two items or while assets go, so that no answer of the home's is missed.
func (l *luggage) sendChanges(ctx, patience context.Context) (err error) {
	local, err := store.Get(ctx, l.service.config.DB, func(q store.Querier) (inventory.Tree, error) { return inventory.Read(q, l.owner.ID).Tree(ctx) })
	if err != nil {
		return err
	}
	l.atHome.passOver(local)
	changed, gone := l.atHome.changesIn(local)
	if len(changed.Folders)+len(changed.Items)+len(gone) == 0 {
		return nil
	}
	defer func() {
		err = errors.Join(err, commit(context.WithoutCancel(ctx), l.service.config.DB, l.saveDigests()))
	}()
	usedUp := maps.Clone(gone)
	maps.DeleteFunc(usedUp, func(_ uuid.UUID, entry digest) bool { return !entry.NoCopy })
	maps.DeleteFunc(gone, func(_ uuid.UUID, entry digest) bool { return entry.NoCopy })
	if err := l.sendDeletions(ctx, usedUp); err != nil {
		return err
	}
	for _, folder := range changed.Folders {
		if err := unlessRefused(l.sendFolder(ctx, folder)); err != nil {
			return err
		}
	}
	for _, item := range changed.Items {
		if err := unlessRefused(l.sendItem(ctx, patience, item, local.Folders[0])); err != nil {
			return err
		}
	}
	return l.sendDeletions(ctx, gone)
}

// sendDeletions remembers an item that cannot be copied for as long as its home will not delete it, as
// OpenSimulator never does. It would otherwise come again with each visit.
func (l *luggage) sendDeletions(ctx context.Context, gone digests) error {
	for id, entry := range gone {
		method, list := "DELETEITEMS", "ITEMS[]"
		if entry.Folder {
			method, list = "DELETEFOLDERS", "FOLDERS[]"
		}
		if l.undeleted[id] {
			continue
		}
		switch _, err := l.ask(ctx, method, url.Values{list: {id.String()}}); {
		case unlessRefused(err) != nil:
			return err
		case err != nil && entry.NoCopy:
			l.undeleted[id] = true
		default:
			delete(l.atHome, id)
		}
	}
	return nil
}

func unlessRefused(err error) error {
	if errors.Is(err, errSuitcaseRefused) {
		return nil
	}
	return err
}

func (l *luggage) sendFolder(ctx context.Context, folder inventory.Folder) error {
	methods := []string{"ADDFOLDER"}
	if _, known := l.atHome[folder.ID]; known {
		methods = []string{"MOVEFOLDER", "UPDATEFOLDER"}
	}
	for _, method := range methods {
		if _, err := l.ask(ctx, method, wire.FolderFields(folder)); err != nil {
			return err
		}
	}
	l.atHome[folder.ID] = folderDigest(folder)
	return nil
}

// sendItem sends the assets first, so that the home never has an item without them.
func (l *luggage) sendItem(ctx, patience context.Context, item inventory.Item, root inventory.Folder) error {
	var passes bool
	var creator string
	var atHome inventory.Item
	if err := l.service.withCustoms(patience, l.owner.ID, func(c customs) (err error) {
		if passes, err = c.passes(ctx, item); err == nil {
			creator, err = c.creatorData(ctx, item.Permissions.CreatorID)
		}
		if err == nil {
			atHome, err = c.flagged(ctx, item)
		}
		return err
	}); err != nil {
		return err
	}
	_, known := l.atHome[item.ID]
	asItCame := known && l.courier.isPromised(item.AssetID) // the home has that asset, whoever made it
	if !passes && !asItCame {
		l.holdBack(item, "its maker has not allowed it to be exported")
		return nil
	}
	method := "ADDITEM"
	if known {
		method = "UPDATEITEM"
	}
	var err error
	if item.HasAsset() {
		if atHome.AssetID, err = l.courier.idAtHome(ctx, item.AssetID); err == nil && atHome.AssetID == item.AssetID && passes {
			err = l.courier.push(patience, item)
		}
	}
	if errors.Is(err, errWithheld) { // the home would have an item with nothing in it
		l.holdBack(item, "this grid lets no such things leave")
		return nil
	} else if err == nil {
		fields := wire.ItemFields(atHome, creator)
		_, err = l.ask(ctx, method, fields)
		if errors.Is(err, errSuitcaseRefused) && !known && !item.AssetType.IsLink() { // its folder is outside the suitcase
			fields.Set("Folder", root.ID.String())
			_, err = l.ask(ctx, method, fields)
		}
	}
	switch refused := errors.Is(err, errSuitcaseRefused); {
	case refused && !known && !item.AssetType.IsLink():
		l.tellStaying(item, "your home grid would not take it")
	case err == nil || refused: // the home has the last word on the outfit and on its own items
		l.atHome[item.ID] = itemDigest(item)
	}
	return err
}

// holdBack keeps here an item that may not leave. If it cannot be copied and the home has it too, the
// change is dropped instead, or there would be two.
func (l *luggage) holdBack(item inventory.Item, why string) {
	if !l.atHome[item.ID].NoCopy {
		l.tellStaying(item, why)
		return
	}
	l.atHome[item.ID] = itemDigest(item)
	l.tellOnce(item.ID, "Changes to "+item.Name+" last only for this visit, since "+why+".")
}

func (l *luggage) tellStaying(item inventory.Item, why string) {
	l.tellOnce(item.ID, item.Name+" stays on this grid, since "+why+". You will have it whenever you are here.")
}

func (l *luggage) tellOnce(about uuid.UUID, text string) {
	if !l.told[about] {
		l.told[about] = true
		l.service.alert(l.owner.ID, text)
	}
}
