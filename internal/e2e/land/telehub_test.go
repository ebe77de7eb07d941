package land

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestATelehubReceivesTeleportsAtItsNearestSpawnPoint(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		const public = 1 << 15
		manage := func(action string, number uint32) *msg.TelehubInfo {
			return e2e.Ask[*msg.TelehubInfo](owner.User, order("telehub", action, fmt.Sprint(number)), nil)
		}
		hub := owner.Build(mgl32.Vec3{120, 120, 40})
		west, east := owner.Build(mgl32.Vec3{110, 120, 40}), owner.Build(mgl32.Vec3{140, 120, 40})
		manage("spawnpoint add", west.ID)
		owner.Alerted("Connect a telehub first")
		manage("connect", hub.ID)
		manage("spawnpoint add", west.ID)
		for range 16 {
			manage("spawnpoint add", east.ID)
		}
		owner.Alerted("at most 16")
		ann := join(g, "Ann Ash", 100, 100)
		ann.standsAt(100, 100) // the estate still allows direct teleports
		owner.order("estatechangeinfo", "", fmt.Sprint(public))

		g.Restart()
		owner = surveyor{g.Login(g.Admin)}
		bob := join(g, "Bob Birch", 90, 100)
		bob.standsAt(110, 120)
		bob.Must(bob.teleport(160, 160))
		bob.standsAt(140, 120)
		owner.Must(owner.teleport(100, 140))
		owner.standsAt(100, 140)

		info := manage("spawnpoint remove", 0)
		verify.Equal(t, "the telehub", fmt.Sprint(info.TelehubBlock.ObjectID, len(info.SpawnPointBlock), info.SpawnPointBlock[0].SpawnPointPos), fmt.Sprint(hub.FullID, 15, mgl32.Vec3{20, 0, 0}))
		owner.Derez(e2e.Take, hub)
		bob.Must(bob.teleport(100, 100))
		bob.standsAt(100, 100)
	})
}

func TestATelehubFollowsAnObjectThatALoadGivesANewID(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		const public = 1 << 15
		hub := owner.Build(mgl32.Vec3{120, 120, 40})
		e2e.Ask[*msg.TelehubInfo](owner.User, order("telehub", "connect", fmt.Sprint(hub.ID)), nil)
		owner.order("estatechangeinfo", "", fmt.Sprint(public))
		time.Sleep(2 * time.Second) // on the fake clock, so that every edit is stored

		var packed bytes.Buffer
		archives, twin := archive.Service{DB: g.Server.Grid.DB, Dir: g.Dir}, g.AddRegion("Twin", 10, 0, 256)
		_, err := archives.SaveOAR(t.Context(), &packed, []atlas.Region{g.Home}, archive.SaveOptions{})
		owner.Must(err)
		_, err = archives.LoadOAR(t.Context(), bytes.NewReader(packed.Bytes()), twin, archive.LoadOptions{})
		owner.Must(err)
		surveyor{g.Join("Ann Ash", e2e.At("Twin"))}.standsAt(120, 120)

		report, err := archives.LoadOAR(t.Context(), &packed, twin, archive.LoadOptions{Crop: true, Offset: mgl32.Vec3{200, 0, 0}})
		owner.Must(err)
		verify.Equal(t, "a word of the telehub that is cropped", strings.Contains(fmt.Sprint(report.Notes), "telehub of Twin does nothing"), true)
	})
}

func TestHomeIsSetOnlyWhereATeleportWouldArrive(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		const public, blocked, atPoint = 1 << 15, 0, 1
		garden, ann := owner.garden(nil), join(g, "Ann Ash", 150, 128)
		settle()
		setsHome := func(u surveyor) bool {
			return e2e.Ask[*msg.AlertMessage](u.User, &msg.SetStartLocationRequest{}, nil).AlertData.Message == "Home position set."
		}
		landAt := func(point mgl32.Vec3) {
			owner.set(garden, llsd.Map{"landing_type": llsd.Integer(atPoint), "user_location": llsd.Reals(point[:]...)})
		}
		verify.Equal(t, "on open land", setsHome(ann), true)
		owner.set(garden, llsd.Map{"landing_type": llsd.Integer(blocked)})
		verify.Equal(t, "where teleports are blocked", setsHome(ann), false)
		landAt(mgl32.Vec3{140, 116, 30})
		verify.Equal(t, "away from the landing point", setsHome(ann), false)
		landAt(ann.Self().Position)
		verify.Equal(t, "at the landing point", setsHome(ann), true)

		hub := owner.Build(mgl32.Vec3{120, 120, 40})
		e2e.Ask[*msg.TelehubInfo](owner.User, order("telehub", "connect", fmt.Sprint(hub.ID)), nil)
		owner.order("estatechangeinfo", "", fmt.Sprint(public))
		verify.Equal(t, "away from the telehub", setsHome(ann), false)
		verify.Equal(t, "the owner", setsHome(owner), true)

		group := e2e.Ask[*msg.CreateGroupReply](owner.User, &msg.CreateGroupRequest{
			GroupData: msg.CreateGroupRequestGroupData{Name: "Tenants", OpenEnrollment: true},
		}, nil).ReplyData.GroupID
		owner.set(garden, llsd.Map{"group_id": llsd.UUID(group)})
		ann.Send(&msg.JoinGroupRequest{GroupData: msg.JoinGroupRequestGroupData{GroupID: group}})
		settle()
		verify.Equal(t, "a member of the parcel's group", setsHome(ann), true)
	})
}
