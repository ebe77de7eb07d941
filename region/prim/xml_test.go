package prim

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
)

// foreignLamp has the oddities of files that OpenSimulator has written over the years.
const foreignLamp = `<?xml version="1.0" encoding="utf-16"?>
<SceneObjectGroup>
 <RootPart><SceneObjectPart xmlns:xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <UUID><Guid>11111111-0000-0000-0000-000000000000</Guid></UUID><Name>Lamp &amp; post&#x1B;</Name>
  <GroupPosition><X>0,5</X><Y>NaN</Y><Z>2E+01</Z></GroupPosition>
  <RotationOffset><X>0</X><Y>0</Y><Z>2</Z><W>0</W></RotationOffset>
  <Shape><PCode>9</PCode><State>6</State><PathShearX>206</PathShearX><ExtraParams>AA==</ExtraParams><Media>&lt;OSMedia/&gt;</Media></Shape>
  <BaseMask>2147483647</BaseMask><OwnerMask>2147483647</OwnerMask><Flags>Scripted, Phantom</Flags>
  <Vehicle><TYPE>2</TYPE></Vehicle>
  <TaskInventory><TaskInventoryItem><ItemID><UUID>22222222-0000-0000-0000-000000000000</UUID></ItemID>
   <Name>switch</Name><Type>10</Type><PermsMask>16</PermsMask><Future a="b"/></TaskInventoryItem></TaskInventory>
 </SceneObjectPart></RootPart>
 <OtherParts>
  <Part><SceneObjectPart><Name>bulb</Name><LinkNum>3</LinkNum></SceneObjectPart></Part>
  <Part><SceneObjectPart><Name>shade</Name><LinkNum>2</LinkNum></SceneObjectPart></Part>
 </OtherParts>
 <KeyframeMotion>AAEC</KeyframeMotion>
 <GroupScriptStates><SavedScriptState UUID="22222222-0000-0000-0000-000000000000"><State/></SavedScriptState></GroupScriptStates>
</SceneObjectGroup>` + "\x00"

func read(t testing.TB, data []byte) []*Object {
	t.Helper()
	objects, err := ReadXML(data)
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// survives checks that each form of an object reads back as the same object.
func survives(t testing.TB, o *Object) {
	t.Helper()
	stored, err := Unmarshal(o.Marshal())
	if err != nil {
		t.Fatal(err)
	}
	for form, again := range map[string]*Object{"stored": stored, "XML": read(t, WriteXML(o))[0], "XML2": read(t, WriteXML2(o))[0]} {
		if !reflect.DeepEqual(o, again) {
			t.Fatalf("the %s form changed the object:\n%s\n%s", form, WriteXML(o), WriteXML(again))
		}
	}
}

func TestForeignObjectIsUnderstood(t *testing.T) {
	o := read(t, []byte(foreignLamp))[0]
	root, position := o.Root(), mgl32.Vec3{0.5, 0, 20}
	if root.Name != "Lamp & post" || o.Position != position || o.Rotation != (mgl32.Quat{V: mgl32.Vec3{0, 0, 1}}) ||
		o.Flags != Phantom || o.Attachment != (Attachment{Point: 6, Offset: position, Worn: true}) ||
		root.Shape.PathShearX != -50 || root.Permissions.Base != permission.All || o.Prims[1].Name != "shade" {
		t.Errorf("got %+v with root %+v", o, root)
	}
	survives(t, o)
}

func TestUnknownElementsAreKept(t *testing.T) {
	o := read(t, []byte(foreignLamp))[0]
	o.Renew()
	written := string(WriteXML(o))
	for _, want := range []string{
		"<Vehicle><TYPE>2</TYPE></Vehicle></SceneObjectPart>", "<Media>&lt;OSMedia/&gt;</Media></Shape>", `<Future a="b"/></TaskInventoryItem>`,
		"</OtherParts><KeyframeMotion>AAEC</KeyframeMotion>", `<SavedScriptState UUID="` + o.Root().Contents[0].ID.String() + `"><State/>`,
	} {
		if !strings.Contains(written, want) {
			t.Errorf("%s is missing from %s", want, written)
		}
	}
	if strings.Contains(written, "PermsMask") {
		t.Error("a grant that this grid never saw was passed on")
	}
}

func TestSeveralObjectsKeepTheirLayout(t *testing.T) {
	a, b := NewObject(uuid.New(), Box, mgl32.Vec3{10, 10, 10}), NewObject(uuid.New(), Box, mgl32.Vec3{13, 10, 14})
	got := read(t, WriteXML(a, b))
	if len(got) != 2 || got[1].ID() != b.ID() || got[1].Position.Sub(got[0].Position) != (mgl32.Vec3{3, 0, 4}) {
		t.Errorf("got %+v", got)
	}
}

func TestBadXMLIsRefusedByCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                          "unexpected EOF",
		"<llsd/>":                   "no SceneObjectGroup",
		"<SceneObjectGroup/>":       "no root prim",
		"<a></b>":                   "closes nothing",
		strings.Repeat("<a>", 1000): "nests over",
		"<SceneObjectGroup><SceneObjectPart><Scale><X>wide</X></Scale></SceneObjectPart></SceneObjectGroup>": `Scale is "wide"`,
	} {
		if _, err := ReadXML([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %v, want %q", text, err, cause)
		}
	}
}

