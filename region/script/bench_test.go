package script

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// workload starts a script of testdata/work, which says the result of 1,000 rounds at each timer event.
func workload(t testing.TB, name string) *rig {
	source, err := os.ReadFile(filepath.Join("testdata", "work", name+".lsl"))
	if err != nil {
		t.Fatal(err)
	}
	return start(t, string(source)+`default { timer() { llOwnerSay(work()); } }`)
}

var workResults = map[string]string{
	"arithmetic": "833",
	"strings":    "6",
	"letters":    "THe_qUiCk_bRoWn",
	"lists":      "950",
	"parsing":    "POSE;Sit 999;<1.000000, 2.000000, 3.000000>;0.5;last",
	"notecard":   "group -48213 40 Read a book",
	"menu":       "183 <<, Stop, >>, Rumba, Jive, Club dance.., Salsa 1, Salsa 2, Cha-cha, Waltz, Slow foxtrot, Tango arge..",
	"lookups":    "Visitor33 Resident has 68 points",
	"json":       "Ann Resident: Oak table, sent",
	"relay":      "detach/tplure:Ann @tplure:Ann=add,ok",
	"board":      "Best laps; 1. Ann Ash   1:01; 2. Cy Cedar  1:02",
}

func TestTheWorkloadsComputeWhatTheyShould(t *testing.T) {
	for name, want := range workResults {
		r := workload(t, name)
		r.Post(Event{Kind: lsl.Timer})
		r.pass(0)
		r.expect(t, want)
	}
}

func BenchmarkWork(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(workResults)) {
		b.Run(name, func(b *testing.B) {
			r := workload(b, name)
			for b.Loop() {
				r.said = nil
				r.Post(Event{Kind: lsl.Timer})
				r.engine.Run(r.engine.now, time.Second)
			}
		})
	}
}

func BenchmarkEvent(b *testing.B) {
	r := start(b, `integer n; default { link_message(integer from, integer code, string text, key id) { n += code; } }`)
	event := NewEvent(lsl.LinkMessage, lsl.Integer(1), lsl.Integer(2), lsl.String("hello"), lsl.Key(""))
	for b.Loop() {
		r.Post(event)
		r.engine.Run(r.engine.now, time.Second)
	}
}
