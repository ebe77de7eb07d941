package arrival

import (
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// The list is of messages that Firestorm 7.2's source builds. Those that open and end a circuit
// are tested elsewhere.
func TestEachMessageThatFirestormSendsIsHandledOrIgnoredOnPurpose(t *testing.T) {
	t.Parallel()
	list, err := os.ReadFile("testdata/sent-by-firestorm.txt")
	if err != nil {
		t.Fatal(err)
	}
	ids := slices.Collect(msg.IDs())
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const unhandled = `skerry_messages_refused_total{reason="unhandled"`
		ann := g.Join("Ann Ash")
		time.Sleep(time.Second)
		before := g.Metric(unhandled)
		for name := range strings.FieldsSeq(string(list)) {
			ann.Send(msg.New(ids[slices.IndexFunc(ids, func(id msg.ID) bool { return id.String() == name })]))
			time.Sleep(100 * time.Millisecond)
			if after := g.Metric(unhandled); after > before {
				t.Errorf("%s has no route", name)
				before = after
			}
		}
	})
}

// answers returns a step that sends a request and waits for a reply of a type.
func answers[M msg.Message](request msg.Message) func(*e2e.User) {
	return func(u *e2e.User) {
		u.T.Helper()
		if _, err := viewer.Ask[M](u.Ctx(), u.Viewer, request, nil); err != nil {
			u.T.Errorf("%v: %v", request.MessageID(), err)
		}
	}
}

// A window that waits is answered too when its user has no rights, or asks for what does not exist.
func TestNoWindowWaitsForEver(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(_ *testing.T, g *e2e.Grid) {
		ann, nothing := g.Join("Ann Ash"), uuid.New()
		parcel := e2e.Await[*msg.ParcelProperties](ann, nil).ParcelData.LocalID
		cube := g.Login(g.Admin).Build(mgl32.Vec3{130, 130, 30})
		const assetChannel, assetSource, sound = 2, 2, 1
		for _, step := range []func(*e2e.User){
			answers[*msg.EconomyData](&msg.EconomyDataRequest{}),
			answers[*msg.MoneyBalanceReply](&msg.MoneyBalanceRequest{}),
			answers[*msg.PayPriceReply](&msg.RequestPayPrice{}),
			answers[*msg.AlertMessage](&msg.MoneyTransferRequest{}),
			answers[*msg.AlertMessage](&msg.RequestGodlikePowers{}),
			answers[*msg.AgentDataUpdate](&msg.AgentDataUpdateRequest{}),
			answers[*msg.UUIDNameReply](&msg.UUIDNameRequest{UUIDNameBlock: []msg.UUIDNameRequestUUIDNameBlock{{ID: g.Admin.ID}}}),

			answers[*msg.AvatarGroupsReply](&msg.GenericMessage{
				MethodData: msg.GenericMessageMethodData{Method: "avatargroupsrequest"}, ParamList: []msg.GenericMessageParamList{{Parameter: msg.TextBytes(g.Admin.ID.String())}},
			}),
			answers[*msg.RegionInfo](&msg.RequestRegionInfo{}),
			answers[*msg.EstateCovenantReply](&msg.EstateCovenantRequest{}),
			answers[*msg.EstateOwnerMessage](&msg.EstateOwnerMessage{MethodData: msg.EstateOwnerMessageMethodData{Method: "getinfo"}}),
			answers[*msg.ParcelProperties](&msg.ParcelPropertiesRequest{ParcelData: msg.ParcelPropertiesRequestParcelData{SequenceID: -10000, East: 4, North: 4}}),
			answers[*msg.ParcelDwellReply](&msg.ParcelDwellRequest{Data: msg.ParcelDwellRequestData{LocalID: parcel}}),
			answers[*msg.ParcelAccessListReply](&msg.ParcelAccessListRequest{Data: msg.ParcelAccessListRequestData{LocalID: parcel, Flags: 3}}),

			answers[*msg.MapBlockReply](&msg.MapNameRequest{NameData: msg.MapNameRequestNameData{Name: "Nowhere"}}),
			answers[*msg.MapBlockReply](&msg.MapBlockRequest{ // the flag asks to be told of empty places
				AgentData:    msg.MapBlockRequestAgentData{Flags: 0x10000},
				PositionData: msg.MapBlockRequestPositionData{MinX: 99, MaxX: 99, MinY: 99, MaxY: 99},
			}),
			answers[*msg.RegionIDAndHandleReply](&msg.RegionHandleRequest{RequestBlock: msg.RegionHandleRequestRequestBlock{RegionID: g.Home.ID}}),
			answers[*msg.TeleportFailed](&msg.TeleportLandmarkRequest{Info: msg.TeleportLandmarkRequestInfo{LandmarkID: nothing}}),
			answers[*msg.TeleportFailed](&msg.TeleportLocationRequest{Info: msg.TeleportLocationRequestInfo{RegionHandle: 99<<40 | 99<<8}}),

			answers[*msg.AlertMessage](viewer.NewCube(mgl32.Vec3{130, 130, 30})), // which clears the busy cursor
			answers[*msg.ObjectProperties](&msg.ObjectSelect{ObjectData: []msg.ObjectSelectObjectData{{ObjectLocalID: cube.ID}}}),
			answers[*msg.ObjectPropertiesFamily](&msg.RequestObjectPropertiesFamily{ObjectData: msg.RequestObjectPropertiesFamilyObjectData{ObjectID: cube.FullID}}),
			answers[*msg.ReplyTaskInventory](&msg.RequestTaskInventory{InventoryData: msg.RequestTaskInventoryInventoryData{LocalID: cube.ID}}),

			answers[*msg.ImageNotInDatabase](&msg.RequestImage{RequestImage: []msg.RequestImageRequestImage{{Image: nothing, DownloadPriority: 1}}}),
			answers[*msg.AbortXfer](&msg.RequestXfer{XferID: msg.RequestXferXferID{ID: 1, Filename: "nothing.tmp"}}),
			answers[*msg.TransferInfo](&msg.TransferRequest{TransferInfo: msg.TransferRequestTransferInfo{
				TransferID: uuid.New(), ChannelType: assetChannel, SourceType: assetSource, Params: binary.LittleEndian.AppendUint32(nothing[:], sound),
			}}),
		} {
			step(ann)
		}
	})
}
