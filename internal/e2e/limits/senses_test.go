package limits

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/world"
)

// greatest is the greatest number that some copies of a script say. There is a box at each distance east of them.
func greatest(t *testing.T, scripts int, handlers string, distances ...int) (said int) {
	t.Helper()
	r := scratch.New(func(_ uuid.UUID, notice world.Notice) {
		if line, is := notice.(world.Line); is {
			said = max(said, verify.Must(strconv.Atoi(line.Text))(t))
		}
	})
	r.Services.Grid = mailRoom{} // without a grid there are no URLs
	regiontest.Region{Region: r.Region}.Enter(r.Owner, 120, 128)
	r.Do(func(tx *region.Tx) {
		for _, distance := range distances {
			must(t, tx.Rez(prim.NewObject(r.Owner, prim.Box, mgl32.Vec3{128 + float32(distance), 128, 40})))
		}
	})
	var items []prim.Item
	for i := range scripts {
		items = append(items, r.Item(fmt.Sprint("Script ", i), asset.Script, `integer i;
			say(float number) { llOwnerSay((string)llRound(number)); }
			note(string name) { llLinksetDataWrite(name, "x"); }
			default {`+handlers+`}`))
	}
	must(t, only(r.Build(items...)))
	r.Settle(t.Context(), 5*time.Second)
	return said
}

func TestWhatAScriptGetsOnlySoMuchOf(t *testing.T) {
	t.Parallel()
	const sweep = `state_entry() { llSensor("", "", PASSIVE, 200, PI); } sensor(integer n) { say(%s); }`
	trim(t,
		cut{"things that are sensed", 16, func(n int) int {
			distances := make([]int, n)
			for i := range distances {
				distances[i] = 1 + i
			}
			return greatest(t, 1, fmt.Sprintf(sweep, "n"), distances...)
		}},
		cut{"a sensor's range", 96, func(n int) int {
			return greatest(t, 1, fmt.Sprintf(sweep, "llVecDist(llGetPos(), llDetectedPos(n - 1))"), n-1, n)
		}},
		cut{"targets", 8, func(n int) int {
			return greatest(t, 1, fmt.Sprintf(`state_entry() { for (; i < %d; ++i) llTarget(llGetPos(), 1); }
				at_target(integer handle, vector a, vector b) { note((string)handle); say(llLinksetDataCountKeys()); }`, n))
		}},
		cut{"an impulse", 20_000, func(n int) int {
			return greatest(t, 1, fmt.Sprintf(`state_entry() { llSetScale(<9, 9, 9>); llSetStatus(STATUS_PHYSICS, TRUE); llSetTimerEvent(0.1); }
				timer() { llSetTimerEvent(0); llApplyImpulse(<%d, 0, 0>, FALSE); vector v = llGetVel(); say(v.x * llGetMass()); }`, n))
		}},
		cut{"an owner's URLs", 1000, func(n int) int {
			return greatest(t, 63, fmt.Sprintf(`state_entry() { for (; i < 16 && 16 * (integer)llGetSubString(llGetScriptName(), 7, -1) + i < %d; ++i) llRequestURL(); llSetTimerEvent(2); }
				http_request(key id, string method, string body) { if (method == URL_REQUEST_GRANTED) note(id); }
				timer() { say(llLinksetDataCountKeys()); }`, n))
		}},
	)
}
