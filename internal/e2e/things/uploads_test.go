package things_test

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

func execute(t *testing.T, db *store.DB, statement string) {
	t.Helper()
	if err := db.Write(t.Context(), func(tx store.Tx) error { _, err := tx.ExecContext(t.Context(), statement); return err }); err != nil {
		t.Fatal(err)
	}
}

// countAssets leaves out the bakes that viewers upload by themselves.
func countAssets(t *testing.T, g *e2e.Grid) int {
	t.Helper()
	count, err := store.Get(t.Context(), g.Grid.Grid.DB, func(q store.Querier) (count int, err error) {
		err = q.QueryRowContext(t.Context(), `SELECT count(*) FROM assets WHERE id NOT IN (SELECT asset_id FROM asset_bakes)`).Scan(&count)
		return count, err
	})
	if err != nil {
		t.Fatal(err)
	}
	return count
}

func TestEveryKindOfUpload(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := owner{g.Join("Ann Ash")}, owner{g.Join("Bob Birch")}
	for kind, data := range formattest.Samples() {
		if kind == asset.Mesh { // which comes as a model
			continue
		}
		assets := countAssets(t, g)
		reply, _ := ann.Upload(ann.Ctx(), "NewFileAgentInventory", newFile(kind, "broken", 0), []byte("\xffbroken"))
		verify.Equal(ann.T, "a broken "+kind.String(), strings.Contains(reply.Text("message"), "was refused: "), true)
		verify.Equal(ann.T, "assets after it", countAssets(t, g), assets)

		itemID, assetID := ann.upload(kind, "sound", permission.Copy, data)
		item := ann.item(itemID)
		verify.Equal(ann.T, "its folder", item.UUID("parent_id"), ann.system(inventory.FolderFor(kind)))
		verify.Equal(ann.T, "its next owner", permission.Mask(item.Map("permissions").U32("next_owner_mask")), permission.Copy|permission.Move)
		verify.Equal(ann.T, "opened", string(verify.Must(ann.open(uuid.Nil, itemID))(ann.T)), string(data))
		if kind.IsPublic() {
			verify.Equal(bob.T, "fetched", string(verify.Must(bob.Asset(bob.Ctx(), kind.String(), assetID))(bob.T)), string(data))
			verify.Equal(bob.T, "transferred", string(verify.Must(bob.transfer(2, append(assetID[:], byte(kind), 0, 0, 0)))(bob.T)), string(data))
		}
	}
	for name, kind := range map[string]asset.Type{"Gesture": asset.Gesture, "Settings": asset.Settings, "Material": asset.Material} {
		item := ann.create(kind, name, 0)
		saved := verify.Must(ann.Upload(ann.Ctx(), "Update"+name+"AgentInventory", llsd.Map{"item_id": llsd.UUID(item.ItemID)}, formattest.Samples()[kind]))(ann.T)
		verify.Equal(ann.T, "the saved "+name, ann.item(item.ItemID).UUID("asset_id"), saved.UUID("new_asset"))
	}
	reply, _ := ann.Upload(ann.Ctx(), "NewFileAgentInventory", newFile(asset.Gesture, "huge", 0), make([]byte, 65<<10))
	verify.Equal(ann.T, "too large", reply.Text("message"), "That is larger than the limit of 64 KiB.")
}

func TestTexturesComeOverTheCircuitToo(t *testing.T) {
	ann := owner{e2e.Start(t).Join("Ann Ash")}
	data, missing := formattest.Texture(1, 5000), uuid.New()
	_, id := ann.upload(asset.Texture, "planks", 0, data)
	ann.Send(&msg.RequestImage{RequestImage: []msg.RequestImageRequestImage{{Image: id, DownloadPriority: 1}, {Image: missing, DownloadPriority: 1}}})
	first := e2e.Await[*msg.ImageData](ann.User, nil)
	got := first.ImageData.Data
	for number := uint16(1); number < first.ImageID.Packets; number++ {
		got = append(got, e2e.Await(ann.User, func(m *msg.ImagePacket) bool { return m.ImageID.Packet == number }).ImageData.Data...)
	}
	verify.Equal(ann.T, "the texture", bytes.Equal(got, data), true)
	e2e.Await(ann.User, func(m *msg.ImageNotInDatabase) bool { return m.ImageID.ID == missing })
}

func instance(name string, x float32, faces ...llsd.Value) llsd.Map {
	return llsd.Map{
		"mesh": llsd.Integer(0), "mesh_name": llsd.String(name), "face_list": llsd.Array(faces), "physics_shape_type": llsd.Integer(1),
		"position": llsd.Reals(x, 0, 0), "scale": llsd.Reals(1, 2, 3), "rotation": llsd.Reals(0, 0, math.Sqrt2/2, math.Sqrt2/2),
	}
}

func model(mesh, texture []byte, instances ...llsd.Value) llsd.Map {
	return llsd.Map{
		"mesh_list": llsd.Array{llsd.Binary(mesh)}, "texture_list": llsd.Array{llsd.Binary(texture)},
		"instance_list": llsd.Array(instances), "metric": llsd.String("MUT_Unspecified"),
	}
}

