package things_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestSortingLastsThroughARestart(t *testing.T) {
	g := e2e.Start(t)
	ann := owner{g.Login(g.Admin)}
	root, trash := ann.system(inventory.Root), ann.system(inventory.Trash)
	papers, old := ann.folder(root, "papers", inventory.Plain), ann.folder(root, "old", inventory.Plain)
	note := ann.create(asset.Notecard, "draft", permission.Full)
	version := ann.list(papers).Int("version")
	for what, change := range []func(){
		func() { ann.move(note.ItemID, papers) },
		func() { ann.update(msg.UpdateInventoryItemInventoryData{ItemID: note.ItemID, Name: "letter"}) },
		func() { ann.sendCopy(note.ItemID, papers, "copy") },
		func() { ann.sendLink(papers, note.ItemID, "link") },
		func() {
			ann.Send(&msg.UpdateInventoryFolder{FolderData: []msg.UpdateInventoryFolderFolderData{{FolderID: papers, ParentID: root, Type: -1, Name: "Letters"}}})
		},
		func() {
			ann.Send(&msg.CreateInventoryFolder{FolderData: msg.CreateInventoryFolderFolderData{FolderID: uuid.New(), ParentID: papers, Type: -1, Name: "sent"}})
		},
	} {
		change()
		was := version
		if version = ann.list(papers).Int("version"); version <= was {
			t.Errorf("change %d left the version at %d", what, version)
		}
	}
	doomed := verify.Must(ann.awaitCopy(ann.Ctx(), ann.sendCopy(note.ItemID, old, "doomed")))(ann.T)
	ann.Send(&msg.MoveInventoryFolder{InventoryData: []msg.MoveInventoryFolderInventoryData{{FolderID: old, ParentID: trash}}})
	verify.Equal(ann.T, "the trash", ann.names(trash, "categories"), "old")
	ann.Send(&msg.PurgeInventoryDescendents{InventoryData: msg.PurgeInventoryDescendentsInventoryData{FolderID: trash}})
	ann.Must(ann.Logout(ann.Ctx()))

	g.Restart()
	ann = owner{g.Login(g.Admin)}
	verify.Equal(ann.T, "items", ann.names(papers, "items"), "copy,letter,link")
	verify.Equal(ann.T, "folders", ann.names(papers, "categories"), "sent")
	verify.Equal(ann.T, "renamed", strings.Contains(ann.names(root, "categories"), "Letters"), true)
	verify.Equal(ann.T, "the trash", ann.list(trash).Int("descendents"), 0)
	verify.Equal(ann.T, "the purged item", len(ann.item(doomed.ItemID)), 0)

	listed := e2e.Ask[*msg.InventoryDescendents](ann.User, &msg.FetchInventoryDescendents{
		InventoryData: msg.FetchInventoryDescendentsInventoryData{FolderID: papers},
	}, nil)
	verify.Equal(ann.T, "over UDP", fmt.Sprint(listed.AgentData.Descendents, len(listed.FolderData), len(listed.ItemData)), "4 1 3")
}

func TestBadRequestsChangeNothingAndAreAnswered(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := owner{g.Join("Ann Ash")}, owner{g.Join("Bob Birch")}
	root, notes := ann.system(inventory.Root), ann.system(inventory.Notecards)
	outer := ann.folder(root, "outer", inventory.Plain)
	inner, note := ann.folder(outer, "inner", inventory.Plain), ann.create(asset.Notecard, "mine", permission.Full)

	ann.Send(&msg.MoveInventoryFolder{InventoryData: []msg.MoveInventoryFolderInventoryData{{FolderID: outer, ParentID: inner}}})
	ann.Alerted("into itself")
	e2e.Await(ann.User, func(m *msg.BulkUpdateInventory) bool {
		return len(m.FolderData) == 1 && m.FolderData[0].FolderID == outer && m.FolderData[0].ParentID == root
	})
	ann.Send(&msg.RemoveInventoryFolder{FolderData: []msg.RemoveInventoryFolderFolderData{{FolderID: notes}, {FolderID: inner}}})
	ann.Alerted("system folder")
	verify.Equal(ann.T, "the sound half of a request", ann.names(outer, "categories"), "")
	verify.Equal(ann.T, "a second trash", ann.folder(root, "Trash", inventory.Trash), ann.system(inventory.Trash))
	ann.failed(ann.sendCreate(msg.CreateInventoryItemInventoryBlock{Type: int8(asset.Object)}), "without an upload")

	bobs := bob.system(inventory.Notecards)
	bob.failed(bob.sendCopy(note.ItemID, bobs, ""), "not in your inventory")
	bob.failed(bob.sendLink(bobs, note.ItemID, ""), "not in your inventory")
	bob.move(note.ItemID, bobs)
	bob.remove(note.ItemID)
	bob.update(msg.UpdateInventoryItemInventoryData{ItemID: note.ItemID, Name: "Bob's"})
	bob.offer(ann.ID, asset.Notecard, note.ItemID)
	bob.Send(&msg.PurgeInventoryDescendents{InventoryData: msg.PurgeInventoryDescendentsInventoryData{FolderID: notes}})
	if _, err := bob.saveNotecard(bob.Ctx(), note.ItemID, format.Notecard{}.Bytes()); err == nil {
		t.Error("Bob saved Ann's notecard")
	}
	verify.Equal(bob.T, "Ann's folder, to Bob", len(bob.list(notes)), 0)
	verify.Equal(bob.T, "Ann's item, to Bob", len(bob.item(note.ItemID)), 0)
	verify.Equal(bob.T, "Bob's notecards", bob.names(bobs, "items"), "")
	verify.Equal(ann.T, "Ann's notecards", ann.names(notes, "items"), "mine")
	verify.Equal(ann.T, "her asset", ann.item(note.ItemID).UUID("asset_id"), note.AssetID)
}

