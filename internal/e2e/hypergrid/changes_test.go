package hypergrid_test

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func (u traveller) move(item, folder uuid.UUID) {
	u.Send(&msg.MoveInventoryItem{InventoryData: []msg.MoveInventoryItemInventoryData{{ItemID: item, FolderID: folder}}})
}

// findsIn waits until a grid has an item or a folder in a folder.
func (u traveller) findsIn(t *testing.T, g *e2e.Grid, id, folder uuid.UUID) {
	t.Helper()
	u.Eventually("it is in that folder", func() bool {
		return rows(t, g, "inventory_items WHERE id = $1 AND folder_id = $2", id, folder)+rows(t, g, "inventory_folders WHERE id = $1 AND parent_id = $2", id, folder) == 1
	})
}

func TestWhatIsDeletedAbroadCanBeRestoredThere(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann, shelf := join(home, "Ann Ash"), uuid.New()
	trash := ann.Login.Folder(int(inventory.Trash))
	moveShelf := func(to uuid.UUID) {
		ann.Send(&msg.MoveInventoryFolder{InventoryData: []msg.MoveInventoryFolderInventoryData{{FolderID: shelf, ParentID: to}}})
		ann.findsIn(t, home, shelf, to)
	}
	ann.Send(&msg.CreateInventoryFolder{FolderData: msg.CreateInventoryFolderFolderData{FolderID: shelf, ParentID: ann.suitcase(), Type: -1, Name: "Shelf"}})
	ann.findsIn(t, home, shelf, ann.suitcase())
	alone, shelved := ann.upload(ann.suitcase()).item, ann.upload(shelf).item
	ann.GoTo(e2e.AddressOf(away))
	ann.findsIn(t, away, shelved, shelf)
	for _, to := range []uuid.UUID{trash, ann.suitcase()} {
		ann.move(alone, to)
		ann.findsIn(t, home, alone, to)
	}
	moveShelf(trash)
	ann.move(shelved, ann.suitcase())
	ann.findsIn(t, home, shelved, ann.suitcase())
	moveShelf(ann.suitcase())
}

func TestAVisitToItsMakersGridDoesNotDoubleAnItem(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann, bob := join(home, "Ann Ash"), join(away, "Bob Birch")
	made := bob.craft(bob.upload(uuid.Nil), bob.suitcase()).item
	bob.GoTo(e2e.AddressOf(home))
	bob.findsIn(t, home, made, bob.suitcase())
	hat, trash := bob.gives(made, ann), ann.Login.Folder(int(inventory.Trash))
	ann.move(hat, ann.suitcase())
	ann.findsIn(t, home, hat, ann.suitcase())
	ann.GoTo(e2e.AddressOf(away))
	ann.findsIn(t, away, hat, ann.suitcase())
	for _, to := range []uuid.UUID{trash, ann.suitcase()} { // it moves as freely as any
		ann.move(hat, to)
		ann.findsIn(t, home, hat, to)
	}
	ann.Wear(hat, chest)
	ann.Send(&msg.DetachAttachmentIntoInv{ObjectData: msg.DetachAttachmentIntoInvObjectData{AgentID: ann.ID, ItemID: hat}})
	ann.Alerted("last only for this visit")
	ann.GoHome()
	ann.Eventually("its maker's grid keeps none", func() bool { return rows(t, away, "inventory_items WHERE id = $1", hat) == 0 })
	ann.findsIn(t, home, hat, ann.suitcase())
}

func TestAnObjectComesHomeWithTheRightsOfWhatItNowHolds(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann := join(home, "Ann Ash")
	bag, bought := ann.craft(ann.upload(uuid.Nil), ann.suitcase()).item, ann.upload(ann.suitcase()).item
	stored := func(g *e2e.Grid, id uuid.UUID) inventory.Item {
		return verify.Sure(g.Grid.Grid.Inventory.Source(t.Context(), ann.ID, id))
	}
	const ownUse = permission.Copy | permission.Move
	item := stored(home, bought)
	item.Permissions.CreatorID, item.Permissions.Masks = uuid.New(), permission.Masks{Base: ownUse, Owner: ownUse, Next: ownUse}
	ann.Must(home.Grid.Grid.Inventory.Edit(ann.Ctx(), ann.ID, func(e inventory.Editor) (err error) {
		_, err = e.SetItem(ann.Ctx(), item)
		return err
	}))
	ann.GoTo(e2e.AddressOf(away))
	ann.findsIn(t, away, bag, ann.suitcase())
	ann.Send(&msg.UpdateTaskInventory{
		UpdateData: msg.UpdateTaskInventoryUpdateData{LocalID: ann.Wear(bag, chest).ID}, InventoryData: msg.UpdateTaskInventoryInventoryData{ItemID: bought},
	})
	ann.Eventually("the bag cannot be given", func() bool { return !stored(away, bag).Allows(permission.Transfer) })
	ann.GoHome()
	verify.Equal(t, "whether it can at home", stored(home, bag).Allows(permission.Transfer), false)
}

func TestATextureThatAVisitorBuildsWithStays(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann := join(home, "Ann Ash")
	picture := ann.upload(ann.suitcase())
	ann.GoTo(e2e.AddressOf(away))
	ann.findsIn(t, away, picture.item, ann.suitcase())
	entry := []byte(prim.AllFaces(prim.PlainFace(picture.id)))
	ann.Send(&msg.ObjectImage{ObjectData: []msg.ObjectImageObjectData{{ObjectLocalID: ann.Build(ann.beside()).ID, TextureEntry: entry}}})
	ann.Eventually("it has come, though no viewer asked", func() bool { return rows(t, away, "assets WHERE id = $1", picture.id) == 1 })
}

func TestAReturnToSomeoneWhoWasNeverHereSendsHomeOnlyTheirObject(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann, admin := join(home, "Ann Ash"), away.Login(away.Admin)
	left := prim.NewObject(ann.ID, prim.Box, admin.Self().Position)
	away.InRegion(away.Home, func(tx *region.Tx) error {
		tx.AddObject(left, region.Rezzed)
		return nil
	})
	admin.Send(e2e.Derezzing(e2e.Return, admin.Sees(left.ID(), nil)))
	admin.Eventually("it is returned", func() bool { return rows(t, away, "inventory_items WHERE owner_id = $1", ann.ID) > 0 })
	held := func() [2]int {
		return [2]int{rows(t, home, "inventory_folders WHERE owner_id = $1", ann.ID), rows(t, home, "inventory_items WHERE owner_id = $1", ann.ID)}
	}
	before := held()
	ann.GoTo(e2e.AddressOf(away))
	ann.Eventually("it is at home", func() bool { return held()[1] > before[1] })
	ann.GoHome()
	verify.Equal(t, "her folders and items", held(), [2]int{before[0], before[1] + 1})
}
