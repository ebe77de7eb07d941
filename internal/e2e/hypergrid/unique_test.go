package hypergrid_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// unique makes an object that its owner cannot copy.
func (u traveller) unique(g *e2e.Grid, folder uuid.UUID) (item inventory.Item) {
	u.T.Helper()
	made := u.craft(u.upload(uuid.Nil), folder)
	u.Must(g.Grid.Grid.Inventory.Edit(u.Ctx(), u.ID, func(e inventory.Editor) (err error) {
		if item, err = e.Item(u.Ctx(), made.item); err == nil {
			item.Permissions.Base &^= permission.Copy
			item.Permissions.Owner &^= permission.Copy
			item, err = e.SetItem(u.Ctx(), item)
		}
		return err
	}))
	return item
}

func itemsFor(t *testing.T, g *e2e.Grid, item inventory.Item) int {
	return rows(t, g, "inventory_items WHERE asset_id = $1", item.AssetID)
}

func TestWhatCannotBeCopiedIsNotLeftInTheTrashOnceItIsRezzedAbroad(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann := join(home, "Ann Ash")
	trash := ann.Login.Folder(int(inventory.Trash))
	rezzed, fishedOut, thrownAway := ann.unique(home, ann.suitcase()), ann.unique(home, ann.suitcase()), ann.unique(home, ann.suitcase())
	ann.GoTo(e2e.AddressOf(away))
	ann.Rez(rezzed.ID, ann.beside())
	ann.Send(&msg.MoveInventoryItem{InventoryData: []msg.MoveInventoryItemInventoryData{
		{ItemID: fishedOut.ID, FolderID: trash}, {ItemID: thrownAway.ID, FolderID: trash},
	}})
	ann.Eventually("her home has both in the trash", func() bool {
		return rows(t, home, "inventory_items WHERE folder_id = $1 AND id IN ($2, $3)", trash, fishedOut.ID, thrownAway.ID) == 2
	})
	ann.Rez(fishedOut.ID, ann.beside())
	ann.GoHome()
	verify.Equal(t, "items for what was rezzed", itemsFor(t, home, rezzed)+itemsFor(t, home, fishedOut), 0)
	verify.Equal(t, "what was only thrown away", ann.lists(trash)[thrownAway.ID] != nil, true)
	receipts := 0
	for _, item := range ann.lists(trash) {
		if strings.Contains(item.Text("desc"), e2e.HostOf(away.URL)) {
			receipts++
		}
	}
	verify.Equal(t, "receipts", receipts, 2)
}

// A narrowLink takes a quarter of a minute to store each asset.
type narrowLink struct{ http.RoundTripper }

func (l narrowLink) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/assets/") {
		select {
		case <-time.After(15 * time.Second):
		case <-r.Context().Done():
			return nil, r.Context().Err()
		}
	}
	return l.RoundTripper.RoundTrip(r)
}

func TestAHomeHearsOfWhatIsUsedUpBeforeOtherThingsHaveComeOverASlowLink(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		away := openToBuilders(t, home.Another())
		home.Network.Intercept(t, narrowLink{home.Network.Transport()})
		ann := traveller{home.Login(home.Admin)}
		rezzed := ann.unique(home, ann.suitcase())
		ann.GoTo(e2e.AddressOf(away))
		bought := ann.upload(ann.suitcase())
		time.Sleep(2 * time.Second) // it is on its way
		ann.Rez(rezzed.ID, ann.beside())
		ann.GoHome()
		verify.Equal(t, "items for what was rezzed", itemsFor(t, home, rezzed), 0)

		ann.GoTo(e2e.AddressOf(away))
		time.Sleep(time.Minute)
		verify.Equal(t, "the other thing, at the next visit", rows(t, home, "inventory_items WHERE id = $1", bought.item), 1)
	})
}

// wears does what a viewer does: it attaches an item, and links the current outfit to it.
func (u traveller) wears(item inventory.Item, point uint8) viewer.Object {
	u.T.Helper()
	worn := u.Wear(item.ID, point)
	e2e.Ask[*msg.UpdateCreateInventoryItem](u.User, &msg.LinkInventoryItem{InventoryBlock: msg.LinkInventoryItemInventoryBlock{
		FolderID: u.Login.Folder(int(inventory.CurrentOutfit)), OldItemID: item.ID, Type: int8(asset.Link), InvType: int8(item.Kind), Name: item.Name,
	}}, func(m *msg.UpdateCreateInventoryItem) bool { return m.InventoryData[0].AssetID == item.ID })
	return worn
}

