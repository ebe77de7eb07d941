package rights_test

import (
	"bytes"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
)

const (
	ownerName, newPassword, wrongPassword = "Grid Admin", "a-new-password", "a-wrong-password"
	// shown is a page that is not a refusal, nor the way to the sign-in.
	shown = "200 OK"
)

func (s *scene) accounts() *account.Service { return s.grid.Grid.Grid.Accounts }

func pass(kind account.Pass) func(*scene) string {
	return fresh(func(s *scene) string {
		signUpsOpen(s)
		return verify.Must(s.accounts().Issue(s.t.Context(), kind, verify.Must(s.accounts().ByID(s.t.Context(), ownerID(s)))(s.t)))(s.t)
	})
}

func ownCookie(s *scene) string { return cookies(s)[s.actor.role] }

func (s *scene) archives() archive.Service {
	return archive.Service{DB: s.grid.Grid.Grid.DB, Dir: s.grid.Dir}
}

var (
	ownersPassword = secret(servertest.Password, wrongPassword)
	signUpsOpen    = staged(func(s *scene) { verify.OK(s.t, s.accounts().SetSignUpMode(s.t.Context(), account.ByInvitation)) })
	applicant      = fresh(func(s *scene) uuid.UUID {
		verify.OK(s.t, s.accounts().SetSignUpMode(s.t.Context(), account.ByApproval))
		verify.OK(s.t, s.accounts().Apply(s.t.Context(), account.Application{First: "Hopeful", Last: novel(s), Password: newPassword}, private, netip.MustParseAddr(s.addressOf(nobody))))
		return verify.Must(s.accounts().Applicants(s.t.Context()))(s.t)[0].ID
	})
	banned = fresh(func(s *scene) string {
		verify.OK(s.t, s.accounts().SetBanned(s.t.Context(), newcomerID(s), true))
		return newcomerName(s)
	})
	spareRegion = fresh(func(s *scene) string { return s.grid.AddRegion(novel(s), 20, s.serial, 256).Name })
	ruledOut    = fresh(func(s *scene) string {
		grid := strings.ToLower(novel(s)) + ".example"
		verify.OK(s.t, hypergrid.Rules{DB: s.grid.Grid.Grid.DB}.Set(s.t.Context(), hypergrid.Rule{Who: hypergrid.Who{Grid: grid}}))
		return grid
	})
	inventoryArchive = fresh(func(s *scene) []byte {
		var file bytes.Buffer
		verify.Must(s.archives().SaveIAR(s.t.Context(), &file, s.resident.ID, archive.IAROptions{}))(s.t)
		return file.Bytes()
	})
	// savedRegion is the name of an archive of the region, in the grid's folder for them.
	savedRegion = fresh(func(s *scene) string {
		cube(s)
		s.settle()
		s.remoteAdmin("admin_save_oar", fields{"region_name": "Home", "filename": "home.oar"})
		return "home.oar"
	})
	savedTerrain = fresh(func(s *scene) string {
		s.remoteAdmin("admin_save_heightmap", fields{"region_name": "Home", "filename": "home.r32"})
		raised(s)
		return "home.r32"
	})
	// otherSite is refused whoever is signed in.
	otherSite = custom(func(s *scene) func() {
		header := http.Header{
			"Cookie": {"skerry-1=" + ownCookie(s)}, "Origin": {"https://other.example"}, "Content-Type": {"application/x-www-form-urlencoded"},
		}
		return func() { s.fetch(http.MethodPost, s.grid.URL+"/web/admin/sign-ups", header, []byte("do=invite")) }
	})
)

func regionArchive(s *scene) []byte {
	return verify.Must(os.ReadFile(filepath.Join(s.grid.Dir, "archives", savedRegion(s))))(s.t)
}

func (s *scene) remoteAdmin(method string, f fields) {
	f["password"] = remotePassword
	s.fetch(http.MethodPost, s.grid.URL, nil, []byte(f.calling(method)(s)))
}

// remotely is a call of RemoteAdmin, for which the others try the password of their accounts.
func remotely(f fields) request {
	f["password"] = secret(remotePassword, servertest.Password)
	return f
}

func naming(f fields) fields {
	f["user_firstname"], f["user_lastname"] = "Grid", "Admin"
	return f
}

// probePath is known only to the server, which calls itself there.
func probePath(s *scene) string {
	return reflect.ValueOf(s.grid.Server).Elem().FieldByName("reachability").FieldByName("probe").FieldByName("path").String()
}

var succeeded = told("success</name><value><boolean>1")

