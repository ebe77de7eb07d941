package rights_test

import (
	"net/http"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/region/prim"
)

var (
	elsewhere = mgl32.Vec3{140, 140, 30}
	askew     = mgl32.QuatRotate(1, mgl32.Vec3{0, 0, 1})

	moved = staged(func(s *scene) {
		s.does(s.owner, "ObjectPosition", send{"ObjectLocalID": cubeNo, "Position": elsewhere})
	})
	undone = staged(func(s *scene) {
		moved(s)
		s.does(s.owner, "Undo", send{"ObjectID": cubeID})
	})
	linked  = staged(func(s *scene) { s.owner.Link(cube(s), secondCube(s)) })
	forSale = staged(func(s *scene) { s.does(s.owner, "ObjectSaleInfo", send{"LocalID": cubeNo, "SaleType": 2}) })
	shared  = staged(func(s *scene) { s.does(s.owner, "ObjectGroup", send{"ObjectLocalID": cubeNo, "GroupID": club}) })
	// Only the owner may browse from this page.
	showingPage = post{"object_id": cubeID, "verb": "UPDATE", "object_media_data": each{post{"current_url": "https://one.example/", "perms_interact": 1}}}
	screen      = staged(func(s *scene) { verify.Must(s.owner.Post(s.owner.Ctx(), "ObjectMedia", s.llsd(showingPage)))(s.t) })
	// heldAloft is physical, and stays up while the owner has it selected.
	heldAloft = fresh(func(s *scene) uint32 {
		moved(s)
		s.owner.Select(cube(s))
		s.does(s.owner, "ObjectFlagUpdate", send{"ObjectLocalID": cubeNo, "UsePhysics": true})
		return cubeNo(s)
	})
	// hud is worn where only its wearer sees it.
	hud = fresh(func(s *scene) viewer.Object {
		item := boxed(s)
		s.afterwards(func() { s.does(s.owner, "DetachAttachmentIntoInv", send{"ItemID": item}) })
		return s.owner.Wear(item, 35)
	})
)

func secondCubeNo(s *scene) uint32 { return secondCube(s).ID }
func hudID(s *scene) uuid.UUID     { return hud(s).FullID }
func hudNo(s *scene) uint32        { return hud(s).ID }

func hasFallen(s *scene) bool { return s.owner.Sees(cubeID(s), nil).Position.Z() < elsewhere.Z() }

func bumpy(s *scene) llsd.Value {
	return llsd.Zip(s.llsd(post{"FullMaterialsPerFace": each{post{"ID": cubeNo, "Face": 0, "Material": post{"NormMap": newID}}}}))
}

