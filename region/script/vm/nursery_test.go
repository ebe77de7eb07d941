package vm_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// A hoarder is a host that keeps all that it is given, uncopied, and reads it only at the end.
type hoarder struct {
	machine vm.Machine
	texts   []string
	lists   []lsl.List
	states  []vm.Snapshot
	fault   error
}

func (h *hoarder) CallLibrary(c *vm.Call) {
	switch c.Function().Name {
	case "llOwnerSay":
		h.texts = append(h.texts, c.Text(0))
	case "llParticleSystem":
		h.lists = append(h.lists, slices.Clone(c.List(0))) // which its variable may edit in place
	case "llSleep":
		c.Pause()
	case "llResetTime":
		state, _ := h.machine.Snapshot() // one that is too large is blank in both runs
		h.states = append(h.states, vm.Snapshot{Variables: state.Variables})
	}
}

func (h *hoarder) String() string {
	states, _ := json.Marshal(h.states) // they hold only texts
	return fmt.Sprintf("%q\n%q\n%s\n%v", h.texts, h.lists, states, h.fault)
}

func load(t *testing.T, source string) *hoarder {
	t.Helper()
	program, mistakes := compiler.Compile(source)
	if mistakes != nil {
		t.Fatalf("%v\nin %.2000s", mistakes, source)
	}
	h := &hoarder{}
	h.machine.Load(program)
	for h.machine.Busy() {
		_, h.fault = h.machine.Run(1000, h)
	}
	h.machine.Begin(lsl.StateEntry, nil, nil)
	return h
}

// forms are a grammar. $s and $l are a text and a list, $S and $L their variables, and $i an index.
var forms = map[byte][]string{
	'S': {"s", "t", "gs"},
	'L': {"l", "m", "gl"},
	'i': {"0", "1", "-1", "2", "-3", "9", "300"},
	's': {
		"$S", `"a,é"`, `""`, "($s + $s)", "($s + $s + $s)", "(string)$i", "(string)$l", "llGetSubString($s, $i, $i)", "llToUpper($s)", "llList2String($l, $i)",
		"llList2CSV($l)", `llDumpList2String($l, ",")`, `llReplaceSubString($s, "a", "bb", $i)`, "llStringTrim($s, 3)", "llList2Json(JSON_ARRAY, $l)",
		`llJsonGetValue(llJsonSetValue("{}", ["k"], $s), ["k"])`, "llInsertString($s, $i, $s)", "nap($s)", "long($s)",
	},
	'l': {
		"$L", "[]", "[$s]", "[$s, $i, <1, $i, 3>, (key)$s]", "($l + $l)", "($l + [$s])", "llList2List($l, $i, $i)", "llCSV2List($s)", "llListSort($l, 1, TRUE)",
		`llParseString2List($s, [","], ["é" + ""])`, "llJson2List($s)", "llListInsertList($l, $l, $i)", "llList2ListStrided($l, 0, -1, 2)", "doze($l)", "many($s)",
	},
	'x': {
		"$S = llGetSubString($s, 0, 9000);", "$L = llList2List($l, 0, 150);", "$L += [$s];", "$L = $L;", "l = llDeleteSubList(l, $i, $i);",
		"gl = llListReplaceList(gl, $l, $i, $i);", "m = llListInsertList(m, [$s], $i);", "llOwnerSay($s);", "llParticleSystem($l);", "llSleep(1);", "llResetTime();",
	},
}

func expand(random *rand.Rand, form string, depth int) string {
	head, tail, found := strings.Cut(form, "$")
	if !found {
		return form
	}
	choices := forms[tail[0]]
	if depth <= 0 {
		choices = choices[:2]
	}
	return head + expand(random, choices[random.IntN(len(choices))], depth-1) + expand(random, tail[1:], depth)
}

func TestAScriptCannotTellTheNurseryFromTheHeap(t *testing.T) {
	const tools = `string gs = "g"; list gl;
		string nap(string s) { llSleep(1); return s; }
		list doze(list l) { llResetTime(); llSleep(1); return l; }
		string long(string s) { s = llGetSubString(s, 0, 3) + "a,"; while (llStringLength(s) < 300) s += s; return s; }
		list many(string s) { list l; while (llGetListLength(l) < 140) l += llGetSubString(s, 0, 1) + "x"; return l; }`
	stranger := load(t, `default { state_entry() { string s = "#"; list l; while (TRUE) l = llCSV2List(s = llGetSubString(s + "," + s, 0, 200)); } }`)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		source := tools + "default { state_entry() { string s; string t; list l; list m; integer n; for (; n < 2; ++n) {" + expand(random, strings.Repeat("$x", 12), 4) +
			`} llOwnerSay(s + t + gs); llParticleSystem(l + m + gl); osRegexIsMatch("", "(" + llEscapeURL(llGetSubString(s, 0, 20))); } }`
		want, got := load(t, source), load(t, source)
		for want.machine.Busy() {
			_, want.fault = want.machine.RunOnHeap(8000, want)
		}
		for got.machine.Busy() {
			_, got.fault = got.machine.Run(1+random.IntN(1<<random.IntN(15)), got)
			_, stranger.fault = stranger.machine.Run(200, stranger)
			if got.machine.Busy() && random.IntN(50) == 0 {
				state, err := got.machine.Snapshot()
				if err == nil {
					err = got.machine.Restore(got.machine.Program(), state)
				}
				if err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
		}
		if got.String() != want.String() {
			t.Fatalf("seed %d: got %.600s\n%q\nwant %.600s\n%q\nof %s", seed, got, got.fault, want, want.fault, source)
		}
	}
}

func TestALongTextThatAListHoldsManyTimesIsCopiedOnce(t *testing.T) {
	h := load(t, `default { state_entry() { string s = "`+strings.Repeat("x", 8000)+`"; string t = s + "t"; s += "s";
		list l = [`+strings.Repeat("s, t, ", 10_000)+`s]; } }`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, fault := h.machine.Run(8000, h)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; fault == nil || taken > 4*vm.MemoryLimit {
		t.Errorf("it took %d bytes, and ended with %v", taken, fault)
	}
}
