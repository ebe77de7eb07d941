package archive

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// unknownGrid is the home of a maker of whom an archive gives only the name.
const unknownGrid = "http://unknown.invalid/"

// LoadIAR adds an archive's folders and items to someone's inventory. It adds nothing that an
// earlier load has, so one that was interrupted can be run again. A viewer shows them at its next login.
func (s Service) LoadIAR(ctx context.Context, r io.Reader, owner uuid.UUID, o IAROptions) (report Report, err error) {
	top, err := store.Get(ctx, s.DB, func(q store.Querier) (inventory.Folder, error) {
		return findFolder(ctx, inventory.Read(q, owner), o.Folder)
	})
	if err != nil {
		return report, err
	}
	err = s.withBundle(ctx, r, func(b *bundle) error {
		l := &inventoryLoad{
			Service: s, owner: owner, byResident: o.ByResident, cargo: b.cargo(&report), report: &report,
			folders: map[string]inventory.Folder{inventoryPath: top}, makers: map[uuid.UUID]string{}, renamed: map[uuid.UUID]uuid.UUID{},
		}
		if err := l.read(ctx, b); err != nil {
			return err
		}
		if err := s.DB.Read(ctx, func(q store.Querier) error { return l.vet(ctx, q) }); err != nil {
			return err
		}
		put := asset.PutTrusted
		if o.ByResident {
			put = asset.PutTx
		}
		if err := s.storeCargo(ctx, l.cargo, put, &report); err != nil {
			return err
		}
		return l.store(ctx)
	})
	return report, err
}

type inventoryLoad struct {
	Service
	owner      uuid.UUID
	byResident bool
	cargo      *cargo
	report     *Report

	paths   []string // of the folders, parents first
	items   []filedItem
	makers  map[uuid.UUID]string
	folders map[string]inventory.Folder // as stored, by path
	renamed map[uuid.UUID]uuid.UUID     // the id here of each stored item and folder
}

type filedItem struct {
	inventory.Item
	path      string // of its folder
	makerName string // if the archive has no id for its creator
	makerData string // if it has none for a creator of another grid
}

func (l *inventoryLoad) read(ctx context.Context, b *bundle) error {
	if _, err := b.control(); err != nil {
		return err
	}
	paths := map[string]bool{}
	for _, e := range b.entries {
		if dir, _ := path.Split(e.name); strings.HasPrefix(dir, inventoryPath) {
			if strings.Count(dir, "/") > inventory.MaxDepth {
				return inventory.ErrTooDeep
			}
			for ; dir != inventoryPath && !paths[dir]; dir, _ = path.Split(dir[:len(dir)-1]) {
				l.paths, paths[dir] = append(l.paths, dir), true
			}
		}
	}
	slices.Sort(l.paths)
	files := b.files(inventoryPath)
	if len(files)+len(l.paths) == 0 {
		return agent.Refusal("the archive holds no inventory: it may be a region's")
	} else if len(files)+len(l.paths) > inventory.MaxEntries {
		return inventory.ErrFull
	}
	return inParallel(ctx, files, l.progress("Reading items", len(files)), func(e entry) (func(), error) {
		var file itemFile
		err := readDocument(b, e, &file)
		file.shorten()
		return func() { l.take(&file, e) }, err
	})
}

func (l *inventoryLoad) take(file *itemFile, e entry) {
	item := filedItem{Item: file.item(l.owner)}
	item.path, _ = path.Split(e.name)
	if name, named := strings.CutPrefix(file.CreatorUUID, namedCreator); named && item.Permissions.CreatorID == uuid.Nil {
		item.makerName = name
	} else if item.Permissions.CreatorID == uuid.Nil {
		item.makerData = file.CreatorData
	} else if file.CreatorData != "" {
		l.makers[item.Permissions.CreatorID] = file.CreatorData
	}
	if file.Owner != l.owner && file.Owner != uuid.Nil {
		l.cargo.heirs[file.Owner] = l.owner
	}
	l.items = append(l.items, item)
}

// vet settles each item's creator, asset and rights.
func (l *inventoryLoad) vet(ctx context.Context, q store.Querier) error {
	if err := l.cargo.setApart(ctx, q); err != nil {
		return err
	}
	makers, stilled := map[string]uuid.UUID{"": uuid.Nil}, tally{}
	for i := range l.items {
		item := &l.items[i]
		if _, found := makers[item.makerName]; !found {
			var err error
			if makers[item.makerName], err = l.makerNamed(ctx, q, item.makerName); err != nil {
				return err
			}
		}
		item.Permissions.CreatorID = cmp.Or(item.Permissions.CreatorID, makers[item.makerName])
		item.AssetID = cmp.Or(l.cargo.apart[item.AssetID], item.AssetID)
		if item.AssetType == asset.Object && l.cargo.has(item.AssetID) {
			if err := l.vetObject(&item.Item, stilled); err != nil {
				return err
			}
		}
		if maker := &item.Permissions.CreatorID; item.makerData != "" { // an object has given the true id by now
			*maker = cmp.Or(*maker, uuid.NewSHA1(uuid.NameSpaceURL, []byte(item.makerData)))
			l.makers[*maker] = item.makerData
		}
	}
	l.report.noteTally(stilled)
	if !l.byResident {
		return nil
	}
	err, before := l.cargo.dropUnproven(ctx, q), len(l.items)
	l.items = slices.DeleteFunc(l.items, func(i filedItem) bool {
		return i.HasAsset() && !l.cargo.has(i.AssetID) && !asset.IsBuiltIn(i.AssetID)
	})
	l.report.noteCount("Items that were left out, since the archive does not have all their assets", before-len(l.items))
	return err
}

