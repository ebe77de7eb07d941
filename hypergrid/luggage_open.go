package hypergrid

import (
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// maxLuggage is the most folders and items that are copied from a suitcase, the shallowest first.
	maxLuggage        = 20_000
	foldersPerRequest = 32
)

// An unpacking reads a suitcase from its home.
type unpacking struct {
	*luggage
	inventory.Tree
	seen   map[uuid.UUID]bool
	makers map[uuid.UUID]string
}

// open copies the suitcase. If that fails the visitor still gets an inventory to put things in.
func (l *luggage) open(ctx context.Context) error {
	u := unpacking{luggage: l, seen: map[uuid.UUID]bool{uuid.Nil: true}, makers: map[uuid.UUID]string{}}
	err := u.read(ctx)
	if err == nil {
		err = u.admit(ctx)
	}
	if err != nil {
		if u.Tree = (inventory.Tree{}); l.atHome != nil {
			text, _ := agent.Explain(err)
			l.tellOnce(uuid.Nil, text) // at the second try, when the visitor is here to be told
			return err
		}
	}
	for _, item := range u.Items {
		if item.HasAsset() {
			l.courier.promise([]dependency.Need{{ID: item.AssetID}}, false)
		}
	}
	err = errors.Join(err, l.service.config.DB.Write(ctx, func(tx store.Tx) error {
		return errors.Join(l.install(ctx, tx, u.Tree), l.service.noteCreators(ctx, tx, u.makers))
	}))
	l.opened = err == nil
	return err
}

// admit gives the items the asset ids that they have here.
func (u *unpacking) admit(ctx context.Context) error {
	claimed := claims{}
	for _, item := range u.Items {
		if item.HasAsset() {
			claimed.add(item.AssetID, item.AssetType)
		}
	}
	if len(claimed) == 0 {
		return nil
	}
	r, err := u.courier.admit(ctx, claimed)
	for i, item := range u.Items {
		if item.HasAsset() {
			u.Items[i].AssetID = r.of(item.AssetID)
		}
	}
	return err
}

func (l *luggage) ask(ctx context.Context, method string, form url.Values) (wire.Node, error) {
	return l.service.inventory(ctx, l.url, l.owner.ID, method, form)
}

func (u *unpacking) read(ctx context.Context) error {
	answer, err := u.ask(ctx, "GETROOTFOLDER", url.Values{})
	if err != nil {
		return err
	} else if !u.addFolder(answer.Child("folder"), uuid.Nil) {
		return agent.Refusal("Your home grid shows no suitcase.")
	}
	u.Folders[0].Type, u.Folders[0].ParentID = inventory.Root, uuid.Nil
	// A Skerry keeps these two outside the suitcase. OpenSimulator's are within it, and so come anyway.
	for _, t := range []inventory.FolderType{inventory.CurrentOutfit, inventory.Trash} {
		if answer, err := u.ask(ctx, "GETFOLDERFORTYPE", url.Values{"TYPE": {strconv.Itoa(int(t))}}); err == nil {
			u.addFolder(answer.Child("folder"), uuid.Nil)
		}
	}
	if u.openedWith = u.outfitFolder.Load(); u.openedWith != nil && u.isNew(u.openedWith.ID) {
		u.Folders = append(u.Folders, *u.openedWith)
	}
	for next := 0; next < len(u.Folders) && !u.full(); {
		some := u.Folders[next:min(next+foldersPerRequest, len(u.Folders))]
		if err := u.readFolders(ctx, some); err != nil {
			return err
		}
		next += len(some)
	}
	return u.readWorn(ctx)
}

func joinIDs(ids []uuid.UUID) string { return strings.Join(uuid.UUIDs(ids).Strings(), ",") }

func (u *unpacking) readFolders(ctx context.Context, folders []inventory.Folder) error {
	var ids []uuid.UUID
	for _, folder := range folders {
		ids = append(ids, folder.ID)
	}
	answer, err := u.ask(ctx, "GETMULTIPLEFOLDERSCONTENT", url.Values{"FOLDERS": {joinIDs(ids)}, "COUNT": {strconv.Itoa(len(ids))}})
	for _, id := range ids {
		listing := answer.Child("F_" + id.String())
		for _, record := range listing.Child("FOLDERS").Children {
			u.addFolder(record, id)
		}
		for _, record := range listing.Child("ITEMS").Children {
			u.addItem(record)
		}
	}
	return err
}

// readWorn adds the items that links point at, which lie in folders that the home does not show.
func (u *unpacking) readWorn(ctx context.Context) error {
	var ids []uuid.UUID
	for _, item := range u.Items {
		if item.AssetType == asset.Link && !u.seen[item.AssetID] && len(ids) < maxNamed {
			ids = append(ids, item.AssetID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	answer, err := u.ask(ctx, "GETMULTIPLEITEMS", url.Values{"ITEMS": {joinIDs(ids)}, "COUNT": {strconv.Itoa(len(ids))}})
	for _, record := range answer.Children {
		u.addItem(record)
	}
	return err
}

// full allows for the null id, which is seen from the start.
func (u *unpacking) full() bool { return len(u.seen) > maxLuggage }

func (u *unpacking) isNew(id uuid.UUID) bool {
	isNew := !u.seen[id] && !u.full()
	if isNew {
		u.seen[id] = true
	}
	return isNew
}

// addFolder takes the parent from where the folder was listed, if it was.
func (u *unpacking) addFolder(record wire.Node, listedIn uuid.UUID) (added bool) {
	folder, err := wire.ParseFolder(record.Fields())
	if added = err == nil && u.isNew(folder.ID); added {
		if listedIn != uuid.Nil {
			folder.ParentID = listedIn
		}
		u.Folders = append(u.Folders, folder)
	}
	return added
}

func (u *unpacking) addItem(record wire.Node) {
	item, creatorData, err := wire.ParseItem(record.Fields())
	if err == nil && item.Permissions.OwnerID == u.owner.ID && u.isNew(item.ID) {
		u.Items, u.makers[item.Permissions.CreatorID] = append(u.Items, item), creatorData
	}
}
