package archive_test

import (
	"bytes"
	"encoding/base64"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

var control = file{"archive.xml", `<?xml version="1.0" encoding="utf-16"?><archive major_version="0" minor_version="7"/>`}

func objectFile(o *prim.Object) file {
	return file{"objects/" + o.ID().String() + ".xml", string(prim.WriteXML2(o))}
}

func levelGround(samples int) file {
	return file{"terrains/Old.r32", string(heightmap.R32.Encode(heightmap.Map{Heights: slices.Repeat([]float32{77}, samples)}))}
}

func parcelFile(plots int, fields string) file {
	bitmap := base64.StdEncoding.EncodeToString(bytes.Repeat([]byte{0xff}, plots/8))
	return file{"landdata/" + uuid.NewString() + ".xml", "<LandData><Bitmap>" + bitmap + "</Bitmap>" + fields + "</LandData>"}
}

func (s *site) heights(r atlas.Region) heightmap.Map {
	return heightmap.Of(verify.Sure(s.Estates.Terrain(s.Context(), r)))
}

func (s *site) refuses(cause string, packed []byte, o archive.LoadOptions) {
	s.Helper()
	_, err := s.LoadOAR(s.Context(), bytes.NewReader(packed), s.home, o)
	if _, isRefusal := errors.AsType[agent.Refusal](err); !isRefusal || !strings.Contains(err.Error(), cause) {
		s.Errorf("got %v, want a refusal with %q", err, cause)
	}
}

// landscape gives Home a scattered parcel, and settings of every kind.
func (s *site) landscape(owner uuid.UUID) *land.Land {
	return verify.Sure(s.Estates.Edit(s.Context(), s.land(s.home), agent.Identity{Admin: true}, func(d land.Draft) error {
		ids, err := d.Replot([]uuid.UUID{owner}, func(x, y int) int { return -min((x+2*y)%7, 1) })
		id := ids[0]
		d.Parcel(id).Group = uuid.New()
		return errors.Join(err, d.Ban(id, uuid.New()), d.SetAutoReturn(1, 30), d.SetOptions(id, func(o *land.Options) {
			o.Name, o.Landing, o.Point, o.MusicURL = "Île & co", land.LandingBlocked, mgl32.Vec3{1, 2, 3.5}, "http://radio.example/"
		}), d.Configure(func(e *land.Estate) {
			e.WaterHeight, e.Maturity, e.Bands[2].Start, e.Flags = 12.5, land.Adult, 3, e.Flags|land.BlockFly|land.BlockResale
		}), d.SetEnvironment(land.WholeRegion, func(e *environment.Environment) error {
			e.Length, e.Day = 9*60*60, e.Cycle()
			return nil
		}))
	}))
}

func TestARegionArrivesAsItLeft(t *testing.T) {
	from, to := newSite(t), newSite(t)
	ann := from.resident("Ann")
	sound := from.asset(asset.Sound, "ding")
	script := from.asset(asset.Script, `llPlaySound("`+sound.String()+`", 1);`)
	packed := from.asset(asset.Object, string(prim.WriteXML(box(ann.ID, 0, 0, held(asset.Script, script, permission.New(ann.ID))))))
	o := box(ann.ID, 10, 200, held(asset.Object, packed, permission.New(ann.ID)))
	o.Root().Name = "Cœur & <co>/.."
	from.build(from.home, o)
	was := from.landscape(ann.ID)

	report := to.load(from.save(from.home), to.home, archive.LoadOptions{})

	got, now := to.objects(to.home)[o.ID()], to.land(to.home)
	got.PlacedAt = 0
	got.Credits(func(_ uuid.UUID, data *string) { *data = "" })
	verify.Equal(t, "the object", string(got.Marshal()), string(o.Marshal()))
	verify.Equal(t, "the sound of its object's script", string(verify.Sure(to.Assets.Get(t.Context(), sound)).Data), "ding")
	verify.Equal(t, "its maker", verify.Sure(to.Accounts.Names(t.Context(), []uuid.UUID{ann.ID}))[0].Name(), "Ann.Ash @home.example:8002")
	verify.Equal(t, "absent owners", report.AbsentOwners, 2)
	verify.Equal(t, "the ground", slices.Equal(to.heights(to.home).Heights, from.heights(from.home).Heights), true)
	estate := now.Estate
	if estate.Environment.Version = was.Estate.Environment.Version; !reflect.DeepEqual(estate, was.Estate) {
		t.Errorf("the estate is %+v, and was %+v", estate, was.Estate)
	}
	for x := float32(0); x < 256; x += 4 {
		before, after := *was.At(mgl32.Vec3{x, x}), *now.At(mgl32.Vec3{x, x})
		after.ID, after.Environment.Version, after.AutoReturn = before.ID, 0, before.AutoReturn
		if !reflect.DeepEqual(before, after) {
			t.Fatalf("the parcel at %g is %+v, and was %+v", x, after, before)
		}
	}
	verify.Equal(t, "auto-return under another's object", now.At(o.Position).AutoReturn, 0)
}

func TestOpenSimulatorsOdditiesAreUnderstood(t *testing.T) {
	s := newSite(t)
	strayed, published := box(s.admin.ID, -9, 300), box(uuid.Nil, 5, 5)
	report := s.load(pack(
		file{"./My Region/", ""}, file{"My Region/objects/._x.xml", "\x00\x05\x16\x07 of a Mac"},
		file{"My Region/" + objectFile(strayed).name, objectFile(strayed).data}, file{"My Region/objects/a/b.xml", objectFile(published).data},
		file{"My Region/settings/Old.xml", `<RegionSettings><General><AgentLimit>40</AgentLimit></General>
			<GroundTextures><Texture1>abb783e6-3e93-26c0-248a-247666855da3</Texture1></GroundTextures>
			<Terrain><WaterHeight>20,5</WaterHeight></Terrain></RegionSettings>`},
		file{"My Region/landdata/a.xml", parcelFile(4096, `<Name>Bell&#x7;</Name><Flags>4</Flags><SalePrice>500</SalePrice><LandingType>0</LandingType>
			<MusicURL>file:///etc</MusicURL><MediaURL>http://tv.example/</MediaURL><UserLocation>&lt;1,5, 2, 3&gt;</UserLocation><ParcelAccessList><ParcelAccessEntry>
			<AgentID>`+strayed.ID().String()+`</AgentID><Time>2010-01-01T00:00:00</Time><AccessList>2</AccessList></ParcelAccessEntry></ParcelAccessList>`).data},
		file{"My Region/archive.xml", control.data},
	), s.home, archive.LoadOptions{})

	l, objects := s.land(s.home), s.objects(s.home)
	verify.Equal(t, "the stray is inside", s.home.Holds(objects[strayed.ID()].Position), true)
	verify.Equal(t, "the owner of nobody's object", objects[published.ID()].Owner(), s.admin.ID)
	verify.Equal(t, "water", l.Estate.WaterHeight, 20.5)
	verify.Equal(t, "the limit", l.Estate.AgentLimit, land.MaxAgents)
	verify.Equal(t, "OpenSimulator's grass", l.Estate.Textures[0], content.TerrainTextures[1])
	verify.Equal(t, "the options", l.Parcel(1).Options, land.Options{
		Name: "Bell", Landing: land.LandingAnywhere, Point: mgl32.Vec3{1.5, 2, 3}, Media: land.Media{URL: "http://tv.example/", Type: "none/none"},
	})
	verify.Equal(t, "bans", len(l.Parcel(1).Banned), 1)
	verify.Equal(t, "notes", len(report.Notes), 3)
}

func TestObjectsThatAreMovedOrStilledAreReported(t *testing.T) {
	s, id := newSite(t), uuid.New()
	lift := `<SceneObjectGroup><SceneObjectPart><GroupPosition><X>-3</X><Z>12000</Z></GroupPosition>
		<SOPAnims>AQABAQEBAQEBAQEBAQEBAQEBAA==</SOPAnims></SceneObjectPart><KeyframeMotion>AAEC</KeyframeMotion></SceneObjectGroup>`
	stilled := []string{"keyframes again: 1.", "animations again: 1."}
	region := s.load(pack(control, file{"objects/lift.xml", lift}, objectFile(box(s.admin.ID, 1, 1))), s.home, archive.LoadOptions{})
	things := s.loadInventory(pack(control, itemFile("", "Lift", asset.Object, id, ""), assetFile(id, "object.xml", []byte(lift))), s.admin.ID, archive.IAROptions{})
	for report, wanted := range map[*archive.Report][]string{&region: append(stilled, "at its edge: 1.", "10000 m: 1."), &things: stilled} {
		for _, want := range wanted {
			if !strings.Contains(strings.Join(report.Notes, "\n"), want) {
				t.Errorf("%q is not in %q", want, report.Notes)
			}
		}
	}
}

func TestMergingAndMoving(t *testing.T) {
	s := newSite(t)
	large := s.region("Large", 5, 5, 512)
	kept, brought := box(s.admin.ID, 1, 1), box(s.admin.ID, 10, 20)
	s.build(large, kept)
	packed := pack(control, objectFile(brought), levelGround(256*256), parcelFile(4096, "<Name>Old</Name>"))
	ground := s.heights(large).Heights

	for range 2 {
		s.load(packed, large, archive.LoadOptions{Merge: true})
	}
	verify.Equal(t, "objects after merging twice", len(s.objects(large)), 2)
	verify.Equal(t, "the ground stays", slices.Equal(s.heights(large).Heights, ground), true)

	s.load(packed, large, archive.LoadOptions{Merge: true, MergeTerrain: true, MergeParcels: true, Offset: mgl32.Vec3{256, 4, 3}})
	objects := s.objects(large)
	delete(objects, kept.ID())
	delete(objects, brought.ID())
	verify.Equal(t, "copies", len(objects), 1)
	for _, o := range objects {
		verify.Equal(t, "the copy's place", o.Position, mgl32.Vec3{266, 24, 33})
	}
	l, heights := s.land(large), s.heights(large).Heights
	verify.Equal(t, "the new parcel", l.At(mgl32.Vec3{300, 10}).Bounds, land.Rect{West: 256, South: 4, East: 512, North: 260})
	verify.Equal(t, "the old parcel", l.At(mgl32.Vec3{}).Area, 512*512-256*256)
	verify.Equal(t, "the new ground", heights[4*512+256], 80)
	verify.Equal(t, "the ground beside it", heights[4*512+255], ground[4*512+255])

	s.load(packed, s.home, archive.LoadOptions{})
	verify.Equal(t, "an id is in two regions", s.objects(s.home)[brought.ID()] != nil, false)
}

func TestWhatDoesNotFitIsRefusedOrCropped(t *testing.T) {
	s := newSite(t)
	oblong := pack(file{control.name, `<archive major_version="0"><region_info><size_in_meters>512,256</size_in_meters></region_info></archive>`},
		objectFile(box(s.admin.ID, 400, 9)), objectFile(box(s.admin.ID, 9, 9)), levelGround(512*256), parcelFile(128*64, ""))
	s.refuses("512 by 256 m, and Home is 256 m", oblong, archive.LoadOptions{})
	s.refuses("1 of the archive's objects would lie outside", pack(control, objectFile(box(s.admin.ID, 9, 9))), archive.LoadOptions{Offset: mgl32.Vec3{-10}})
	verify.Equal(t, "cropped objects", s.load(oblong, s.home, archive.LoadOptions{Crop: true}).Objects, 1)

	large := s.region("Large", 5, 5, 512)
	verify.Equal(t, "objects", s.load(oblong, large, archive.LoadOptions{}).Objects, 2)
	verify.Equal(t, "the parcel", s.land(large).At(mgl32.Vec3{}).Bounds, land.Rect{East: 512, North: 256})
	heights := s.heights(large).Heights
	verify.Equal(t, "the ground ends with it", heights[256*512-1] == 77 && heights[256*512] != 77 && heights[256*512] != 0, true)
}

func TestSeveralRegionsKeepTheirPlaces(t *testing.T) {
	from, to := newSite(t), newSite(t)
	south, north := from.region("South", 3, 0, 256), from.region("Nørth, with a name too long for a file", 0, 2, 512)
	o := box(from.admin.ID, 500, 500)
	from.build(north, o)

	to.load(from.save(north, south), to.home, archive.LoadOptions{})

	made := verify.Sure(to.Atlas.ByName(t.Context(), north.Name))
	verify.Equal(t, "the place", made.Cell, atlas.Cell{X: to.home.X - 3, Y: to.home.Y + 2})
	verify.Equal(t, "the object", to.objects(made)[o.ID()].Position, o.Position)
	verify.Equal(t, "the first region's ground", slices.Equal(to.heights(to.home).Heights, from.heights(south).Heights), true)
}

func TestWhatALoadReplacesIsKept(t *testing.T) {
	s := newSite(t)
	old := box(s.admin.ID, 1, 1)
	s.build(s.home, old)
	s.load(pack(control, objectFile(box(s.admin.ID, 2, 2))), s.home, archive.LoadOptions{})
	verify.Equal(t, "the old object is there", s.objects(s.home)[old.ID()] != nil, false)
	s.load(verify.Sure(os.ReadFile(verify.Sure(filepath.Glob(filepath.Join(s.Dir, "replaced", "Home *.oar")))[0])), s.home, archive.LoadOptions{})
	verify.Equal(t, "the old object is back", s.objects(s.home)[old.ID()] != nil, true)
}

func TestAbsentOwnersKeepTheirThingsOrLeaveThemWhole(t *testing.T) {
	s := newSite(t)
	absent, inner, innermost := uuid.New(), uuid.New(), uuid.New()
	o := box(absent, 1, 1, held(asset.Object, inner, permission.New(absent)))
	packed := pack(control, objectFile(o), parcelFile(4096, "<OwnerID>"+absent.String()+"</OwnerID>"),
		assetFile(inner, "object.xml", prim.WriteXML(box(absent, 0, 0, held(asset.Object, innermost, permission.New(absent))))),
		assetFile(innermost, "object.xml", prim.WriteXML(box(absent, 0, 0))))
	visits := func(home string) error {
		return s.Accounts.Remember(t.Context(), agent.Identity{ID: absent, First: "Old", Last: "Owner", HomeURL: home})
	}
	s.load(packed, s.home, archive.LoadOptions{})
	verify.Equal(t, "the owner", s.objects(s.home)[o.ID()].Owner(), absent)
	verify.Equal(t, "a claim from anywhere", visits("http://old.example:80/"), account.ErrIDTaken)
	s.load(packed, s.home, archive.LoadOptions{From: "http://old.example:80/"})
	verify.Equal(t, "a claim from elsewhere", visits("http://thief.example:80/"), account.ErrIDTaken)
	verify.Equal(t, "a visit from home", visits("http://old.example:80/"), nil)

	loadedBefore := newSite(t)
	loadedBefore.load(packed, loadedBefore.home, archive.LoadOptions{})
	for _, s := range []*site{newSite(t), loadedBefore} {
		s.load(packed, s.home, archive.LoadOptions{Heir: s.admin.ID})
		want, part := permission.New(absent), s.objects(s.home)[o.ID()].Root()
		want.OwnerID = s.admin.ID
		for range 2 {
			verify.Equal(t, "the heir's rights", part.Permissions, want)
			part = verify.Sure(prim.ReadXML(verify.Sure(s.Assets.Get(t.Context(), part.Contents[0].AssetID)).Data))[0].Root()
		}
		verify.Equal(t, "and to the innermost", part.Permissions, want)
		verify.Equal(t, "the parcel's owner", s.land(s.home).Parcel(1).Owner, s.admin.ID)
	}
}

func TestAnHeirKeepsTheRightsWithinNestedObjects(t *testing.T) {
	from, to := newSite(t), newSite(t)
	own := permission.New(from.admin.ID)
	own.LastOwnerID = own.OwnerID
	inner := box(from.admin.ID, 1, 1, held(asset.Script, from.asset(asset.Script, "default {}"), own))
	inner.Root().Permissions = own
	from.build(from.home, box(from.admin.ID, 9, 9, held(asset.Object, from.asset(asset.Object, string(prim.WriteXML(inner))), own)))
	to.load(from.save(from.home), to.home, archive.LoadOptions{Heir: to.admin.ID})
	outer := slices.Collect(maps.Values(to.objects(to.home)))[0].Root()
	rezzed := verify.Sure(building.NewService(to.Grid.DB, to.Assets, nil).Unpack(t.Context(), building.AsInventory(outer.ID, &outer.Contents[0])))[0]
	verify.Equal(t, "the rights to the script", rezzed.Root().Contents[0].Permissions.Base, own.Base)
}