func TestWhatCannotBeCopiedIsNotWornHomeOnceItIsDroppedAbroad(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann := join(home, "Ann Ash")
	objects := ann.Login.Folder(int(inventory.Objects))
	packed, unpacked, kept := ann.unique(home, ann.suitcase()), ann.unique(home, objects), ann.unique(home, objects)
	for i, item := range []inventory.Item{packed, unpacked, kept} {
		ann.wears(item, chest+uint8(i))
	}
	ann.GoTo(e2e.AddressOf(away))
	ann.Eventually("her outfit has come", func() bool { return itemsFor(t, away, unpacked) == 1 && len(attachmentsOf(away, ann.ID)) == 3 })
	for _, o := range attachmentsOf(away, ann.ID) {
		if o.Attachment.Item != kept.ID {
			seen := ann.Sees(o.ID(), nil)
			ann.Send(&msg.ObjectDrop{ObjectData: []msg.ObjectDropObjectData{{ObjectLocalID: seen.ID}}})
		}
	}
	ann.Eventually("two are on the ground", func() bool { return len(attachmentsOf(away, ann.ID)) == 1 })
	ann.GoHome()
	verify.Equal(t, "attachments at home", len(attachmentsOf(home, ann.ID)), 1)
	for _, item := range []inventory.Item{packed, unpacked} {
		verify.Equal(t, "items and links for what was dropped", rows(t, home, "inventory_items WHERE id = $1 OR asset_id = $1", item.ID), 0)
	}
	verify.Equal(t, "the item and the link for the other", rows(t, home, "inventory_items WHERE id = $1 OR asset_id = $1", kept.ID), 2)
	verify.Equal(t, "what is kept for the operator", rows(t, home, "forfeits"), 2)
}

func TestWhatCannotBeCopiedStaysInsideOrOutsideAVisitorsAttachment(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann := join(home, "Ann Ash")
	inside, outside := ann.unique(home, ann.suitcase()), ann.unique(home, ann.suitcase())
	putIn := func(bag viewer.Object, item inventory.Item) {
		ann.Send(&msg.UpdateTaskInventory{
			UpdateData: msg.UpdateTaskInventoryUpdateData{LocalID: bag.ID}, InventoryData: msg.UpdateTaskInventoryInventoryData{ItemID: item.ID},
		})
	}
	putIn(ann.wears(ann.unique(home, ann.suitcase()), chest), inside)
	ann.Eventually("it is in the bag", func() bool { return itemsFor(t, home, inside) == 0 })
	ann.GoTo(e2e.AddressOf(away))
	ann.Eventually("her things have come", func() bool { return itemsFor(t, away, outside) == 1 && len(attachmentsOf(away, ann.ID)) == 1 })
	worn := attachmentsOf(away, ann.ID)[0]
	bag, held := ann.Sees(worn.ID(), nil), worn.Root().Contents[0].ID
	rez := viewer.Rezzing(held, ann.beside())
	rez.RezData.FromTaskID = bag.FullID

	putIn(bag, outside)
	ann.Alerted("on the ground first")
	ann.Send(&msg.MoveTaskInventory{InventoryData: msg.MoveTaskInventoryInventoryData{LocalID: bag.ID, ItemID: held}})
	ann.Alerted("on the ground first")
	ann.Send(rez)
	ann.Alerted("on the ground first")
	verify.Equal(t, "items in the bag", len(attachmentsOf(away, ann.ID)[0].Root().Contents), 1)
}

func TestAWornThingThatALyingGridUsesUpIsKeptAsItWasWorn(t *testing.T) {
	t.Parallel()
	home, m := sandbox(t), newMock(t)
	ann := join(home, "Ann Ash")
	objects := ann.Login.Folder(int(inventory.Objects))
	hat, copyable := ann.unique(home, objects), inventory.Item{ID: ann.craft(ann.upload(uuid.Nil), objects).item, Kind: inventory.KindObject}
	ann.wears(copyable, chest)
	worn, paint := ann.Wear(hat.ID, chest+1), ann.upload(uuid.Nil) // as by a script, with no link
	ann.Send(&msg.ObjectImage{ObjectData: []msg.ObjectImageObjectData{{ObjectLocalID: worn.ID, TextureEntry: []byte(prim.AllFaces(prim.PlainFace(paint.id)))}}})
	ann.findsPicture(paint, ann.ID)
	ann.Eventually("the paint is stored", func() bool {
		stored := verify.Must(store.GetAll(t.Context(), home.Grid.Grid.DB, store.One[[]byte], `SELECT data FROM attachments WHERE item_id = $1`, hat.ID))(t)
		return bytes.Contains(stored[0], paint.id[:])
	})
	agent, _ := m.expects(ann)
	m.inventory(agent, "DELETEITEMS", "ITEMS[]", hat.ID.String())
	m.inventory(agent, "DELETEITEMS", "ITEMS[]", copyable.ID.String())
	m.sendsOn(ann, agent, home)
	verify.Equal(t, "attachments at home", len(attachmentsOf(home, ann.ID)), 1)

	forfeits := hypergrid.Forfeits{DB: home.Grid.Grid.DB}
	kept := verify.Must(forfeits.Of(t.Context(), ann.ID))(t)
	if len(kept) != 1 {
		t.Fatalf("%d items are kept, want 1", len(kept))
	}
	ann.Wear(verify.Must(forfeits.Restore(t.Context(), kept[0].ID))(t).ID, chest+1)
	ann.findsPicture(paint, ann.ID)
}