// publicRows have the doors that are open to all, and those of a resident's own account.
var publicRows = []row{
	{"http GET /get_grid_info", anyone, look("/get_grid_info"), told("gridname")},
	{"http GET /{$}", anyone, look("/"), told("302 Found")},
	{"http GET /web", anyone, look("/web"), told("302 Found")},
	{"http /web/", anyone, look("/web/static/site.css"), told(shown)},
	{"http GET /{tile}", anyone, look("/map-region-", regionID, ".jpg"), told("image/jpeg")},
	{"http GET /map/{agent}/{proof}/{tile}", anyone, look("/map/", ownerID, "/guess/map-region-", regionID, ".jpg"), told("image/jpeg")},
	{"http GET /solipsis", anyone, look("/solipsis"), told(shown)},
	{"http GET /probe/{secret}", owner, look(secret(probePath, joined("/probe/", newID))), told("204 No")},
	{"http POST /{$}", anyone, visit(http.MethodPost, "/", fields{}.calling("unheard_of")), told("no such method")},
	{"http POST /landtool.php", anyone, visit(http.MethodPost, "/landtool.php", fields{"agentId": ownerID}.calling("buyLandPrep")), succeeded},
	{"xmlrpc preflightBuyLandPrep", anyone, fields{"agentId": ownerID}, succeeded},
	{"xmlrpc buyLandPrep", anyone, fields{"agentId": ownerID}, succeeded},
	{"xmlrpc login_to_simulator", owner, fields{"username": "grid.admin", "passwd": ownersPassword}, told("secure_session_id")},

	{"page /web/{$}", anyone, fields{}, told(shown)},
	{"page /web/splash", anyone, fields{}, told(shown)},
	{"page /web/splash", nobody, given(guest, fields{}), told(newcomerName)},
	{"page /web/join", anyone, fields{}, told(shown)},
	{"page /web/map", anyone, fields{}, told(shown)},
	{"page /web/search", anyone, fields{}, told(shown)},
	{"page /web/sign-in", anyone, fields{}, told(shown)},
	{"page /web/sign-in sign-in", owner, fields{"name": ownerName, "password": ownersPassword}, changed},
	{"page /web/sign-in sign-out", owner, fields{"id": ownerID}, changed},
	{"page /web/sign-up", anyone, fields{}, told(shown)},
	{"page /web/sign-up sign-up", nobody, fields{"name": joined("New ", novel), "password": newPassword, "again": newPassword}, told(shown)},
	{"page /web/sign-up sign-up", owner, fields{
		"code": secret(pass(account.InvitationPass), ownCookie), "name": joined("New ", novel), "password": newPassword, "again": newPassword,
	}, told("Welcome, New")},
	{"page /web/reset", anyone, fields{}, told(shown)},
	{"page /web/reset reset", owner, fields{"code": secret(pass(account.ResetPass), ownCookie), "password": servertest.Password, "again": servertest.Password}, changed},
	{"page /web/account", resident | owner, fields{}, told(shown)},
	{"page /web/account password", owner, fields{"user": ownerName, "current": servertest.Password, "password": servertest.Password, "again": servertest.Password}, changed},
	{"page /web/account save-inventory", owner, fields{"user": ownerName}, told(ownerName + ".iar")},
	{"page /web/account load-inventory", owner, withFile(fields{"user": ownerName}, inventoryArchive), changed},
	{"page /web/introduce", resident | owner, fields{"app": abroadURL, "state": newID}, told(shown)},
	// The other grid is no application, but is sent the agent and asks the home about it.
	{"page /web/introduce introduce", resident | owner, fields{"app": abroadURL, "state": newID}, told("No such journey")},
}

