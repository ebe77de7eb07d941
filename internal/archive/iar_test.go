package archive_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

func itemFile(folder, name string, t asset.Type, assetID uuid.UUID, fields string) file {
	id := uuid.New()
	return file{fmt.Sprintf("inventory/%s%s__%s.xml", folder, name, id), fmt.Sprintf(`<InventoryItem><Name>%s</Name><ID>%s</ID><AssetType>%d</AssetType>
		<AssetID>%s</AssetID><BasePermissions>2147483647</BasePermissions><CurrentPermissions>-1</CurrentPermissions>%s</InventoryItem>`, name, id, t, assetID, fields)}
}

func assetFile(id uuid.UUID, ending string, data []byte) file {
	return file{"assets/" + id.String() + "_" + ending, string(data)}
}

func names(contents inventory.Contents) string {
	var all []string
	for _, item := range contents.Items {
		all = append(all, item.Name)
	}
	return strings.Join(slices.Sorted(slices.Values(all)), " ")
}

func TestAnInventoryArrivesAsItLeft(t *testing.T) {
	from, to := newSite(t), newSite(t)
	ann, again, other := from.resident("Ann"), to.resident("Anna"), to.resident("Bo")
	folder := ann.AddFolder(ann.System(inventory.Objects).ID, `Hüte/..\ & caps__1`)
	empty := ann.AddFolder(folder.ID, "Empty")
	o := box(ann.ID, 0, 0, held(asset.Script, from.asset(asset.Script, "default {}"), permission.New(ann.ID)))
	hat := ann.Add(asset.Object, prim.WriteXML(o), func(i *inventory.Item) {
		i.FolderID, i.Name, i.Flags = folder.ID, "Hüt", 1<<31|uint32(permission.Copy)
	})
	from.ok(ann.Try(func(e inventory.Editor) error {
		_, err := e.Link(t.Context(), inventory.Item{FolderID: empty.ParentID, AssetID: hat.ID, Name: "Link"})
		return err
	}))
	packed := from.saveInventory(ann.ID, archive.IAROptions{})

	for _, owner := range []inventorytest.Owner{again, other} {
		worn := names(owner.System(inventory.CurrentOutfit))
		to.loadInventory(packed, owner.ID, archive.IAROptions{})
		verify.Equal(t, "items from a second load", to.loadInventory(packed, owner.ID, archive.IAROptions{}).Items, 0)
		verify.Equal(t, "what is worn", names(owner.System(inventory.CurrentOutfit)), worn)
		hats := owner.List(owner.System(inventory.Objects).Folders[0].ID)
		verify.Equal(t, "the folder", hats.Name+" "+hats.Folders[0].Name+" "+names(hats), folder.Name+" Empty Hüt Link")
		slices.SortFunc(hats.Items, func(a, b inventory.Item) int { return strings.Compare(a.Name, b.Name) })
		verify.Equal(t, "the link", hats.Items[1].AssetID, hats.Items[0].ID)
		rezzed := verify.Sure(building.NewService(to.Grid.DB, to.Assets, nil).Unpack(t.Context(), hats.Items[0]))[0]
		verify.Equal(t, "rights to the script within", rezzed.Root().Contents[0].Permissions.Owner, permission.All)
	}
	got, _ := again.Item(hat.ID)
	hat.Permissions.OwnerID = again.ID
	verify.Equal(t, "the item", got, hat)
	verify.Equal(t, "its maker", verify.Sure(to.Accounts.Names(t.Context(), []uuid.UUID{ann.ID}))[0].First, "Ann")
	to.isSound()
}

func TestAMakerIsKeptByNameAlone(t *testing.T) {
	s := newSite(t)
	ann, id := s.resident("Ann"), s.asset(asset.Texture, "pixels")
	s.loadInventory(pack(control, itemFile("", "a", asset.Texture, id, "<CreatorUUID>ospa:n=ann ash</CreatorUUID>"),
		itemFile("", "b", asset.Texture, id, "<CreatorUUID>ospa:n=Far Away</CreatorUUID>")), s.admin.ID, archive.IAROptions{Folder: "/textures/"})
	items := s.admin.System(inventory.Textures).Items
	slices.SortFunc(items, func(a, b inventory.Item) int { return strings.Compare(a.Name, b.Name) })
	verify.Equal(t, "a resident", items[0].Permissions.CreatorID, ann.ID)
	verify.Equal(t, "a stranger", verify.Sure(s.Accounts.Names(t.Context(), []uuid.UUID{items[1].Permissions.CreatorID}))[0].Last, "Away")
}

