package hypergrid

import (
	"context"
	"errors"
	"net/url"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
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
	if id := agent.ParseID(form.Get("AssetID")); id != uuid.Nil {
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
			if err := s.carries(ctx, id); err != nil && !errors.Is(err, inventory.ErrNoItem) {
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
	folder, err := r.movableFolder(ctx, agent.ParseID(form.Get("ID")))
	if err != nil {
		return err
	}
	folder.Name = form.Get("Name")
	return r.edit.UpdateFolder(ctx, folder)
}

func (r repacking) moveFolder(ctx context.Context, form url.Values) error {
	return r.moveFolderTo(ctx, agent.ParseID(form.Get("ID")), agent.ParseID(form.Get("ParentID")))
}

func (r repacking) moveFolderTo(ctx context.Context, id, parent uuid.UUID) error {
	if _, err := r.movableFolder(ctx, id); err != nil {
		return err
	}
	to, err := r.insideOr(ctx, parent, inventory.Trash)
	if err == nil {
		err = r.edit.MoveFolder(ctx, id, parent)
	}
	if err != nil {
		return err
	}
	return r.noteMove(ctx, id, to)
}

func (r repacking) moveItemTo(ctx context.Context, id, folder uuid.UUID) error {
	if _, err := r.movableItem(ctx, id); err != nil {
		return err
	}
	to, err := r.insideOr(ctx, folder, inventory.Trash)
	if err == nil {
		_, err = r.edit.MoveItem(ctx, id, folder, "")
	}
	if err != nil {
		return err
	}
	return r.noteMove(ctx, id, to)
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
				err = r.useUp(ctx, item.ID)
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
	discarded, err := r.view.Discarded(ctx, id, item.FolderID)
	if err == nil && discarded == uuid.Nil {
		err = r.carries(ctx, id)
	}
	if err != nil {
		return err
	}
	return r.useUp(ctx, id)
}

// useUp is the one change that a visited grid can make to the stored outfit: its owner would
// otherwise come home wearing what they have left there.
func (r repacking) useUp(ctx context.Context, id uuid.UUID) error {
	if err := errors.Join(r.edit.LeaveOutOfOutfit(ctx, id), building.TakeOffStored(ctx, r.tx, r.owner, id)); err != nil {
		return err
	}
	item, err := r.edit.RemoveItem(ctx, id)
	if err != nil {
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
