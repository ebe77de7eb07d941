// Package hypergrid_test tries journeys between grids: Skerries, a mock of OpenSimulator, and real ones.
package hypergrid_test

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

const chest = 1 // an attachment point

// sandbox starts a grid on which anyone may build.
func sandbox(t testing.TB, edits ...func(*config.Config)) *e2e.Grid {
	return openToBuilders(t, e2e.Start(t, edits...))
}

func openToBuilders(t testing.TB, g *e2e.Grid) *e2e.Grid {
	var was *land.Land
	g.InRegion(g.Home, func(tx *region.Tx) error {
		was = tx.Land()
		return nil
	})
	open, err := g.Grid.Grid.Estates.Edit(t.Context(), was, g.Admin.Identity, func(d land.Draft) error {
		return d.SetOptions(1, func(o *land.Options) { o.Flags |= land.AllowBuilding })
	})
	if err != nil {
		t.Fatal(err)
	}
	g.InRegion(g.Home, func(tx *region.Tx) error {
		tx.SetLand(open)
		return nil
	})
	return g
}

// rows counts what a grid has stored.
func rows(t testing.TB, g *e2e.Grid, from string, args ...any) (count int) {
	t.Helper()
	if err := g.Grid.Grid.DB.Read(t.Context(), func(q store.Querier) error {
		return q.QueryRowContext(t.Context(), "SELECT count(*) FROM "+from, args...).Scan(&count)
	}); err != nil {
		t.Fatal(err)
	}
	return count
}

