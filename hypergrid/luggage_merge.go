package hypergrid

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
)

// digests say what a home holds: for each id, what it is and a hash of its fields.
type digests map[uuid.UUID]digest

type digest struct {
	Folder bool   `json:",omitempty"`
	NoCopy bool   `json:",omitempty"`
	Hash   uint64 `json:"H"`
}

func hashOf(text string) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash does not fail
	return hash.Sum64()
}

func folderDigest(f inventory.Folder) digest {
	return digest{Folder: true, Hash: hashOf(f.ParentID.String() + f.Name)}
}

func itemDigest(i inventory.Item) digest {
	return digest{NoCopy: isUnique(i), Hash: hashOf(fmt.Sprint(i))}
}

// isUnique reports whether an item is used up by being rezzed or given away.
func isUnique(i inventory.Item) bool { return i.HasAsset() && !i.Allows(permission.Copy) }

// install makes the inventory a copy of what a home holds, with the changes that it has not been sent.
func (l *luggage) install(ctx context.Context, tx store.Tx, home inventory.Tree) error {
	edit := inventory.Edit(tx, l.owner.ID)
	local, err := edit.Tree(ctx)
	if err != nil {
		return err
	}
	was, err := loadDigests(ctx, tx, l.owner.ID)
	if err != nil {
		return err
	}
	was.passOver(local)
	unsent, gone := was.changesIn(local)
	replaced := map[uuid.UUID]bool{}
	for id := range gone {
		replaced[id] = true
	}
	for _, item := range unsent.Items {
		replaced[item.ID] = true
	}
	for _, folder := range unsent.Folders {
		replaced[folder.ID] = true
	}
	if err := building.ForgetAttachments(ctx, tx, l.owner.ID); err != nil {
		return err
	}
	installed, err := edit.Replace(ctx, merge(home, unsent, replaced))
	if err != nil {
		return err
	}
	now := digests{}
	for _, folder := range installed.Folders {
		now[folder.ID] = folderDigest(folder)
	}
	for _, item := range installed.Items {
		now[item.ID] = itemDigest(item)
	}
	for id := range replaced {
		if delete(now, id); was[id] != (digest{}) {
			now[id] = was[id]
		}
	}
	l.atHome = now
	return execute(ctx, tx, l.saveDigests())
}

// merge puts unsent folders and items into a home's tree: at the top, if their folders are not there.
func merge(home, unsent inventory.Tree, replaced map[uuid.UUID]bool) inventory.Tree {
	if len(home.Folders) == 0 {
		home.Folders = []inventory.Folder{{ID: uuid.New(), Name: "My Suitcase", Type: inventory.Root}}
	}
	top := home.Folders[0].ID
	home.Folders = slices.DeleteFunc(home.Folders, func(f inventory.Folder) bool { return replaced[f.ID] && f.ID != top })
	home.Items = slices.DeleteFunc(home.Items, func(i inventory.Item) bool { return replaced[i.ID] })
	present := map[uuid.UUID]bool{}
	for _, folder := range slices.Concat(home.Folders, unsent.Folders) {
		present[folder.ID] = true
	}
	for _, folder := range unsent.Folders {
		if !present[folder.ParentID] {
			folder.ParentID = top
		}
		home.Folders = append(home.Folders, folder)
	}
	for _, item := range unsent.Items {
		if !present[item.FolderID] {
			item.FolderID = top
		}
		home.Items = append(home.Items, item)
	}
	return home
}

// passOver counts stand-ins for folders, and the links in them, as sent. OpenSimulator would add the
// links to the stored outfit, and never remove those that they replace.
func (d digests) passOver(local inventory.Tree) {
	standIns := map[uuid.UUID]bool{}
	for _, folder := range local.Folders {
		if folder.ParentID == uuid.Nil {
			standIns[folder.ID], d[folder.ID] = folder.Type != inventory.Root, folderDigest(folder)
		}
	}
	for _, item := range local.Items {
		if standIns[item.FolderID] && item.AssetType.IsLink() {
			d[item.ID] = itemDigest(item)
		}
	}
}

// changesIn returns what is new or different in an inventory, and what is no longer in it.
func (d digests) changesIn(local inventory.Tree) (changed inventory.Tree, gone digests) {
	gone = maps.Clone(d)
	for _, folder := range local.Folders {
		if delete(gone, folder.ID); d[folder.ID] != folderDigest(folder) {
			changed.Folders = append(changed.Folders, folder)
		}
	}
	for _, item := range local.Items {
		if delete(gone, item.ID); d[item.ID].Hash != itemDigest(item).Hash {
			changed.Items = append(changed.Items, item)
		}
	}
	return changed, gone
}

func loadDigests(ctx context.Context, q store.Querier, owner uuid.UUID) (d digests, err error) {
	var text []byte
	if err = q.QueryRowContext(ctx, `SELECT at_home FROM luggage WHERE owner_id = $1`, owner).Scan(&text); errors.Is(err, sql.ErrNoRows) {
		return digests{}, nil
	} else if err == nil {
		err = json.Unmarshal(text, &d)
	}
	return d, err
}

func (l *luggage) saveDigests() statement {
	text, _ := json.Marshal(l.atHome) // ids and numbers always can be
	return do(`INSERT INTO luggage (owner_id, at_home) VALUES ($1, $2) ON CONFLICT (owner_id) DO UPDATE SET at_home = $2`, l.owner.ID, string(text))
}
