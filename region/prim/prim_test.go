package prim

import (
	"encoding/base64"
	"maps"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
)

func drawVector(t *rapid.T, low, high float32) mgl32.Vec3 {
	number := rapid.Float32Range(low, high)
	return mgl32.Vec3{number.Draw(t, "x"), number.Draw(t, "y"), number.Draw(t, "z")}
}

func drawObject(t *rapid.T) *Object {
	o := NewObject(uuid.Nil, Box, drawVector(t, -20, 280))
	o.Root().Scale = drawVector(t, 0.01, 200)
	o.Rotation = Unit(mgl32.Quat{W: rapid.Float32Range(-1, 1).Draw(t, "w"), V: drawVector(t, -1, 1)})
	return o
}

func TestLinkingAndUnlinkingMoveNothing(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		objects := rapid.SliceOfN(rapid.Custom(drawObject), 2, 6).Draw(t, "objects")
		before := map[*Prim]Object{}
		for _, o := range objects {
			before[o.Root()] = *o
		}
		check := func() {
			for p, was := range before {
				position, rotation := p.Pose()
				if position.Sub(was.Position).Len() > 0.05 || mgl32.Abs(rotation.Dot(was.Rotation)) < 0.9999 {
					t.Fatalf("a prim went from %v %v to %v %v", was.Position, was.Rotation, position, rotation)
				}
			}
		}
		objects[len(objects)-1].Link(objects[1 : len(objects)-1])
		whole := objects[0]
		whole.Link(objects[len(objects)-1:])
		for check(); len(whole.Prims) > 1; check() {
			whole.Prims[rapid.IntRange(0, len(whole.Prims)-1).Draw(t, "prim")].Unlink()
		}
	})
}

func TestIndexAgreesWithASearchOfEverything(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		var index Index
		objects := rapid.SliceOfN(rapid.Custom(drawObject), 3, 30).Draw(t, "objects")
		for _, o := range objects {
			index.Put(o)
		}
		index.Remove(objects[0])
		objects[1].Position = drawVector(t, 0, 256)
		index.Put(objects[1])
		area := Around(drawVector(t, 0, 256), rapid.Float32Range(0, 150).Draw(t, "reach"))
		found := maps.Collect(index.Within(area))
		for i, o := range objects {
			if _, is := found[o]; is != (i > 0 && o.Bounds().Overlaps(area)) {
				t.Fatalf("object %d at %v: found is %v", i, o.Bounds(), is)
			}
		}
	})
}

func TestFacesSurvivePacking(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		faces, _ := plywood.Faces()
		for _, i := range rapid.SliceOf(rapid.IntRange(0, MaxFaces-1)).Draw(t, "faces") {
			n := rapid.Uint8Range(0, 3).Draw(t, "look")
			faces[i] = Face{Texture: uuid.UUID{n}, Color: [4]uint8{n, 2}, RepeatU: float32(i), Rotation: -int16(n), Glow: n, Material: uuid.UUID{15: n}}
		}
		if again, err := faces.Pack().Faces(); err != nil || *again != *faces {
			t.Fatalf("got %v, %v", again, err)
		}
	})
}

func TestEntryFromBeforeMaterialsIsRead(t *testing.T) {
	data, _ := base64.StdEncoding.DecodeString("V0jezPYpRhyaNqNaIh/iHwAAAAD/AAAAgD8AAACAPwAAAAAAAAAAAAAAAAAAAA==")
	want := PlainFace(uuid.MustParse("5748decc-f629-461c-9a36-a35a221fe21f"))
	want.Color[3] = 0
	if faces, err := TextureEntry(data).Faces(); err != nil || faces[3] != want {
		t.Errorf("got %+v, %v", faces[3], err)
	}
	if _, err := TextureEntry(data[:20]).Faces(); err == nil {
		t.Error("a cut entry was accepted")
	}
}

func TestExtraParamsAreSetAndCleared(t *testing.T) {
	light, flexible := Light{Color: [4]uint8{1, 2, 3, 4}, Radius: 10}, Flexible{Softness: 2, Tension: 1, Gravity: -2, Force: mgl32.Vec3{1}}
	extra, _ := ExtraParams("").With(ExtraLight, light.Bytes())
	extra, _ = extra.With(ExtraFlexible, flexible.Bytes())
	gotLight, _ := extra.Light()
	gotFlexible, _ := extra.Flexible()
	if gotLight != light || gotFlexible != flexible {
		t.Errorf("got %+v and %+v", gotLight, gotFlexible)
	}
	if same, err := extra.With(ExtraSculpt, []byte{1}); err == nil || same != extra {
		t.Error("a short block was accepted")
	}
	extra, _ = extra.With(ExtraLight, nil)
	if extra, _ = extra.With(ExtraFlexible, nil); extra != "" {
		t.Errorf("%x is left", extra)
	}
}

func TestContentsGetDistinctNamesInOrder(t *testing.T) {
	p := NewObject(uuid.Nil, Box, mgl32.Vec3{}).Root()
	var names []string
	for _, name := range []string{"note", "Zebra", "note", "apple", "note"} {
		if err := p.AddItem(Item{ID: uuid.New(), Name: name}); err != nil {
			t.Fatal(err)
		}
	}
	for _, item := range p.Contents {
		names = append(names, item.Name)
	}
	if !slices.Equal(names, []string{"apple", "note", "note 1", "note 2", "Zebra"}) {
		t.Errorf("got %q", names)
	}
}

func TestChecksumFollowsWhatViewersCache(t *testing.T) {
	p := NewObject(uuid.New(), Box, mgl32.Vec3{}).Root()
	seen := map[uint32]bool{p.Checksum(): true}
	for i, edit := range []func(){
		func() { p.Object.Position[0]++ },
		func() { p.Object.Set(Phantom, true) },
		func() { p.Permissions.Owner = 0 },
		func() { p.EditDetails(func(d *Details) { d.Overrides = d.Overrides.With(1, "{'mf':r1}") }) },
	} {
		edit()
		if p.Touch(); seen[p.Checksum()] {
			t.Errorf("edit %d left the checksum as it was", i)
		}
		seen[p.Checksum()] = true
	}
}

func FuzzPackedFields(f *testing.F) {
	f.Add(string(plywood))
	f.Add("\x01\x30\x00\x11\x00\x00\x00aaaaaaaaaaaaaaaa\x05")
	f.Add("\x02\x10\x00\x10\x00\x00\x00aaaaaaaaaaaaaaaa\x20\x00\x10\x00\x00\x00aaaaaaaaaaaaaaaa")
	f.Add("\x01\x80\x00\x12\x00\x00\x00\x01\x02aaaaaaaaaaaaaaaa")
	f.Fuzz(func(t *testing.T, data string) {
		faces, _ := TextureEntry(data).Faces()
		if _, err := faces.Pack().Faces(); err != nil {
			t.Fatal(err)
		}
		if extra := ExtraParams(data).sound(); extra.sound() != extra || len(extra) > maxExtraParams {
			t.Fatalf("%x is not sound", extra)
		}
		extra := ExtraParams(data) // only a panic is a fault from here on
		extra.Sculpt()
		extra.Light()
		extra.Flexible()
		extra.RenderMaterials()
		Overrides(data).With(0, "{}")
	})
}