// Bytes once stored must always read the same: add to this test, and never change it.
func TestStoredFormLasts(t *testing.T) {
	data, _ := hex.DecodeString("0a5c0a0c0000003f000000000000a04112100000000000000000000000000000803f208010380c420c0000003f000000000000a041480272253c4b65796672616d654d6f74696f6e3e414145433c2f4b65796672616d654d6f74696f6e3e12440a10111111110000000000000000000000001a0b4c616d70202620706f73745080804f5880804f708080408a01040000803f92010c0000003f0000003f0000003fa001061a0e08121802202050c80158c8016863227a28fe034a040000803fba010400007a44c201049a99193fca01040000003fd201040000803fa00203a80203b00203b80203c00203d202213c56656869636c653e3c545950453e323c2f545950453e3c2f56656869636c653eda021f3c4d656469613e266c743b4f534d656469612f2667743b3c2f4d656469613e2a93010a10222222220000000000000000000000001a067377697463682814688080408801808040aa01593c5361766564536372697074537461746520555549443d2232323232323232322d303030302d303030302d303030302d303030303030303030303030223e3c53746174652f3e3c2f536176656453637269707453746174653eb2010f3c46757475726520613d2262222f3e")
	o, err := Unmarshal(data)
	if err != nil {
		t.Fatal(err)
	}
	want := read(t, []byte(foreignLamp))[0]
	want.Prims = want.Prims[:1]
	if !reflect.DeepEqual(o, want) {
		t.Errorf("got %s\nwant %x", WriteXML(o), want.Marshal())
	}
}

func TestObjectsOfRealArchivesSurvive(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join(os.Getenv("SKERRY_SAMPLES"), "?ar", "*.?ar"))
	if len(archives) == 0 {
		t.Skip("SKERRY_SAMPLES names no folder with oar/*.oar or iar/*.iar")
	}
	objects, prims := 0, 0
	for _, path := range archives {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		plain, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		files := tar.NewReader(plain)
		for header, err := files.Next(); err == nil; header, err = files.Next() {
			if strings.HasSuffix(header.Name, "_object.xml") || strings.HasPrefix(header.Name, "objects/") && header.Size > 0 {
				text, _ := io.ReadAll(files)
				for _, o := range read(t, text) {
					survives(t, o)
					objects, prims = objects+1, prims+len(o.Prims)
				}
			}
		}
	}
	t.Logf("%d objects, %d prims", objects, prims)
}

func FuzzReadXML(f *testing.F) {
	f.Add([]byte(foreignLamp))
	f.Add(WriteXML(NewObject(uuid.New(), Box, mgl32.Vec3{}), NewObject(uuid.New(), Box, mgl32.Vec3{})))
	f.Add([]byte(`<SceneObjectGroup><SceneObjectPart><SOPAnims>AQAAAQIDBAUGBwgJCgsMDQ4PAWE=</SOPAnims><Vehicle><TYPE>2</TYPE><FLAGS>3</FLAGS><LMTIME>1.5</LMTIME>
		<LMDIR><X>1</X><Y>2</Y><Z>3</Z></LMDIR><REF_FRAME><X>0</X><W>1</W></REF_FRAME></Vehicle></SceneObjectPart><StartStr>a&amp;b</StartStr></SceneObjectGroup>`))
	screen := NewObject(uuid.New(), Box, mgl32.Vec3{})
	verify.OK(f, screen.Root().SetMedia(FaceMedia{{HomeURL: "http://a.example/", Whitelisted: true, Whitelist: []string{"http://*.example/a*"}}}, uuid.Nil))
	f.Add(WriteXML(screen))
	f.Fuzz(func(t *testing.T, data []byte) {
		objects, _ := ReadXML(verify.Awkward(data))
		for _, o := range objects {
			again := read(t, WriteXML(o))[0]
			if size := o.Bounds().Size(); len(again.Prims) != len(o.Prims) || !Finite(size[:]...) || o.Root().Update() == "" {
				t.Fatalf("%d prims became %d, of size %v", len(o.Prims), len(again.Prims), size)
			}
			o.Assets() // only a panic is a fault from here on
			o.ForeignLinkData()
			o.ForeignVehicle()
			o.ForeignStartText()
			o.Root().ForeignAnimations()
			if media := o.Root().Media()[0]; media != nil {
				media.Allows(media.HomeURL)
			}
		}
	})
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(read(f, []byte(foreignLamp))[0].Marshal())
	f.Fuzz(func(t *testing.T, data []byte) {
		if o, err := Unmarshal(data); err == nil {
			if again, err := Unmarshal(o.Marshal()); err != nil || !bytes.Equal(again.Marshal(), o.Marshal()) {
				t.Fatalf("it changed on being stored again: %v", err)
			}
		}
	})
}

func BenchmarkXML(b *testing.B) {
	o := NewObject(uuid.New(), Box, mgl32.Vec3{})
	for range 255 {
		o.Link([]*Object{NewObject(uuid.New(), Box, mgl32.Vec3{})})
	}
	data := WriteXML(o)
	b.Run("read 256 prims", func(b *testing.B) {
		for b.Loop() {
			read(b, data)
		}
	})
	b.Run("write 256 prims", func(b *testing.B) {
		for b.Loop() {
			WriteXML(o)
		}
	})
}
