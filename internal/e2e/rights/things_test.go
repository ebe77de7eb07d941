package rights_test

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/land"
)

// The viewer's numbers for types of asset and folder.
const notecardType, scriptType, gestureType, settingsType, materialType, objectsFolder, suitcaseFolder = 7, 10, 21, 56, 57, 6, 100

// beside is a free point on the owner's land.
func beside(s *scene) mgl32.Vec3 {
	s.serial++
	return s.owner.Self().Position.Add(mgl32.Vec3{float32(s.serial%7) - 6, 3 + float32(s.serial/7%5), 0})
}

func (s *scene) deleteAfterwards(o viewer.Object) viewer.Object {
	s.afterwards(func() { s.owner.Send(e2e.Derezzing(e2e.Delete, o)) })
	return o
}

func buildCube(s *scene) viewer.Object {
	o := s.deleteAfterwards(s.owner.Build(beside(s)))
	s.owner.Send(s.message("ObjectDeselect", send{"ObjectLocalID": o.ID}))
	return o
}

// openLand lets anyone build, so that what protects a thing is not the land under it.
var openLand = staged(func(s *scene) {
	s.setParcel(send{"ParcelFlags": usualParcel | land.AllowBuilding})
})

var (
	cube = fresh(func(s *scene) viewer.Object {
		openLand(s)
		return buildCube(s)
	})
	secondCube = fresh(buildCube)
)

func cubeID(s *scene) uuid.UUID { return cube(s).FullID }
func cubeNo(s *scene) uint32    { return cube(s).ID }

// ownFolder is one in which the actor can keep things here.
func ownFolder(s *scene) uuid.UUID { return s.login().Login.Folder(suitcaseFolder) }

func newFolder(s *scene) uuid.UUID {
	id := uuid.New()
	s.does(s.owner, "CreateInventoryFolder", send{"FolderID": id, "ParentID": s.owner.Login.Folder(objectsFolder), "Type": -1, "Name": private})
	return id
}

var folder, secondFolder = fresh(newFolder), fresh(newFolder)

type item = msg.UpdateCreateInventoryItemInventoryData

func (s *scene) create(u *person, in uuid.UUID, assetType int, name string) item {
	kind := map[int]int{gestureType: 20, settingsType: 25, materialType: 26}[assetType]
	return e2e.Ask[*msg.UpdateCreateInventoryItem](u.User, s.message("CreateInventoryItem", send{
		"FolderID": in, "Type": assetType, "InvType": cmp.Or(kind, assetType), "Name": name, "NextOwnerMask": permission.Full,
	}), nil).InventoryData[0]
}

// save gives an item new contents, and returns their id.
func (s *scene) save(capability string, id uuid.UUID, data []byte) uuid.UUID {
	return verify.Must(s.owner.Upload(s.owner.Ctx(), capability, llsd.Map{"item_id": llsd.UUID(id)}, data))(s.t).UUID("new_asset")
}

func blank(assetType int) func(*scene) uuid.UUID {
	return fresh(func(s *scene) uuid.UUID { return s.create(s.owner, folder(s), assetType, private).ItemID })
}

var gesture, settings, material = blank(gestureType), blank(settingsType), blank(materialType)

func sample(assetType asset.Type) []byte { return formattest.Samples()[assetType] }

func notecardOf(embedded, text string) []byte {
	count := strings.Count(embedded, "inv_item")
	return fmt.Appendf(nil, "Linden text version 2\n{\nLLEmbeddedItems version 1\n{\ncount %d\n%s}\nText length %d\n%s}\n", count, embedded, len(text), text)
}

func (s *scene) writeNote(in uuid.UUID) item {
	note := s.create(s.owner, in, notecardType, private)
	note.AssetID = s.save("UpdateNotecardAgentInventory", note.ItemID, notecardOf("", private))
	return note
}

var notecard = fresh(func(s *scene) item { return s.writeNote(folder(s)) })

func note(s *scene) uuid.UUID      { return notecard(s).ItemID }
func noteAsset(s *scene) uuid.UUID { return notecard(s).AssetID }

// boxed is an object in the owner's inventory.
var boxed = fresh(func(s *scene) uuid.UUID {
	openLand(s)
	o := s.owner.Build(beside(s))
	s.does(s.owner, "ObjectPermissions", send{"ObjectLocalID": o.ID, "Field": permission.ToNext, "Set": 1, "Mask": permission.All})
	return s.owner.Derez(e2e.Take, o).ItemID
})

// parcelPost is a notecard that has the boxed object in it.
var parcelPost = fresh(func(s *scene) uuid.UUID {
	inside := verify.Must(s.grid.Grid.Grid.Inventory.Source(s.t.Context(), s.owner.ID, boxed(s)))(s.t)
	embedded := fmt.Sprintf("{\next char index 0\n%s}\n", format.AppendItem(nil, inside))
	s.save("UpdateNotecardAgentInventory", note(s), notecardOf(embedded, "\U00100000"))
	return note(s)
})

var attachment = fresh(func(s *scene) uint32 {
	item := boxed(s)
	s.afterwards(func() { s.does(s.owner, "DetachAttachmentIntoInv", send{"ItemID": item}) })
	return s.owner.Wear(item, 1).ID
})

// inCube puts a copy of an item in the cube, and gives its id there.
func inCube(item func(*scene) uuid.UUID) func(*scene) uuid.UUID {
	return fresh(func(s *scene) uuid.UUID {
		s.does(s.owner, "RezScript", send{"ObjectLocalID": cubeNo, "ItemID": item, "Enabled": true})
		contents := verify.Must(s.owner.Call(s.owner.Ctx(), http.MethodGet, "RequestTaskInventory", "?task_id="+cubeID(s).String(), nil))(s.t).Array("contents")
		return llsd.AsMap(contents.At(len(contents) - 1)).UUID("item_id")
	})
}

var noteInCube, boxInCube = inCube(note), inCube(boxed)

func script(source string) func(*scene) uuid.UUID {
	return fresh(func(s *scene) uuid.UUID {
		id := s.create(s.owner, folder(s), scriptType, private).ItemID
		s.save("UpdateScriptAgent", id, []byte("default {"+source+"} // "+private))
		return id
	})
}

var picture = fresh(func(s *scene) uuid.UUID {
	description := s.llsd(post{"folder_id": folder, "asset_type": "texture", "inventory_type": "texture", "name": private})
	return verify.Must(s.owner.Upload(s.owner.Ctx(), "NewFileAgentInventory", llsd.AsMap(description), formattest.Texture(1, 100)))(s.t).UUID("new_asset")
})

// octets joins ids and bytes.
func octets(parts ...value) func(*scene) []byte {
	return func(s *scene) (all []byte) {
		for _, part := range s.resolveAll(parts) {
			all = verify.Must(binary.Append(all, binary.LittleEndian, part))(s.t)
		}
		return all
	}
}
