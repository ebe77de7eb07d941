package hypergrid

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	errNotAllowed = agent.Refusal("A visited grid may not do that.")
	// entryOverhead counts against maxCarried for each change, which allows a journey 32,768.
	entryOverhead = 32 << 10
)

// A repacking is one change to a suitcase. Nothing is ever destroyed: what is deleted goes to the trash
// or, if it cannot be copied, becomes a Forfeit.
type repacking struct {
	suitcase
	edit inventory.Editor
	tx   store.Tx
	from visit
	// claimed has the asset of the item that is brought, if the visit exposes it. Unproven has it if
	// the item must not come to.
	claimed  claims
	unproven []uuid.UUID
}

var suitcaseWrites = map[string]func(repacking, context.Context, url.Values) error{
	"ADDFOLDER":     repacking.addFolder,
	"UPDATEFOLDER":  repacking.updateFolder,
	"MOVEFOLDER":    repacking.moveFolder,
	"DELETEFOLDERS": repacking.deleteFolders,
	"ADDITEM":       repacking.putItem,
	"UPDATEITEM":    repacking.putItem,
	"MOVEITEMS":     repacking.moveItems,
	"DELETEITEMS":   repacking.deleteItems,
}

func (s *Service) repack(ctx context.Context, visits []visit, owner uuid.UUID, method string, form url.Values) (err error) {
	write, from := suitcaseWrites[method], visits[len(visits)-1] // a giver, unless the owner is there
	if i := slices.IndexFunc(visits, func(v visit) bool { return v.who.ID == owner }); i >= 0 {
		from = visits[i]
	}
	if write == nil {
		return errNotAllowed
	} else if err := s.charge(from, entryOverhead); err != nil {
		return err
	}
	var unproven []uuid.UUID
	claimed := claims{}
	if id := parseID(form.Get("AssetID")); id != uuid.Nil {
		claimed[id] = toPublic
		unproven, err = s.unproven(ctx, visits, []dependency.Need{{ID: id}})
		err = errors.Join(err, s.grantExposed(ctx, visits, claimed))
	}
	var opened map[opening]bool
	if err == nil {
		err = s.withCustoms(ctx, owner, func(c customs) error {
			opened = c.opened
			return suitcase{c, inventory.Read(c.q, owner)}.inspect(ctx, form)
		})
	}
	if err != nil {
		return err
	}
	return s.config.DB.Write(ctx, func(tx store.Tx) error {
		edit := inventory.Edit(tx, owner)
		c := s.customs(tx, owner)
		c.opened = opened
		return write(repacking{suitcase{c, edit.View}, edit, tx, from, claimed, unproven}, ctx, form)
	})
}

// inspect has customs open the objects that a change concerns. That can take long, and so is done
// before the write, for which everyone else waits.
func (s suitcase) inspect(ctx context.Context, form url.Values) error {
	for _, field := range []string{"ID", "IDLIST[]", "ITEMS[]"} {
		ids, err := namedIDs(form[field])
		if err != nil {
			return err
		}
		for _, id := range ids {
			if _, err := s.packed(ctx, id); err != nil && !errors.Is(err, inventory.ErrNoItem) {
				return err
			}
		}
	}
	item, _, _ := wire.ParseItem(form) // most changes bring none, and the write refuses a bad one
	_, err := s.passes(ctx, item)
	return err
}

func (r repacking) addFolder(ctx context.Context, form url.Values) error {
	folder, err := wire.ParseFolder(form)
	if err != nil {
		return errNotAllowed
	}
	if _, err = r.inside(ctx, folder.ParentID); err == nil {
		_, err = r.edit.AddFolder(ctx, folder)
	}
	return err
}

func (r repacking) updateFolder(ctx context.Context, form url.Values) error {
	folder, err := r.inside(ctx, parseID(form.Get("ID")))
	if err != nil {
		return err
	}
	folder.Name = form.Get("Name")
	return r.edit.UpdateFolder(ctx, folder)
}

func (r repacking) moveFolder(ctx context.Context, form url.Values) error {
	return r.moveFolderTo(ctx, parseID(form.Get("ID")), parseID(form.Get("ParentID")))
}

func (r repacking) moveFolderTo(ctx context.Context, id, parent uuid.UUID) error {
	_, err := r.inside(ctx, id)
	if err == nil {
		_, err = r.insideOr(ctx, parent, inventory.Trash)
	}
	if err != nil {
		return err
	}
	return r.edit.MoveFolder(ctx, id, parent)
}

func (r repacking) moveItemTo(ctx context.Context, id, folder uuid.UUID) error {
	_, err := r.packed(ctx, id)
	if err == nil {
		_, err = r.insideOr(ctx, folder, inventory.Trash)
	}
	if err == nil {
		_, err = r.edit.MoveItem(ctx, id, folder, "")
	}
	return err
}

