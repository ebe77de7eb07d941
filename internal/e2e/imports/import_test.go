package imports_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

func mentions(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func passesCheck(t *testing.T, g *e2e.Grid) {
	t.Helper()
	report, err := audit.Check(t.Context(), g.Grid.Grid.DB, func(string, int) func() { return func() {} })
	if err != nil || len(report.Faults) > 0 {
		t.Errorf("check: %v, %v", report.Faults, err)
	}
}

// filesIn describes all that lies in a folder.
func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	verify.OK(t, filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		info, statErr := os.Stat(name)
		if err = errors.Join(err, statErr); err == nil {
			files[name] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return files
}

func TestAGridComesWhole(t *testing.T) {
	for name, onServer := range map[string]bool{"SQLite": false, "MariaDB with FSAssets": true} {
		t.Run(name, func(t *testing.T) {
			s := sample(t, onServer)
			places, g := s.store(), e2e.Start(t)
			before := filesIn(t, s.dir)
			r, log, err := bring(t.Context(), g, places, nil)
			verify.OK(t, err)
			verify.Equal(t, "the source is untouched", maps.Equal(before, filesIn(t, s.dir)), true)
			verify.Equal(t, "brought", [7]int{r.Assets, r.Residents, r.Friendships, r.Regions, r.Parcels, r.Objects, r.Prims}, [7]int{3, 2, 2, 1, 2, 3, 5})
			mentions(t, log, "Groups, which are left out: 1", "Offers of friendship", `Auto-return is now off on the parcel "South"`, stranger.String()+` in "Meadow"`)
			checkPeople(t, g)
			checkLand(t, g)
			checkObjects(t, g)
			checkLogins(t, g)
			passesCheck(t, g)
		})
	}
}

func checkPeople(t *testing.T, g *e2e.Grid) {
	accounts := g.Grid.Grid.Accounts
	if _, err := accounts.Authenticate(t.Context(), "Ann", "Ash", account.DigestOf("another")); !errors.Is(err, account.ErrCredentials) {
		t.Errorf("a wrong password: %v", err)
	}
	names, err := accounts.Names(t.Context(), []uuid.UUID{vera, idOf("hatter")})
	verify.OK(t, err)
	verify.Equal(t, "people of other grids who are known", len(names), 2)
	for _, id := range []uuid.UUID{ann, vera, stranger} {
		if err := accounts.Remember(t.Context(), agent.Identity{ID: id, First: "A", Last: "Thief", HomeURL: "http://other.invalid/"}); !errors.Is(err, account.ErrIDTaken) {
			t.Errorf("another grid claims the owner %s: %v", id, err)
		}
	}
}

func checkLand(t *testing.T, g *e2e.Grid) {
	info, err := g.Grid.Grid.Atlas.Default(t.Context())
	verify.OK(t, err)
	verify.Equal(t, "the first region", fmt.Sprint(info.ID, info.Name, info.Cell, info.Owner), fmt.Sprint(meadow, "Meadow", "{1000 1001} ", ann))
	l, err := g.Grid.Grid.Estates.Land(t.Context(), info)
	verify.OK(t, err)
	e, north := l.Estate, l.At(mgl32.Vec3{9, 200})
	verify.Equal(t, "the estate", fmt.Sprintln(e.Name, e.WaterHeight, e.Maturity, e.Flags&land.BlockFly != 0, e.Managers, len(e.Banned)),
		fmt.Sprintln("Ash Lands", 18.5, land.Moderate, true, []uuid.UUID{bob}, 1))
	verify.Equal(t, "the north", fmt.Sprintln(north.Name, north.Owner, north.Area, north.Banned, north.AutoReturn),
		fmt.Sprintln("North", bob, 128*256, []land.Entry{{Agent: stranger}}, 5))
	ground, err := g.Grid.Grid.Estates.Terrain(t.Context(), info)
	verify.OK(t, err)
	verify.Equal(t, "the ground", ground.Height(160, 16), 30)
}

func storedObjects(t *testing.T, g *e2e.Grid) map[string]*prim.Object {
	objects := map[string]*prim.Object{}
	verify.OK(t, g.Grid.Grid.DB.Read(t.Context(), func(q store.Querier) error {
		for o, err := range building.Stored(t.Context(), q, meadow) {
			verify.OK(t, err)
			objects[o.Root().Name] = o
		}
		return nil
	}))
	return objects
}

func checkObjects(t *testing.T, g *e2e.Grid) {
	objects := storedObjects(t, g)
	house := objects["House"]
	walls, roof, details := house.Prims[1], house.Prims[2], house.Root().Details()
	verify.Equal(t, "the house", fmt.Sprintln(house.Position, walls.Name, walls.Permissions.CreatorID, roof.Offset, roof.Scale, roof.Shape.PathTwist),
		fmt.Sprintln(mgl32.Vec3{100.5, 100, 40}, "Walls", vera, mgl32.Vec3{0, 0, 3}, mgl32.Vec3{1, 2, 3}, -20))
	verify.Equal(t, "its text", details.Text, "<for sale> & more")
	verify.Equal(t, "its particles", details.Particles, string(particles))
	verify.Equal(t, "a visitor's object", objects["Gift"].Owner(), vera)
}

func checkLogins(t *testing.T, g *e2e.Grid) {
	u := logIn(t, g, "Ann Ash", oldPassword)
	_, err := u.Dress(u.Ctx())
	u.Must(err)
	wears(u, idOf("Hat"))
	verify.Equal(t, "Ann is where she left", u.Self().Position.Vec2(), mgl32.Vec2{96, 101.5})
	mentions(t, fmt.Sprint(u.Login.Friends, u.Login.Gestures), fmt.Sprint("{", bob, " 1 5}"), vera.String(), idOf("Wave").String())
	things := inventoryOf(u)
	verify.Equal(t, "a folder", things[idOf("Café 日本")], "Café 日本")
	mentions(t, things[idOf("Hat")], "Hat", idOf("Café 日本").String())
	house := u.Sees(idOf("House"), func(o viewer.Object) bool { return o.UpdateFlags&handlesTouch != 0 })
	u.Send(&msg.ObjectGrab{ObjectData: msg.ObjectGrabObjectData{LocalID: house.ID}})
	u.Hears("42 open")

	u = logIn(t, g, "Bob Birch", oldPassword)
	_, err = u.Dress(u.Ctx())
	u.Must(err)
}

const handlesTouch = 0x80

// contentOf counts the rows that an import writes.
func contentOf(t *testing.T, g *e2e.Grid) (counts string) {
	verify.OK(t, g.Grid.Grid.DB.Read(t.Context(), func(q store.Querier) error {
		for table := range strings.FieldsSeq("accounts assets inventory_items inventory_folders attachments friendships mutes regions objects parcels") {
			n, err := store.One[int](q.QueryRowContext(t.Context(), "SELECT count(*) FROM "+table))
			counts += fmt.Sprintln(table, n)
			verify.OK(t, err)
		}
		return nil
	}))
	return counts
}

func TestAnImportGoesOnAfterAnyInterruptionAndUndoesNothing(t *testing.T) {
	places, straight, g := sample(t, false).store(), e2e.Start(t), e2e.Start(t)
	_, _, err := bring(t.Context(), straight, places, nil)
	verify.OK(t, err)
	interrupted := 0
	for done := false; !done; interrupted++ {
		ctx, stop := context.WithCancel(t.Context())
		steps := 0
		_, _, err := bring(ctx, g, places, func() {
			if steps++; steps > interrupted {
				stop()
			}
		})
		if done = ctx.Err() == nil; done {
			verify.OK(t, err)
		}
		stop()
	}
	verify.Equal(t, "it was interrupted often", interrupted > 10, true)
	verify.Equal(t, "after interruptions", contentOf(t, g), contentOf(t, straight))

	// As if the process had died after Bob's inventory was written, and before his account was.
	verify.OK(t, g.Grid.Grid.DB.Write(t.Context(), func(tx store.Tx) error {
		_, err := tx.Exec(fmt.Sprintf(`DELETE FROM accounts WHERE id = '%[1]s'; DELETE FROM imported WHERE id = '%[1]s'`, bob))
		return err
	}))
	r, _, err := bring(t.Context(), g, places, nil)
	verify.OK(t, err)
	verify.Equal(t, "residents brought again", r.Residents, 1)
	verify.Equal(t, "after a death", contentOf(t, g), contentOf(t, straight))
	passesCheck(t, g)

	verify.OK(t, g.Grid.Grid.Accounts.SetPassword(t.Context(), ann, "a new one"))
	verify.OK(t, g.Grid.Grid.Inventory.Edit(t.Context(), ann, func(e inventory.Editor) error {
		_, err := e.RemoveItem(t.Context(), idOf("Wave"))
		return err
	}))
	edited := contentOf(t, g)
	r, _, err = bring(t.Context(), g, places, nil)
	verify.OK(t, err)
	verify.Equal(t, "brought earlier", r.Earlier, 3)
	verify.Equal(t, "after a repeat", contentOf(t, g), edited)
	logIn(t, g, "Ann Ash", "a new one")
}

func TestOdditiesAreMendedAndReported(t *testing.T) {
	s, g := sample(t, false), e2e.Start(t)
	s.user("Grid", "admin", 250)
	s.user("J.R.", "Oak", 0)
	s.user("Ban", "Ned", -1)
	s.folder(ann, "Orphan", "gone", -1)
	s.folder(ann, "Hen", "Egg", -1)
	s.folder(ann, "Egg", "Hen", -1)
	s.folder(ann, "My Suitcase", "", 100)
	s.folder(ann, "Second outfit folder", "Ann root", 46)
	for depth := range 100 {
		s.folder(bob, fmt.Sprint("deep ", depth+1), strings.Replace(fmt.Sprint("deep ", depth), "deep 0", "Bob root", 1), -1)
	}
	s.item(ann, "Astray", "gone", 21, idOf("wave asset"))
	s.item(ann, "Broken link", "Hen", 24, idOf("gone"))
	s.item(ann, "Hollow", "Egg", 0, idOf("gone"))
	s.item(stranger, "Nobody's", "gone", 21, idOf("wave asset"))
	s.add("Avatars", row{"PrincipalID": ann, "Name": "_ap_6", "Value": idOf("gone").String()})
	s.item(bob, "Old shirt", "Bob root", 5, idOf("shirt"))["flags"] = 4
	s.add("Avatars", row{"PrincipalID": bob, "Name": "Wearable 4:0", "Value": idOf("Old shirt").String() + ":" + idOf("shirt").String()})
	s.prim("Chimney", "gone", ann, 2)
	s.prim("Wreck", "Wreck", ann, 0)["ParticleSystem"] = "not base64"
	s.prim("Lift", "Lift", ann, 0)["KeyframeMotion"] = []byte{0, 1}
	s.prim("Moon", "Moon", ann, 0)["GroupPositionZ"] = 12000.0
	s.add("regionsettings", row{"regionUUID": idOf("forgotten")})
	s.add("regionsettings", row{"regionUUID": idOf("private")})
	s.writeFile("Regions/More.INI", fmt.Appendf(nil, "[Private]\nRegionUUID = %s\nLocation = 900,900", idOf("private")))
	s.add("estate_groups", row{"EstateID": 101, "uuid": idOf("club")})
	g.AddRegion("meadow", 1, 0, 256)

	_, log, err := bring(t.Context(), g, s.store(), nil)
	verify.OK(t, err)
	mentions(t, log, `"Grid admin" is now Grid admin2`, "administrators: Grid admin2", `"J.R. Oak" is now J_R_ Oak`,
		`Lost And Found: "Orphan" of "Ann Ash"`, `Lost And Found: "Hen"`, `Lost And Found: "deep 64"`, `Lost And Found: "Astray"`,
		`left out: "Broken link"`, `missing: "Hollow"`, "no account, which are left out: 1", "no longer worn", `"Chimney" at 100,100,40`,
		`damaged, and are left out: "Wreck"`, idOf("forgotten").String(), `"Meadow" is now "Meadow 2" at 1000,1001`,
		`their estates is named: "Private"`, `keyframes again: "Lift"`, `10000 m: "Moon" at 100,100,12000`, "lists, which are left out: 1")
	if _, err := g.Grid.Grid.Accounts.Authenticate(t.Context(), "Ban", "Ned", account.DigestOf(oldPassword)); !errors.Is(err, account.ErrBanned) {
		t.Errorf("someone who was barred: %v", err)
	}
	worn, err := g.Grid.Grid.Inventory.Worn(t.Context(), bob)
	verify.OK(t, err)
	verify.Equal(t, "Bob wears his shirt", slices.ContainsFunc(worn, func(w agent.Wearable) bool { return w.Item == idOf("Old shirt") }), true)
	things := inventoryOf(logIn(t, g, "Ann Ash", oldPassword))
	for _, name := range []string{"Orphan", "Hen", "Egg", "My Suitcase", "Second outfit folder", "Astray", "Hollow"} {
		mentions(t, things[idOf(name)], name)
	}
}

func TestAGroupsScriptsStillRunOnItsLand(t *testing.T) {
	t.Parallel()
	s, g, group := sample(t, false), e2e.Start(t), idOf("group")
	south := s.tables["land"][0]
	south["GroupUUID"], south["LandFlags"] = group, int(land.AllowGroupScripts)
	_, _, err := bring(t.Context(), g, s.store(), nil)
	verify.OK(t, err)
	l := verify.Sure(g.Grid.Grid.Estates.Land(t.Context(), verify.Sure(g.Grid.Grid.Atlas.Default(t.Context()))))
	tenant, at := agent.Identity{ID: vera}, mgl32.Vec3{9, 9}
	verify.Equal(t, "with the group, and without", [2]bool{l.RunsScripts(tenant.Through(group), at), l.RunsScripts(tenant, at)}, [2]bool{true, false})
}

func TestWhatScriptsSetOnAnObjectComesWithIt(t *testing.T) {
	t.Parallel()
	s, g, trot := sample(t, false), e2e.Start(t), idOf("trot")
	horse := s.prim("Horse", "Horse", ann, 0)
	horse["DieAtEdge"], horse["StartStr"], horse["Vehicle"] = 1, "<hay> & oats", "<Vehicle><TYPE>2</TYPE></Vehicle>"
	horse["sopanims"] = slices.Concat([]byte{1, 0}, trot[:], []byte("\x04trot"))
	s.add("primitems", row{"itemID": idOf("trot item"), "primID": idOf("Horse"), "assetID": trot, "assetType": 20, "invType": 19, "name": "trot"})
	s.asset(idOf("teller"), 10, []byte(`default { touch_start(integer n) {
		llSay(0, "has " + llList2CSV(llGetObjectAnimationNames() + [llGetStatus(STATUS_DIE_AT_EDGE), llGetStartString()])); } }`))
	s.asset(idOf("idler"), 10, []byte(`default { timer() {} }`))
	for name, source := range map[string]string{"first": "teller", "second": "idler"} {
		s.add("primitems", row{"itemID": idOf(name), "primID": idOf("Horse"), "assetID": idOf(source), "assetType": 10, "invType": 10, "name": name})
		s.writeFile(fmt.Sprintf("ScriptEngines/%s/%s.state", meadow, idOf(name)), []byte(`<ScriptState><State>default</State><Running>True</Running></ScriptState>`))
	}
	_, _, err := bring(t.Context(), g, s.store(), nil)
	verify.OK(t, err)
	dynamics, _ := region.PackedDynamics(storedObjects(t, g)["Horse"])
	verify.Equal(t, "its kind of vehicle", dynamics.Drive.Vehicle.Kind, physics.Car)
	u := logIn(t, g, "Ann Ash", oldPassword)
	seen := u.Sees(idOf("Horse"), func(o viewer.Object) bool { return o.UpdateFlags&handlesTouch != 0 })
	u.Send(&msg.ObjectGrab{ObjectData: msg.ObjectGrabObjectData{LocalID: seen.ID}})
	u.Hears("has trot, 1, <hay> & oats")
}

func TestBadSourcesAreRefusedByName(t *testing.T) {
	g := e2e.Start(t)
	fresh := contentOf(t, g)
	remove := func(name string) func(*source) {
		return func(s *source) { verify.OK(t, os.Remove(filepath.Join(s.dir, name))) }
	}
	for cause, spoil := range map[string]func(*source){
		"name Asset.db":     remove("Asset.db"),
		"name auth.db":      remove("auth.db"),
		"name inventory.db": remove("inventory.db"),
		"auth.db cannot be read: file is not a database": func(s *source) { s.writeFile("auth.db", bytes.Repeat([]byte("text"), 999)) },
		"Asset.db cannot be read":                        func(s *source) { verify.OK(t, os.Truncate(filepath.Join(s.dir, "Asset.db"), 5000)) },
		"stop OpenSimulator":                             func(s *source) { s.writeFile("OpenSim.db-journal", []byte("unfinished")) },
		"[Meadow]: it has no Location":                   func(s *source) { s.writeFile("Regions/Regions.ini", []byte("[Meadow]\nSizeX = 256")) },
		"have rows of the table inventoryfolders": func(s *source) {
			data, err := os.ReadFile(filepath.Join(s.dir, "inventory.db"))
			verify.OK(t, err)
			s.writeFile("inventory - Copy.db", data)
		},
	} {
		s := sample(t, false)
		places := s.store()
		spoil(s)
		_, _, err := bring(t.Context(), g, places, nil)
		mentions(t, fmt.Sprint(err), cause)
	}
	s := sample(t, false)
	_, _, err := bring(t.Context(), g, s.store(), func() { verify.OK(t, os.Truncate(filepath.Join(s.dir, "friends.db"), 1<<20)) })
	mentions(t, fmt.Sprint(err), "friends.db changed while it was being read")
	verify.Equal(t, "after refusals", contentOf(t, g), fresh)
}

func TestWhatIsWrongWithAServerOrItsFilesIsNamed(t *testing.T) {
	s, g := sample(t, true), e2e.Start(t)
	lost, damaged := s.asset(idOf("lost"), 0, []byte("lost")), s.asset(idOf("damaged"), 0, []byte("damaged"))
	verify.OK(t, os.Remove(filepath.Join(s.dir, lost)))
	s.writeFile(damaged, zipped([]byte("other bytes")))
	places := s.store()
	for cause, address := range map[string]string{"--fsassets": places[0], "Access denied": strings.Replace(places[0], ":reads@", ":guessed@", 1)} {
		_, _, err := bring(t.Context(), g, []string{address}, nil)
		mentions(t, fmt.Sprint(err), cause)
		verify.Equal(t, "the error shows the password", strings.Contains(fmt.Sprint(err), "guessed"), false)
	}
	_, log, err := bring(t.Context(), g, places, nil)
	verify.OK(t, err)
	mentions(t, log, idOf("lost").String()+`", "": its file is missing`, idOf("damaged").String()+`", "": its file is damaged`)

	s.writeFile("fsassets/tmp/"+strings.TrimSuffix(filepath.Base(lost), ".gz")+".asset", []byte("lost"))
	r, _, err := bring(t.Context(), g, places, nil)
	verify.OK(t, err)
	verify.Equal(t, "assets that were found in the spool", r.Assets, 1)
}

func BenchmarkImport(b *testing.B) {
	const people, items, assets, prims = 20, 50_000, 5_000, 20_000
	s := sample(b, false)
	for i := range assets {
		s.asset(idOf(fmt.Sprint("texture", i)), 0, fmt.Appendf(make([]byte, 40_000), "%d", i))
	}
	for i := range people {
		first := fmt.Sprint("User", i)
		id := s.user(first, "Many", 0)
		for n := range items / people {
			s.item(id, fmt.Sprint(first, " ", n), first+" root", 0, idOf(fmt.Sprint("texture", n)))
		}
	}
	for i := range prims {
		s.prim(fmt.Sprint("prim", i), fmt.Sprint("prim", i/10*10), ann, i%10)
	}
	places := s.store()
	for b.Loop() {
		_, _, err := bring(b.Context(), e2e.Start(b), places, nil)
		verify.OK(b, err)
	}
}

func TestWhatWasKeptForAVisitorSurvivesTheirImport(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	house := asset.Asset{ID: uuid.New(), Type: asset.Object, Data: fmt.Appendf(nil, hatXML, ann)}
	verify.OK(t, g.Grid.Grid.Assets.Put(t.Context(), house))
	verify.OK(t, g.Grid.Grid.Inventory.Edit(t.Context(), ann, func(e inventory.Editor) (err error) {
		if _, err = e.Replace(t.Context(), inventory.Tree{}); err == nil {
			_, err = e.AddItem(t.Context(), inventory.NewItem(ann, asset.Object, house.ID, "Returned house"))
		}
		return err
	}))
	_, log, err := bring(t.Context(), g, sample(t, false).store(), nil)
	verify.OK(t, err)
	lost := inventorytest.Owner{ID: ann, T: t, DB: g.Grid.Grid.DB}.System(inventory.LostAndFound).Items
	if !slices.ContainsFunc(lost, func(i inventory.Item) bool { return i.AssetID == house.ID }) || !strings.Contains(log, "Returned house") {
		t.Errorf("Lost And Found has %v, and the log:\n%s", lost, log)
	}
}

// FSAssets takes an object's hash, and then stores it with a NUL at its end.
func TestAnUploadedModelComesFromFSAssets(t *testing.T) {
	t.Parallel()
	s, g, data := sample(t, false), e2e.Start(t), fmt.Appendf(nil, hatXML, ann)
	hash := fmt.Sprintf("%X", sha256.Sum256(data))
	s.add("fsassets", row{"id": idOf("model"), "name": "Model", "type": 6, "asset_flags": 0, "hash": hash})
	s.writeFile(filepath.Join("fsassets/data", hash[:2], hash[2:4], hash[4:6], hash[6:10], hash+".gz"), zipped(append(data, 0)))
	_, _, err := bring(t.Context(), g, s.store(), nil)
	verify.OK(t, err)
	verify.Must(g.Grid.Grid.Assets.Get(t.Context(), idOf("model")))(t)
}
