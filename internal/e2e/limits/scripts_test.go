package limits

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/world"
)

// complaints runs some scripts in one prim, beside its owner, and returns what the owner is told.
func complaints(t *testing.T, scripts int, body string) (told error) {
	t.Helper()
	r := scratch.New(func(_ uuid.UUID, notice world.Notice) {
		if problem, is := notice.(world.Problem); is {
			told = errors.Join(told, errors.New(problem.Text))
		} else if line, is := notice.(world.Line); is && line.Text != "" {
			told = errors.Join(told, errors.New(line.Text))
		}
	})
	regiontest.Region{Region: r.Region}.Enter(r.Owner, 128, 128)
	var items []prim.Item
	for i := range scripts {
		items = append(items, r.Item(fmt.Sprint("Script ", i), asset.Script, `
			string xs(integer n) { string s = "x"; while (llStringLength(s) < n) s += s; return llGetSubString(s, 0, n - 1); }
			default { state_entry() { integer i; `+body+` } }`))
	}
	must(t, only(r.Build(items...)))
	r.Settle(t.Context(), 2*time.Minute)
	return told
}

func TestScripts(t *testing.T) {
	t.Parallel()
	running := func(body string) func(int) error {
		return func(n int) error { return complaints(t, 1, strings.ReplaceAll(body, "$n", fmt.Sprint(n))) }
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
		edge{"NPCs", 100, "as many NPCs", running(`for (; i < $n; ++i) { osNpcCreate("A", "B", <i, 9, 50>, llGetOwner()); llSleep(0.6); }`)},
	)
}

// An allowance refills while a script runs, so the edge of a burst is not sharp.
func TestRatesOfScripts(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		call          string
		script, owner int
	}{
		{`llSay(0, "")`, 200, 1000},
		{`llDialog(llGetOwner(), "x", [], 1)`, 30, 200},
		{`llModifyLand(LAND_RAISE, 0)`, 30, 60},
	} {
		name, _, _ := strings.Cut(c.call, "(")
		for _, try := range []struct{ scripts, calls int }{{1, c.script}, {c.owner / 10, 10}} {
			repeated := func(calls int) string { return fmt.Sprintf("for (; i < %d; ++i) %s;", calls, c.call) }
			if err := complaints(t, try.scripts, repeated(try.calls)); err != nil {
				t.Errorf("%d scripts of %d calls: %.200v", try.scripts, try.calls, err)
			}
			if err := complaints(t, try.scripts, repeated(2*try.calls)); err == nil || !strings.Contains(err.Error(), name+" too often") {
				t.Errorf("%d scripts of %d calls to %s: %.200v", try.scripts, 2*try.calls, name, err)
			}
		}
	}
}
