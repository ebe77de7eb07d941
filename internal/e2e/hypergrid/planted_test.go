package hypergrid_test

import (
	"bytes"
	"encoding/base64"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const secret = "// the secret recipe"

// claim is an item with every right, for an asset that its grid may not have.
func claim(owner string, t asset.Type, id uuid.UUID) inventory.Item {
	item := inventory.NewItem(uuid.MustParse(owner), t, id, "Claim "+t.String())
	item.ID, item.Permissions = uuid.New(), permission.Free(item.Permissions.OwnerID, item.Permissions.OwnerID)
	return item
}

func boxOf(owner string, items ...inventory.Item) *prim.Object {
	box, _ := newCube(owner)
	for _, item := range items {
		box.Root().Contents = append(box.Root().Contents, prim.Item{
			ID: item.ID, Name: item.Name, AssetID: item.AssetID, AssetType: int8(item.AssetType), InventoryType: int8(item.Kind), Permissions: item.Permissions,
		})
	}
	return box
}

// plant makes items that lead to a script by every way that there is, and has their assets stored.
func plant(owner string, folder, script uuid.UUID, store func(uuid.UUID, asset.Type, []byte)) (items []url.Values) {
	add := func(t asset.Type, id uuid.UUID) { items = append(items, newItem(owner, folder, id, int(t))) }
	pack := func(claimed, actual asset.Type, data []byte) uuid.UUID {
		id := uuid.New()
		add(claimed, id)
		store(id, actual, data)
		return id
	}
	inside := []inventory.Item{claim(owner, asset.Script, script), claim(owner, asset.Texture, script)}
	box, card := prim.WriteXML(boxOf(owner, inside...)), format.Notecard{Items: inside}.Bytes()
	add(asset.Script, script)
	add(asset.Texture, script)
	inner := pack(asset.Object, asset.Object, box)
	pack(asset.Object, asset.Object, prim.WriteXML(boxOf(owner, claim(owner, asset.Object, inner))))
	pack(asset.Notecard, asset.Notecard, card)
	shadow := script
	for i, b := range uuid.MustParse("3c115e51-04f4-523c-9fa6-98aff1034730") {
		shadow[i] ^= b
	}
	pack(asset.Notecard, asset.Notecard, bytes.ReplaceAll(card, []byte("asset_id\t"+script.String()), []byte("shadow_id\t"+shadow.String())))
	pack(asset.Object, asset.Texture, box)
	pack(asset.Notecard, asset.Texture, card)
	return items
}

func (m *mock) stock(id uuid.UUID, t asset.Type, data []byte) {
	m.change(func() { m.assets[id.String()] = assetDocument(id, int(t), data) })
}

// textsOf returns all that an item's owner can come to read by opening, rezzing and unpacking it.
func textsOf(t *testing.T, g *e2e.Grid, item inventory.Item) string {
	if item.AssetType == asset.Object {
		objects, _ := building.NewService(g.Grid.Grid.DB, g.Grid.Grid.Assets, nil).Unpack(t.Context(), item)
		return textsIn(t, g, objects...)
	}
	data, _ := g.Grid.Grid.Inventory.Open(t.Context(), item)
	card, _ := format.ParseNotecard(data)
	for _, embedded := range card.Items {
		data = append(slices.Clip(data), textsOf(t, g, embedded)...)
	}
	return string(data)
}

func textsIn(t *testing.T, g *e2e.Grid, objects ...*prim.Object) (texts string) {
	for _, o := range objects {
		for _, inside := range o.Root().Contents {
			texts += textsOf(t, g, inventory.Item{AssetID: inside.AssetID, AssetType: asset.Type(inside.AssetType), Permissions: inside.Permissions})
		}
	}
	return texts
}

func attachmentsOf(g *e2e.Grid, who uuid.UUID) (worn []*prim.Object) {
	g.InRegion(g.Home, func(tx *region.Tx) error {
		for _, o := range tx.Attachments(tx.Avatar(who)) {
			worn = append(worn, o.Clone())
		}
		return nil
	})
	return worn
}

func itemOf(t *testing.T, g *e2e.Grid, owner uuid.UUID, id string) inventory.Item {
	t.Helper()
	item, err := g.Grid.Grid.Inventory.Source(t.Context(), owner, uuid.MustParse(id))
	if err != nil {
		t.Fatal(err)
	}
	return item
}

func (u traveller) copies(item inventory.Item) {
	u.T.Helper()
	before := len(u.lists(item.FolderID))
	u.Send(&msg.CopyInventoryItem{InventoryData: []msg.CopyInventoryItemInventoryData{{OldAgentID: u.ID, OldItemID: item.ID, NewFolderID: item.FolderID}}})
	u.Eventually("there is a copy", func() bool { return len(u.lists(item.FolderID)) > before })
}

func (m *mock) wasSent(text string) (sent bool) {
	m.change(func() {
		for _, document := range m.assets {
			data, _ := base64.StdEncoding.DecodeString(element("Data", document))
			sent = sent || strings.Contains(string(data), text)
		}
	})
	return sent
}

// visits logs a resident of the mock in, and waits until her suitcase is open.
func (m *mock) visits(g *e2e.Grid, agent document, attachments ...*prim.Object) traveller {
	m.t.Helper()
	mona, err := m.logsIn(agent, g, nil, attachments...)
	verify.OK(m.t, err)
	mona.Eventually("her suitcase is open", func() bool { return rows(m.t, g, "inventory_folders WHERE id = $1", m.suitcase) == 1 })
	return mona
}

func TestAHomeGainsNothingByPlantingAnIDInItsUsersThings(t *testing.T) {
	t.Parallel()
	for name, comesLater := range map[string]bool{"an asset that is here": false, "an asset that another visitor brings later": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g, m, honest, script := sandbox(t), newMock(t), newMock(t), uuid.New()
			if !comesLater {
				script = keep(t, g, g.Admin.ID, uuid.Nil, asset.Script, secret).AssetID
			}
			agent := m.resident(g)
			owner := agent.text("agent_id")
			planted := plant(owner, m.suitcase, script, m.stock)
			m.items = slices.Clone(planted)
			hat := worn(boxOf(owner, claim(owner, asset.Script, script)))
			mona := m.visits(g, agent, hat)

			other := honest.resident(g)
			honest.stock(script, asset.Script, []byte(secret))
			honest.items = append(honest.items, newItem(other.text("agent_id"), honest.suitcase, script, int(asset.Script)))
			hers := itemOf(t, g, honest.visits(g, other).ID, honest.items[0].Get("ID"))
			verify.Equal(t, "what someone reads whose home has it", textsOf(t, g, hers), secret)

			for i, fields := range planted {
				item := itemOf(t, g, mona.ID, fields.Get("ID"))
				if strings.Contains(textsOf(t, g, item), secret) {
					t.Errorf("item %d leads to the script", i)
				}
				mona.copies(item)
			}
			verify.Equal(t, "her attachment leads to it", strings.Contains(textsIn(t, g, attachmentsOf(g, mona.ID)...), secret), false)
			mona.arrivesAtMock(&msg.TeleportLandmarkRequest{})
			verify.Equal(t, "her home was sent it", m.wasSent(secret), false)
			sog := document(m.next(m.updates)["attach_objects"].([]any)[0].(map[string]any)).text("sog")
			verify.Equal(t, "her attachment leaves with the id that it came with", strings.Contains(sog, script.String()), true)
		})
	}
}

