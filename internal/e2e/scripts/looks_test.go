package scripts_test

import (
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/jpeg2000"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

func (u scripter) seesFace(o viewer.Object, side int, condition func(prim.Face) bool) (face prim.Face) {
	u.T.Helper()
	u.Sees(o.FullID, func(o viewer.Object) bool {
		faces, _ := prim.TextureEntry(o.TextureEntry).Faces()
		face = faces[side]
		return condition(face)
	})
	return face
}

func TestScriptsGiveAFaceAMaterialThatViewersCanFetch(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		cube := u.make(
			u.script("Mask", `default { touch_start(integer n) { llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_ALPHA_MODE, 2, PRIM_ALPHA_MODE_MASK, 77]); } }`),
			u.script("Bumps", `default {
				state_entry() { llListen(5, "", "", ""); }
				touch_start(integer n) { llSetLinkPrimitiveParamsFast(LINK_THIS, [PRIM_NORMAL, ALL_SIDES, TEXTURE_BLANK, <2, 3, 0>, <0.5, 0, 0>, 1]); }
				listen(integer c, string n, key k, string text) {
					if (text == "clear") llSetPrimitiveParams([PRIM_NORMAL, 2, "", <1, 1, 0>, ZERO_VECTOR, 0, PRIM_ALPHA_MODE, 2, PRIM_ALPHA_MODE_BLEND, 0]);
					llOwnerSay("has " + llList2CSV(llGetPrimitiveParams([PRIM_ALPHA_MODE, 2, PRIM_NORMAL, 2])));
				}
			}`))
		time.Sleep(time.Second)
		u.touch(cube)
		time.Sleep(time.Second)
		face := u.seesFace(cube, 2, func(f prim.Face) bool { return f.Material != uuid.Nil })
		reply, err := u.Post(u.Ctx(), "RenderMaterials", llsd.Map{"Zipped": llsd.Zip(llsd.Array{llsd.Binary(face.Material[:])})})
		u.Must(err)
		list, err := llsd.Unzip(reply.Binary("Zipped"), 1)
		u.Must(err)
		m := llsd.AsMap(llsd.AsArray(list).At(0)).Map("Material")
		verify.Equal(t, "both scripts' changes", [3]int32{m.Int("NormRepeatY"), m.Int("AlphaMaskCutoff"), m.Int("SpecExp")}, [3]int32{30_000, 77, 51})

		g.Restart()
		u = admin(g)
		verify.Equal(t, "what a script reads", u.asks("show", "has "), "2, 77, 5748decc-f629-461c-9a36-a35a221fe21f, <2.000000, 3.000000, 0.000000>, <0.500000, 0.000000, 0.000000>, 1.000000")
		u.asks("clear", "has ")
		u.seesFace(cube, 2, func(f prim.Face) bool { return f.Material == uuid.Nil })
	})
}

// seesColour waits for a face to have another texture, and returns the colour of that.
func (u scripter) seesColour(o viewer.Object, side int) color.NRGBA {
	u.T.Helper()
	face := u.seesFace(o, side, func(f prim.Face) bool { return !asset.IsBuiltIn(f.Texture) })
	data, err := u.Asset(u.Ctx(), "texture", face.Texture)
	u.Must(err)
	small, err := jpeg2000.Thumbnail(data)
	u.Must(err)
	return small.NRGBAAt(0, 0)
}

func TestADrawingIsDeletedOnlyWhenNothingShowsIt(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		cube := u.run(`integer n; key draw(string colour) {
				llSleep(0.05); return osSetDynamicTextureDataFace("", "vector", osDrawFilledRectangle(osSetPenColor("", colour), 64, 64), "width:64,height:64", 0, 2);
			}
			default {
				state_entry() { llSetTexture(draw("Red"), 1); draw("Blue"); llListen(5, "", "", ""); llOwnerSay("drawn"); }
				listen(integer c, string name, key k, string text) { while (n < 20) draw("FF0011" + (string)(10 + n++)); draw("Lime"); llOwnerSay("again"); }
			}`)
		u.Hears("drawn")
		blue := u.seesFace(cube, 2, func(f prim.Face) bool { return !asset.IsBuiltIn(f.Texture) }).Texture
		e2e.Ask[*msg.UpdateCreateInventoryItem](u.User, e2e.Derezzing(e2e.TakeCopy, cube), nil)
		u.Chat(viewer.Normal, 5, "draw")
		u.Hears("again")
		g.Restart()
		db := g.Server.Grid.DB
		sweep := func(least int64) (left int) {
			u.Must(audit.SweepDrawings(t.Context(), db, least))
			u.Must(db.Read(t.Context(), func(q store.Querier) error {
				return q.QueryRowContext(t.Context(), `SELECT count(*) FROM assets WHERE name = 'Drawing'`).Scan(&left)
			}))
			return left
		}
		verify.Equal(t, "the drawings at first", sweep(1), 23)
		u.Must(db.Exec(t.Context(), `UPDATE asset_drawings SET drawn_at = drawn_at - $1`, (2 * time.Hour).Microseconds()))
		verify.Equal(t, "those left while they are few", sweep(1<<20), 23)
		verify.Equal(t, "those of the face, of another face and of the copy", sweep(1), 3)
		u = admin(g)
		verify.Equal(t, "the other face's colour", u.seesColour(cube, 1), color.NRGBA{R: 255, A: 255})
		_, err := u.Asset(u.Ctx(), "texture", blue)
		u.Must(err)
	})
}

func TestAPictureIsFetchedOnlyFromWhereTheGuardAllows(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		_ = png.Encode(w, &image.Gray{Pix: []uint8{90}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)})
	}))
	defer mock.Close()
	script := entry(`osSetDynamicTextureURL("", "image", "` + mock.URL + `", "", 0);`)
	u := admin(e2e.Start(t))
	u.run(script)
	u.hearsOf("at a public address")
	verify.Equal(t, "requests under the default settings", asked.Load(), 0)

	u = admin(e2e.Start(t, func(c *config.Config) { c.AllowPrivate = []string{"127.0.0.1/32"} }))
	verify.Equal(t, "the colour", u.seesColour(u.run(script), 0), color.NRGBA{90, 90, 90, 255})
}

func TestMediaThatAScriptSetsReachesViewersAndIsAnnounced(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		cube := u.run(`default {
			state_entry() { llSetLinkMedia(LINK_THIS, 1, [PRIM_MEDIA_CURRENT_URL, "https://films.example/"]); }
			changed(integer what) { if (what & CHANGED_MEDIA) llOwnerSay("changed"); }
		}`)
		u.Hears("changed")
		reply, err := u.Post(u.Ctx(), "ObjectMedia", llsd.Map{"verb": llsd.String("GET"), "object_id": llsd.UUID(cube.FullID)})
		u.Must(err)
		verify.Equal(t, "the address", llsd.AsMap(reply.Array("object_media_data").At(1)).Text("current_url"), "https://films.example/")
	})
}
