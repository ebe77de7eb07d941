package limits

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/scripting"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/world"
)

// run runs some scripts in one prim, beside its owner, until they rest. It returns their metrics.
func run(t *testing.T, scripts int, body string, show scratch.Show) *prometheus.Registry {
	t.Helper()
	r, metrics := scratch.New(show), prometheus.NewRegistry()
	r.Services.Metrics, r.Services.Web = world.NewMetrics(metrics), &http.Client{Transport: http.NewFileTransportFS(fstest.MapFS{})}
	regiontest.Region{Region: r.Region}.Enter(r.Owner, 128, 128)
	items := []prim.Item{r.Item("Thing", asset.Object, "")}
	for i := range scripts {
		items = append(items, r.Item(fmt.Sprint("Script ", i), asset.Script, `
			string xs(integer n) { string s = "x"; while (llStringLength(s) < n) s += s; return llGetSubString(s, 0, n - 1); }
			default { state_entry() { integer i; `+body+` } email(string a, string b, string c, string d, integer e) {} }`))
	}
	must(t, only(r.Build(items...)))
	r.Settle(t.Context(), 2*time.Minute)
	return metrics
}

// complaints returns what the owner of one script is told.
func complaints(t *testing.T, body string) (told error) {
	t.Helper()
	run(t, 1, body, func(_ uuid.UUID, notice world.Notice) {
		if problem, is := notice.(world.Problem); is {
			told = errors.Join(told, errors.New(problem.Text))
		} else if line, is := notice.(world.Line); is && line.Text != "" {
			told = errors.Join(told, errors.New(line.Text))
		}
	})
	return told
}

func TestScripts(t *testing.T) {
	t.Parallel()
	running := func(body string) func(int) error {
		return func(n int) error { return complaints(t, strings.ReplaceAll(body, "$n", fmt.Sprint(n))) }
	}
	compile := func(source string) error {
		if _, mistakes := compiler.Compile(source); mistakes != nil {
			return mistakes
		}
		return nil
	}
	hold(t,
		edge{"source", 256 * kib, "longer than", func(n int) error { return compile(padded(n, "default { timer() {} ", "}")) }},
		edge{"nesting", 250, "nested more than", func(n int) error { return compile("default { timer() {" + nested(n, "{", "}") + "} }") }},
		edge{"listens", 65, "too many listens", running(`for (; i < $n; ++i) llListen(i, "", "", "");`)},
		edge{"a pattern's bytes", 1024, "too long", running(`osRegexIsMatch("", "[" + xs($n - 2) + "]");`)},
		edge{"link set data", 128 * kib, "EMEMORY", running(`if (llLinksetDataWrite("k", xs($n - 1)) == LINKSETDATA_EMEMORY) llOwnerSay("EMEMORY");`)},
		edge{"keyframes", 2048, "up to 2048", running(`list l; for (; i < $n; ++i) l += [<0, 0, 0>, 0.1];
			llSetKeyframedMotion(l, [KFM_DATA, KFM_TRANSLATION]); llSetKeyframedMotion([], []);`)},
		edge{"an HTTP request", 128 * kib, "128 KiB", running(`llHTTPRequest("http://a.example/", [], xs($n - 17));`)},
		edge{"NPCs", 100, "as many NPCs", running(`for (; i < $n; ++i) { osNpcCreate("A", "B", <i, 9, 50>, llGetOwner()); llSleep(0.6); }`)},
	)
}

// steadyRate is how many calls a second have their effect, once some scripts have spent their bursts.
func steadyRate(t *testing.T, scripts int, call string) float64 {
	const from, to = 25, 85 // seconds
	counted := call + ";"
	if strings.HasPrefix(call, "llHTTPRequest") {
		counted = "if (" + call + ")"
	}
	counting, calls, sounds := false, 0, 0
	run(t, scripts, fmt.Sprintf(`while (llGetTime() < %[1]d) { %[3]s; llSleep(0.01); }
		llOwnerSay("go"); while (llGetTime() < %[2]d) { %[3]s ++i; llSleep(0.01); } llOwnerSay((string)i);`, from, to, counted),
		func(_ uuid.UUID, notice world.Notice) {
			if line, is := notice.(world.Line); is {
				n, _ := strconv.Atoi(line.Text) // other lines add nothing
				counting, calls = counting || line.Text == "go", calls+n
			} else if _, is := notice.(world.Sound); is && counting {
				sounds++
			}
		})
	return float64(cmp.Or(sounds, calls)) / (to - from)
}

