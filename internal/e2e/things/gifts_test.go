package things_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func (o owner) answer(offer uuid.UUID, dialog uint8) {
	o.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{Dialog: dialog, ID: offer}})
}

func TestGiftsKeepToTheirPermissions(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := owner{g.Join("Ann Ash")}, owner{g.Join("Bob Birch")}
	original := ann.create(asset.Script, "only one", permission.Transfer)
	ann.offer(bob.ID, asset.Script, original.ItemID)
	offer := bob.awaitDialog(4)
	got := uuid.UUID(offer.BinaryBucket[1:])
	verify.Equal(bob.T, "the offer", offer.FromAgentName+": "+offer.Message, "Ann Ash: only one")
	verify.Equal(bob.T, "the item came first", e2e.Await[*msg.BulkUpdateInventory](bob.User, nil).ItemData[0].ItemID, got)
	bob.answer(offer.ID, 5)
	verify.Equal(ann.T, "accepted by", ann.awaitDialog(5).FromAgentName, "Bob Birch")
	verify.Equal(bob.T, "his rights", ownerMask(bob.item(got)), permission.Transfer|permission.Move)
	bob.failed(bob.sendCopy(got, uuid.Nil, ""), "may not copy")

	back := bob.give(ann, asset.Script, got)
	verify.Equal(bob.T, "told that it has gone", e2e.Await[*msg.RemoveInventoryItem](bob.User, nil).InventoryData[0].ItemID, got)
	verify.Equal(bob.T, "what he has", len(bob.item(got)), 0)
	ann.answer(back, 6)
	bob.awaitDialog(6)
	verify.Equal(ann.T, "a declined gift", ann.item(back).UUID("parent_id"), ann.system(inventory.Trash))
	verify.Equal(ann.T, "her original", ownerMask(ann.item(original.ItemID)), permission.Full)

	kept := ann.give(bob, asset.Notecard, ann.create(asset.Notecard, "for Bob", permission.Copy).ItemID)
	bob.offer(ann.ID, asset.Notecard, kept)
	bob.Alerted("may not give")
	ann.offer(uuid.New(), asset.Script, original.ItemID)
	ann.Alerted("cannot be given things")
}

func TestAGiftReachesSomeoneOnAnotherMachine(t *testing.T) {
	database := storetest.Postgres(t)
	shared := func(settings *config.Config) { settings.Database = database }
	first, second := e2e.Start(t, shared), e2e.Start(t, shared)
	_, release, err := second.Host.Hold(t.Context(), first.AddRegion("Far", 9, 9, 256).ID)
	verify.OK(t, err)
	defer release()
	ann, bob := owner{first.Join("Ann Ash")}, owner{second.Join("Bob Birch", e2e.At("Far&128&128&0"))}
	verify.Equal(bob.T, "Bob is on Ann's machine", first.Host.Session(bob.ID) != nil, false)
	bob.answer(ann.give(bob, asset.Notecard, ann.create(asset.Notecard, "note", 0).ItemID), 5)
	verify.Equal(ann.T, "accepted by", ann.awaitDialog(5).FromAgentName, "Bob Birch")
}

func TestAFolderWaitsForSomeoneWhoIsAway(t *testing.T) {
	g := e2e.Start(t)
	ann, absent := owner{g.Join("Ann Ash")}, g.AddUser("Bob Birch")
	box := ann.folder(ann.system(inventory.Root), "box", inventory.Plain)
	note := ann.create(asset.Notecard, "note", permission.Full)
	ann.move(note.ItemID, ann.folder(box, "inside", inventory.Plain))
	ann.sendCopy(note.ItemID, box, "top")
	ann.sendLink(box, note.ItemID, "a link, which stays behind")
	ann.offer(absent.ID, asset.Folder, box)
	ann.Alerted("not online")

	g.Restart()
	bob := owner{g.Login(absent)}
	bob.Send(&msg.RetrieveInstantMessages{})
	got := uuid.UUID(bob.awaitDialog(4).BinaryBucket[1:])
	verify.Equal(bob.T, "the folder", bob.names(got, "items"), "top")
	verify.Equal(bob.T, "within it", bob.names(llsd.AsMap(bob.list(got).Array("categories").At(0)).UUID("category_id"), "items"), "note")
	bob.Send(&msg.RetrieveInstantMessages{})
	bob.settle()
	verify.Equal(bob.T, "repeated offers", len(viewer.Take[*msg.ImprovedInstantMessage](bob.Viewer)), 0)
}