// OpenSimulator's save iar --creators writes no id for a maker of another grid.
func TestAMakerOfAnotherGridIsKeptWithoutAnID(t *testing.T) {
	const credit = "<CreatorUUID /><CreatorData>http://far.example:8002/;Mad Hatter</CreatorData>"
	s, hatter, hat := newSite(t), uuid.New(), uuid.New()
	s.loadInventory(pack(control, itemFile("", "Felt", asset.Texture, s.asset(asset.Texture, "pixels"), credit),
		itemFile("", "Hat", asset.Object, hat, credit), assetFile(hat, "object.xml", prim.WriteXML(box(hatter, 0, 0)))), s.admin.ID, archive.IAROptions{})
	items := s.admin.System(inventory.Root).Items
	verify.Equal(t, "the items", len(items), 2)
	for _, item := range items {
		known := verify.Sure(s.Accounts.Names(t.Context(), []uuid.UUID{item.Permissions.CreatorID}))
		if len(known) != 1 || known[0].Last != "Hatter" || known[0].HomeURL != "http://far.example:8002/" || item.Name == "Hat" && known[0].ID != hatter {
			t.Errorf("%s was made by %v", item.Name, known)
		}
	}
}

func TestAResidentSavesOnlyWhatIsTheirsToTake(t *testing.T) {
	s := newSite(t)
	ann, maker := s.resident("Ann"), s.resident("Maker")
	rights := func(creator uuid.UUID, base permission.Mask) permission.Set {
		return permission.Set{CreatorID: creator, OwnerID: ann.ID, Masks: permission.Masks{Base: base, Owner: base, Next: base}}
	}
	add := func(t asset.Type, data string, p permission.Set) inventory.Item {
		return ann.Add(t, []byte(data), func(i *inventory.Item) { i.Permissions = p })
	}
	own, sealed := permission.New(ann.ID), rights(maker.ID, permission.Copy|permission.Transfer|permission.Move)
	secret := add(asset.Script, "secret", sealed)
	add(asset.Script, "secret though full", rights(maker.ID, permission.Full))
	add(asset.Script, "secret from abroad", rights(uuid.New(), permission.Copy|permission.Move))
	wrapped := box(ann.ID, 1, 1, held(asset.Script, secret.AssetID, sealed))
	wrapper := add(asset.Object, string(prim.WriteXML(wrapped)), own)
	add(asset.Object, string(prim.WriteXML(box(ann.ID, 0, 0, held(asset.Object, wrapper.AssetID, own)))), own)
	add(asset.Notecard, string(format.Notecard{Items: []inventory.Item{secret}}.Bytes()), own)
	add(asset.Script, "own, naming "+secret.AssetID.String(), own)
	add(asset.Script, "exportable", rights(maker.ID, permission.All))
	add(asset.Script, "free abroad", rights(uuid.New(), permission.Full))

	packed := s.saveInventory(ann.ID, archive.IAROptions{ByResident: true})
	for text, want := range map[string]bool{"secret": false, "_object.xml": false, "own, naming": true, "exportable": true, "free abroad": true} {
		verify.Equal(t, "the archive has "+text, mentions(packed, text), want)
	}
	verify.Equal(t, "the operator's has all", mentions(s.saveInventory(ann.ID, archive.IAROptions{}), "secret from abroad"), true)

	hers := verify.Sure(s.Atlas.Add(t.Context(), atlas.Region{Name: "Hers", Owner: ann.ID}))
	s.build(hers, wrapped, box(ann.ID, 2, 2), box(maker.ID, 3, 3))
	var out bytes.Buffer
	verify.Equal(t, "objects", verify.Sure(s.SaveOAR(t.Context(), &out, []atlas.Region{hers}, archive.SaveOptions{Resident: ann.ID})).Objects, 1)
	verify.Equal(t, "her region's archive has a secret", mentions(out.Bytes(), "secret"), false)
	_, err := s.SaveOAR(t.Context(), &out, []atlas.Region{s.home}, archive.SaveOptions{Resident: ann.ID})
	verify.Equal(t, "another's region", err, error(land.ErrNotManager))
}

