package limits

import (
	"runtime"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/opensim"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// heapGrowth is the most by which work makes the heap grow, garbage included, in MiB.
func heapGrowth(work func()) float64 {
	heap := func() uint64 {
		sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	runtime.GC()
	runtime.GC() // which empties the pools
	start, done := heap(), make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for most := start; ; most = max(most, heap()) {
		select {
		case <-done:
			return float64(max(most, heap())-start) / mib
		case <-time.After(time.Millisecond):
		}
	}
}

// BenchmarkMemory reads the largest usual documents, and the costliest that we can craft within the limits.
func BenchmarkMemory(b *testing.B) {
	many := strings.Repeat
	answer := func(text string) { _ = wire.Decode(strings.NewReader("<a>"+text+"</a>"), new(wire.Node)) }
	bundle := func(text string) {
		opensim.Unbundle("<a><ScriptStates>"+text+"</ScriptStates></a>", map[uuid.UUID]*string{uuid.Max: new(string)})
	}
	state := func(text string) {
		_, _ = opensim.Read("<SavedScriptState><State><ScriptState><Plugins>"+text+"</Plugins></ScriptState></State></SavedScriptState>", new(vm.Program))
	}
	objects := func(text string) { _, _ = prim.ReadXML([]byte("<a>" + text + "</a>")) }
	inPrim := func(text string) string {
		return "<SceneObjectGroup><SceneObjectPart>" + text + "</SceneObjectPart></SceneObjectGroup>"
	}
	users := func(text string) { _, _ = account.ReadCSV(strings.NewReader("first,last,password" + text)) }
	item := string(wire.Document(wire.Record("item_0", wire.ItemFields(inventory.NewItem(uuid.New(), asset.Notecard, uuid.New(), "Note"), ""))))
	cube := string(prim.WriteXML(box(uuid.New())))
	for _, c := range []struct {
		name string
		read func(string)
		text func() string
	}{
		{"answer/usual", answer, func() string { return many(item, 20_000) }},
		{"answer/flat", answer, func() string { return many("<a/>", 1<<20-1) }},
		{"answer/lists", answer, func() string { return many("<a>"+many("<a/>", 50_000)+"</a>", 20) }},
		{"answer/texts", answer, func() string { return many("<a>"+many("<abcdefghi>abcdefgh</abcdefghi>", 1000)+"</a>", 1000) }},
		{"states/flat", bundle, func() string { return many("<State/>", 1<<20-2) }},
		{"states/deep", bundle, func() string { return many("<a>", 1<<20-2) }},
		{"states/values", bundle, func() string {
			return many(`<State UUID="`+uuid.Max.String()+`"><ScriptState><Plugins>`+many("<a/>", 1<<17-9)+"</Plugins></ScriptState></State>", 8)
		}},
		{"states/one", state, func() string { return many("<a/>", 1<<20-9) }},
		{"states/smaller", state, func() string { return many("<a/>", 1<<17-9) }},
		{"object/usual", objects, func() string { return many(cube, 12_000) }},
		{"object/flat", objects, func() string { return inPrim(many("<a/>", 2<<20-9)) }},
		{"object/texts", objects, func() string {
			return inPrim(many("<a>&amp;abcdefghijklmnopqrs</a>", 2<<20-9) + "&#x1;<a b:xmlns:c=''/>")
		}},
		{"object/attributes", objects, func() string { return inPrim(many(`<a b=""/>`, 1<<20-9)) }},
		{"object/groups", objects, func() string { return many(inPrim("<a/>"), 1<<16) }},
		{"object/parts", objects, func() string {
			return "<SceneObjectGroup><SceneObjectPart/><OtherParts>" + many("<SceneObjectPart />", 2<<20-9) + "</OtherParts></SceneObjectGroup>"
		}},
		{"object/states", objects, func() string {
			return "<SceneObjectGroup><SceneObjectPart/><GroupScriptStates>" + many("<a />", 2<<20-9) + "</GroupScriptStates></SceneObjectGroup>"
		}},
		{"users/usual", users, func() string { return many("\nAnnabel,Ashworth,secret-password", 500_000) }},
		{"users/rows", users, func() string { return many("\na", 8<<20-20) }},
		{"users/cells", users, func() string { return "\n" + many(",", 16<<20-40) }},
		{"users/header", users, func() string { return many(",a", 8<<20-20) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			text := c.text()
			for b.Loop() {
				b.ReportMetric(heapGrowth(func() { c.read(text) }), "peak-MiB")
			}
			b.ReportMetric(float64(len(text))/mib, "input-MiB")
		})
	}
}
