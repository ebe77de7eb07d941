package things_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestWearablesAreSavedOverTheCircuit(t *testing.T) {
	g := e2e.Start(t)
	ann := owner{g.Login(g.Admin)}
	const jacket = 8
	// The request for the item may overtake the upload.
	made, small := uuid.New(), formattest.Wearable(jacket, 5)
	callback := ann.sendCreate(msg.CreateInventoryItemInventoryBlock{TransactionID: made, Type: int8(asset.Clothing), Name: "Jacket"})
	assetID, stored := ann.sendAsset(made, asset.Clothing, small)
	item := verify.Must(ann.awaitCallback(ann.Ctx(), callback))(ann.T)
	verify.Equal(ann.T, "the new item", stored && item.AssetID == assetID && item.Flags == jacket, true)
	verify.Must(ann.awaitCallback(ann.Ctx(), ann.sendLink(ann.system(inventory.CurrentOutfit), item.ItemID, "Jacket")))(ann.T)

	edited, large := uuid.New(), formattest.Wearable(jacket, 500)
	ann.update(msg.UpdateInventoryItemInventoryData{ItemID: item.ItemID, TransactionID: edited, Name: "Jacket"})
	assetID, _ = ann.sendAsset(edited, asset.Clothing, large)
	ann.update(msg.UpdateInventoryItemInventoryData{ItemID: item.ItemID, TransactionID: edited, Name: "Coat"})
	verify.Equal(ann.T, "its name", ann.item(item.ItemID).Text("name"), "Coat")

	broken := uuid.New()
	_, stored = ann.sendAsset(broken, asset.Clothing, large[:2000])
	verify.Equal(ann.T, "half a wearable is stored", stored, false)
	ann.update(msg.UpdateInventoryItemInventoryData{ItemID: item.ItemID, TransactionID: broken, Name: "Rags"})
	ann.Alerted("not a whole wearable")
	verify.Equal(ann.T, "its asset", ann.item(item.ItemID).UUID("asset_id"), assetID)

	g.Restart()
	ann = owner{g.Login(g.Admin)}
	e2e.Ask(ann.User, &msg.AgentWearablesRequest{}, func(m *msg.AgentWearablesUpdate) bool {
		for _, worn := range m.WearableData {
			if worn == (msg.AgentWearablesUpdateWearableData{ItemID: item.ItemID, AssetID: assetID, WearableType: jacket}) {
				return true
			}
		}
		return false
	})
	verify.Equal(ann.T, "its bytes", bytes.Equal(verify.Must(ann.Asset(ann.Ctx(), "clothing", assetID))(ann.T), large), true)
}

func TestBakesAndHoverHeightReturnAfterARestart(t *testing.T) {
	g := e2e.Start(t)
	ann, watcher := owner{g.Login(g.Admin)}, g.AddUser("Bob Birch")
	reply, _ := ann.Upload(ann.Ctx(), "UploadBakedTexture", nil, []byte("no picture"))
	verify.Equal(ann.T, "a broken bake", reply.Text("state"), "error")

	const serial, extraBake = 1000, 44 // the last slot of bakes on mesh
	look := &msg.AgentSetAppearance{VisualParam: make([]msg.AgentSetAppearanceVisualParam, 253)}
	look.AgentData.SerialNum, look.VisualParam[0].ParamValue = serial, 77
	query := &msg.AgentCachedTexture{AgentData: msg.AgentCachedTextureAgentData{SerialNum: serial}}
	var faces prim.Faces
	for _, slot := range []uint8{8, 9, 10, 11, 20, extraBake} {
		bake := verify.Must(ann.Upload(ann.Ctx(), "UploadBakedTexture", nil, formattest.Texture(slot, 100)))(ann.T)
		faces[slot] = prim.PlainFace(bake.UUID("new_asset"))
		cacheID := uuid.New()
		look.WearableData = append(look.WearableData, msg.AgentSetAppearanceWearableData{CacheID: cacheID, TextureIndex: slot})
		query.WearableData = append(query.WearableData, msg.AgentCachedTextureWearableData{ID: cacheID, TextureIndex: slot})
	}
	look.ObjectData.TextureEntry = []byte(faces.Pack())
	ann.Send(look)
	verify.Must(ann.Post(ann.Ctx(), "AgentPreferences", llsd.Map{"hover_height": llsd.Real(0.25)}))(ann.T)
	if _, err := ann.Post(ann.Ctx(), "AgentPreferences", llsd.Map{"hover_height": llsd.Real(1e9)}); err == nil {
		t.Error("any hover height is taken")
	}
	ann.settle()
	dressed := func(o viewer.Object) bool {
		return o.Appearance != nil && bytes.Equal(o.Appearance.ObjectData.TextureEntry, look.ObjectData.TextureEntry) &&
			o.Appearance.VisualParam[0].ParamValue == 77 && o.Appearance.AppearanceHover[0].HoverHeight.Z() == 0.25
	}
	g.Login(watcher).Sees(ann.ID, dressed)

	g.Restart()
	bob, ann := owner{g.Login(watcher)}, owner{g.Login(g.Admin)}
	bob.Sees(ann.ID, dressed)
	verify.Equal(bob.T, "a bake", bytes.Equal(verify.Must(bob.Asset(bob.Ctx(), "texture", faces[extraBake].Texture))(bob.T), formattest.Texture(extraBake, 100)), true)
	query.WearableData[0].ID, faces[8].Texture = uuid.New(), uuid.Nil // a new skin
	cached := e2e.Ask(ann.User, query, func(m *msg.AgentCachedTextureResponse) bool { return m.AgentData.SerialNum == serial })
	verify.Equal(ann.T, "answers", len(cached.WearableData), len(query.WearableData))
	for _, answer := range cached.WearableData {
		verify.Equal(ann.T, "a cached bake", answer.TextureID, faces[answer.TextureIndex].Texture)
	}
}

func TestAViewerBakesOnlyOnce(t *testing.T) {
	g := e2e.Start(t)
	ann := owner{g.Login(g.Admin)}
	first := verify.Must(ann.Dress(ann.Ctx()))(ann.T)
	ann.Must(ann.Logout(ann.Ctx()))
	g.Restart()
	ann = owner{g.Login(g.Admin)}
	verify.Equal(ann.T, "the bakes are the same", slices.Equal(verify.Must(ann.Dress(ann.Ctx()))(ann.T), first), true)
}

func TestAnUploadThatStallsIsGivenUp(t *testing.T) {
	e2e.Simulate(t, func(_ *testing.T, g *e2e.Grid) {
		ann := owner{g.Login(g.Admin)}
		wanted := msg.CreateInventoryItemInventoryBlock{TransactionID: uuid.New(), Type: int8(asset.Clothing)}
		ann.failed(ann.sendCreate(wanted), "did not arrive")

		wanted.TransactionID = uuid.New()
		ann.Send(&msg.AssetUploadRequest{AssetBlock: msg.AssetUploadRequestAssetBlock{TransactionID: wanted.TransactionID, Type: wanted.Type}})
		time.Sleep(30 * time.Second)
		callback := ann.sendCreate(wanted)
		ann.failed(callback, "broke off")
		verify.Equal(ann.T, "stored", e2e.Await[*msg.AssetUploadComplete](ann.User, nil).AssetBlock.Success, false)
		ann.create(asset.Notecard, "later work goes on", 0)
	})
}
