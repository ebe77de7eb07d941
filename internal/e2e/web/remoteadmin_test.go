package web_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

const adminPassword = "front-end-password"

func withRemoteAdmin(c *config.Config) { c.RemoteAdminPassword = adminPassword }

type frontEnd struct {
	t        *testing.T
	g        *e2e.Grid
	password string
}

func ask[Answer any](f frontEnd, method string, members xmlrpc.Fields) (answer Answer, err error) {
	members = maps.Clone(members)
	members["password"] = f.password
	err = xmlrpc.Client{HTTP: f.g.HTTP, MaxResponseBytes: 1 << 20}.Call(e2e.Context(f.t), f.g.URL, method, members, &answer)
	return answer, err
}

func (f frontEnd) call(method string, members xmlrpc.Fields) xmlrpc.Fields {
	f.t.Helper()
	answer, err := ask[xmlrpc.Fields](f, method, members)
	if err != nil || !answer.True("success") {
		f.t.Fatalf("%s gives %v, %v", method, answer, err)
	}
	return answer
}

func (f frontEnd) fails(words, method string, members xmlrpc.Fields) {
	f.t.Helper()
	answer, err := ask[xmlrpc.Fields](f, method, members)
	if err != nil || answer["success"] != "0" || !strings.Contains(answer["error"], words) {
		f.t.Fatalf("%s gives %v, %v, and should fail with %q", method, answer, err, words)
	}
}

func with(members xmlrpc.Fields, name, value string) xmlrpc.Fields {
	members = maps.Clone(members)
	members[name] = value
	return members
}

func TestRemoteAdminIsOffWithoutAPassword(t *testing.T) {
	t.Parallel()
	_, err := ask[xmlrpc.Fields](frontEnd{t, e2e.Start(t), ""}, "admin_broadcast", xmlrpc.Fields{"message": "hello"})
	if fault, isFault := errors.AsType[xmlrpc.Fault](err); !isFault || fault.String != "no such method" {
		t.Fatalf("the call gives %v", err)
	}
}

func TestAFrontEndManagesUsers(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t, withRemoteAdmin)
	f, harbour := frontEnd{t, g, adminPassword}, g.AddRegion("Harbour", 5, 5, 256)
	ann := xmlrpc.Fields{
		"user_firstname": "Ann", "user_lastname": "Ash", "user_password": servertest.Password, "user_email": "ann@example.org",
		"start_region_x": fmt.Sprint(harbour.X), "start_region_y": fmt.Sprint(harbour.Y),
	}
	frontEnd{t, g, ""}.fails("wrong password", "admin_create_user", ann)
	f.fails("start_region_x", "admin_create_user", with(ann, "start_region_x", "west"))
	f.fails("no such user", "admin_exists_user", ann)
	id := uuid.MustParse(f.call("admin_create_user", ann)["avatar_uuid"])
	f.fails("already a user", "admin_create_user_email", ann)
	f.call("admin_create_user", with(with(ann, "user_firstname", "Bo"), "start_region_x", "128"))
	f.call("admin_exists_user", ann)

	u := g.Login(verify.Must(g.Server.Grid.Accounts.ByID(t.Context(), id))(t), func(o *viewer.Options) { o.Start = "home" })
	u.Eventually("Ann is at home", func() bool { return u.Regions()[0].Name() == "Harbour" })

	hashed := with(ann, "user_password", fmt.Sprintf("%x", account.DigestOf(newPassword)))
	f.fails("wrong name or password", "admin_authenticate_user", hashed)
	f.call("admin_update_user", with(ann, "user_password", newPassword))
	isKicked(u, "password has been changed")
	f.call("admin_authenticate_user", hashed)
}