func TestAVisitorWhoseIDsAreTakenHereStillHasTheirOwnThings(t *testing.T) {
	t.Parallel()
	g, m := sandbox(t), newMock(t)
	script, agent := keep(t, g, g.Admin.ID, uuid.Nil, asset.Script, secret).AssetID, m.resident(g)
	owner := agent.text("agent_id")
	planted := plant(owner, m.suitcase, script, m.stock)
	m.items = slices.Clone(planted)
	m.stock(script, asset.Script, []byte("// her own"))
	mona := m.visits(g, agent, worn(boxOf(owner, claim(owner, asset.Script, script))))
	for _, i := range []int{0, 2, 3, 4, 5} {
		verify.Equal(t, "an item leads to her script", strings.Contains(textsOf(t, g, itemOf(t, g, mona.ID, planted[i].Get("ID"))), "// her own"), true)
	}
	verify.Equal(t, "her attachment's script", textsIn(t, g, attachmentsOf(g, mona.ID)...), "// her own")
	mona.copies(itemOf(t, g, mona.ID, planted[0].Get("ID")))
	mona.arrivesAtMock(&msg.TeleportLandmarkRequest{})
	m.change(func() {
		verify.Equal(t, "the asset of her copy, at home", m.items[len(m.items)-1].Get("AssetID"), script.String())
	})
}

