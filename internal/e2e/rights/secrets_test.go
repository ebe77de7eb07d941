package rights_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// journal has all that the package's grids log, at the most verbose level.
var journal struct {
	sync.Mutex
	bytes.Buffer
}

type journalWriter struct{}

func (journalWriter) Write(line []byte) (int, error) {
	journal.Lock()
	defer journal.Unlock()
	return journal.Write(line)
}

func logged() string {
	journal.Lock()
	defer journal.Unlock()
	return journal.String()
}

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewTextHandler(journalWriter{}, &slog.HandlerOptions{Level: slog.LevelDebug})))
	m.Run()
}

// secrets holds the kind of each.
type secrets map[string]string

var storedSecrets = map[string]string{
	"a password's hash": "password FROM accounts", "an applicant's hash": "password FROM applicants", "a pass's hash": "digest FROM passes",
	"a session id": "session_id FROM presence", "a visit key": "visit_key FROM visits", "a service key": "service_key FROM visits",
	"a friendship's secret": "secret FROM friendships", "a membership's token": "token FROM group_members",
}

// gather notes what a grid has stored just now.
func (all secrets) gather(t *testing.T, g *e2e.Grid) {
	var selects []string
	for kind, source := range storedSecrets {
		selects = append(selects, "SELECT '"+strings.ReplaceAll(kind, "'", "''")+"', "+source)
	}
	slices.Sort(selects)
	if err := g.Grid.Grid.DB.Read(t.Context(), func(q store.Querier) error {
		return store.Each(t.Context(), q, func(row store.Row) error {
			var kind, secret string
			err := row.Scan(&kind, &secret)
			all.add(kind, secret[strings.LastIndexAny(secret, "$;")+1:]) // what comes before is no secret
			return err
		}, strings.Join(selects, " UNION ALL "))
	}); err != nil {
		t.Fatal(err)
	}
}

func (all secrets) add(kind string, some ...string) {
	for _, secret := range some {
		if secret != "" {
			all[secret] = kind
		}
	}
}

func (all secrets) addPasswords(passwords ...string) {
	for _, password := range passwords {
		all.add("a password", password, md5Of(password))
	}
}

func (all secrets) addLogin(u *e2e.User) {
	all.add("a session id", u.SessionID.String(), u.SecureSessionID.String())
	all.add("a capability", strings.TrimSuffix(path.Base(u.Login.SeedURL), "0000"), tokenOf(u))
}

func (all secrets) mustNotBeIn(t *testing.T, where, text string) {
	t.Helper()
	for secret, kind := range all {
		if at := strings.Index(text, secret); at >= 0 {
			t.Errorf("%s has %s: %q", where, kind, text[max(at-200, 0):at+len(secret)])
		}
	}
}

// read returns the body of a page, or of the answer to a form, whatever its status.
func read(t *testing.T, browser *http.Client, address string, form url.Values) string {
	method := http.MethodGet
	if form != nil {
		method = http.MethodPost
	}
	request := verify.Must(http.NewRequestWithContext(e2e.Context(t), method, address, strings.NewReader(form.Encode())))(t)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := browser.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return string(verify.Must(io.ReadAll(response.Body))(t))
}

