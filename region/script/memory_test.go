package script

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/stdlib"
	"github.com/skerry-grid/skerry/region/script/vm"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAHogsRealHeapIsWithinThreeTimesItsLimit(t *testing.T) {
	const tools = `integer i; string filler = "0123456789012345678901234567890123456789012345678901234567890";
		integer room() { return llGetFreeMemory() > 20000; }
		numbers(integer n) { rotation a; rotation b; if (n) numbers(n - 1); }
		texts(integer n) { string a; string b; string c; string d; if (n) texts(n - 1); }
		lists(integer n) { list a; list b; list c; if (n) lists(n - 1); }
		deep() { string s = (string)(++i % 90); filler + "a"; filler + "b"; if (i % 100 || room()) deep(); else llSleep(1000); }`
	fill := func(step string) string { return `while (room()) do { ` + step + ` } while (++i % 200);` }
	for name, body := range map[string]string{
		"numbers":        fill(`kept += i;`),
		"vectors":        fill(`kept += <i, 0, 0>;`),
		"amid garbage":   fill(`kept += (string)(i % 90); filler + "a"; filler + "b";`),
		"pieces":         fill(`kept += llGetSubString(filler + filler + "x", 7, 7);`),
		"fields":         fill(`string s = filler + filler; kept += llList2String(llCSV2List("a," + s), 0);`),
		"JSON":           fill(`kept += llJsonGetValue("[1,\"" + filler + "\"]", [0]);`),
		"shortened":      fill(`kept += (string)(i % 9);`) + `while (llGetListLength(kept) > 21000) kept = llDeleteSubList(kept, -9, -1);`,
		"stack":          `deep();`,
		"stack that was": `numbers(9000); texts(7000); lists(6000);` + fill(`kept += (string)(i % 9);`),
	} {
		program, before := compile(t, tools+entry(`list kept;`+body+`llSleep(1000);`)), liveHeap()
		r := startIn(NewEngine(epoch, &Ledger{}), program, [16]byte{})
		r.pass(0)
		heap, counted := liveHeap()-before, r.MemoryUsed()
		t.Logf("%s: %.2f times the limit, and %.2f times what is counted", name, float64(heap)/vm.MemoryLimit, float64(heap)/float64(counted))
		if !r.Running() || counted < vm.MemoryLimit*2/5 || heap > 3*counted {
			t.Errorf("%s: %d bytes are counted as %d; it said %q", name, heap, counted, r.said)
		}
	}
}

// Second Life passes texts and lists by reference, and has 64 kB.
func TestWhatFitsInSecondLifeFits(t *testing.T) {
	const deep = `deep(list l, string s, integer n) { if (n) deep(l, s, n - 1); else llOwnerSay((string)(llGetFreeMemory() > 250000)); }
		gather(list l, integer n) { if (n) gather(l + n, n - 1); else { llSleep(1); deep(l, "", 0); } }`
	for _, body := range []string{
		`list l; while (llGetListLength(l) < 16000) l += "a"; deep([], "", 0);`,
		`string s = "é"; while (llStringLength(s) < 32768) s += s; deep([], s, 0);`,
		`string s = "abcdefgh"; while (llStringLength(s) < 2048) s += s; list l = [s]; deep(l + s + s, s + "a", 1500);`,
		`string s = "abcdefgh"; while (llStringLength(s) < 2048) s += s; deep([s, s, s], "", 1500);`,
		`string s = "abcdefgh"; while (llStringLength(s) < 8192) s += s; llSleep(1); gather([s + "a"], 120);`,
	} {
		r := start(t, deep+entry(body))
		r.pass(time.Minute)
		r.expect(t, "1")
	}
}

// The nursery is wiped after each turn, so a value that stayed in it would read as zeros.
func TestResultsOutlastTheNursery(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		for _, f := range lsl.Functions() {
			if !stdlib.Library().Has(f) || f.Result != lsl.TypeList && !f.Result.IsText() {
				continue
			}
			args := sampleArguments(rt, f)
			for i, param := range f.Params {
				if param.IsText() {
					args[i] += ` + ""`
				} else if param == lsl.TypeList {
					args[i] = fmt.Sprintf(`%s + ("y" + "oung")`, args[i])
				}
			}
			r := start(t, `list old; `+entry(fmt.Sprintf(`old += 1; llSleep(1); list l = (list)%s(%s); old += l;
				llOwnerSay("1" + (string)l); llSleep(1); llOwnerSay("1" + (string)l); llOwnerSay((string)old);`, f.Name, strings.Join(args, ", "))))
			r.pass(time.Minute)
			if r.Running() && (r.said[0] != r.said[1] || r.said[0] != r.said[2] || strings.Contains(r.said[0], "\x00")) {
				rt.Fatalf("%s%q said %q", f.Name, args, r.said)
			}
		}
	})
}

func TestValuesThatOverflowTheNurseryAreWhole(t *testing.T) {
	start(t, entry(`string s = "a,"; list l; integer n = 1;
		for (; n < 20000; n *= 2) {
			l = llParseString2List(s, [","], []);
			if (llGetListLength(l) != n || llDumpList2String(l, ",") + "," != s || llToLower(llToUpper(s)) != s) llOwnerSay((string)n);
			s += s;
		}`)).expect(t)
}
