package land

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// overlay is the latest that the viewer was sent of each plot.
func (u surveyor) overlay(plots []byte) []byte {
	for _, m := range viewer.Take[*msg.ParcelOverlay](u.Viewer) {
		copy(plots[m.ParcelData.SequenceID*1024:], m.ParcelData.Data)
	}
	return plots
}

func TestAParcelIsDividedNamedWalkedIntoKeptAndJoined(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann := join(g, "Ann Ash", 130, 128)
		ann.isOn("Home")
		owner.garden(llsd.Map{
			"music_url": llsd.String("https://example.org/radio"), "media_url": llsd.String("https://example.org/film"),
			"media_type": llsd.String("video/*"), "media_width": llsd.Integer(640), "media_loop": llsd.Integer(1),
		})
		ann.Must(ann.WalkTo(ann.Ctx(), 140, 128))
		ann.isOn("Garden")
		settle()
		const corner = 112/4*64 + 136/4
		verify.Equal(t, "the garden's corner to a guest", ann.overlay(make([]byte, 4096))[corner], 0xc1)
		verify.Equal(t, "the garden's corner to its owner", owner.overlay(make([]byte, 4096))[corner], 0xc3)

		ann.set(2, llsd.Map{"name": llsd.String("Mine")})
		ann.Alerted("do not own")
		g.Restart()
		owner = surveyor{g.Login(g.Admin)}
		p := owner.parcelAt(140, 128)
		verify.Equal(t, "the name", p.ParcelData.Name, "Garden")
		verify.Equal(t, "the area", p.ParcelData.Area, 1024)
		verify.Equal(t, "the music", p.ParcelData.MusicURL, "https://example.org/radio")
		verify.Equal(t, "the media", p.MediaData, msg.ParcelPropertiesMediaData{MediaType: "video/*", MediaWidth: 640, MediaLoop: 1})

		owner.Send(&msg.ParcelJoin{ParcelData: msg.ParcelJoinParcelData{West: 130, South: 120, East: 140, North: 124}})
		verify.Equal(t, "the joined area", owner.parcelAt(140, 128).ParcelData.Area, 65536)
	})
}

func TestALargeRegionsOverlayArrivesWholeDespiteLoss(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("Plain", 10, 0, 1024)
		g.Network.SetConditions(memnet.Conditions{Loss: 0.1})
		u := surveyor{g.Join("Ann Ash", e2e.At("Plain&500&500&0"))}
		time.Sleep(40 * time.Second)
		for plot, cell := range u.overlay(make([]byte, 256*256)) {
			if cell&7 != 1 {
				t.Fatalf("plot %d is %#x", plot, cell)
			}
		}
		verify.Equal(t, "the bitmap's size", len(u.parcelAt(900, 900).ParcelData.Bitmap), 256*256/8)
	})
}

func TestLandingPointsRouteAllButOwnersAndThoseWhoReturn(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		id := owner.garden(llsd.Map{"landing_type": llsd.Integer(1), "user_location": llsd.Reals(140, 140, 26), "user_look_at": llsd.Reals(0, 1, 0)})
		account := g.AddUser("Ann Ash")
		ann := surveyor{g.Login(account, e2e.At("Home&160&120&0"))}
		ann.standsAt(140, 140)
		ann.Must(ann.teleport(120, 120))
		ann.standsAt(120, 120)
		ann.Must(ann.teleport(160, 120))
		ann.standsAt(140, 140)
		owner.Must(owner.teleport(160, 120))
		owner.standsAt(160, 120)

		ann.Must(ann.WalkTo(ann.Ctx(), 140, 130))
		settle()
		left := ann.Self().Position
		ann.Must(ann.Logout(ann.Ctx()))
		ann = surveyor{g.Login(account)}
		ann.standsAt(left[0], left[1])

		owner.set(id, llsd.Map{"landing_type": llsd.Integer(0)})
		if err := ann.teleport(160, 120); err == nil || !strings.Contains(err.Error(), "does not allow teleports") {
			t.Error(err)
		}
	})
}