// TestNoSecretIsLoggedOrShown follows one life, with what goes wrong in it, through real sockets. The
// rows of TestRights are held to the same.
func TestNoSecretIsLoggedOrShown(t *testing.T) {
	const first, second, wrong = "anns-first-password", "anns-second-password", "anns-mistyped-password"
	const databasePassword, bucketID, bucketSecret = "the-database-password", "THEBUCKETSKEYID", "the-buckets-secret"
	all, since := secrets{}, len(logged())
	all.addPasswords(first, second, wrong, servertest.Password, remotePassword, databasePassword)
	all.add("a key of the bucket", bucketID, bucketSecret)

	bucket := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprintf(w, "<Error><Code>SignatureDoesNotMatch</Code><Message>The signature is wrong.</Message><AWSAccessKeyId>%s</AWSAccessKeyId></Error>", bucketID)
	}))
	defer bucket.Close()
	home := e2e.Start(t, openEverything, func(c *config.Config) {
		c.Bucket, c.BucketKeyID, c.BucketSecret = bucket.URL+"/assets", bucketID, bucketSecret
		if database := verify.Must(url.Parse(c.Database))(t); database.User != nil {
			password, _ := database.User.Password()
			database.User = url.UserPassword(database.User.Username(), cmp.Or(password, databasePassword))
			c.Database = database.String()
		}
	})
	abroad := home.Another()
	var shown strings.Builder
	gather := func() {
		all.gather(t, home)
		all.gather(t, abroad)
	}

	// The administrator invites Ann, who signs up, mistypes her password, and has it reset.
	admin, ann := &http.Client{Jar: verify.Must(cookiejar.New(nil))(t)}, &http.Client{Jar: verify.Must(cookiejar.New(nil))(t)}
	act := func(browser *http.Client, page, form, want string) string {
		t.Helper()
		answer := read(t, browser, home.URL+"/web/"+page, verify.Must(url.ParseQuery(form))(t))
		if !strings.Contains(answer, want) {
			t.Fatalf("%s does not say %q:\n%s", page, want, answer)
		}
		for _, cookie := range browser.Jar.Cookies(verify.Must(url.Parse(home.URL + "/web/"))(t)) {
			all.add("a cookie", cookie.Value)
		}
		gather()
		return answer
	}
	code := func(page string) string { // which that one page is meant to show
		code := regexp.MustCompile(`id="link">[^#]+#(\w+)`).FindStringSubmatch(page)[1]
		all.add("a link's code", code)
		return code
	}
	shown.WriteString(act(admin, "sign-in", "do=sign-in&name=Grid+Admin&password="+servertest.Password, "Manage"))
	act(admin, "admin/sign-ups", "do=mode&mode="+string(account.ByApproval), "Saved")
	invitation := code(act(admin, "admin/sign-ups", "do=invite", "one account"))
	shown.WriteString(act(ann, "sign-up", "do=sign-up&name=Bob+Birch&password="+second+"&again="+second, "Thank you"))
	shown.WriteString(act(ann, "sign-up", "do=sign-up&name=Ann+Ash&password="+first+"&again="+wrong, "differ"))
	shown.WriteString(act(ann, "sign-up", "do=sign-up&name=Ann+Ash&password="+first+"&again="+first+"&code="+invitation, "Welcome, Ann"))
	shown.WriteString(act(ann, "sign-in", "do=sign-in&name=Ann+Ash&password="+wrong, "password"))
	reset := code(act(admin, "admin/users", "do=reset&user=Ann+Ash", "Give this link"))
	shown.WriteString(act(ann, "reset", "do=reset&code="+reset+"&password="+second+"&again="+second, "has been set"))
	shown.WriteString(act(ann, "sign-in", "do=sign-in&name=Ann+Ash&password="+second, "Account"))

	for _, password := range []string{wrong, remotePassword} {
		var answer xmlrpc.Fields
		if err := (xmlrpc.Client{HTTP: home.HTTP, MaxResponseBytes: 1 << 20}).Call(t.Context(), home.URL, "admin_update_user",
			xmlrpc.Fields{"password": password, "user_firstname": "Ann", "user_lastname": "Ash", "user_password": first}, &answer); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(&shown, answer)
	}

	// She logs in, uploads what the bucket refuses, and travels.
	for _, name := range []string{"Ann Ash", "ann.ash"} {
		_, err := viewer.Login(e2e.Context(t), viewer.Options{LoginURL: home.URL, Name: name, Password: wrong})
		fmt.Fprint(&shown, err)
	}
	traveller := e2e.Login(t, viewer.Options{LoginURL: home.URL, Name: "Ann Ash", Password: first})
	host := abroad.Login(abroad.Admin)
	all.addLogin(traveller)
	all.addLogin(host)
	verify.Must(traveller.Upload(traveller.Ctx(), "NewFileAgentInventory", llsd.Map{"asset_type": llsd.String("texture")}, formattest.Texture(0, 64<<10)))(t)
	_, err := asset.Shelve(t.Context(), home.Grid.Grid.DB)
	slog.Error("as the server's own round would log it", "error", err)
	fmt.Fprint(&shown, read(t, home.HTTP, traveller.Region().Capability("FetchInventory2"), url.Values{"not": {"LLSD"}}))

	traveller.Must(traveller.Teleport(traveller.Ctx(), verify.Must(traveller.FindRegion(traveller.Ctx(), abroad.URL+" Home"))(t), spot(visitor)))
	all.addLogin(traveller)
	host.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{Dialog: 38, ToAgentID: traveller.ID}})
	e2e.Await(traveller, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == 38 })
	traveller.Send(&msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: host.ID}})
	club := e2e.Ask[*msg.CreateGroupReply](host, &msg.CreateGroupRequest{GroupData: msg.CreateGroupRequestGroupData{Name: "Rowers", OpenEnrollment: true}}, nil)
	e2e.Ask[*msg.JoinGroupReply](traveller, &msg.JoinGroupRequest{GroupData: msg.JoinGroupRequestGroupData{GroupID: club.ReplyData.GroupID}}, nil)
	gather()

	for _, door := range home.Surface() {
		if words := strings.Fields(door); words[0] == "page" && len(words) == 2 {
			shown.WriteString(read(t, admin, home.URL+strings.TrimSuffix(words[1], "{$}"), nil))
		}
	}
	for _, g := range []*e2e.Grid{home, abroad} {
		for _, path := range []string{"/metrics", "/healthz", "/debug/pprof/cmdline", "/debug/pprof/goroutine?debug=2"} {
			shown.WriteString(read(t, g.HTTP, g.MetricsURL+path, nil))
		}
	}

	// Her home goes down, so each call that has her keys fails.
	home.Stop()
	fmt.Fprint(&shown, traveller.Travel(traveller.Ctx(), &msg.TeleportLandmarkRequest{}))
	e2e.Ask[*msg.UpdateCreateInventoryItem](traveller, &msg.CreateInventoryItem{InventoryBlock: msg.CreateInventoryItemInventoryBlock{
		FolderID: traveller.Login.Folder(suitcaseFolder), Type: notecardType, InvType: notecardType, Name: "Diary",
	}}, nil)
	traveller.Must(traveller.Logout(traveller.Ctx()))
	host.Must(host.Logout(host.Ctx()))
	abroad.Stop()

	log := logged()[since:]
	for _, sign := range []string{"login refused", "RemoteAdmin was called", "an administrator acted", "The signature is wrong", "a call to another grid failed"} {
		if !strings.Contains(log, sign) {
			t.Errorf("the log lacks %q, and so shows nothing about it:\n%s", sign, log)
		}
	}
	for kind := range storedSecrets {
		if kind != "a service key" && !slices.Contains(slices.Collect(maps.Values(all)), kind) { // that is spent at once
			t.Errorf("the life had no need of %s", kind)
		}
	}
	all.mustNotBeIn(t, "the log", log)
	all.mustNotBeIn(t, "a page, a metric or an answer", shown.String())
}

