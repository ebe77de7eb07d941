package land

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func (u surveyor) isKicked(words string) {
	u.T.Helper()
	if settle(); u.Err() == nil || !strings.Contains(u.Err().Error(), words) {
		u.T.Errorf("the login stands at %v, want %q", u.Err(), words)
	}
}

func TestSettingsReachEveryViewerAndLast(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		const blockFly, adult = 1 << 19, 42
		ann := join(g, "Ann Ash", 130, 128)
		ann.order("setregionterrain", "5", "4", "-4")
		ann.Alerted("owner and managers")
		owner.order("setregionterrain", "deep", "4", "-4")
		owner.Alerted("out of range")
		owner.order("setregionterrain", "12.500000", "4.000000", "-4.000000", "Y", "N", "0.000000", "Y", "N", "0.000000")
		owner.order("texturedetail", "2 "+content.Plywood.String(), "7 "+content.Plywood.String())
		owner.order("textureheights", "1 11.000000 44.000000")
		owner.order("texturecommit", "")
		owner.order("setregioninfo", "N", "Y", "N", "Y", "2.000000", "1.500000", "42", "N", "Y")
		check := func(u surveyor) {
			h := u.Region().Handshake().RegionInfo
			verify.Equal(t, "the ground", [3]float32{h.WaterHeight, h.TerrainStartHeight01, h.TerrainHeightRange01}, [3]float32{12.5, 11, 44})
			verify.Equal(t, "the third texture", h.TerrainDetail2, content.Plywood)
			verify.Equal(t, "the rules", [2]uint32{h.RegionFlags & blockFly, uint32(h.SimAccess)}, [2]uint32{blockFly, adult})
			verify.Equal(t, "the limit", e2e.Ask[*msg.RegionInfo](u.User, &msg.RequestRegionInfo{}, nil).RegionInfo.MaxAgents, 2)
		}
		check(ann)
		if _, err := viewer.Login(e2e.Context(t), g.Options(g.AddUser("Bob Birch"))); err == nil || !strings.Contains(err.Error(), "full") {
			t.Errorf("a third login: %v", err)
		}
		g.Restart()
		check(surveyor{g.Login(g.Admin)})
	})
}

func TestManagersBanAndTheBannedGoHomeOrOut(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		away := g.AddRegion("Away", 10, 0, 256)
		meg, ann, bob := join(g, "Meg Maple", 120, 128), join(g, "Ann Ash", 130, 128), join(g, "Bob Birch", 130, 120)
		ann.Must(g.Server.Grid.Accounts.SetHome(t.Context(), ann.ID, away.Centre()))
		if _, err := meg.Call(meg.Ctx(), http.MethodGet, "EstateAccess", "", nil); err == nil {
			t.Error("a guest read the estate's lists")
		}
		owner.enrol(appoint, meg.ID)
		verify.Equal(t, "her office", meg.Region().Handshake().RegionInfo.IsEstateManager, true)
		e2e.Ask[*msg.LandStatReply](meg.User, order("scripts", "-1"), nil)
		meg.order("kickestate", owner.ID.String())
		meg.Alerted("nobody the owner")
		meg.order("simulatormessage", "-1", "-1", meg.ID.String(), "Grid Admin", "Closing time")
		bob.Alerted("Meg Maple: Closing time")

		meg.enrol(ban, ann.ID)
		meg.enrol(ban, bob.ID)
		bob.isKicked("banned from this region")
		ann.Eventually("she is home", func() bool { return ann.Region().Name() == "Away" })
		if err := ann.Teleport(ann.Ctx(), uint64(g.Home.Handle()), mgl32.Vec3{128, 128}); err == nil || !strings.Contains(err.Error(), "banned") {
			t.Errorf("her return: %v", err)
		}
		lists, err := meg.Call(meg.Ctx(), http.MethodGet, "EstateAccess", "", nil)
		meg.Must(err)
		first := llsd.AsMap(lists.Array("BannedAgents").At(0))
		verify.Equal(t, "the first ban", [2]uuid.UUID{first.UUID("id"), first.UUID("banning_id")}, [2]uuid.UUID{ann.ID, meg.ID})

		meg.enrol(unban, ann.ID)
		ann.Must(ann.Teleport(ann.Ctx(), uint64(g.Home.Handle()), mgl32.Vec3{128, 128}))
		meg.order("teleporthomeuser", meg.ID.String(), ann.ID.String())
		ann.Eventually("she is home again", func() bool { return ann.Region().Name() == "Away" })
		owner.order("kickestate", meg.ID.String())
		meg.isKicked("Grid Admin has sent you out")
	})
}