func TestABanPutsSomeoneOutAndKeepsThemOut(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		id := owner.garden(nil)
		ann := join(g, "Ann Ash", 139, 128)
		ann.Send(&msg.EjectUser{Data: msg.EjectUserData{TargetID: owner.ID}})
		ann.Alerted("only visitors to your own land")
		owner.Send(&msg.EjectUser{Data: msg.EjectUserData{TargetID: ann.ID, Flags: 1}})
		ann.Alerted("ejected")
		ann.standsAt(135.5, 128)
		time.Sleep(10 * time.Second)

		ann.Face(mgl32.Vec3{1, 0, 0})
		ann.Hold(viewer.Forward)
		ann.Alerted("banned from this parcel")
		e2e.Await(ann.User, func(m *msg.ParcelProperties) bool { return m.ParcelData.SequenceID == banLines })
		settle()
		ann.Hold(0)
		if settle(); ann.Self().Position[0] >= 136 || ann.teleport(150, 128) == nil {
			t.Errorf("she got in, at %v", ann.Self().Position)
		}

		request := &msg.ParcelAccessListRequest{Data: msg.ParcelAccessListRequestData{Flags: banList, LocalID: id}}
		verify.Equal(t, "the list to a guest", e2e.Ask[*msg.ParcelAccessListReply](ann.User, request, nil).List[0].ID, uuid.Nil)
		request.AgentData = msg.ParcelAccessListRequestAgentData{}
		verify.Equal(t, "the list to the owner", e2e.Ask[*msg.ParcelAccessListReply](owner.User, request, nil).List[0].ID, ann.ID)
		owner.setList(id, banList)
		ann.Must(ann.teleport(150, 128))
	})
}

func TestALongAccessListPutsNoGuestOutWhileItIsSent(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		id := owner.garden(nil)
		ann := join(g, "Ann Ash", 150, 128)
		owner.setList(id, accessList, ann.ID)
		owner.set(id, flags(listedOnly))
		var many []uuid.UUID
		for range 300 {
			many = append(many, uuid.New())
		}
		owner.setList(id, accessList, append(many[1:], ann.ID)...)
		owner.setList(id, accessList, append(many, ann.ID)...)
		owner.Alerted("list is full")
		ann.standsAt(150, 128)
		join(g, "Bob Birch", 139, 128).standsAt(135.5, 128)
	})
}

func TestGuestsBuildOnceItIsOpenedAndTheirThingsGoBack(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		const others, listed = 1 << 3, 1 << 4
		id, spot := owner.garden(nil), mgl32.Vec3{140, 128, 25}
		ann := join(g, "Ann Ash", 130, 128)
		ann.Send(e2e.NewCube(spot))
		ann.Alerted("does not allow building")
		owner.set(id, flags(mayBuild))
		hers, his := ann.Build(spot), owner.Build(spot.Add(mgl32.Vec3{2}))
		p := owner.parcelAt(140, 128).ParcelData
		verify.Equal(t, "the counts", [3]int32{p.TotalPrims, p.OwnerPrims, p.OtherPrims}, [3]int32{2, 1, 1})
		owners := e2e.Ask[*msg.ParcelObjectOwnersReply](owner.User, &msg.ParcelObjectOwnersRequest{ParcelData: msg.ParcelObjectOwnersRequestParcelData{LocalID: id}}, nil)
		verify.Equal(t, "the owners", len(owners.Data), 2)
		lit := e2e.Ask[*msg.ForceObjectSelect](owner.User, &msg.ParcelSelectObjects{ParcelData: msg.ParcelSelectObjectsParcelData{LocalID: id, ReturnType: others}}, nil)
		verify.Equal(t, "what is lit", lit.Data[0].LocalID, hers.ID)

		returning := func(whose uuid.UUID) *msg.ParcelReturnObjects {
			return &msg.ParcelReturnObjects{
				ParcelData: msg.ParcelReturnObjectsParcelData{LocalID: id, ReturnType: listed}, OwnerIDs: []msg.ParcelReturnObjectsOwnerIDs{{OwnerID: whose}},
			}
		}
		ann.Send(returning(owner.ID))
		ann.Alerted("do not own")
		comesBack := func(o viewer.Object) {
			t.Helper()
			ann.Loses(o.FullID)
			const lostAndFound = 16
			verify.Equal(t, "the folder", e2e.Await[*msg.UpdateCreateInventoryItem](ann.User, nil).InventoryData[0].FolderID, ann.Login.Folder(lostAndFound))
		}
		owner.Send(returning(ann.ID))
		comesBack(hers)

		hers = ann.Build(spot)
		owner.Send(&msg.SimWideDeletes{DataBlock: msg.SimWideDeletesDataBlock{TargetID: ann.ID, Flags: 3}})
		comesBack(hers)

		owner.Send(&msg.ParcelSetOtherCleanTime{ParcelData: msg.ParcelSetOtherCleanTimeParcelData{LocalID: id, OtherCleanTime: 1}})
		hers = ann.Build(spot)
		time.Sleep(50 * time.Second)
		ann.Sees(hers.FullID, nil)
		comesBack(hers)
		ann.Sees(his.FullID, nil)
	})
}