func TestAResidentSavesBoxesFullOfCopiesOfBoxes(t *testing.T) {
	s := newSite(t)
	ann := s.resident("Ann")
	inner := held(asset.Script, s.asset(asset.Script, "innermost"), permission.New(ann.ID))
	for range 6 { // 40 to the sixth paths lead to the script
		outer := box(ann.ID, 0, 0, slices.Repeat([]prim.Item{inner}, 40)...)
		inner = held(asset.Object, s.asset(asset.Object, string(prim.WriteXML(outer))), permission.New(ann.ID))
	}
	ann.Add(asset.Object, prim.WriteXML(box(ann.ID, 0, 0, inner)))
	verify.Equal(t, "the script is saved", mentions(s.saveInventory(ann.ID, archive.IAROptions{ByResident: true}), "innermost"), true)
}

func TestAResidentsArchiveGivesThemNobodyElsesAssets(t *testing.T) {
	s := newSite(t)
	ann, secret, known := s.resident("Ann"), s.asset(asset.Script, "secret"), s.asset(asset.Script, "known")
	holder := func(t asset.Type, id uuid.UUID) []byte {
		return prim.WriteXML(box(ann.ID, 0, 0, held(t, id, permission.New(ann.ID))))
	}
	inner, outer, disguised, card, honest := uuid.New(), uuid.New(), uuid.New(), uuid.New(), uuid.New()
	files := []file{
		control, itemFile("", "bare", asset.Script, secret, ""),
		assetFile(inner, "object.xml", holder(asset.Script, secret)),
		itemFile("", "nested", asset.Object, outer, ""), assetFile(outer, "object.xml", holder(asset.Object, inner)),
		itemFile("", "disguised", asset.Object, disguised, ""), assetFile(disguised, "texture.jp2", holder(asset.Script, secret)),
		itemFile("", "card", asset.Notecard, card, ""),
		assetFile(card, "notecard.txt", format.Notecard{Items: []inventory.Item{inventory.NewItem(ann.ID, asset.Script, secret, "x")}}.Bytes()),
		itemFile("", "honest", asset.Object, honest, ""), assetFile(honest, "object.xml", holder(asset.Script, known)),
		assetFile(known, "script.lsl", []byte("known")),
	}
	for _, guess := range [][]file{nil, {assetFile(secret, "script.lsl", []byte("a guess"))}} {
		s.loadInventory(pack(append(guess, files...)...), ann.ID, archive.IAROptions{ByResident: true})
		verify.Equal(t, "what was loaded", names(ann.System(inventory.Root)), "honest")
		_, err := s.Assets.Get(t.Context(), inner)
		verify.Equal(t, "the holder", err, error(asset.ErrNotFound))
	}
}

func TestWhatWasMovedSinceIsNotLoadedAgain(t *testing.T) {
	s := newSite(t)
	root := s.admin.System(inventory.Root).ID
	bought, sorted := s.admin.AddFolder(root, "Bought"), s.admin.AddFolder(root, "Sorted")
	inBought := func(i *inventory.Item) { i.FolderID = bought.ID }
	lost, moved := s.admin.Add(asset.Notecard, []byte("a"), inBought), s.admin.Add(asset.Notecard, []byte("b"), inBought)
	packed := s.saveInventory(s.admin.ID, archive.IAROptions{Folder: "Bought"})
	s.ok(s.admin.Try(func(e inventory.Editor) error {
		_, err := e.RemoveItem(t.Context(), lost.ID)
		_, unmoved := e.MoveItem(t.Context(), moved.ID, sorted.ID, "")
		return errors.Join(err, unmoved, e.MoveFolder(t.Context(), bought.ID, sorted.ID))
	}))
	verify.Equal(t, "the items added", s.loadInventory(packed, s.admin.ID, archive.IAROptions{}).Items, 1)
	back, _ := s.admin.Item(lost.ID)
	verify.Equal(t, "the folder of the lost one", back.FolderID, bought.ID)
	trash := s.admin.System(inventory.Trash).ID
	s.ok(s.admin.Try(func(e inventory.Editor) error { return e.MoveFolder(t.Context(), sorted.ID, trash) }))
	verify.Equal(t, "those added while they are in the trash", s.loadInventory(packed, s.admin.ID, archive.IAROptions{}).Items, 2)
	verify.Equal(t, "those added to a named folder", s.loadInventory(packed, s.admin.ID, archive.IAROptions{Folder: "Objects"}).Items, 2)
}
