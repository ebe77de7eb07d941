package archive

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// IAROptions are those of loading and saving an inventory.
type IAROptions struct {
	// Folder is a path such as "Clothing/Hats": the folder to save, or to load into. Empty is the root.
	Folder string
	// ByResident says that the owner asks, and not the operator. They save only what permissions
	// allow, and their archive is trusted for nothing.
	ByResident bool
}

// findFolder follows a path of names from the root, whatever their letter case.
func findFolder(ctx context.Context, view inventory.View, path string) (inventory.Folder, error) {
	folder, err := view.SystemFolder(ctx, inventory.Root)
	if err != nil {
		return folder, err
	}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		contents, err := view.Contents(ctx, folder.ID)
		if err != nil {
			return folder, err
		}
		named := slices.DeleteFunc(contents.Folders, func(f inventory.Folder) bool { return !strings.EqualFold(f.Name, name) })
		if len(named) == 0 {
			return folder, agent.Refusef("%q has no folder called %q", folder.Name, name)
		} else if len(named) > 1 {
			return folder, agent.Refusef("%q has %d folders called %q", folder.Name, len(named), name)
		}
		folder = named[0]
	}
	return folder, nil
}

// SaveIAR writes one consistent view of someone's inventory. After an error, what was written is
// no archive.
func (s Service) SaveIAR(ctx context.Context, w io.Writer, owner uuid.UUID, o IAROptions) (report Report, err error) {
	if err := s.DB.Write(ctx, func(tx store.Tx) error { return building.RepackWorn(ctx, tx, owner) }); err != nil {
		report.note("What is worn was saved as it was when it was put on: %v.", err)
	}
	err = s.save(ctx, w, func(q store.Querier, p *packer) error {
		addDocument(p, controlFile, &control{Major: 1, Minor: 2, Assets: true})
		save := inventorySave{Service: s, packer: p, q: q, view: inventory.Read(q, owner), people: account.NewLookup(q), report: &report}
		if o.ByResident {
			save.rights = rightsOf(owner, q)
		}
		top, err := findFolder(ctx, save.view, o.Folder)
		if err != nil {
			return err
		}
		if err := save.tree(ctx, top); err != nil {
			return err
		}
		report.noteCount("Items that their permissions keep on this grid", save.withheld)
		return s.addAssets(ctx, q, p, &save.needs, save.rights, &report)
	})
	return report, err
}

type inventorySave struct {
	Service
	packer   *packer
	q        store.Querier
	view     inventory.View
	active   map[uuid.UUID]bool // gestures
	people   account.Lookup
	rights   *rights
	needs    needs
	withheld int
	report   *Report
}

// tree writes a folder and all below it. The root itself is left out, so that what it holds loads
// into another root.
func (s *inventorySave) tree(ctx context.Context, top inventory.Folder) error {
	folders, err := s.view.Subtree(ctx, top.ID)
	if err != nil {
		return err
	}
	gestures, err := s.view.ActiveGestures(ctx)
	if err != nil {
		return err
	}
	s.active = map[uuid.UUID]bool{}
	for _, gesture := range gestures {
		s.active[gesture.ID] = true
	}
	paths, step := map[uuid.UUID]string{top.ParentID: inventoryPath}, s.progress("Writing folders", len(folders))
	for _, folder := range folders {
		path := paths[folder.ParentID]
		if folder.Type != inventory.Root {
			path += nodeName(folder.Name, folder.ID) + "/"
			s.packer.add(path, nil)
			s.report.Folders++
		}
		paths[folder.ID] = path
		contents, err := s.view.Contents(ctx, folder.ID)
		if err != nil {
			return err
		}
		for _, item := range contents.Items {
			if err := s.item(ctx, path, item); err != nil {
				return err
			}
		}
		step()
	}
	return nil
}

func (s *inventorySave) item(ctx context.Context, path string, item inventory.Item) error {
	if allowed, err := s.rights.allowsItems(ctx, 0, item); !allowed || err != nil {
		s.withheld++
		return err
	}
	creator, err := s.people.Find(ctx, item.Permissions.CreatorID)
	if err != nil {
		return err
	}
	switch {
	case s.active[item.ID]:
		item.Flags |= activeGesture
	case item.AssetType == asset.Gesture:
		item.Flags &^= activeGesture
	case item.AssetType == asset.Object:
		whole, err := building.RightsIn(ctx, s.q, item.AssetID)
		if err != nil {
			return err
		}
		item = building.Flagged(item, whole)
	}
	file := fileOf(item)
	file.CreatorData = s.creatorData(creator)
	addDocument(s.packer, path+nodeName(item.Name, item.ID)+".xml", file)
	if s.report.Items++; item.HasAsset() {
		s.needs.add(dependency.Need{ID: item.AssetID, Held: true})
	}
	return s.packer.err
}