func TestWhatALyingGridUsesUpOrSpoilsCanBeGivenBackOnce(t *testing.T) {
	t.Parallel()
	home, m := sandbox(t), newMock(t)
	ann, shelf := join(home, "Ann Ash"), uuid.New()
	ann.Send(&msg.CreateInventoryFolder{FolderData: msg.CreateInventoryFolderFolderData{FolderID: shelf, ParentID: ann.suitcase(), Type: -1, Name: "Shelf"}})
	deleted, shelved, spoilt := ann.unique(home, ann.suitcase()), ann.unique(home, shelf), ann.unique(home, ann.suitcase())
	atHome := ann.unique(home, ann.Login.Folder(int(inventory.Objects)))
	agent, _ := m.expects(ann)
	m.inventory(agent, "DELETEITEMS", "ITEMS[]", deleted.ID.String())
	m.inventory(agent, "DELETEITEMS", "ITEMS[]", atHome.ID.String())
	m.inventory(agent, "DELETEFOLDERS", "FOLDERS[]", shelf.String())
	update := newItem(ann.ID.String(), ann.suitcase(), uuid.New(), int(asset.Object))
	update.Set("ID", spoilt.ID.String())
	m.inventoryForm(agent, "UPDATEITEM", update)
	m.sendsOn(ann, agent, home)

	forfeits := hypergrid.Forfeits{DB: home.Grid.Grid.DB}
	kept, err := forfeits.Of(t.Context(), ann.ID)
	verify.OK(m.t, err)
	verify.Equal(t, "what is kept", len(kept), 3)
	for _, f := range kept {
		verify.Equal(t, "items for it", itemsFor(t, home, f.Item), 0)
		back, err := forfeits.Restore(t.Context(), f.ID)
		verify.OK(m.t, err)
		verify.Equal(t, "it can be copied", back.Allows(permission.Copy), false)
		_, err = forfeits.Restore(t.Context(), f.ID)
		contains(t, "a second time", err, "given back already")
	}
	for _, item := range []inventory.Item{deleted, shelved, spoilt, atHome} {
		verify.Equal(t, "items afterwards", itemsFor(t, home, item), 1)
	}
}

func TestWhatAVisitorUsesUpDoesNotComeAgainFromAHomeThatNeverDeletes(t *testing.T) {
	t.Parallel()
	m, away := newMock(t), sandbox(t)
	agent := m.resident(away)
	_, k := packMona(m, agent)
	m.items[0].Set("CurrentPermissions", "548879")
	mona := m.visits(away, agent)
	mona.Rez(k.packed.item, mona.beside())
	mona.Must(mona.Logout(mona.Ctx()))
	away.Restart()
	mona = m.visits(away, with(m.resident(away), document{"agent_id": agent["agent_id"]}))
	verify.Equal(t, "items on her next visit", len(mona.lists(m.suitcase)), 0)
}

func TestWhatCannotBeCopiedIsNotRezzedByOneWhoIsLeaving(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann := join(home, "Ann Ash")
	item := ann.unique(home, ann.suitcase())
	ann.GoTo(e2e.AddressOf(away))
	ann.Eventually("her suitcase has come", func() bool { return itemsFor(t, away, item) == 1 })
	away.InRegion(away.Home, func(tx *region.Tx) error {
		tx.Halt(tx.Avatar(ann.ID))
		return nil
	})
	ann.Send(viewer.Rezzing(item.ID, ann.beside()))
	ann.Alerted("while you are leaving")
	verify.Equal(t, "her items", itemsFor(t, away, item), 1)
}