func (r repacking) moveItems(ctx context.Context, form url.Values) error {
	ids, idsErr := namedIDs(form["IDLIST[]"])
	folders, err := namedIDs(form["DESTLIST[]"])
	if err != nil || idsErr != nil || len(ids) != len(folders) {
		return errNotAllowed
	}
	for i, id := range ids {
		if err := r.moveItemTo(ctx, id, folders[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r repacking) deleteFolders(ctx context.Context, form url.Values) error {
	return r.discard(ctx, form["FOLDERS[]"], r.deleteFolder)
}

func (r repacking) deleteItems(ctx context.Context, form url.Values) error {
	return r.discard(ctx, form["ITEMS[]"], r.deleteItem)
}

// deleteFolder treats what a folder holds as deleteItem would, since a grid may name either first.
func (r repacking) deleteFolder(ctx context.Context, id, trash uuid.UUID) error {
	if _, err := r.inside(ctx, id); err != nil {
		return err
	}
	folders, err := r.view.Subtree(ctx, id)
	for _, folder := range folders {
		contents, err := r.contents(ctx, folder.ID)
		for _, item := range contents.Items {
			if err == nil && isUnique(item) {
				err = r.useUp(ctx, item)
			}
		}
		if err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	return r.moveFolderTo(ctx, id, trash)
}

// deleteItem also finds a unique item in the trash, since a Skerry lets its owner use what they
// have only just put there.
func (r repacking) deleteItem(ctx context.Context, id, trash uuid.UUID) error {
	item, err := r.view.Item(ctx, id)
	if err != nil {
		return err
	} else if !isUnique(item) {
		return r.moveItemTo(ctx, id, trash)
	}
	path, err := r.view.Path(ctx, item.FolderID)
	if err == nil && !slices.ContainsFunc(path, func(f inventory.Folder) bool { return f.ID == trash }) {
		_, err = r.packed(ctx, id)
	}
	if err != nil {
		return err
	}
	return r.useUp(ctx, item)
}

func (r repacking) useUp(ctx context.Context, item inventory.Item) error {
	if err := r.refuseWorn(ctx, item.ID); err != nil {
		return err
	} else if _, err := r.edit.RemoveItem(ctx, item.ID); err != nil {
		return err
	}
	return r.forfeit(ctx, item)
}

func (r repacking) discard(ctx context.Context, named []string, move func(ctx context.Context, id, to uuid.UUID) error) error {
	trash, trashErr := r.folderFor(ctx, inventory.Trash)
	ids, err := namedIDs(named)
	err = errors.Join(err, trashErr)
	for _, id := range ids {
		if err == nil {
			err = move(ctx, id, trash.ID)
		}
	}
	return err
}

// putItem adds an item, or changes one that is packed as far as its owner could.
func (r repacking) putItem(ctx context.Context, form url.Values) error {
	item, creatorData, err := wire.ParseItem(form)
	if err != nil || item.Permissions.OwnerID != r.owner {
		return errNotAllowed
	}
	folder, err := r.insideOr(ctx, item.FolderID, inventory.Trash, inventory.CurrentOutfit)
	switch {
	case err != nil:
		return err
	case folder.Type == inventory.CurrentOutfit && item.AssetType.IsLink():
		return nil // a viewer cannot change clothes without this, but the change lasts only for the journey
	case folder.Type == inventory.CurrentOutfit:
		return errNotAllowed
	}
	old, err := r.packed(ctx, item.ID)
	switch {
	case err == nil:
		err = r.replace(ctx, old, item)
	case errors.Is(err, inventory.ErrNoItem):
		err = r.add(ctx, item)
	}
	if err != nil {
		return err
	}
	return errors.Join(r.from.markUnproven(ctx, r.tx, item.ID, r.unproven), r.service.noteCreator(ctx, r.tx, item.Permissions.CreatorID, creatorData))
}

// assetOf says what the asset id of an item from abroad means here.
func (r repacking) assetOf(ctx context.Context, item inventory.Item) (uuid.UUID, error) {
	if !item.HasAsset() {
		return item.AssetID, nil
	}
	r.claimed.add(item.AssetID, item.AssetType)
	renamed, err := r.service.admitFrom(ctx, r.tx, r.from, r.claimed)
	return renamed.of(item.AssetID), err
}

func (r repacking) add(ctx context.Context, item inventory.Item) (err error) {
	if item.AssetID, err = r.assetOf(ctx, item); err != nil {
		return err
	}
	if taken, err := inventory.ItemExists(ctx, r.tx, item.ID); err != nil {
		return err
	} else if taken {
		return errNotAllowed
	}
	// It has been abroad, and must not vanish from sight there for want of the right to go.
	if passes, err := r.passes(ctx, item); err != nil {
		return err
	} else if !passes {
		item.Permissions.Base |= permission.Export
		item.Permissions.Owner |= permission.Export
	}
	_, err = r.edit.AddItem(ctx, item)
	return err
}

// refuseWorn leaves what is worn as it is: that is the stored outfit.
func (r repacking) refuseWorn(ctx context.Context, id uuid.UUID) error {
	worn, err := r.view.CurrentOutfit(ctx)
	if slices.ContainsFunc(worn, func(item inventory.Item) bool { return item.ID == id }) {
		return errNotAllowed
	}
	return err
}

func (r repacking) replace(ctx context.Context, old, item inventory.Item) error {
	err := r.refuseWorn(ctx, old.ID)
	edited := old.Edited(item)
	edited.FolderID, item.AssetType = item.FolderID, old.AssetType
	if err == nil && old.AssetID != item.AssetID && old.HasAsset() && old.Allows(permission.Modify) {
		edited.Flags = item.Flags
		edited.AssetID, err = r.assetOf(ctx, item)
	}
	if err == nil && edited.AssetID != old.AssetID {
		err = r.keepEarlier(ctx, old)
	}
	if err == nil {
		_, err = r.edit.SetItem(ctx, edited)
	}
	return err
}

// keepEarlier keeps an item as it was, in case the visited grid has spoilt it.
func (r repacking) keepEarlier(ctx context.Context, old inventory.Item) error {
	if isUnique(old) {
		return r.forfeit(ctx, old)
	}
	trash, err := r.folderFor(ctx, inventory.Trash)
	if old.ID, old.FolderID = uuid.Nil, trash.ID; err == nil {
		_, err = r.edit.AddItem(ctx, old)
	}
	return err
}