func TestAFrontEndManagesRegionsAndThoseInThem(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t, withRemoteAdmin)
	f, ann := frontEnd{t, g, adminPassword}, g.Join("Ann Ash")
	harbour := xmlrpc.Fields{
		"region_name": "Harbour", "region_x": "2000", "region_y": "2000", "listen_ip": "0.0.0.0", "listen_port": "9005",
		"estate_name": "Docks", "estate_owner_first": "Ann", "estate_owner_last": "Ash", "public": "false",
	}
	byID := xmlrpc.Fields{"region_id": f.call("admin_create_region", harbour)["region_id"]}
	f.fails("already a region", "admin_create_region", harbour)
	f.fails("Harbour has that region_id", "admin_create_region", with(byID, "region_name", "Twin"))
	if got := f.call("admin_region_query", byID); got["health"] != "4" {
		t.Errorf("the region is %v", got)
	}

	f.fails("pos_x is not a number", "admin_teleport_agent", xmlrpc.Fields{"agent_id": ann.ID.String(), "pos_x": "NaN"})
	f.call("admin_broadcast", xmlrpc.Fields{"message": "Tea <at> five"})
	isTold(ann, "Tea <at> five")
	f.call("admin_alert_user", xmlrpc.Fields{"agent_id": ann.ID.String(), "message": "Just you"})
	isTold(ann, "Just you")
	f.fails("not here", "admin_alert_user", xmlrpc.Fields{"agent_id": g.Admin.ID.String(), "message": "Just you"})

	f.call("admin_teleport_agent", xmlrpc.Fields{"agent_first_name": "Ann", "agent_last_name": "Ash", "region_name": "harbour", "pos_x": "1e9", "pos_y": "50.5"})
	ann.Eventually("Ann is in her own closed region", func() bool {
		return f.call("admin_get_agent_count", byID)["count"] == "1" && len(ann.Regions()) == 1 && ann.Regions()[0].Name() == "Harbour"
	})
	type listing struct {
		Regions []struct {
			Agents []map[string]string `xmlrpc:"agents"`
		} `xmlrpc:"regions"`
	}
	agents := verify.Must(ask[listing](f, "admin_get_agents", byID))(t).Regions[0].Agents
	if len(agents) != 1 || agents[0]["name"] != "Ann Ash" || !strings.HasPrefix(agents[0]["pos_x"], "25") || !strings.HasPrefix(agents[0]["pos_y"], "50.") {
		t.Errorf("the agents are %v", agents)
	}

	region := verify.Must(g.Server.Grid.Atlas.ByName(t.Context(), "Harbour"))(t)
	closed := verify.Must(g.Server.Grid.Estates.Land(t.Context(), region))(t).Estate
	f.call("admin_modify_region", with(byID, "public", "true"))
	if open := verify.Must(g.Server.Grid.Estates.Land(t.Context(), region))(t).Estate; open.Name != "Docks" || open.Flags^closed.Flags != land.Public {
		t.Errorf("the estate %s went from %b to %b", open.Name, closed.Flags, open.Flags)
	}
	f.fails("in use", "admin_delete_region", byID)
	g.AddRegion("Spare", 9, 9, 256)
	f.call("admin_delete_region", xmlrpc.Fields{"region_name": "Spare"})
	f.fails("no such region", "admin_region_query", xmlrpc.Fields{"region_name": "Spare"})
}

func TestAFrontEndCopiesTheGroundOfOneRegionToAnother(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t, withRemoteAdmin)
	f, harbour, file := frontEnd{t, g, adminPassword}, g.AddRegion("Harbour", 5, 5, 256), xmlrpc.Fields{"filename": "ground/home.r32", "region_name": "Home"}
	g.AddRegion("Large", 9, 9, 512)
	hills := heightmap.Of(verify.Must(g.Server.Grid.Estates.Terrain(t.Context(), g.Home))(t))
	hills.Heights[300] = 77
	if err := g.Server.Grid.Estates.LoadTerrain(t.Context(), g.Home, verify.Must(hills.Patches(256))(t)); err != nil {
		t.Fatal(err)
	}
	f.fails("must be a file in", "admin_save_heightmap", with(file, "filename", "../home.r32"))
	f.call("admin_save_heightmap", file)
	f.fails("256 m wide", "admin_load_heightmap", with(file, "region_name", "Large"))
	f.call("admin_load_heightmap", with(file, "region_name", "Harbour"))
	if got := heightmap.Of(verify.Must(g.Server.Grid.Estates.Terrain(t.Context(), harbour))(t)); !slices.Equal(got.Heights, hills.Heights) {
		t.Error("Harbour's ground is not Home's")
	}
}