func TestAPrivateEstateKeepsOnlyThoseOnItsList(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann, bob := join(g, "Ann Ash", 130, 128), join(g, "Bob Birch", 130, 120)
		owner.enrol(allow, ann.ID)
		closing := order("estatechangeinfo", "Home", "0", "0")
		info := e2e.Ask(owner.User, closing, func(m *msg.EstateOwnerMessage) bool { return m.MethodData.Method == "estateupdateinfo" })
		verify.Equal(t, "the invoice", info.MethodData.Invoice, closing.MethodData.Invoice)
		verify.Equal(t, "the owner", msg.Text(info.ParamList[1].Parameter), owner.ID.String())
		allowed := e2e.Await(owner.User, func(m *msg.EstateOwnerMessage) bool { return m.MethodData.Method == "setaccess" })
		verify.Equal(t, "the allowed", uuid.UUID(allowed.ParamList[6].Parameter), ann.ID)
		bob.isKicked("private")
		ann.Must(ann.Err())
		owner.order("teleporthomeallusers", owner.ID.String())
		ann.isKicked("sent you out")
	})
}

func TestSwitchesThatWouldDoNothingSaySo(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, owner surveyor) {
		const public, needsPayment, voice, adultsOnly, noBots = 1 << 15, 1 << 23, 1 << 28, 1 << 30, 1 << 31
		for bit, words := range map[uint32]string{needsPayment: "cannot tell", adultsOnly: "cannot tell", noBots: "cannot tell", voice: "no voice"} {
			owner.Send(order("estatechangeinfo", "Home", fmt.Sprint(public|bit), "0"))
			owner.Alerted(words)
		}
		owner.Send(order("colliders", "0"))
		owner.Alerted("collisions")

		const parcelNeedsPayment, parcelForAdults uint32 = 1 << 22, 1 << 31
		before := owner.parcelAt(128, 128).ParcelData
		for _, bit := range []uint32{parcelNeedsPayment, parcelForAdults} {
			owner.set(before.LocalID, flags(before.ParcelFlags|bit))
			owner.Alerted("cannot tell")
			verify.Equal(t, "the parcel's switches", owner.parcelAt(128, 128).ParcelData.ParcelFlags, before.ParcelFlags)
		}
	})
}

func (u surveyor) writeNotecard(text string) (assetID uuid.UUID) {
	const notecard = 7
	item := e2e.Ask[*msg.UpdateCreateInventoryItem](u.User, &msg.CreateInventoryItem{
		InventoryBlock: msg.CreateInventoryItemInventoryBlock{FolderID: u.Login.Folder(notecard), Type: notecard, InvType: notecard, Name: "Note"},
	}, nil).InventoryData[0]
	saved, err := u.Upload(u.Ctx(), "UpdateNotecardAgentInventory", llsd.Map{"item_id": llsd.UUID(item.ItemID)}, format.Notecard{Text: text}.Bytes())
	u.Must(err)
	return saved.UUID("new_asset")
}

