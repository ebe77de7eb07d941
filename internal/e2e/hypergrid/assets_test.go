package hypergrid_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

func anonymousRead(client *http.Client, g *e2e.Grid, id uuid.UUID) int {
	status, _ := fetch(client, http.MethodGet, g.URL+"/assets/"+id.String(), nil, nil)
	return status
}

// keep puts a new asset in someone's inventory.
func keep(t *testing.T, g *e2e.Grid, owner, folder uuid.UUID, assetType asset.Type, data string) inventory.Item {
	t.Helper()
	item := inventory.NewItem(owner, assetType, uuid.New(), "Kept")
	item.FolderID = folder
	err := g.Grid.Grid.Assets.Put(t.Context(), asset.Asset{ID: item.AssetID, Type: assetType, CreatorID: owner, Data: []byte(data)})
	if err == nil {
		err = g.Grid.Grid.Inventory.Edit(t.Context(), owner, func(e inventory.Editor) (err error) {
			item, err = e.AddItem(t.Context(), item)
			return err
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return item
}

func (m *mock) reads(agent document, id uuid.UUID) bool {
	status, _ := m.asset(agent, id)
	return status == http.StatusOK
}

func TestAssetsAreReadOnlyByAVisitedGridWhileTheVisitLasts(t *testing.T) {
	t.Parallel()
	stranger := clientAt(t, elsewhere)
	home, away, m := e2e.Start(t), e2e.Start(t), newMock(t)
	ann := join(home, "Ann Ash")
	packed := ann.upload(ann.suitcase())
	verify.Equal(t, "before any visit", anonymousRead(m.http, home, packed.id), http.StatusForbidden)

	ann.GoTo(e2e.AddressOf(away))
	verify.Equal(t, "from the address of a Skerry, which has a key", anonymousRead(m.http, home, packed.id), http.StatusForbidden)
	agent, _ := m.expects(ann)
	verify.Equal(t, "by the visited grid", m.reads(agent, packed.id), true)
	verify.Equal(t, "from another address", anonymousRead(stranger, home, packed.id), http.StatusForbidden)
	status, _ := fetch(stranger, http.MethodPost, home.URL+"/assets/", nil, []byte(assetDocument(uuid.New(), 0, packed.data)))
	verify.Equal(t, "an upload from another address", status, http.StatusForbidden)

	m.sendsOn(ann, agent, home)
	ann.Eventually("the visit is over", func() bool { return visitsOf(t, home) == 0 })
	verify.Equal(t, "after she has come home", m.reads(agent, packed.id), false)

	agent, _ = m.expects(ann)
	m.call(home.URL, "logout_agent", xmlrpc.Fields{"sessionID": agent.text("session_id"), "userID": agent.text("agent_id")})
	verify.Equal(t, "after she has logged out", m.reads(agent, packed.id), false)

	account, err := home.Grid.Grid.Accounts.ByID(t.Context(), ann.ID)
	verify.OK(m.t, err)
	agent, _ = m.expects(traveller{home.Login(account)})
	verify.Equal(t, "on a new visit", m.reads(agent, packed.id), true)
	home.Login(account)
	verify.Equal(t, "after a new login", m.reads(agent, packed.id), false)

	agent, _ = m.expects(traveller{home.Login(account)})
	verify.OK(m.t, home.Grid.Grid.Accounts.SetBanned(t.Context(), ann.ID, true))
	verify.Equal(t, "while she is banned", m.reads(agent, packed.id), false)
}

func TestNothingOutsideTheSuitcaseIsRead(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t, func(c *config.Config) { c.WithheldAssets = []string{"sound"} }), newMock(t)
	ann, bob := join(home, "Ann Ash"), join(home, "Bob Birch")
	private, script := ann.upload(uuid.Nil), keep(t, home, ann.ID, uuid.Nil, asset.Script, "// secret")
	named, sound := ann.upload(uuid.Nil), keep(t, home, ann.ID, ann.suitcase(), asset.Sound, "a sound")
	note := keep(t, home, ann.ID, ann.suitcase(), asset.Notecard, fmt.Sprint(named.id, " ", script.AssetID))
	bobs := bob.upload(bob.suitcase())
	agent, _ := m.expects(ann)

	verify.Equal(t, "a packed notecard, and the picture that it names", m.reads(agent, note.AssetID) && m.reads(agent, named.id), true)
	for what, id := range map[string]uuid.UUID{
		"a picture at home": private.id, "a script that is only named": script.AssetID, "another's suitcase": bobs.id, "a withheld type": sound.AssetID,
	} {
		verify.Equal(t, what, m.reads(agent, id), false)
	}
	textures := ann.Login.Folder(int(inventory.Textures)).String()
	for what, answer := range map[string]string{
		"an item":        m.inventory(agent, "GETITEM", "ID", private.item.String()),
		"items":          m.inventory(agent, "GETMULTIPLEITEMS", "ITEMS", private.item.String()+","+bobs.item.String()),
		"a folder":       m.inventory(agent, "GETFOLDERCONTENT", "FOLDER", textures),
		"folders":        m.inventory(agent, "GETMULTIPLEFOLDERSCONTENT", "FOLDERS", textures+","+ann.Login.Root[0].ID),
		"a folder's own": m.inventory(agent, "GETFOLDER", "ID", textures),
		"the trash":      m.inventory(agent, "GETFOLDERCONTENT", "FOLDER", ann.Login.Folder(int(inventory.Trash)).String()),
		"someone else's": m.inventory(with(agent, document{"agent_id": bob.ID.String()}), "GETROOTFOLDER"),
	} {
		verify.Equal(t, what, strings.Contains(answer, "<Name>"), false)
	}
	verify.Equal(t, "the folders that are listed", strings.Count(m.inventory(agent, "GETINVENTORYSKELETON"), "<Name>"), 1)

	// Nor does it help to put something in the suitcase that names them.
	cube, _ := newCube(ann.ID.String())
	cube.Root().Texture = prim.AllFaces(prim.PlainFace(private.id))
	objectID := uuid.New()
	m.store(agent, objectID, int(asset.Object), prim.WriteXML(cube))
	for id, assetType := range map[uuid.UUID]asset.Type{script.AssetID: asset.Script, objectID: asset.Object} {
		m.inventoryForm(agent, "ADDITEM", newItem(ann.ID.String(), ann.suitcase(), id, int(assetType)))
	}
	m.store(agent, script.AssetID, int(asset.Script), []byte("// a guess"))
	for range 2 {
		verify.Equal(t, "the object", m.reads(agent, objectID), true)
		verify.Equal(t, "what was named", m.reads(agent, private.id) || m.reads(agent, script.AssetID), false)
		m.sendsOn(ann, agent, home)
		agent, _ = m.expects(ann)
	}
}

func TestNothingOutsideTheSuitcaseIsChangedAndNothingIsDestroyed(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann := join(home, "Ann Ash")
	private, packed := ann.upload(uuid.Nil), ann.upload(ann.suitcase())
	folder := func(t inventory.FolderType) uuid.UUID { return ann.Login.Folder(int(t)) }
	outfit := ann.lists(folder(inventory.CurrentOutfit))
	agent, _ := m.expects(ann)

	hijack := newItem(ann.ID.String(), ann.suitcase(), uuid.New(), 0)
	hijack.Set("ID", private.item.String())
	answers := map[string]string{
		"adding outside":   m.inventoryForm(agent, "ADDITEM", newItem(ann.ID.String(), folder(inventory.Textures), uuid.New(), 0)),
		"updating outside": m.inventoryForm(agent, "UPDATEITEM", hijack),
		"moving in":        m.inventory(agent, "MOVEITEMS", "IDLIST[]", private.item.String(), "DESTLIST[]", ann.suitcase().String()),
		"moving out":       m.inventory(agent, "MOVEITEMS", "IDLIST[]", packed.item.String(), "DESTLIST[]", folder(inventory.Textures).String()),
		"moving a folder":  m.inventory(agent, "MOVEFOLDER", "ID", folder(inventory.Textures).String(), "ParentID", ann.suitcase().String()),
		"deleting outside": m.inventory(agent, "DELETEITEMS", "ITEMS[]", private.item.String()),
		"deleting all":     m.inventory(agent, "DELETEFOLDERS", "FOLDERS[]", ann.suitcase().String()),
		"purging":          m.inventory(agent, "PURGEFOLDER", "ID", folder(inventory.Trash).String()),
	}
	for link := range outfit {
		answers["undressing"] = m.inventory(agent, "DELETEITEMS", "ITEMS[]", link.String())
	}
	for what, answer := range answers {
		verify.Equal(t, what, element("RESULT", answer), "False")
	}
	m.inventoryForm(agent, "ADDITEM", newItem(ann.ID.String(), folder(inventory.CurrentOutfit), packed.item, int(asset.Link)))
	m.store(agent, packed.id, int(asset.Texture), newImage())
	verify.Equal(t, "deleting within", element("RESULT", m.inventory(agent, "DELETEITEMS", "ITEMS[]", packed.item.String())), "True")

	m.sendsOn(ann, agent, home)
	verify.Equal(t, "links in the outfit", len(ann.lists(folder(inventory.CurrentOutfit))), len(outfit))
	verify.Equal(t, "the item at home", ann.lists(folder(inventory.Textures))[private.item].UUID("asset_id"), private.id)
	verify.Equal(t, "the deleted item is in the trash", ann.lists(folder(inventory.Trash))[packed.item] != nil, true)
	stored, err := home.Grid.Grid.Assets.Get(t.Context(), packed.id)
	verify.Equal(t, "the asset that was sent again", err == nil && bytes.Equal(stored.Data, packed.data), true)
}

func TestThingsLeaveOnlyIfTheirMakerAllows(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann, bob, local := join(home, "Ann Ash"), join(home, "Bob Birch"), join(away, "Lou Local")
	hat := bob.craft(bob.upload(uuid.Nil), uuid.Nil)
	ann.Wear(bob.gives(hat.item, ann), chest)
	painting := bob.gives(bob.upload(uuid.Nil).item, ann)
	ann.Send(&msg.MoveInventoryItem{InventoryData: []msg.MoveInventoryItemInventoryData{{ItemID: painting, FolderID: ann.suitcase()}}})
	ann.Eventually("the painting is packed", func() bool { return len(ann.lists(ann.suitcase())) == 1 })

	ann.GoTo(e2e.AddressOf(away))
	ann.Alerted("stays on this grid")
	verify.Equal(t, "prims abroad", len(ann.Region().Prims()), 0)
	verify.Equal(t, "items abroad", len(ann.lists(ann.suitcase())), 0)
	gift := local.gives(local.upload(uuid.Nil).item, ann)
	ann.Alerted("You will have it whenever you are here")

	ann.GoHome()
	ann.findsPicture(hat.picture, ann.ID)
	verify.Equal(t, "the gift at home", ann.lists(ann.suitcase())[gift] != nil, false)
	ann.GoTo(e2e.AddressOf(away))
	verify.Equal(t, "the gift on her next visit", ann.lists(ann.suitcase())[gift] != nil, true)
}

func TestANotecardCarriesOutOnlyWhatMayLeave(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann, bob := join(home, "Ann Ash"), join(home, "Bob Birch")
	hers, his := keep(t, home, ann.ID, uuid.Nil, asset.Script, "// hers"), keep(t, home, bob.ID, uuid.Nil, asset.Script, "// his")
	his.Permissions.Next = permission.Full
	card := format.Notecard{Text: "\U00100000\U00100001", Items: []inventory.Item{hers, his.PassedTo(ann.ID)}}
	note := keep(t, home, ann.ID, ann.suitcase(), asset.Notecard, string(card.Bytes()))
	visit, _ := m.expects(ann)
	verify.Equal(t, "the notecard and her own script", m.reads(visit, note.AssetID) && m.reads(visit, hers.AssetID), true)
	verify.Equal(t, "a script that is not for export", m.reads(visit, his.AssetID), false)
}

func TestBoxesWithinBoxesAreOpenedOnce(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann := join(home, "Ann Ash")
	visit, _ := m.expects(ann)
	inner := uuid.New()
	for range 7 {
		box, _ := newCube(uuid.NewString())
		for i := range 50 {
			box.Root().Contents = append(box.Root().Contents, prim.Item{
				ID: uuid.New(), Name: fmt.Sprint("Box ", i), AssetID: inner, AssetType: int8(asset.Object), Permissions: box.Root().Permissions,
			})
		}
		inner = uuid.New()
		m.store(visit, inner, int(asset.Object), prim.WriteXML(box))
	}
	item := newItem(ann.ID.String(), ann.suitcase(), inner, int(asset.Object))
	verify.Equal(t, "adding it", element("RESULT", m.inventoryForm(visit, "ADDITEM", item)), "True")
	verify.Equal(t, "finding it", element("Name", m.inventory(visit, "GETITEM", "ID", item.Get("ID"))), "Thing")
}

func TestAThingIsNotHeldInMemoryWithoutLimit(t *testing.T) {
	t.Parallel()
	m, away := newMock(t), sandbox(t)
	visit, first := m.resident(away), uuid.New()
	for id, i := first, 0; i < 3; i++ { // each names the next
		next := uuid.New()
		m.assets[id.String()] = assetDocument(id, int(asset.Clothing), fmt.Append(make([]byte, asset.MaxSize/3), "\ntextures ", next))
		id = next
	}
	m.items = append(m.items, newItem(visit.text("agent_id"), m.suitcase, first, int(asset.Clothing)))
	_, err := m.logsIn(visit, away, nil)
	verify.OK(m.t, err)
	contains(t, "copying it", away.Grid.Grid.Assets.Secure(t.Context(), first), "more than 64 MiB")
}

func TestWhatIsWithheldStaysAndIsNotLost(t *testing.T) {
	t.Parallel()
	keepsObjects := func(c *config.Config) { c.WithheldAssets = []string{"object"} }
	home, away := sandbox(t, keepsObjects), sandbox(t, keepsObjects)
	ann := join(home, "Ann Ash")
	ann.Wear(ann.craft(ann.upload(uuid.Nil), uuid.Nil).item, chest)
	ann.GoTo(e2e.AddressOf(away))
	ann.Alerted("lets no objects leave")
	verify.Equal(t, "prims abroad", len(ann.Region().Prims()), 0)
	made := ann.craft(ann.upload(uuid.Nil), ann.suitcase())
	ann.Alerted("lets no such things leave")

	ann.GoHome()
	verify.Equal(t, "an empty item at home", ann.lists(ann.suitcase())[made.item] != nil, false)
	ann.GoTo(e2e.AddressOf(away))
	verify.Equal(t, "the object on her next visit", ann.lists(ann.suitcase())[made.item] != nil, true)
}

func TestAProfileShowsOnlyItsOwnersTexturesAndToStrangersOnlyIfPublished(t *testing.T) {
	t.Parallel()
	stranger := clientAt(t, elsewhere)
	home, away, m := e2e.Start(t), e2e.Start(t), newMock(t)
	ann, bob, local := join(home, "Ann Ash"), join(home, "Bob Birch"), join(away, "Lou Local")
	portrait, bobs := ann.upload(uuid.Nil), bob.upload(uuid.Nil)
	script := keep(t, home, ann.ID, ann.suitcase(), asset.Script, "// secret")
	show := func(id uuid.UUID, publish bool) int {
		verify.OK(m.t, home.Grid.Grid.Profiles.Edit(t.Context(), agent.Identity{ID: ann.ID}, func(p *profile.Profile) { p.Picture, p.Publish = id, publish }))
		return anonymousRead(stranger, home, id)
	}
	verify.Equal(t, "published", show(portrait.id, true), http.StatusOK)
	verify.Equal(t, "not published", show(portrait.id, false), http.StatusForbidden)

	ann.GoTo(e2e.AddressOf(away))
	request := &msg.AvatarPropertiesRequest{AgentData: msg.AvatarPropertiesRequestAgentData{AvatarID: ann.ID}}
	copied := e2e.Ask[*msg.AvatarPropertiesReply](local.User, request, nil).PropertiesData.ImageID
	local.downloads(picture{id: copied, data: portrait.data})

	visit, _ := m.expects(ann)
	verify.Equal(t, "by the visited grid", m.reads(visit, portrait.id), true)
	for what, id := range map[string]uuid.UUID{"another's texture": bobs.id, "a script": script.AssetID} {
		planted := newItem(ann.ID.String(), ann.suitcase(), id, int(asset.Texture))
		planted.Set("BasePermissions", "2147483647")
		planted.Set("CurrentPermissions", "2147483647")
		verify.Equal(t, "an item for "+what, element("RESULT", m.inventoryForm(visit, "ADDITEM", planted)), "True")
		verify.Equal(t, what, show(id, true), http.StatusForbidden)
	}
}

func TestAVisitorsGiftOutlastsTheirHome(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann, local := join(home, "Ann Ash"), join(away, "Lou Local")
	present := ann.craft(ann.upload(uuid.Nil), ann.suitcase())
	ann.GoTo(e2e.AddressOf(away))
	given := ann.gives(present.item, local)
	home.Stop()
	local.Rez(given, local.beside())
	local.findsPicture(present.picture, uuid.Nil)
}

func TestAVisitorTidiesTheirSuitcase(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t), e2e.Start(t)
	ann := join(home, "Ann Ash")
	moved, dropped, shelf := ann.upload(ann.suitcase()), ann.upload(ann.suitcase()), uuid.New()
	ann.GoTo(e2e.AddressOf(away))
	ann.Send(&msg.CreateInventoryFolder{FolderData: msg.CreateInventoryFolderFolderData{FolderID: shelf, ParentID: ann.suitcase(), Type: -1, Name: "Shelf"}})
	ann.Eventually("the folder is made", func() bool { return rows(t, away, "inventory_folders WHERE id = $1", shelf) == 1 })
	ann.Send(&msg.MoveInventoryItem{InventoryData: []msg.MoveInventoryItemInventoryData{{ItemID: moved.item, FolderID: shelf, NewName: "Renamed"}}})
	ann.Send(&msg.RemoveInventoryItem{InventoryData: []msg.RemoveInventoryItemInventoryData{{ItemID: dropped.item}}})
	ann.Eventually("the top is empty", func() bool { return len(ann.lists(ann.suitcase())) == 0 })
	ann.GoHome()
	verify.Equal(t, "the moved item", ann.lists(shelf)[moved.item].Text("name"), "Renamed")
	verify.Equal(t, "the deleted one is in the trash", ann.lists(ann.Login.Folder(int(inventory.Trash)))[dropped.item] != nil, true)
}