// change edits what a grid has stored.
func change(t testing.TB, g *e2e.Grid, statement string, args ...any) {
	t.Helper()
	if err := g.Grid.Grid.DB.Write(t.Context(), func(tx store.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement, args...)
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func visitsOf(t testing.TB, g *e2e.Grid) int {
	return rows(t, g, "visits WHERE expires_at > $1", time.Now().Unix())
}

// A traveller does what a person does with Firestorm.
type traveller struct{ *e2e.User }

func join(g *e2e.Grid, name string) traveller { return traveller{g.Join(name)} }

func (u traveller) shownName() string {
	self := u.Self()
	return self.Value("FirstName") + " " + self.Value("LastName")
}

func (u traveller) suitcase() uuid.UUID { return u.Login.Folder(int(inventory.Suitcase)) }

// A picture is a texture that no other grid has.
type picture struct {
	item, id uuid.UUID
	data     []byte
}

// newImage is a built-in texture with a comment of its own after the SIZ segment.
func newImage() []byte {
	assets := content.Assets()
	data := assets[slices.IndexFunc(assets, func(a content.Asset) bool { return a.Type == 0 && len(a.Data) < 8000 })].Data
	afterSize, comment := 4+int(data[4])<<8+int(data[5]), uuid.New()
	return slices.Concat(data[:afterSize], []byte{0xff, 0x64, 0, 20, 0, 0}, comment[:], data[afterSize:])
}

func (u traveller) upload(folder uuid.UUID) picture {
	u.T.Helper()
	data := newImage()
	reply, err := u.Upload(u.Ctx(), "NewFileAgentInventory", llsd.Map{
		"folder_id": llsd.UUID(folder), "asset_type": llsd.String("texture"), "inventory_type": llsd.String("texture"),
		"name": llsd.String("Picture"), "description": llsd.String(""), "next_owner_mask": llsd.Integer(permission.Full),
	}, data)
	u.Must(err)
	return picture{reply.UUID("new_inventory_item"), reply.UUID("new_asset"), data}
}

// A thing is an object in an inventory, with a picture on it.
type thing struct {
	item    uuid.UUID
	picture picture
}

func textureOf(o viewer.Object) uuid.UUID {
	faces, _ := prim.TextureEntry(o.TextureEntry).Faces()
	return faces[0].Texture
}

func (u traveller) beside() mgl32.Vec3 { return u.Self().Position.Add(mgl32.Vec3{2, 0, 1}) }

// craft builds a cube with a picture, and takes it into a folder.
func (u traveller) craft(p picture, folder uuid.UUID) thing {
	u.T.Helper()
	cube := u.Build(u.beside())
	for cube.ParentID != 0 { // that was an attachment, which has only now come into sight
		cube = u.Build(u.beside())
	}
	u.Send(&msg.ObjectImage{ObjectData: []msg.ObjectImageObjectData{{ObjectLocalID: cube.ID, TextureEntry: []byte(prim.AllFaces(prim.PlainFace(p.id)))}}})
	u.Sees(cube.FullID, func(o viewer.Object) bool { return textureOf(o) == p.id })
	take := e2e.Derezzing(e2e.Take, cube)
	take.AgentBlock.DestinationID = folder
	taken := e2e.Ask(u.User, take, func(m *msg.UpdateCreateInventoryItem) bool {
		return m.InventoryData[0].InvType == int8(inventory.KindObject)
	})
	return thing{taken.InventoryData[0].ItemID, p}
}

func (u traveller) downloads(p picture) {
	u.T.Helper()
	data, err := u.Asset(u.Ctx(), "texture", p.id)
	if u.Must(err); !bytes.Equal(data, p.data) {
		u.T.Errorf("%s got %d other bytes for a picture of %d", u.Login.FirstName, len(data), len(p.data))
	}
}

// findsPicture waits for one prim with a picture, worn by someone or, with a nil id, by nobody.
func (u traveller) findsPicture(p picture, wearer uuid.UUID) {
	u.T.Helper()
	u.Eventually("a prim with the picture is seen once", func() bool {
		parent, _ := u.Object(wearer)
		found := slices.DeleteFunc(u.Region().Prims(), func(o viewer.Object) bool { return textureOf(o) != p.id || o.ParentID != parent.ID })
		return len(found) == 1 && (wearer == uuid.Nil || parent.ID != 0)
	})
	u.downloads(p)
}

// dress does what a viewer does at a login, and returns its bakes.
func (u traveller) dress() []uuid.UUID {
	u.T.Helper()
	bakes, err := u.Dress(u.Ctx())
	u.Must(err)
	return bakes
}

var lastSerial atomic.Uint32

// rebake does what a viewer does on a grid that lacks its bakes. It has its clothes already.
func (u traveller) rebake() (bakes []uuid.UUID) {
	u.T.Helper()
	const headBake = 8
	look := &msg.AgentSetAppearance{AgentData: msg.AgentSetAppearanceAgentData{SerialNum: 1000 + lastSerial.Add(1), Size: mgl32.Vec3{0.45, 0.6, 1.8}}}
	faces, _ := prim.TextureEntry(u.Sees(u.ID, func(o viewer.Object) bool { return o.Appearance != nil }).Appearance.ObjectData.TextureEntry).Faces()
	for slot := uint8(headBake); slot < headBake+3; slot++ {
		reply, err := u.Upload(u.Ctx(), "UploadBakedTexture", nil, newImage())
		u.Must(err)
		faces[slot], bakes = prim.PlainFace(reply.UUID("new_asset")), append(bakes, reply.UUID("new_asset"))
		look.WearableData = append(look.WearableData, msg.AgentSetAppearanceWearableData{CacheID: uuid.New(), TextureIndex: slot})
	}
	for i := range 253 {
		look.VisualParam = append(look.VisualParam, msg.AgentSetAppearanceVisualParam{ParamValue: u.ID[i%len(u.ID)]})
	}
	look.ObjectData.TextureEntry = []byte(faces.Pack())
	u.Send(look)
	return bakes
}

func (u traveller) seesDressed(other traveller, bakes []uuid.UUID) {
	u.T.Helper()
	u.Sees(other.ID, func(o viewer.Object) bool { return o.Bakes() == [3]uuid.UUID(bakes) })
	for _, bake := range bakes[:3] {
		_, err := u.Asset(u.Ctx(), "texture", bake)
		u.Must(err)
	}
}

// lists returns the items of a folder, by id.
func (u traveller) lists(folder uuid.UUID) map[uuid.UUID]llsd.Map {
	u.T.Helper()
	reply, err := u.Post(u.Ctx(), "FetchInventoryDescendents2", llsd.Map{"folders": llsd.Array{llsd.Map{
		"folder_id": llsd.UUID(folder), "owner_id": llsd.UUID(u.ID), "fetch_folders": llsd.Boolean(true), "fetch_items": llsd.Boolean(true),
	}}})
	u.Must(err)
	items := map[uuid.UUID]llsd.Map{}
	for _, item := range llsd.AsMap(reply.Array("folders").At(0)).Array("items") {
		items[llsd.AsMap(item).UUID("item_id")] = llsd.AsMap(item)
	}
	return items
}

// gives returns the id of the item that the other gets.
func (u traveller) gives(item uuid.UUID, to traveller) uuid.UUID {
	u.T.Helper()
	const offer = 4
	u.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{
		ToAgentID: to.ID, Dialog: offer, ID: uuid.New(), BinaryBucket: append([]byte{0}, item[:]...),
	}})
	return uuid.UUID(e2e.Await(to.User, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == offer }).MessageBlock.BinaryBucket[1:])
}

func contains(t testing.TB, what string, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("%s: got %v, want an error with %q", what, err, word)
		}
	}
}