// An allowance refills while a script runs, so the edge of a burst is not sharp.
func TestRatesOfScripts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		limit, call   string
		script, owner int     // bursts
		each, all     float64 // a second
	}{
		{"chat", `llSay(0, "")`, 200, 1000, 10, 100},
		{"dialogs", `llDialog(llGetOwner(), "x", [], 1)`, 30, 200, 2, 20},
		{"sounds", `llTriggerSound(TEXTURE_PLYWOOD, 1)`, 40, 200, 20, 100},
		{"rezzing", `llRezObjectWithParams("Thing", [])`, 200, 200, 10, 10},
		{"gifts", `llGiveInventory(llGetOwner(), "Thing")`, 30, 100, 1, 3},
		{"contents", `llGiveInventory(llGetKey(), "Nothing")`, 300, 1000, 20, 100},
		{"storage", `osMakeNotecard("Card", ["x"])`, 20, 60, 0.5, 2},
		{"terrain", `llModifyLand(LAND_RAISE, 0)`, 30, 60, 10, 20},
		{"teleports", `osTeleportOwner(<9, 9, 50>, <1, 0, 0>)`, 10, 50, 1, 5},
		{"mail", `llEmail((string)llGetKey() + "@lsl.secondlife.com", "", "")`, 1, 100, 0.05, 2}, // a script then sleeps for 20 s
		{"people", `llGetNextEmail("", "")`, 100, 500, 10, 50},
		{"drawing", `osSetDynamicTextureData("", "vector", "", "256", 0)`, 128, 256, 8, 16},
		{"http", `llHTTPRequest("http://a.example/", [], "")`, 25, 200, 1.25, 20},
	} {
		heldBack := func(scripts, calls int) bool {
			sounds := 0
			metrics, err := run(t, scripts, fmt.Sprintf("for (; i < %d; ++i) %s;", calls, c.call), func(_ uuid.UUID, notice world.Notice) {
				if _, is := notice.(world.Sound); is {
					sounds++
				}
			}).Gather()
			must(t, err)
			for _, family := range metrics {
				if family.GetName() == "skerry_script_slowed_total" {
					return family.GetMetric()[0].GetLabel()[0].GetValue() == c.limit
				}
			}
			return c.limit == "sounds" && sounds < scripts*calls
		}
		if c.script > 1 && (heldBack(1, c.script) || !heldBack(1, 2*c.script)) {
			t.Errorf("%s: a script's burst is not %d", c.limit, c.script)
		}
		each := c.script
		for c.owner%each != 0 {
			each--
		}
		if scripts := c.owner / each; heldBack(scripts, each) || !heldBack(2*scripts, each) {
			t.Errorf("%s: an owner's burst is not %d", c.limit, c.owner)
		}
		if got := steadyRate(t, 1, c.call); math.Abs(got-c.each) > c.each/10 {
			t.Errorf("%s: a script may have %v a second, want %v", c.limit, got, c.each)
		}
		if got := steadyRate(t, int(2*c.all/c.each), c.call); math.Abs(got-c.all) > c.all/10 {
			t.Errorf("%s: an owner may have %v a second, want %v", c.limit, got, c.all)
		}
	}
}

func TestSavedLooksCountTowardsAnAllowance(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		grid := scripting.Grid{Grid: g.Server.Grid, Made: new(upload.Allowance)}
		must(t, grid.Made.Spend(g.Admin.ID, 1<<30-3*16*kib))
		hold(t, edge{"attachments in what is left", 3, "1 GiB an hour", counted(0, func(int) error {
			return only(grid.WriteLooks(t.Context(), world.Looks{Attachments: []*prim.Object{box(g.Admin.ID)}}))
		})})
	})
}

func TestPicturesInADrawing(t *testing.T) {
	t.Parallel()
	drawn := func(pictures, width, size int) error {
		var file bytes.Buffer
		must(t, png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 2048))))
		file.Write(make([]byte, max(size-file.Len(), 0)))
		order, files := drawing.NewOrder("64", 255), fstest.MapFS{}
		for i := range pictures {
			order.Commands += fmt.Sprintf("Image 9,9,http://a.example/%d;", i)
			files[fmt.Sprint(i)] = &fstest.MapFile{Data: file.Bytes()}
		}
		return only(drawing.NewEasel(&http.Client{Transport: http.NewFileTransportFS(files)}).Draw(t.Context(), order))
	}
	hold(t,
		edge{"pictures", 4, "may have 4", func(n int) error { return drawn(n, 1, 0) }},
		edge{"columns of 2,048 pixels", 4096, "8 million pixels", func(n int) error { return drawn(1, n, 0) }},
		edge{"bytes", 4 * mib, "4 MiB", func(n int) error { return drawn(1, 1, n) }},
	)
}