// makerNamed finds a resident, as OpenSimulator does, or else makes up an id to keep the name by.
func (l *inventoryLoad) makerNamed(ctx context.Context, q store.Querier, name string) (uuid.UUID, error) {
	first, last := account.SplitName(name)
	resident, err := account.Named(ctx, q, first, last)
	if !errors.Is(err, account.ErrNotFound) {
		return resident.ID, err
	}
	id := uuid.NewSHA1(uuid.NameSpaceURL, []byte(namedCreator+name))
	l.makers[id] = unknownGrid + ";" + name
	return id, nil
}

func (l *inventoryLoad) vetObject(item *inventory.Item, stilled tally) error {
	carried, err := l.cargo.get(item.AssetID)
	if err != nil {
		return err
	}
	if objects, _ := prim.ReadXML(carried.Data); objects == nil {
		l.report.note("The object %q is damaged, and cannot be rezzed.", item.Name)
	} else {
		Seal(item, objects)
		stilled.add(Stilled(objects...))
	}
	return nil
}

// Seal takes from an item of another grid the rights that its objects deny.
func Seal(item *inventory.Item, objects []*prim.Object) {
	whole, p := prim.WholeOf(objects...), &item.Permissions
	item.Unfold(whole)
	parts, denied := whole.Seal()
	p.CreatorID, p.Base, p.Next = cmp.Or(p.CreatorID, parts.CreatorID), p.Base&parts.Base, p.Next&^denied
	p.Masks, item.Flags = p.Normal(), item.Flags|uint32(denied)
}

func (l *inventoryLoad) store(ctx context.Context) error {
	if err := l.DB.Write(ctx, func(tx store.Tx) error { return Credit(ctx, tx, l.makers) }); err != nil {
		return err
	}
	if err := inBatches(ctx, l.Service, "Adding folders", l.paths, func(tx store.Tx, dir string) (err error) {
		parent, node := path.Split(dir[:len(dir)-1])
		name, id := parseNode(node)
		l.folders[dir], err = inventory.Edit(tx, l.owner).RestoreFolder(ctx, l.folders[parent], id, name, l.follows())
		l.renamed[id] = l.folders[dir].ID
		return err
	}); err != nil {
		return err
	}
	l.report.Folders = len(l.paths)
	slices.SortStableFunc(l.items, func(a, b filedItem) int { return cmp.Compare(turnOf(a), turnOf(b)) })
	outcomes := map[outcome]int{}
	err := inBatches(ctx, l.Service, "Adding items", l.items, func(tx store.Tx, item filedItem) error {
		result, err := l.add(ctx, tx, item)
		outcomes[result]++
		return err
	})
	l.report.Items = outcomes[added] + outcomes[addedBare]
	l.report.noteCount("Items that were in the inventory already", outcomes[present])
	l.report.noteCount("Items whose assets neither the archive nor this grid has", outcomes[addedBare])
	l.report.noteCount("Links to nothing, which were left out", outcomes[dangling])
	return err
}

// follows reports whether what has been moved counts as present. It does not if a folder was named to load into.
func (l *inventoryLoad) follows() bool { return l.folders[inventoryPath].Type == inventory.Root }

// turnOf puts links after all that they may point at.
func turnOf(item filedItem) int {
	if item.AssetType.IsLink() {
		return 1
	}
	return 0
}

type outcome uint8

const (
	added outcome = iota
	addedBare
	present
	dangling
)

func (l *inventoryLoad) add(ctx context.Context, tx store.Tx, item filedItem) (result outcome, err error) {
	edit, found := inventory.Edit(tx, l.owner), true
	if item.FolderID = l.folders[item.path].ID; item.AssetType.IsLink() {
		item.AssetID = cmp.Or(l.renamed[item.AssetID], item.AssetID)
	}
	switch {
	case item.AssetType == asset.Link:
		_, err = edit.Source(ctx, item.AssetID)
	case item.AssetType == asset.FolderLink:
		_, err = edit.Folder(ctx, item.AssetID)
	case item.HasAsset() && !l.cargo.has(item.AssetID):
		found, err = asset.Exists(ctx, tx, item.AssetID)
	}
	if errors.Is(err, inventory.ErrNoItem) || errors.Is(err, inventory.ErrNoFolder) {
		return dangling, nil
	} else if err != nil {
		return result, err
	}
	id, isNew, err := edit.RestoreItem(ctx, item.Item, l.follows())
	switch l.renamed[item.ID] = id; {
	case !isNew || err != nil:
		return present, err
	case !found:
		result = addedBare
	}
	item.ID = id
	return result, ActivateGesture(ctx, edit, item.Item)
}