func TestLandIsSoldAtNoPriceAndGivenBack(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann, bob := join(g, "Ann Ash", 130, 128), join(g, "Bob Birch", 130, 120)
		id := owner.garden(llsd.Map{"parcel_flags": llsd.U32(forSale), "auth_buyer_id": llsd.UUID(ann.ID)})
		const preflight = `<methodCall><methodName>preflightBuyLandPrep</methodName><params><param><value><struct></struct></value></param></params></methodCall>`
		answer, err := ann.Do(ann.Ctx(), http.MethodPost, g.URL+"/landtool.php", nil, []byte(preflight))
		if err != nil || !strings.Contains(string(answer.Body), "<name>success</name><value><boolean>1") {
			t.Errorf("%s, %v", answer.Body, err)
		}
		offers := e2e.Ask[*msg.MapItemReply](ann.User, &msg.MapItemRequest{RequestData: msg.MapItemRequestRequestData{ItemType: 7}}, nil)
		verify.Equal(t, "the area on offer", offers.Data[0].Extra, 1024)

		bob.Send(&msg.ParcelBuy{Data: msg.ParcelBuyData{LocalID: id}})
		bob.Alerted("not for sale to you")
		ann.Send(&msg.ParcelBuy{Data: msg.ParcelBuyData{LocalID: id}})
		verify.Equal(t, "the buyer", bob.parcelAt(140, 128).ParcelData.OwnerID, ann.ID)
		ann.Build(mgl32.Vec3{140, 128, 25})
		ann.Send(&msg.ParcelRelease{Data: msg.ParcelReleaseData{LocalID: id}})
		verify.Equal(t, "the heir", bob.parcelAt(140, 128).ParcelData.OwnerID, owner.ID)
	})
}

func TestAParcelIsDescribedFromAfarWithItsTraffic(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		id := owner.garden(llsd.Map{"description": llsd.String("Roses")})
		owner.Must(owner.teleport(150, 128))
		time.Sleep(125 * time.Second)
		traffic := e2e.Ask[*msg.ParcelDwellReply](owner.User, &msg.ParcelDwellRequest{Data: msg.ParcelDwellRequestData{LocalID: id}}, nil)
		verify.Equal(t, "the minutes", int(traffic.Data.Dwell+0.5), 2)

		big := g.AddRegion("Big", 10, 0, 512)
		ann := surveyor{g.Join("Ann Ash", e2e.At("Big&256&256&0"))}
		describe := func(request llsd.Map) msg.ParcelInfoReplyData {
			found, err := ann.Post(ann.Ctx(), "RemoteParcelRequest", request)
			ann.Must(err)
			return e2e.Ask[*msg.ParcelInfoReply](ann.User, &msg.ParcelInfoRequest{Data: msg.ParcelInfoRequestData{ParcelID: found.UUID("parcel_id")}}, nil).Data
		}
		p := describe(llsd.Map{"region_id": llsd.UUID(g.Home.ID), "location": llsd.Reals(150, 130, 25)})
		verify.Equal(t, "the place", [3]string{p.SimName, p.Name, p.Desc}, [3]string{"Home", "Garden", "Roses"})
		p = describe(llsd.Map{"region_handle": llsd.U64(uint64(big.Handle()) + 256<<32), "location": llsd.Reals(10, 20, 25)})
		verify.Equal(t, "how far east in the large region", p.GlobalX-float32(big.X*256), 266)
	})
}

func TestAFloodOfQuestionsAboutTheLargestRegionIsCutShort(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("Continent", 10, 0, 4096)
		u := surveyor{g.Join("Ann Ash", e2e.At("Continent&2000&2000&0"))}
		u.isOn("Continent")
		flood := func() (answers int) {
			for range 100 {
				u.Send(&msg.ParcelPropertiesRequestByID{ParcelData: msg.ParcelPropertiesRequestByIDParcelData{SequenceID: selection, LocalID: 1}})
			}
			time.Sleep(3*time.Second + 250*time.Millisecond)
			return len(viewer.Take[*msg.ParcelProperties](u.Viewer))
		}
		verify.Equal(t, "the answers", flood(), 16)
		verify.Equal(t, "the answers three seconds later", flood(), 6)
		verify.Equal(t, "the area, a moment later", u.parcelAt(9, 9).ParcelData.Area, 4096*4096)
	})
}

func TestAParcelRestrictsMediaToItsOwnPrims(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, owner surveyor) {
		owner.garden(llsd.Map{"obscure_moap": llsd.Boolean(true)})
		verify.Equal(t, "the extended flags", owner.parcelAt(140, 120).ParcelExtendedFlags.Flags, 1)
	})
}
