package rights_test

import (
	"net/http"
	"path"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func transfer(source int, parameters ...value) request {
	return send{"TransferID": newID, "ChannelType": 2, "SourceType": source, "Params": octets(parameters...)}
}

func saving(item func(*scene) uuid.UUID, data []byte) request {
	return upload(post{"item_id": item}, data)
}

var (
	// awaited is the id of a transfer in which the region waits for the owner's wearable.
	awaited = fresh(func(s *scene) uint64 {
		return e2e.Ask[*msg.RequestXfer](s.owner.User, s.message("AssetUploadRequest", send{"TransactionID": newID, "Type": asset.Clothing}), nil).XferID.ID
	})
	// uploader is the secret of an upload that the owner has begun.
	uploader = fresh(func(s *scene) string {
		return path.Base(verify.Must(s.owner.Post(s.owner.Ctx(), "UpdateNotecardAgentInventory", llsd.Map{"item_id": llsd.UUID(note(s))}))(s.t).Text("uploader"))
	})
	finishUpload = custom(func(s *scene) func() {
		url := s.capability() + "/" + uploader(s)
		return func() { s.fetch(http.MethodPost, url, nil, sample(asset.Notecard)) }
	})
	shirt = formattest.Wearable(4, 0)
)

var assetRows = []row{
	{"TransferRequest", owner, transfer(3, ownerID, uuid.Nil, ownerID, uuid.Nil, note, noteAsset, int32(notecardType)), told(private)},
	{"TransferRequest", nobody, transfer(3, ownerID, uuid.Nil, ownerID, uuid.Nil, ownNote, noteAsset, int32(notecardType)), told(private)},
	{"TransferRequest", users, transfer(2, picture, int32(asset.Texture)), told("TransferPacket")},
	{"TransferRequest", nobody, transfer(2, noteAsset, int32(notecardType)), told("TransferPacket")},
	{"RequestImage", users, send{"Image": picture, "DownloadPriority": 1}, told("ImageData")},
	{"RequestImage", nobody, send{"Image": noteAsset, "DownloadPriority": 1}, told("ImageData")},
	{"capability ViewerAsset", users, get("?texture_id=", picture), told("image/x-j2c")},
	{"capability ViewerAsset", nobody, get("?notecard_id=", noteAsset), told(private)},
	{"capability GetTexture", users, get("?texture_id=", picture), told("image/x-j2c")},
	{"capability GetTexture", nobody, get("?texture_id=", noteAsset), told(private)},
	{"capability GetMesh", users, get("?texture_id=", picture), told("image/x-j2c")},
	{"capability GetMesh2", users, get("?texture_id=", picture), told("image/x-j2c")},

	{"AssetUploadRequest", owner, send{"TransactionID": newID, "Type": asset.Clothing, "AssetData": shirt}, changed},
	{"SendXferPacket", owner, send{"ID": awaited, "Packet": 1 << 31, "Data": octets(int32(len(shirt)), shirt)}, changed},
	{"AbortXfer", owner, send{"ID": awaited}, ownerTold("AssetUploadComplete")},
	{"capability NewFileAgentInventory", owner, upload(post{"folder_id": folder, "asset_type": "texture", "name": "New"}, formattest.Texture(2, 0)), changed},
	{"capability UploadBakedTexture", owner, upload(post{}, formattest.Texture(3, 0)), changed},
	{"capability MeshUploadFlag", users, get(), told("mesh_upload_status")},
	{"capability UpdateNotecardAgentInventory", owner, saving(note, sample(asset.Notecard)), changed},
	{"capability UpdateGestureAgentInventory", owner, saving(gesture, sample(asset.Gesture)), changed},
	{"capability UpdateSettingsAgentInventory", owner, saving(settings, sample(asset.Settings)), changed},
	{"capability UpdateMaterialAgentInventory", owner, saving(material, sample(asset.Material)), changed},
	{"capability UpdateScriptAgent", owner, saving(script("timer() {}"), []byte("default { state_entry() {} }")), changed},
	{"capability Uploader", owner, finishUpload, changed},
}