// In operatorRows the owner's things are all that the grid stores.
var operatorRows = []row{
	{"page /web/admin/{$}", owner, given(guest, fields{}), told(newcomerName)},
	{"page /web/admin/{$} broadcast", owner, fields{"message": "Closing time"}, ownerTold("Closing time")},
	{"page /web/admin/{$} log-out", owner, fields{"id": guestID}, guestGone},
	{"page /web/admin/{$} ban", owner, fields{"id": newcomerID}, changed},
	{"page /web/admin/users", owner, given(newcomer, fields{}), told(newcomerName)},
	{"page /web/admin/users add", owner, fields{"name": joined("New ", novel), "password": newPassword, "again": newPassword, "admin": "on"}, changed},
	{"page /web/admin/users reset", owner, fields{"user": ownerName}, changed},
	{"page /web/admin/users ban", owner, fields{"user": newcomerName}, changed},
	{"page /web/admin/users unban", owner, fields{"user": banned}, changed},
	{"page /web/admin/bans", owner, given(banned, fields{}), told(banned)},
	{"page /web/admin/bans ban", owner, fields{"user": newcomerName}, changed},
	{"page /web/admin/bans unban", owner, fields{"user": banned}, changed},
	{"page /web/admin/sign-ups mode", owner, fields{"mode": account.ByApproval}, changed},
	{"page /web/admin/sign-ups", owner, given(applicant, fields{}), told(private)},
	{"page /web/admin/sign-ups invite", owner, given(signUpsOpen, fields{}), changed},
	{"page /web/admin/sign-ups invite", nobody, given(signUpsOpen, otherSite), changed},
	{"page /web/admin/sign-ups approve", owner, fields{"id": applicant}, changed},
	{"page /web/admin/sign-ups decline", owner, fields{"id": applicant}, changed},
	{"page /web/admin/regions", owner, fields{}, told(shown)},
	{"page /web/admin/regions add", owner, fields{"name": novel, "at": "2000,2000"}, changed},
	{"page /web/admin/regions remove", owner, fields{"region": spareRegion}, changed},
	{"page /web/admin/hypergrid", owner, given(ruledOut, fields{}), told(ruledOut)},
	{"page /web/admin/hypergrid allow", owner, fields{"who": ruledOut}, changed},
	{"page /web/admin/hypergrid deny", owner, fields{"who": "rough.example"}, changed},
	{"page /web/admin/hypergrid forget", owner, fields{"grid": ruledOut}, changed},
	{"page /web/admin/archives", owner, fields{}, told(shown)},
	{"page /web/admin/archives save-region", owner, fields{"region": "Home"}, told("Home.oar")},
	{"page /web/admin/archives load-region", owner, withFile(fields{"region": spareRegion}, regionArchive), changed},
	{"page /web/admin/archives save-inventory", owner, fields{"user": ownerName}, told(ownerName + ".iar")},
	{"page /web/admin/archives load-inventory", owner, withFile(fields{"user": ownerName}, inventoryArchive), changed},
	{"page /web/admin/backups", owner, fields{}, told(shown)},
	{"page /web/admin/backups back-up", owner, fields{}, told("whole and on disk")},

	{"xmlrpc admin_create_user", owner, remotely(fields{"user_firstname": "New", "user_lastname": novel, "user_password": newPassword}), changed},
	{"xmlrpc admin_create_user_email", owner, remotely(fields{"user_firstname": "New", "user_lastname": novel, "user_password": newPassword}), changed},
	{"xmlrpc admin_update_user", owner, remotely(naming(fields{"user_password": servertest.Password})), changed},
	{"xmlrpc admin_exists_user", owner, remotely(naming(fields{})), succeeded},
	{"xmlrpc admin_authenticate_user", owner, remotely(naming(fields{"user_password": md5Of(servertest.Password)})), succeeded},
	{"xmlrpc admin_create_region", owner, remotely(fields{"region_name": novel, "region_x": 3000, "region_y": 3000, "estate_owner_uuid": ownerID}), changed},
	{"xmlrpc admin_modify_region", owner, remotely(fields{"region_name": spareRegion, "estate_name": "Mine"}), changed},
	{"xmlrpc admin_delete_region", owner, remotely(fields{"region_name": spareRegion}), changed},
	{"xmlrpc admin_region_query", owner, remotely(fields{"region_name": "Home"}), succeeded},
	{"xmlrpc admin_save_oar", owner, remotely(fields{"region_name": "Home", "filename": "saved.oar"}), succeeded},
	{"xmlrpc admin_load_oar", owner, remotely(fields{"region_name": spareRegion, "filename": savedRegion}), changed},
	{"xmlrpc admin_save_heightmap", owner, remotely(fields{"region_name": "Home", "filename": "saved.r32"}), succeeded},
	{"xmlrpc admin_load_heightmap", owner, remotely(fields{"region_name": "Home", "filename": savedTerrain}), changed},
	{"xmlrpc admin_broadcast", owner, remotely(fields{"message": "Closing time"}), ownerTold("Closing time")},
	{"xmlrpc admin_dialog", owner, remotely(fields{"message": "Closing time"}), ownerTold("Closing time")},
	{"xmlrpc admin_alert_user", owner, remotely(fields{"agent_id": ownerID, "message": "Closing time"}), ownerTold("Closing time")},
	{"xmlrpc admin_get_agent_count", owner, remotely(fields{"region_name": "Home"}), succeeded},
	{"xmlrpc admin_get_agents", owner, remotely(fields{"region_name": "Home"}), told("Reed")},
	{"xmlrpc admin_teleport_agent", owner, remotely(fields{"agent_id": ownerID, "pos_x": 140, "pos_y": 140}), changed},
	{"xmlrpc admin_get_opensim_version", owner, remotely(fields{}), succeeded},
	{"page /web/admin/health", owner, fields{}, told(shown)},
}
