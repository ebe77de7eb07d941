package rights_test

import (
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/lludp/msg"
)

var (
	talker = inCube(script(`state_entry() { llOwnerSay("Started"); }
		touch_start(integer n) { llOwnerSay("Touched"); } touch_end(integer n) { llOwnerSay("Released"); }`))
	// asker shows the owner a dialog, and asks to animate them and to take their keys.
	asker = inCube(script(`state_entry() {
			llListen(7, "", "", ""); llDialog(llGetOwner(), "Well?", ["Yes"], 7);
			llRequestPermissions(llGetOwner(), PERMISSION_TRIGGER_ANIMATION | PERMISSION_TAKE_CONTROLS); }
		listen(integer channel, string name, key id, string text) { llOwnerSay("Heard"); }
		run_time_permissions(integer granted) {
			if (granted & PERMISSION_TAKE_CONTROLS) { llOwnerSay("Granted"); llTakeControls(CONTROL_FWD, TRUE, FALSE); llStartAnimation("bow"); } }`))
	granted = staged(func(s *scene) {
		s.does(s.owner, "ScriptAnswerYes", send{"TaskID": cubeID, "ItemID": asker, "Questions": 0x14})
	})
	giver = inCube(script(`state_entry() { llGiveInventory(llGetOwner(), llGetInventoryName(INVENTORY_NOTECARD, 0)); }`))
	// objectsOffer is open to the owner.
	objectsOffer = fresh(func(s *scene) uuid.UUID {
		noteInCube(s)
		giver(s)
		return s.awaitDialog(s.owner, 9).ID
	})
	grabbed = staged(func(s *scene) {
		talker(s)
		for _, u := range s.people[1:] {
			s.does(u, "ObjectGrab", send{"LocalID": cubeNo})
		}
	})
	listing = fresh(func(s *scene) string {
		noteInCube(s)
		return e2e.Ask[*msg.ReplyTaskInventory](s.owner.User, s.message("RequestTaskInventory", send{"LocalID": cubeNo}), nil).InventoryData.Filename
	})
	// download is one of which the first eight packets have been sent.
	download = fresh(func(s *scene) uint64 {
		offer := e2e.Ask[*msg.InitiateDownload](s.owner.User, s.message("EstateOwnerMessage", send{"Method": "terrain", "Parameter": "download filename"}), nil)
		s.does(s.owner, "RequestXfer", send{"ID": 77, "Filename": offer.FileData.SimFilename})
		s.afterwards(func() { s.does(s.owner, "AbortXfer", send{"ID": 77}) })
		return 77
	})
	ninthPacket = func(s *scene) string { return "SendXferPacket " + string(octets(download, uint32(8))(s)) }
	scriptURL   = fresh(func(s *scene) string {
		server(s)
		return e2e.Await(s.owner.User, func(m *msg.ChatFromSimulator) bool { return strings.HasPrefix(m.ChatData.Message, "http") }).ChatData.Message
	})
	server = inCube(script(`state_entry() { llRequestURL(); } http_request(key id, string method, string body) {
		if (method == URL_REQUEST_GRANTED) llOwnerSay(body); else llHTTPResponse(id, 200, "Served"); }`))
)

func savingInCube(item func(*scene) uuid.UUID, data []byte) request {
	return upload(post{"task_id": cubeID, "item_id": item}, data)
}

var contentRows = []row{
	{"RequestTaskInventory", users, given(boxInCube, send{"LocalID": cubeNo}), told("inventory_")},
	{"RequestTaskInventory", owner, send{"LocalID": hudNo}, told("ReplyTaskInventory")},
	{"capability RequestTaskInventory", users, given(boxInCube, get("?task_id=", cubeID)), told(boxInCube)},
	{"capability RequestTaskInventory", owner, given(covenant, given(inCube(rules), get("?task_id=", cubeID))), told(covenant)},
	{"RequestXfer", owner, send{"ID": 76, "Filename": listing}, told(private)},
	{"ConfirmXferPacket", owner, send{"ID": download}, ownerTold(ninthPacket)},
	{"TransferRequest", owner, transfer(3, ownerID, uuid.Nil, ownerID, cubeID, noteInCube, noteAsset, int32(notecardType)), told(private)},
	{"UpdateTaskInventory", owner, send{"LocalID": cubeNo, "ItemID": noteInCube, "Name": "Renamed"}, changed},
	{"UpdateTaskInventory", owner, send{"LocalID": cubeNo, "ItemID": ownNote}, changed},
	{"RezScript", owner, send{"ObjectLocalID": cubeNo, "Name": "New Script"}, changed},
	{"RemoveTaskInventory", owner, send{"LocalID": cubeNo, "ItemID": noteInCube}, changed},
	{"MoveTaskInventory", owner, send{"LocalID": cubeNo, "ItemID": noteInCube, "FolderID": ownFolder}, changed},
	{"RezObject", owner, send{"FromTaskID": cubeID, "ItemID": boxInCube, "BypassRaycast": 1, "RayEnd": elsewhere}, changed},
	{"capability UpdateNotecardTaskInventory", owner, savingInCube(noteInCube, sample(asset.Notecard)), changed},
	{"capability UpdateGestureTaskInventory", owner, savingInCube(inCube(gesture), sample(asset.Gesture)), changed},
	{"capability UpdateSettingsTaskInventory", owner, savingInCube(inCube(settings), sample(asset.Settings)), changed},
	{"capability UpdateMaterialTaskInventory", owner, savingInCube(inCube(material), sample(asset.Material)), changed},
	{"capability UpdateScriptTask", owner, savingInCube(talker, []byte("default { timer() {} }")), changed},

	{"GetScriptRunning", owner, send{"ObjectID": cubeID, "ItemID": talker}, told("ScriptRunningReply")},
	{"SetScriptRunning", owner, send{"ObjectID": cubeID, "ItemID": talker}, changed},
	{"ScriptReset", owner, send{"ObjectID": cubeID, "ItemID": talker}, ownerTold("Started")},
	{"ObjectGrab", users, given(talker, send{"LocalID": cubeNo}), altering(ownerTold("Touched"))},
	{"ObjectDeGrab", users, given(grabbed, send{"LocalID": cubeNo}), altering(ownerTold("Released"))},
	{"ScriptDialogReply", owner, given(asker, send{"ObjectID": cubeID, "ChatChannel": 7, "ButtonLabel": "Yes"}), ownerTold("Heard")},
	{"ScriptAnswerYes", owner, send{"TaskID": cubeID, "ItemID": asker, "Questions": 0x14}, ownerTold("Granted")},
	{"RevokePermissions", owner, given(granted, send{"ObjectID": cubeID, "ObjectPermissions": 0x10}), changed},
	{"ForceScriptControlRelease", owner, given(granted, send{}), ownerTold("ScriptControlChange")},
	{"dialog 10", owner, send{"ID": objectsOffer}, changed},
	{"dialog 11", owner, send{"ID": objectsOffer}, changed},
	{"http /lslhttp/", owner, visit(http.MethodGet, secret(scriptURL, joined(gridURL, "/lslhttp/", newID)), ""), told("Served")},
}