func TestAFailedWriteIsToldAndCounted(t *testing.T) {
	g := e2e.Start(t)
	ann := owner{g.Join("Ann Ash")}
	execute(t, g.Grid.Grid.DB, `ALTER TABLE inventory_items RENAME TO mislaid`)
	assets := countAssets(t, g)
	ann.failed(ann.sendCreate(msg.CreateInventoryItemInventoryBlock{Type: int8(asset.Notecard)}), "nothing was changed")
	reply, _ := ann.Upload(ann.Ctx(), "NewFileAgentInventory", newFile(asset.Notecard, "", 0), format.Notecard{}.Bytes())
	verify.Equal(ann.T, "the upload is told", strings.Contains(reply.Text("message"), "nothing was changed"), true)
	verify.Equal(ann.T, "assets", countAssets(t, g), assets)
	verify.Equal(ann.T, "failures", g.Grid.Grid.DB.Failures(), 2)
	verify.Equal(ann.T, "failed messages", g.Metric(`skerry_messages_refused_total{reason="failed"`), 1)
	verify.Equal(ann.T, "failed capabilities", g.Metric(`skerry_capability_refusals_total{reason="failed"`), 1)
}

func TestTwoHundredOutfitsInARow(t *testing.T) {
	ann := owner{e2e.Start(t).Join("Ann Ash")}
	current := ann.system(inventory.CurrentOutfit)
	worn, wornNames := ann.list(current).Array("items"), ann.names(current, "items")
	var outfits []uuid.UUID
	for i := range 200 {
		outfits = append(outfits, ann.folder(ann.system(inventory.Outfits), fmt.Sprint("Outfit ", i), inventory.Outfit))
	}
	verify.Equal(ann.T, "outfits", ann.list(ann.system(inventory.Outfits)).Int("descendents"), 200)

	// A viewer links to each of the current outfit's links at once, and then waits for them all.
	for _, outfit := range outfits[:2] {
		var callbacks []uint32
		for _, link := range worn {
			callbacks = append(callbacks, ann.sendLink(outfit, llsd.AsMap(link).UUID("item_id"), llsd.AsMap(link).Text("name")))
		}
		for i, callback := range callbacks {
			link, original := verify.Must(ann.awaitCallback(ann.Ctx(), callback))(ann.T), llsd.AsMap(worn[i])
			verify.Equal(ann.T, "the link", fmt.Sprint(link.Type, link.InvType, link.AssetID), fmt.Sprint(24, 18, original.UUID("asset_id")))
		}
	}
	ann.remove(llsd.AsMap(worn[0]).UUID("item_id"))
	verify.Equal(ann.T, "the second outfit", ann.names(outfits[1], "items"), wornNames)
	ann.Send(&msg.PurgeInventoryDescendents{InventoryData: msg.PurgeInventoryDescendentsInventoryData{FolderID: outfits[1]}})
	verify.Equal(ann.T, "the first outfit", ann.names(outfits[0], "items"), wornNames)
}

func TestNewItemsStartUsable(t *testing.T) {
	g := e2e.Start(t)
	ann := owner{g.Login(g.Admin)}
	for _, kind := range []asset.Type{asset.Notecard, asset.Script, asset.Gesture, asset.Material} {
		verify.Must(format.Check(kind, verify.Must(ann.open(uuid.Nil, ann.create(kind, "new", 0).ItemID))(ann.T)))(ann.T)
	}
	for subtype := range uint8(3) { // with a transaction that no upload follows, as viewers ask
		callback := ann.sendCreate(msg.CreateInventoryItemInventoryBlock{TransactionID: uuid.New(), Type: int8(asset.Settings), WearableType: subtype})
		item := verify.Must(ann.awaitCallback(ann.Ctx(), callback))(ann.T)
		verify.Equal(ann.T, "the flags", item.Flags, uint32(subtype))
		verify.Equal(ann.T, "the settings", verify.Must(format.Check(asset.Settings, verify.Must(ann.Asset(ann.Ctx(), "settings", item.AssetID))(ann.T)))(ann.T), subtype)
	}

	mark := ann.create(asset.Landmark, "here", 0)
	place := verify.Must(atlas.ParseLandmark(verify.Must(ann.Asset(ann.Ctx(), "landmark", mark.AssetID))(ann.T)))(ann.T)
	verify.Equal(ann.T, "the landmark", fmt.Sprint(place.Region, place.Handle, place.Gatekeeper), fmt.Sprint(g.Home.ID, g.Home.Handle(), g.URL))
	ann.Must(ann.Travel(ann.Ctx(), &msg.TeleportLandmarkRequest{Info: msg.TeleportLandmarkRequestInfo{LandmarkID: mark.AssetID}}))
	ann.Send(&msg.ChangeInventoryItemFlags{InventoryData: []msg.ChangeInventoryItemFlagsInventoryData{{ItemID: mark.ItemID, Flags: 1}}})
	verify.Equal(ann.T, "visited", ann.item(mark.ItemID).Int("flags"), 1)

	on, off := ann.create(asset.Gesture, "on", 0), ann.create(asset.Gesture, "off", 0)
	ann.Send(&msg.ActivateGestures{Data: []msg.ActivateGesturesData{{ItemID: on.ItemID}, {ItemID: off.ItemID}}})
	ann.Send(&msg.DeactivateGestures{Data: []msg.DeactivateGesturesData{{ItemID: off.ItemID}}})
	ann.Must(ann.Logout(ann.Ctx()))
	verify.Equal(ann.T, "active gestures", fmt.Sprint(g.Login(g.Admin).Login.Gestures), fmt.Sprintf("[{%v %v}]", on.ItemID, on.AssetID))
}