func feeRequest(name string, resources llsd.Map) llsd.Map {
	request := newFile(asset.Mesh, name, permission.Copy)
	request["inventory_type"], request["asset_resources"] = llsd.String("object"), resources
	return request
}

func TestAModelBecomesAnObject(t *testing.T) {
	g := e2e.Start(t)
	ann := owner{g.Join("Ann Ash")}
	ramp, texture := meshtest.Ramp(), formattest.Texture(0, 0)
	painted := llsd.Map{"image": llsd.Integer(0), "diffuse_color": llsd.Reals(1, 0, 0, 1)}
	parts := []llsd.Value{instance("base", 1, llsd.Map{}), instance("top", 3, llsd.Map{}, painted)}
	request := feeRequest("Ramps", model(ramp, nil, parts...))
	fee := verify.Must(ann.Post(ann.Ctx(), "NewFileAgentInventory", request))(ann.T)
	verify.Equal(ann.T, "the fee step", fmt.Sprint(fee.Text("state"), fee["upload_price"], fee.Map("data")["resource_cost"]), "upload0 2")
	verify.Equal(ann.T, "its having a download weight", fee.Map("data").Real("model_streaming_cost") > 0, true)

	assets := countAssets(t, g)
	for cause, broken := range map[string]llsd.Map{
		"mesh was refused":    model(ramp[:len(ramp)-9], texture, parts...),
		"texture was refused": model(ramp, texture[:999], parts...),
		"not a number":        model(ramp, texture, instance("lost", float32(math.Inf(1)))),
		"0 parts":             model(ramp, texture),
	} {
		reply, _ := ann.Upload(ann.Ctx(), "NewFileAgentInventory", request, llsd.AppendXML(nil, broken))
		if text := reply.Map("error").Text("message"); !strings.Contains(text, cause) {
			t.Errorf("got %q, want %q", text, cause)
		}
	}
	verify.Equal(ann.T, "assets after broken models", countAssets(t, g), assets)

	done := verify.Must(ann.Upload(ann.Ctx(), "NewFileAgentInventory", request, llsd.AppendXML(nil, model(ramp, texture, parts...))))(ann.T)
	verify.Equal(ann.T, "the object", ann.names(ann.system(inventory.Objects), "items"), "Ramps")
	shown := e2e.Await[*msg.BulkUpdateInventory](ann.User, nil).ItemData[0]
	stored := verify.Must(g.Grid.Grid.Assets.Get(t.Context(), done.UUID("new_asset")))(ann.T)
	object := verify.Must(prim.ReadXML(stored.Data))(ann.T)[0]
	root, top := object.Prims[0], object.Prims[1]
	verify.Equal(ann.T, "names", root.Name+" "+top.Name, "Ramps top")
	verify.Equal(ann.T, "the offset, in the root's frame", top.Offset.Sub(mgl32.Vec3{0, -2, 0}).Len() < 1e-4, true)
	verify.Equal(ann.T, "the root collides", root.PhysicsShape, prim.CollideAsHull)
	verify.Equal(ann.T, "the next owner", top.Permissions.Next, permission.Copy|permission.Move)
	face := verify.Must(top.Texture.Faces())(ann.T)[1]
	verify.Equal(ann.T, "the face", fmt.Sprint(face.Texture, face.Color), fmt.Sprint(shown.AssetID, [4]uint8{255, 0, 0, 255}))
	sculpt, _ := top.Extra.Sculpt()
	verify.Equal(ann.T, "the mesh", bytes.Equal(verify.Must(ann.Asset(ann.Ctx(), "mesh", sculpt.Asset))(ann.T), ramp), true)
}

// A viewer reads as many faces of a texture entry as the prim's shape has, before it has the mesh.
func TestAModelsPartsHaveShapesWithAsManyFacesAsTheirMeshes(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := owner{g.Login(g.Admin)}
		var parts, faces []llsd.Value
		for count := range mesh.MaxFaces {
			faces = append(faces, llsd.Map{})
			parts = append(parts, instance("part", float32(count), faces...))
		}
		resources := model(meshtest.Ramp(), nil, parts...)
		done := verify.Must(ann.Upload(ann.Ctx(), "NewFileAgentInventory", feeRequest("Ramps", resources), llsd.AppendXML(nil, resources)))(t)
		script := ann.create(asset.Script, "count", 0).ItemID
		verify.Must(ann.Upload(ann.Ctx(), "UpdateScriptAgent", llsd.Map{"item_id": llsd.UUID(script)}, []byte(`default { state_entry() {
			string all; integer link;
			for (link = 1; link <= 8; link++) all += (string)llGetLinkNumberOfSides(link);
			llOwnerSay("faces " + all);
		} }`)))(t)
		root := ann.Rez(done.UUID("new_inventory_item"), mgl32.Vec3{130, 130, 30})
		ann.Send(&msg.RezScript{
			UpdateBlock: msg.RezScriptUpdateBlock{ObjectLocalID: root.ID, Enabled: true}, InventoryBlock: msg.RezScriptInventoryBlock{ItemID: script},
		})
		verify.Equal(t, "the count", e2e.Await[*msg.ChatFromSimulator](ann.User, nil).ChatData.Message, "faces 12345678")
	})
}