func TestMistakenSettingsShowNoSecret(t *testing.T) {
	const password = "4321hunter4321"
	mute := httptest.NewServer(http.NotFoundHandler()) // which is no database
	defer mute.Close()
	at := strings.TrimPrefix(mute.URL, "http://")
	host, port, _ := strings.Cut(at, ":")
	for _, text := range []string{
		`remote_admin_password = PASSWORD`, `remote_admin_password = "PASSWORD`, `remote_admin_password "PASSWORD"`, `remote_admin_pasword = "PASSWORD"`,
		`bucket_secret = 0xPASSWORD`, `bucket_secret = 4.PASSWORD`, `bucket_secret = xPASSWORD`, `bucket_secret = ["PASSWORD"]`, `bucket = "s3://id:PASSWORD@` + at + `"`,
		`database = "postgres://skerry:PASSWORD@` + at + `/skerry?connect_timeout=1"`, `database = "postgres://skerry:PASSWORD@` + host + `:port/skerry"`,
		`database = "postgres://` + at + `/PASSWORD@` + at + `/skerry"`, // a password with a slash, after what passes for a port
		`database = "host=` + host + ` port=` + port + ` connect_timeout=1 password=PASSWORD"`,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, config.FileName), []byte(strings.ReplaceAll(text, "PASSWORD", password)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := grid.Open(e2e.Context(t), dir); err == nil || strings.Contains(err.Error(), "hunter") || strings.Contains(err.Error(), "4321h") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