var objectRows = []row{
	{"ObjectName", owner, send{"LocalID": cubeNo, "Name": "Mine"}, changed},
	{"ObjectDescription", owner, send{"LocalID": cubeNo, "Description": "Mine"}, changed},
	{"ObjectMaterial", owner, send{"ObjectLocalID": cubeNo, "Material": 1}, changed},
	{"ObjectClickAction", owner, send{"ObjectLocalID": cubeNo, "ClickAction": 1}, changed},
	{"ObjectIncludeInSearch", owner, send{"ObjectLocalID": cubeNo, "IncludeInSearch": true}, changed},
	{"ObjectShape", owner, send{"ObjectLocalID": cubeNo, "PathCurve": 0x10, "PathScaleX": 100, "PathScaleY": 100}, changed},
	{"ObjectImage", owner, send{"ObjectLocalID": cubeNo, "TextureEntry": prim.AllFaces(prim.PlainFace(uuid.New()))}, changed},
	{"ObjectExtraParams", owner, send{"ObjectLocalID": cubeNo, "ParamType": 0x20, "ParamInUse": true, "ParamSize": 16, "ParamData": make([]byte, 16)}, changed},
	{"ObjectFlagUpdate", owner, send{"ObjectLocalID": cubeNo, "IsPhantom": true}, changed},
	{"ObjectPermissions", owner, send{"Override": true, "ObjectLocalID": cubeNo, "Field": 8, "Set": 1, "Mask": permission.Copy}, changed},
	{"ObjectSaleInfo", owner, send{"LocalID": cubeNo, "SaleType": 2}, changed},
	{"ObjectGroup", owner, given(cube, send{"ObjectLocalID": cubeNo, "GroupID": club}), changed},
	{"ObjectOwner", owner, given(shared, send{"Override": true, "ObjectLocalID": cubeNo, "GroupID": club}), changed},
	{"ObjectOwner", nobody, send{"Override": true, "ObjectLocalID": cubeNo, "OwnerID": newcomerID}, changed},
	{"capability RenderMaterials", owner, call(http.MethodPut, "", post{"Zipped": bumpy}), changed},
	{"capability ModifyMaterialParams", owner, call(http.MethodPost, "", each{post{"object_id": cubeID, "side": 0, "asset_id": newID}}), changed},
	{"capability ObjectMedia", owner, showingPage, changed},
	{"capability ObjectMediaNavigate", owner, given(screen, post{"object_id": cubeID, "current_url": "https://two.example/"}), changed},

	{"ObjectPosition", owner, send{"ObjectLocalID": cubeNo, "Position": elsewhere}, changed},
	{"ObjectRotation", owner, send{"ObjectLocalID": cubeNo, "Rotation": askew}, changed},
	{"ObjectScale", owner, send{"ObjectLocalID": cubeNo, "Scale": mgl32.Vec3{1, 1, 1}}, changed},
	{"MultipleObjectUpdate", owner, send{"ObjectLocalID": cubeNo, "Type": 9, "Data": octets(elsewhere)}, changed},
	{"ObjectGrabUpdate", owner, send{"ObjectID": cubeID, "GrabPosition": elsewhere}, changed},
	{"ObjectSpinUpdate", owner, send{"ObjectID": cubeID, "Rotation": askew}, changed},
	{"Undo", owner, given(moved, send{"ObjectID": cubeID}), changed},
	{"Redo", owner, given(undone, send{"ObjectID": cubeID}), changed},
	{"ObjectLink", owner, send{"ObjectLocalID": each{cubeNo, secondCubeNo}}, changed},
	{"ObjectDelink", owner, given(linked, send{"ObjectLocalID": each{cubeNo, secondCubeNo}}), changed},
	{"ObjectDuplicate", owner, send{"ObjectLocalID": cubeNo, "Offset": mgl32.Vec3{0, 20, 0}}, changed},
	{"ObjectDuplicateOnRay", owner, send{"ObjectLocalID": cubeNo, "BypassRaycast": true, "RayEnd": elsewhere}, changed},

	{"DeRezObject", owner, send{"ObjectLocalID": cubeNo, "Destination": e2e.Take}, changed},
	{"DeRezObject", owner, send{"ObjectLocalID": cubeNo, "Destination": e2e.TakeCopy}, changed},
	{"DeRezObject", owner, send{"ObjectLocalID": cubeNo, "Destination": e2e.Delete}, changed},
	{"DeRezObject", owner, send{"ObjectLocalID": cubeNo, "Destination": e2e.Return}, changed},
	{"ObjectDelete", owner, send{"ObjectLocalID": cubeNo, "Force": true}, changed},
	{"ObjectBuy", users, given(forSale, send{"ObjectLocalID": cubeNo, "SaleType": 2}), changed},
	{"ObjectBuy", nobody, given(forSale, send{"ObjectLocalID": cubeNo, "SaleType": 1}), changed},
	{"ObjectBuy", nobody, send{"ObjectLocalID": cubeNo, "SaleType": 2}, changed},
	{"RezObject", owner, send{"ItemID": boxed, "OwnerID": ownerID, "BypassRaycast": 1, "RayEnd": elsewhere}, changed},
	{"RezRestoreToWorld", owner, send{"ItemID": boxed, "OwnerID": ownerID}, changed},
	{"RezObjectFromNotecard", owner, send{"NotecardItemID": parcelPost, "ItemID": boxed, "BypassRaycast": 1, "RayEnd": elsewhere}, changed},

	{"ObjectAttach", owner, send{"ObjectLocalID": cubeNo, "AttachmentPoint": 2}, changed},
	{"RezSingleAttachmentFromInv", owner, send{"ItemID": boxed, "OwnerID": ownerID, "AttachmentPt": 3}, changed},
	{"RezMultipleAttachmentsFromInv", owner, send{"ItemID": boxed, "OwnerID": ownerID, "AttachmentPt": 4}, changed},
	{"DetachAttachmentIntoInv", owner, given(attachment, send{"ItemID": boxed}), changed},
	{"ObjectDetach", owner, send{"ObjectLocalID": attachment}, changed},
	{"ObjectDrop", owner, send{"ObjectLocalID": attachment}, changed},

	{"ObjectSelect", users, send{"ObjectLocalID": cubeNo}, told("ObjectProperties", cubeID)},
	{"ObjectSelect", owner, send{"ObjectLocalID": hudNo}, told(hudID)},
	{"ObjectDeselect", owner, send{"ObjectLocalID": heldAloft}, holds(hasFallen)},
	{"RequestObjectPropertiesFamily", owner, send{"ObjectID": hudID}, told(hudID)},
	{"RequestMultipleObjects", owner, send{"ID": hudNo}, told(hudID)},
	{"RequestPayPrice", users, send{"ObjectID": cubeID}, told("PayPriceReply")},
	{"capability GetObjectPhysicsData", owner, post{"object_ids": each{hudID}}, told(hudID)},
	{"capability AttachmentResources", owner, given(hud, get()), told(hudID)},
	{"capability GetObjectCost", owner, post{"object_ids": each{hudID}}, told(hudID)},
	{"capability ResourceCostSelected", owner, post{"selected_roots": each{hudID}}, told("physics</key><real>1")},
}
