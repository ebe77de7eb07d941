package web_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

var site = mgl32.Vec3{130, 128, 25}

func (c *client) upload(path, action, file string, fields ...string) page {
	c.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fields = append(fields, "do", action)
	for i := 0; i < len(fields); i += 2 {
		verify.OK(c.t, form.WriteField(fields[i], fields[i+1]))
	}
	verify.Must(io.WriteString(verify.Must(form.CreateFormFile("archive", "archive"))(c.t), file))(c.t)
	verify.OK(c.t, form.Close())
	request := c.request(http.MethodPost, path, &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	return c.send(request)
}

func (p page) file(name string) string {
	p.t.Helper()
	if got := p.header.Get("Content-Disposition"); !strings.Contains(got, name) {
		p.t.Fatalf("%s gives %q, and not the file %s:\n%s", p.url, got, name, p.body)
	}
	return p.body
}

func TestARegionGoesToAnotherGridByItsPages(t *testing.T) {
	t.Parallel()
	from, to := e2e.Start(t), e2e.Start(t)
	from.Login(from.Admin).Build(site)
	oar := signedIn(t, from, from.Admin).post("admin/archives", "save-region", "region", "Home").file("Home.oar")
	admin := signedIn(t, to, to.Admin)
	admin.post("admin/archives", "load-region", "region", "Home").refuses("Choose an archive")
	admin.upload("admin/archives", "load-region", strings.Repeat(oar, 50), "region", "Atlantis").refuses("no such region")
	admin.upload("admin/archives", "load-region", oar[:len(oar)/2], "region", "Home", "how", "replace").refuses("The archive is truncated")
	admin.upload("admin/archives", "load-region", oar, "region", "Home", "how", "replace").says("Objects: 1.").says("no account here, whose things stay theirs: 1")
	if left := verify.Must(filepath.Glob(filepath.Join(from.Dir, ".download*")))(t); left != nil {
		t.Errorf("%v is left over", left)
	}
}

func TestResidentsTakeAwayOnlyWhatTheyMay(t *testing.T) {
	t.Parallel()
	g, other := e2e.Start(t), e2e.Start(t)
	maker := g.Login(g.Admin)
	item := maker.Derez(e2e.Take, maker.Build(site))
	admin, bo := signedIn(t, g, g.Admin), signedIn(t, other, other.AddUser("Bo Birch"))
	own := admin.post("account", "save-inventory").file(".iar")
	bo.upload("account", "load-inventory", "not an archive").refuses("archive")
	bo.upload("account", "load-inventory", own).says("Loaded.").lacks("Items: 0.")

	// A resident who names another gets their own inventory all the same.
	user := g.AddUser("Ann Ash")
	ann := signedIn(t, g, user)
	ann.post("account", "save-inventory", "user", g.Admin.Name()).file("Ann Ash.iar")
	ann.post("admin/archives", "save-inventory", "user", g.Admin.Name()).refuses("administrators")
	whole := admin.post("admin/archives", "save-inventory", "user", g.Admin.Name()).file(".iar")
	admin.upload("admin/archives", "load-inventory", whole, "user", g.AddUser("Cy Cedar").Name()).says("Loaded.").lacks("Items: 0.")

	verify.Must(g.Server.Grid.Inventory.Give(t.Context(), g.Admin.Identity, user.ID, item.ItemID, false))(t)
	const object = "Object"
	if names := entriesOf(t, admin.post("admin/archives", "save-inventory", "user", "Ann Ash").file(".iar")); !strings.Contains(names, "/"+object+"__") {
		t.Errorf("the operator's archive lacks the object: %s", names)
	}
	if names := entriesOf(t, ann.post("account", "save-inventory").file(".iar")); strings.Contains(names, "/"+object+"__") {
		t.Errorf("Ann's archive has another's object: %s", names)
	}
}

func entriesOf(t *testing.T, archive string) (names string) {
	entries := tar.NewReader(verify.Must(gzip.NewReader(strings.NewReader(archive)))(t))
	for entry, err := entries.Next(); !errors.Is(err, io.EOF); entry, err = entries.Next() {
		verify.OK(t, err)
		names += entry.Name + "\n"
	}
	return names
}

func TestAFrontEndSavesAndLoadsInOneFolder(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t, withRemoteAdmin)
	f, builder := frontEnd{t, g, adminPassword}, g.Login(g.Admin)
	builder.Build(site)
	home := xmlrpc.Fields{"region_name": "Home", "filename": "daily/home.oar"}
	for _, outside := range []string{"../skerry.db", filepath.Join(g.Dir, "skerry.db"), "daily/../..", "."} {
		f.fails("must be a file in", "admin_save_oar", with(home, "filename", outside))
		f.fails("must be a file in", "admin_load_oar", with(home, "filename", outside))
	}
	f.fails("perm", "admin_save_oar", with(home, "perm", "CT"))
	if !f.call("admin_save_oar", home).True("saved") {
		t.Error("the answer lacks saved")
	}
	path := filepath.Join(g.Dir, "archives", "daily", "home.oar")
	if names := entriesOf(t, string(verify.Must(os.ReadFile(path))(t))); strings.Count(names, "objects/") != 1 {
		t.Errorf("the archive has %s", names)
	}
	later := builder.Build(site.Add(mgl32.Vec3{2, 0, 0}))
	if !f.call("admin_load_oar", with(home, "filename", path)).True("loaded") {
		t.Error("the answer lacks loaded")
	}
	builder.Loses(later.FullID)
}
