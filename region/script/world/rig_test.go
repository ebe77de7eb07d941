package world_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/world"
)

// A rig is a scratch region, and what its viewers were shown.
type rig struct {
	*scratch.Region
	t       testing.TB
	said    []string // lines and problems
	notices []world.Notice
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t}
	r.Region = scratch.New(func(_ uuid.UUID, notice world.Notice) {
		switch n := notice.(type) {
		case world.Line:
			if !n.FromObject && n.Name == "" {
				return // the rig's own
			}
			r.said = append(r.said, n.Text)
		case world.Problem:
			r.said = append(r.said, n.Text)
		default:
			r.notices = append(r.notices, n)
		}
	})
	return r
}

func entry(body string) string { return "default { state_entry() { " + body + " } }" }

// build makes a box with the scripts "a", "b" and so on, and a few other things, and lets a second pass.
func (r *rig) build(sources ...string) *prim.Object {
	r.t.Helper()
	items := []prim.Item{
		r.Item("Card", asset.Notecard, string(format.Notecard{Text: "one\r\n\nthree"}.Bytes())),
		r.Item("Picture", asset.Texture, ""), r.Item("Bell", asset.Sound, ""), r.Item("Wave", asset.Animation, ""),
	}
	for i, source := range sources {
		if _, mistakes := compiler.Compile(source); mistakes != nil {
			r.t.Fatalf("%v\nin %.400s", mistakes, source)
		}
		items = append(items, r.Item(string(rune('a'+i)), asset.Script, source))
	}
	o, err := r.Build(items...)
	if err != nil {
		r.t.Fatal(err)
	}
	r.pass(time.Second)
	return o
}

// pass lets time go by, unless the scripts are idle sooner.
func (r *rig) pass(span time.Duration) { r.Settle(r.t.Context(), span) }

func (r *rig) enter(id uuid.UUID, x float32) *region.Avatar {
	return regiontest.Region{Region: r.Region.Region}.Enter(id, x, 128)
}

func (r *rig) do(work func(*region.Tx)) {
	r.Do(work)
	r.pass(time.Second)
}

// say speaks on channel 1.
func (r *rig) say(text string) {
	r.do(func(tx *region.Tx) {
		tx.Speak(region.Chat{Kind: region.Say, Channel: 1, Text: text, Position: mgl32.Vec3{128, 128, 40}})
	})
}

// expect checks what has been said since the last check.
func (r *rig) expect(lines ...string) {
	r.t.Helper()
	if !slices.Equal(r.said, lines) {
		r.t.Errorf("said %.600q, want %q", r.said, lines)
	}
	r.said = nil
}

// expectSound checks that no script has broken the server, its object or an avatar.
func (r *rig) expectSound(after string, o *prim.Object, a *region.Avatar) {
	r.t.Helper()
	r.Do(func(tx *region.Tx) {
		taken := tx.Snapshot(o)
		_, ofXML := prim.ReadXML(prim.WriteXML(taken))
		_, ofStored := prim.Unmarshal(taken.Marshal())
		err, at, size, said := errors.Join(ofXML, ofStored), a.Position(), taken.Bounds().Size(), strings.Join(r.said, "\n")
		if err != nil || !prim.Finite(append(at[:], size[:]...)...) || strings.Contains(said, "server failed") || strings.Contains(said, "cannot be saved") {
			r.t.Errorf("%s: %v, avatar at %v, size %v\n%s", after, err, at, size, said)
		}
	})
}

// move takes an object out of one rig's region, through XML, and into another's.
func (r *rig) move(o *prim.Object, to *rig, cause region.Cause, edit func(*prim.Object)) *prim.Object {
	r.t.Helper()
	var text []byte
	r.Do(func(tx *region.Tx) {
		text = prim.WriteXML(tx.Snapshot(o))
		tx.RemoveObject(o, region.Derezzed)
	})
	objects, err := prim.ReadXML(text)
	if err != nil {
		r.t.Fatal(err)
	}
	if edit != nil {
		edit(objects[0])
	}
	to.do(func(tx *region.Tx) { tx.AddObject(objects[0], cause) })
	return objects[0]
}