func TestTheCovenantIsANotecardThatTheManagerMayRead(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann := join(g, "Ann Ash", 130, 128)
		rules := owner.writeNotecard("Be kind.")
		owner.order("estatechangecovenantid", rules.String())
		owner.order("estatechangecovenantid", ann.writeNotecard("My diary").String())
		verify.Equal(t, "the covenant", e2e.Ask[*msg.EstateCovenantReply](ann.User, &msg.EstateCovenantRequest{}, nil).Data.CovenantID, rules)
		text := e2e.Ask[*msg.TransferPacket](ann.User, &msg.TransferRequest{
			TransferInfo: msg.TransferRequestTransferInfo{TransferID: uuid.New(), ChannelType: 2, SourceType: 4, Params: make([]byte, 36)},
		}, nil).TransferData.Data
		verify.Equal(t, "its text is there", strings.Contains(string(text), "Be kind."), true)
	})
}

func (u surveyor) environment(method, query string, request llsd.Map) (llsd.Map, error) {
	reply, err := u.Call(u.Ctx(), method, "ExtEnvironment", query, llsd.Map{"environment": request})
	if err == nil && !reply.Bool("success") {
		err = errors.New(reply.Text("message"))
	}
	return reply.Map("environment"), err
}

func TestRegionsAndParcelsHaveTheirOwnSkies(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann, garden := join(g, "Ann Ash", 130, 128), fmt.Sprint("?parcelid=", owner.garden(nil))
		skies := func(query string) int {
			env, err := ann.environment(http.MethodGet, query, nil)
			ann.Must(err)
			return len(llsd.AsArray(env.Map("day_cycle").Array("tracks").At(1)))
		}
		byDefault := skies("")
		if byDefault < 4 || skies(garden) != 0 {
			t.Fatalf("%d and %d skies", byDefault, skies(garden))
		}
		oneSky := llsd.Map{"day_asset": llsd.UUID(uuid.MustParse("651510b8-5f4d-8991-1592-e7eeab2a5a06"))}
		for words, err := range map[string]error{
			"managers":   second(ann.environment(http.MethodPut, "", oneSky)),
			"do not own": second(ann.environment(http.MethodDelete, garden, nil)),
			"4 to 168":   second(owner.environment(http.MethodPut, "", llsd.Map{"day_length": llsd.Integer(5)})),
			"not a sky":  second(owner.environment(http.MethodPut, "", llsd.Map{"day_asset": llsd.UUID(content.Plywood)})),
		} {
			if err == nil || !strings.Contains(err.Error(), words) {
				t.Errorf("%v, want %q", err, words)
			}
		}
		owner.Must(second(owner.environment(http.MethodPut, garden, oneSky)))
		verify.Equal(t, "the skies of both", [2]int{skies(""), skies(garden)}, [2]int{byDefault, 1})

		viewer.Take[*msg.RegionInfo](ann.Viewer)
		owner.Must(second(owner.environment(http.MethodPut, "", oneSky)))
		e2e.Await[*msg.RegionInfo](ann.User, nil) // which has a viewer fetch it
		verify.Equal(t, "the region's skies", skies(""), 1)
		owner.Must(second(owner.environment(http.MethodDelete, "", nil)))
		verify.Equal(t, "the skies after a reset", skies(""), byDefault)
	})
}

func second(_ llsd.Map, err error) error { return err }