func TestWhatMayNotBeReadIsNotSent(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := owner{g.Join("Ann Ash")}, owner{g.Join("Bob Birch")}
	for _, c := range []struct {
		kind     asset.Type
		next     permission.Mask
		readable bool
	}{
		{asset.Script, permission.Copy | permission.Modify, true},
		{asset.Script, permission.Copy | permission.Transfer, false},
		{asset.Notecard, permission.Copy, true},
		{asset.Notecard, permission.Modify | permission.Transfer, false},
	} {
		data := formattest.Samples()[c.kind]
		hers, assetID := ann.upload(c.kind, "secret", c.next, data)
		his := ann.give(bob, c.kind, hers)
		if read, err := bob.open(uuid.Nil, his); c.readable {
			verify.Equal(bob.T, "the text", string(verify.Must(read, err)(bob.T)), string(data))
		} else {
			verify.Equal(bob.T, "opening it", err, errForbidden)
			verify.Equal(bob.T, "the asset id", bob.item(his).UUID("asset_id"), uuid.Nil)
		}
		_, err := bob.open(uuid.Nil, hers)
		verify.Equal(bob.T, "opening Ann's", err, errNotFound)
		_, err = bob.transfer(2, append(assetID[:], 0, 0, 0, 0))
		verify.Equal(bob.T, "by id over UDP", err, errNotFound)
		for _, as := range []string{c.kind.String(), "texture"} {
			if _, err := bob.Asset(bob.Ctx(), as, assetID); err == nil {
				t.Errorf("a %v can be fetched by id as a %s", c.kind, as)
			}
		}
		if _, err := bob.saveNotecard(bob.Ctx(), his, format.Notecard{}.Bytes()); (err == nil) != (c.kind == asset.Notecard && c.next.Has(permission.Modify)) {
			t.Errorf("saving a %v with the rights %x: %v", c.kind, c.next, err)
		}
	}
}

func TestNotecardsCarryItems(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := owner{g.Join("Ann Ash")}, owner{g.Join("Bob Birch")}
	note := ann.create(asset.Notecard, "tour", permission.Full).ItemID
	picture, pictureAsset := ann.upload(asset.Texture, "view", permission.Full, formattest.Texture(0, 0))
	restricted, secret := ann.create(asset.Script, "restricted", permission.Copy), bob.create(asset.Script, "Bob's", permission.Full)
	save := func(text string, id, assetID uuid.UUID) string {
		claim := inventory.Item{ID: id, AssetID: assetID, AssetType: asset.Script, Name: "claimed", Permissions: permission.Free(ann.ID, ann.ID)}
		reply, _ := ann.saveNotecard(ann.Ctx(), note, format.Notecard{Text: text + "\U00100000", Items: []inventory.Item{claim}}.Bytes())
		return reply.Text("state") + " " + reply.Text("message")
	}
	verify.Equal(ann.T, "another's item", strings.Contains(save("", secret.ItemID, secret.AssetID), "is not in your inventory"), true)
	verify.Equal(ann.T, "a restricted item", strings.Contains(save("", restricted.ItemID, restricted.AssetID), "must allow its next owner"), true)
	verify.Equal(ann.T, "a false asset", save("", picture, secret.AssetID), "complete ")
	ann.remove(picture)
	ann.settle()
	long := strings.Repeat("A long tour. ", 5000)
	verify.Equal(ann.T, "an item that is only in the notecard now", save(long, picture, pictureAsset), "complete ")

	his := ann.give(bob, asset.Notecard, note)
	card := verify.Must(format.ParseNotecard(verify.Must(bob.open(uuid.Nil, his))(bob.T)))(bob.T)
	verify.Equal(bob.T, "the text", card.Text, long+"\U00100000")
	extract := func(id uuid.UUID) (callback uint32) {
		callback = lastCallback.Add(1)
		verify.Must(bob.Post(bob.Ctx(), "CopyInventoryFromNotecard", llsd.Map{
			"notecard-id": llsd.UUID(his), "item-id": llsd.UUID(id), "callback-id": llsd.Integer(callback),
		}))(bob.T)
		return callback
	}
	kept := verify.Must(bob.awaitCopy(bob.Ctx(), extract(card.Items[0].ID)))(bob.T)
	verify.Equal(bob.T, "the copy", [4]uuid.UUID{kept.AssetID, kept.OwnerID, kept.CreatorID, kept.FolderID},
		[4]uuid.UUID{pictureAsset, bob.ID, ann.ID, bob.system(inventory.Textures)})
	bob.failed(extract(restricted.ItemID), "not in the notecard")
}

