package scripts_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// tells runs statements, and returns the list that the last one gives.
func (u scripter) tells(statements, list string) string {
	u.T.Helper()
	u.Wear(u.take(u.run(`default { attach(key id) { if (id) { `+statements+` llOwnerSay("tells " + llList2CSV(`+list+`)); } } }`)).id, chest)
	return u.hearsOf("tells ")
}

// tenant has a resident own the parcel on which they stand, by a manager's script.
func tenant(g *e2e.Grid, manager scripter) scripter {
	u := scripter{g.Join("Tess Tenant")}
	verify.Equal(u.T, "the parcel", manager.tells(`osParcelSubdivide(<64, 64, 0>, <192, 192, 0>);
		osSetParcelDetails(llGetPos(), [PARCEL_DETAILS_NAME, "Let", PARCEL_DETAILS_OWNER, "`+u.ID.String()+`"]);`,
		`llGetParcelDetails(llGetPos(), [PARCEL_DETAILS_NAME, PARCEL_DETAILS_AREA, PARCEL_DETAILS_OWNER])`), "Let, 16384, "+u.ID.String())
	return u
}

func TestScriptsChangeTheSkyOnlyWhereTheirOwnersMay(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		sky := func() llsd.Map {
			reply, err := u.Call(u.Ctx(), http.MethodGet, "ExtEnvironment", "", nil)
			u.Must(err)
			return reply.Map("environment").Map("day_cycle").Map("frames").Map("1")
		}
		const whole, change, read = "<-1, -1, -1>", "[SKY_GAMMA, 2, SKY_AMBIENT, <1, 0, 0>, WATER_FRESNEL, 0.25, 0.75]", "llGetEnvironment(llGetPos(), [SKY_GAMMA, WATER_FRESNEL])"
		verify.Equal(t, "a tenant's change", tenant(g, u).tells("", "[llSetEnvironment("+whole+", "+change+"), llSetGroundTexture([0, TEXTURE_BLANK])]"), "-9, 0")
		verify.Equal(t, "a manager's", u.tells("integer s = llSetEnvironment("+whole+", "+change+");", "s + "+read), "1, 2.000000, 0.250000, 0.750000")
		verify.Equal(t, "the red that viewers get", sky().Map("legacy_haze").Array("ambient").Float(0), 1)

		g.Restart()
		u = admin(g)
		u.hearsOf("tells ")
		u.tells("llSetEnvironment("+whole+", []);", "[]")
		verify.Equal(t, "the gamma once it is dropped", sky().Real("gamma"), 1)
		verify.Equal(t, "a longer day", u.tells(`list s = [llReplaceEnvironment(`+whole+`, "", -1, 20000, -1)]; s += llReplaceEnvironment(`+whole+`, "", -1, 5, -1);`, "s + llGetDayLength()"), "1, -6, 20000")
	})
}

func TestEstateFunctionsNeedTheirRights(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		tess := tenant(g, u)
		verify.Equal(t, "a tenant's changes", tess.tells(`osSetRegionWaterHeight(5); osKickAvatar("`+u.ID.String()+`", "");
			osSetParcelDetails(llGetPos(), [PARCEL_DETAILS_OWNER, "`+u.ID.String()+`"]); osSetParcelDetails(llGetPos(), [PARCEL_DETAILS_NAME, "Mine"]);`,
			`llGetParcelDetails(llGetPos(), [PARCEL_DETAILS_NAME]) + [llWater(ZERO_VECTOR), llOverMyLand(llGetOwner())]`), "Mine, 20.000000, 1")

		tess.run(`default {
			state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_PRIVILEGED_LAND_ACCESS); }
			run_time_permissions(integer given) {
				list status = [llSetParcelForSale(TRUE, [PARCEL_SALE_PRICE, 5]), llSetParcelForSale(TRUE, [])];
				llOwnerSay("sale " + llList2CSV(status + (llGetParcelFlags(llGetPos()) & 4)));
			}
		}`)
		tess.answer(-1)
		verify.Equal(t, "the offer", tess.hearsOf("sale "), "4, 0, 4")

		verify.Equal(t, "a manager's", u.tells(`osSetRegionWaterHeight(5); osKickAvatar("Tess", "Tenant", "Rent!");`, "[llWater(ZERO_VECTOR)]"), "5.000000")
		verify.Equal(t, "the reason", e2e.Await[*msg.KickUser](tess.User, nil).UserInfo.Reason, "Rent!")
	})
}

func TestScriptsKnowOfNeighboursFriendsAndTheMap(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("East", 1, 0, 256)
		u, friend, stranger := admin(g), g.Join("Fay Friend"), g.Join("Sam Stranger")
		const offer = 38
		u.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{ToAgentID: friend.ID, Dialog: offer}})
		asked := e2e.Await(friend, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == offer })
		friend.Send(&msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: asked.MessageBlock.ID}})
		e2e.Await[*msg.OnlineNotification](u.User, nil)
		verify.Equal(t, "friends", u.tells("", fmt.Sprintf(`[llIsFriend("%s"), llIsFriend("%s")]`, friend.ID, stranger.ID)), "1, 0")
		verify.Equal(t, "edges", u.tells("", `[llEdgeOfWorld(<250, 9, 0>, <1, 0.5, 0>), llEdgeOfWorld(<250, 9, 0>, <1, -2, 0>), llEdgeOfWorld(llGetPos(), <0, 0, 1>)]`), "0, 1, 1")
		_, err := u.Asset(u.Ctx(), "texture", uuid.MustParse(u.tells("", `[osGetRegionMapTexture("East")]`)))
		u.Must(err)
	})
}

func TestViewersAreToldOfTheWindThatScriptsFeel(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		data := e2e.Await(u.User, func(m *msg.LayerData) bool { return m.LayerID.Type == '7' }).LayerData.Data
		// A level patch is at the middle of its range, which follows its least value.
		east := math.Float32frombits(binary.LittleEndian.Uint32(data[5:])) + float32(binary.LittleEndian.Uint16(data[9:]))/2
		verify.Equal(t, "the difference", u.tells(`vector wind = llWind(ZERO_VECTOR);`, fmt.Sprintf("[llRound(1000 * (wind.x - %f))]", east)), "0")
	})
}

func TestAnAdministratorsObjectsKeepTheirRightsWhileTheyAreAway(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		second := account.Application{First: "Second", Last: "Admin", Password: servertest.Password, Admin: true}
		u := scripter{g.Login(verify.Sure(g.Grid.Grid.Accounts.Create(t.Context(), second)))}
		u.run(`default { state_entry() { llListen(5, "", "", ""); } listen(integer channel, string name, key id, string text) {
			llRezObject("Object", llGetPos() + <0, 0, 1>, ZERO_VECTOR, ZERO_ROTATION, 0); } object_rez(key id) { llSay(0, "is made"); } }`, u.take(u.Build(u.beside())))
		owner := u.returnsAfter(g, 2*time.Minute)
		owner.Send(&msg.ParcelSetOtherCleanTime{ParcelData: msg.ParcelSetOtherCleanTimeParcelData{LocalID: 1, OtherCleanTime: 1}})
		time.Sleep(2 * time.Minute)
		verify.Equal(t, "what it says", owner.asks("rez", "is "), "made")
		verify.OK(t, g.Grid.Grid.Accounts.SetBanned(t.Context(), u.ID, true))
		time.Sleep(2 * time.Minute)
		verify.Equal(t, "the prims left after a ban", len(owner.Region().Prims()), 0)
	})
}