func TestAVisitedGridGainsNothingByPlantingAnIDInASuitcase(t *testing.T) {
	t.Parallel()
	home, m := sandbox(t), newMock(t)
	ann := join(home, "Ann Ash")
	script := keep(t, home, home.Admin.ID, uuid.Nil, asset.Script, secret).AssetID
	edited := keep(t, home, ann.ID, ann.suitcase(), asset.Script, "// hers")
	agent, _ := m.expects(ann)
	planted := plant(ann.ID.String(), ann.suitcase(), script, func(id uuid.UUID, t asset.Type, data []byte) { m.store(agent, id, int(t), data) })
	update := newItem(ann.ID.String(), ann.suitcase(), script, int(asset.Texture))
	update.Set("ID", edited.ID.String())
	for _, item := range append(planted, update) {
		verify.Equal(t, "planting", element("RESULT", m.inventoryForm(agent, "ADDITEM", item)), "True")
	}
	m.sendsOn(ann, agent, home)
	for i, fields := range append(planted, update) {
		item := itemOf(t, home, ann.ID, fields.Get("ID"))
		if strings.Contains(textsOf(t, home, item), secret) {
			t.Errorf("item %d leads to the script", i)
		}
		ann.copies(item)
	}
	box := uuid.MustParse(planted[2].Get("ID"))
	ann.Derez(e2e.Take, ann.Rez(box, ann.beside()))
	ann.Wear(box, chest)
	agent, _ = m.expects(ann)
	verify.Equal(t, "a read after she has copied, rezzed and worn them", m.reads(agent, script), false)
}

func TestAVisitedGridMayNameWhatItWasShownOrSends(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann := join(home, "Ann Ash")
	owner := ann.ID.String()
	packed, common := keep(t, home, ann.ID, ann.suitcase(), asset.Script, "// packed"), keep(t, home, home.Admin.ID, uuid.Nil, asset.Script, secret)
	agent, _ := m.expects(ann)
	box := uuid.New()
	item := newItem(owner, ann.suitcase(), box, int(asset.Object))
	m.inventoryForm(agent, "ADDITEM", item)
	m.store(agent, box, int(asset.Object), prim.WriteXML(boxOf(owner, claim(owner, asset.Script, packed.AssetID), claim(owner, asset.Script, common.AssetID))))
	m.store(agent, common.AssetID, int(asset.Script), []byte("// theirs"))
	verify.Equal(t, "what the box holds", textsOf(t, home, itemOf(t, home, ann.ID, item.Get("ID"))), "// packed// theirs")
	verify.Equal(t, "ours", textsOf(t, home, common), secret)
}

func TestAGridGainsNothingByPlantingAnIDInAGift(t *testing.T) {
	t.Parallel()
	home, m, friend := sandbox(t), newMock(t), uuid.New()
	ann := join(home, "Ann Ash")
	script := keep(t, home, home.Admin.ID, uuid.Nil, asset.Script, secret).AssetID
	ann.Must(home.Grid.Grid.Accounts.Remember(t.Context(), agent.Identity{ID: friend, First: "Mona", Last: "Mock", HomeURL: m.url}))
	change(t, home, `INSERT INTO friendships (owner_id, friend_id, rights, secret) VALUES ($1, $2, 1, '0123abcd')`, ann.ID, friend)
	change(t, home, `INSERT INTO grid_addresses (grid, address, expires_at) VALUES ($1, '127.0.0.1', $2)`, m.url, time.Now().Add(time.Hour).Unix())
	m.change(func() {
		m.tamper = answerTo("hgfriends", http.StatusOK, declaration+"<ServerResponse><RESULT>Failure</RESULT></ServerResponse>")
	})
	keyless := document{"serviceurls": map[string]any{"AssetServerURI": home.URL + "/", "InventoryServerURI": home.URL}}
	planted := plant(ann.ID.String(), ann.suitcase(), script, func(id uuid.UUID, t asset.Type, data []byte) { m.store(keyless, id, int(t), data) })
	for i, fields := range planted {
		verify.Equal(t, "giving", element("RESULT", m.inventoryForm(keyless, "ADDITEM", fields)), "True")
		if strings.Contains(textsOf(t, home, itemOf(t, home, ann.ID, fields.Get("ID"))), secret) {
			t.Errorf("gift %d leads to the script", i)
		}
	}
	verify.Equal(t, "a read by the giver", m.reads(keyless, script), false)
	visit, _ := m.expects(ann)
	verify.Equal(t, "a read when she visits the giver", m.reads(visit, script), false)
}