func TestOnlyItsOwnerOpensAndSavesANotecardInAPrim(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := owner{g.Login(g.Admin)}, owner{g.Join("Bob Birch")}
	note := inventory.NewItem(ann.ID, asset.Notecard, ann.create(asset.Notecard, "settings", 0).AssetID, "settings")
	box, inside := prim.NewObject(ann.ID, prim.Box, mgl32.Vec3{120, 120, 40}), building.AsContents(note)
	boxID := box.ID()
	g.InRegion(g.Home, func(tx *region.Tx) error {
		defer tx.AddObject(box, region.Rezzed)
		return box.Root().AddItem(inside)
	})
	save := func(o owner, text string) error {
		request := llsd.Map{"task_id": llsd.UUID(boxID), "item_id": llsd.UUID(inside.ID)}
		_, err := o.Upload(o.Ctx(), "UpdateNotecardTaskInventory", request, format.Notecard{Text: text}.Bytes())
		return err
	}
	ann.Must(save(ann, "colour = red"))
	verify.Equal(bob.T, "Bob's saving is refused", save(bob, "colour = blue") != nil, true)
	_, err := bob.open(boxID, inside.ID)
	verify.Equal(bob.T, "opening it", err, errForbidden)
	verify.Equal(ann.T, "the text", verify.Must(format.ParseNotecard(verify.Must(ann.open(boxID, inside.ID))(ann.T)))(ann.T).Text, "colour = red")
}

func TestSaveAsGivesUpOnlyTransferAndOnlyOnPurpose(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const full, kept = permission.Full, permission.Full &^ permission.Transfer
		bob := owner{g.Join("Bob Birch")}
		for kind, lowered := range map[asset.Type]permission.Mask{asset.Settings: kept, asset.Material: kept, asset.Notecard: full} {
			id := bob.create(kind, "copy", full).ItemID
			for _, step := range []struct{ base, owner, want permission.Mask }{
				{0, 0, full}, {full, kept, full}, {0, kept, full}, {permission.Move, permission.Move, full},
				{kept, kept, lowered}, {full, full, lowered},
			} {
				bob.update(msg.UpdateInventoryItemInventoryData{
					ItemID: id, Name: "renamed", BaseMask: uint32(step.base), OwnerMask: uint32(step.owner), NextOwnerMask: uint32(kept),
				})
				if got := ownerMask(bob.item(id)) & full; got != step.want {
					t.Errorf("%v after %x: %x", kind, step, got)
				}
			}
		}
	})
}

func TestANotecardCarriesTwoVersionsOfOneItem(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := owner{g.Join("Ann Ash")}
		log, draft := ann.create(asset.Notecard, "log", permission.Full).ItemID, ann.create(asset.Notecard, "draft", permission.Full).ItemID
		var card format.Notecard
		var versions []uuid.UUID
		for i := range 3 {
			version := verify.Must(ann.saveNotecard(ann.Ctx(), draft, format.Notecard{Text: strings.Repeat("x", i+1)}.Bytes()))(t).UUID("new_asset")
			versions = append(versions, version)
			card.Text += string(rune(0x100000 + i))
			card.Items = append(card.Items, inventory.Item{ID: draft, AssetID: version, AssetType: asset.Notecard})
			verify.Must(ann.saveNotecard(ann.Ctx(), log, card.Bytes()))(t)
			card = verify.Must(format.ParseNotecard(verify.Must(ann.open(uuid.Nil, log))(t)))(t)
		}
		for i, version := range versions {
			callback := lastCallback.Add(1)
			verify.Must(ann.Post(ann.Ctx(), "CopyInventoryFromNotecard", llsd.Map{
				"notecard-id": llsd.UUID(log), "item-id": llsd.UUID(card.Items[i].ID), "callback-id": llsd.Integer(callback),
			}))(t)
			verify.Equal(t, "the copy's version", verify.Must(ann.awaitCopy(ann.Ctx(), callback))(t).AssetID, version)
		}
	})
}

// A viewer forgets what cannot be copied as soon as it offers it.
func TestARefusedGiftIsShownToItsGiverAgain(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := owner{g.Join("Ann Ash")}, owner{g.Join("Bob Birch")}
		only := ann.give(bob, asset.Notecard, ann.create(asset.Notecard, "only one", permission.Transfer).ItemID)
		box := bob.folder(bob.system(inventory.Root), "box", inventory.Plain)
		inner := bob.folder(box, "inner", inventory.Plain)
		bob.move(only, inner)
		bob.move(bob.create(asset.Notecard, "one of many", 0).ItemID, inner)
		ann.Send(&msg.UpdateMuteListEntry{MuteData: msg.UpdateMuteListEntryMuteData{MuteID: bob.ID}})
		ann.settle()
		bob.settle()
		viewer.Take[*msg.BulkUpdateInventory](bob.Viewer)
		for kind, id := range map[asset.Type]uuid.UUID{asset.Notecard: only, asset.Folder: box} {
			bob.offer(ann.ID, kind, id)
			bob.Alerted("cannot be given things")
			if shown := e2e.Await[*msg.BulkUpdateInventory](bob.User, nil).ItemData; len(shown) != 1 || shown[0].ItemID != only || shown[0].FolderID != inner {
				t.Errorf("after a %v was refused, the viewer is shown %v", kind, shown)
			}
		}
	})
}