func TestAllEstatesAreThoseOfOneOwnerThatTheSenderManages(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		const owned, managed = 1 << 0, 1 << 1
		meg, far := join(g, "Meg Maple", 120, 128), g.AddRegion("Far", 9, 9, 256)
		owner.enrol(appoint|owned, meg.ID)
		later := g.AddRegion("Later", 12, 12, 256)
		hers := verify.Must(g.Server.Grid.Atlas.Add(t.Context(), atlas.Region{Name: "Hers", Cell: atlas.Cell{X: far.X + 9, Y: far.Y}, Size: 256, Owner: meg.ID}))(t)
		bans := func() (counts [4]int) {
			for i, r := range []atlas.Region{g.Home, far, later, hers} {
				counts[i] = len(verify.Must(g.Server.Grid.Estates.Land(t.Context(), r))(t).Estate.Banned)
			}
			return counts
		}
		owner.enrol(ban, uuid.New())
		verify.Equal(t, "the bans in this estate", bans(), [4]int{1, 0, 0, 0})
		meg.enrol(ban|managed, uuid.New())
		verify.Equal(t, "after a manager's", bans(), [4]int{2, 1, 0, 0})

		ann := surveyor{g.Join("Ann Ash", e2e.At("Later"))}
		owner.enrol(ban|owned, ann.ID)
		verify.Equal(t, "after the owner's", bans(), [4]int{3, 2, 1, 0})
		ann.Eventually("she is put out", func() bool { return ann.Err() != nil })

		owner.enrol(appoint<<1, meg.ID)
		owner.enrol(ban|owned, meg.ID)
		owner.Alerted("Far was not changed")
		verify.Equal(t, "after a ban of Far's manager", bans(), [4]int{4, 2, 2, 0})
	})
}

func TestLandKeepsTheRestrictionsOfItsDay(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		const noModify, noTransfer = 1 << 1, 1 << 2
		put := func(key string, value llsd.Value, flags int32) int32 {
			return verify.Must(owner.environment(http.MethodPut, "", llsd.Map{key: value, "flags": llsd.Integer(flags)}))(t).Map("day_cycle").Int("flags")
		}
		sky := llsd.UUID(uuid.MustParse("651510b8-5f4d-8991-1592-e7eeab2a5a06"))
		verify.Equal(t, "a day's", put("day_cycle", content.DefaultDay(), noTransfer), noTransfer)
		verify.Equal(t, "with a sky's", put("day_asset", sky, noModify), noModify|noTransfer)
		g.Restart()
		owner = surveyor{g.Login(g.Admin)}
		verify.Equal(t, "after a restart and a change of length", put("day_length", llsd.Integer(20000), 0), noModify|noTransfer)
		verify.Equal(t, "a free day's", put("day_cycle", content.DefaultDay(), 0), 0)
	})
}

func TestApplyKeepsAnAgentLimitThatViewersCannotShow(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, owner surveyor) {
		for _, step := range [][2]uint32{{255, 10_000}, {300, 300}, {255, 300}, {40, 40}, {255, 255}} {
			owner.order("setregioninfo", "N", "Y", "N", "Y", fmt.Sprint(step[0], ".000000"), "1.000000", "13", "N", "Y")
			viewer.Take[*msg.RegionInfo](owner.Viewer)
			limit := e2e.Ask[*msg.RegionInfo](owner.User, &msg.RequestRegionInfo{}, nil).RegionInfo2.MaxAgents32
			verify.Equal(t, fmt.Sprint("the limit after ", step[0]), limit, step[1])
		}
	})
}

func TestSearchLeavesOutAPrivateEstate(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, owner surveyor) {
		const public, inSearch, general = 1 << 15, 1 << 12, 1 << 24
		found := func() [2]int {
			places := e2e.Ask[*msg.DirPlacesReply](owner.User, &msg.DirPlacesQuery{QueryData: msg.DirPlacesQueryQueryData{QueryText: "garden", QueryFlags: general}}, nil)
			sales := e2e.Ask[*msg.DirLandReply](owner.User, &msg.DirLandQuery{QueryData: msg.DirLandQueryQueryData{QueryFlags: general}}, nil)
			return [2]int{len(places.QueryReplies), len(sales.QueryReplies)}
		}
		garden := owner.garden(flags(inSearch | forSale))
		owner.order("estatechangeinfo", "", "0")
		verify.Equal(t, "once it is private", found(), [2]int{})
		owner.set(garden, flags(inSearch|forSale|mayFly))
		verify.Equal(t, "after a change to the parcel", found(), [2]int{})
		owner.order("estatechangeinfo", "", fmt.Sprint(public))
		verify.Equal(t, "once it is public again", found(), [2]int{1, 1})
	})
}
