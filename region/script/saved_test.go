package script

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/script/vm"
)

const sleeper = `list names = [1.5, (key)"k"]; rotation r; float f;
	string slow(string s, vector v) { llSleep(10); return s + (string)((integer)v.z); }
	default { state_entry() { f = 1e39; state awake; } }
	state awake {
		state_entry() { llSetTimerEvent(25); }
		touch_start(integer n) { names += slow("é", <1, 2, 3>) + llDetectedName(0); }
		timer() { llOwnerSay(llList2CSV(names + f + llGetListEntryType(names, 1) + llRound(llGetTime()))); }
	}`

// midEvent returns the stored form of a sleeper that is inside a call, with another event waiting.
func midEvent(t testing.TB) string {
	r := start(t, sleeper)
	r.Post(touchBy("Ann"))
	r.Post(touchBy("Bo"))
	r.pass(4 * time.Second)
	stored, err := json.Marshal(r.Save())
	if err != nil {
		t.Fatal(err)
	}
	return string(stored)
}

func restore(program *vm.Program, stored string) (*rig, error) {
	r := startIn(NewEngine(epoch.Add(time.Hour), &Ledger{}), program, uuid.New())
	var saved Saved
	if err := json.Unmarshal([]byte(stored), &saved); err != nil {
		return r, err
	}
	return r, r.Restore(saved)
}

func TestAScriptResumesInTheMiddleOfAnEvent(t *testing.T) {
	r, err := restore(compile(t, sleeper), midEvent(t))
	if err != nil {
		t.Fatal(err)
	}
	r.pass(21 * time.Second)
	r.expect(t, "1.500000, k, é3Ann, é3Bo, Infinity, 4, 25")
}

// A release wrote this text. A change to what the compiler makes of a script would drop the event.
func TestAnEventThatAnEarlierReleaseSavedResumes(t *testing.T) {
	r, err := restore(compile(t, sleeper), `{"state":"awake","variables":{"f":"f +Inf","r":"r 0 0 0 1"},"lists":{"names":["f 1.5","k k"]},
		"stack":{"code":"aea479a09ec0240a","frames":[{"function":4,"next":3},{"function":1,"next":2}],
		"numbers":[1,0,1065353216,1073741824,1077936128,1065353216,1073741824,1077936128,10,1092616192,0],"texts":["Ann","é","é",""],"lists":[null]},
		"clock":4000000000,"sleep_left":6000000000,"timer":25000000000,"timer_left":21000000000}`)
	if err != nil {
		t.Fatal(err)
	}
	r.pass(21 * time.Second)
	r.expect(t, "1.500000, k, é3Ann, Infinity, 4, 25")
}

// This text must keep loading in every later release. Its stack is from other code, and so is dropped.
func TestTheStoredFormLasts(t *testing.T) {
	r, err := restore(compile(t, sleeper), `{"state":"awake","variables":{"f":"f 0.25","r":"r 0 0 0 1"},"lists":{"names":["i 7","s a b"]},
		"stack":{"code":"0","frames":[{"function":99,"next":1}]},
		"events":[{"kind":"touch_start","args":["i 1"],"detected":[{"name":"Cy"}]}],
		"clock":5000000000,"timer":25000000000,"timer_left":20000000000}`)
	if err != nil {
		t.Fatal(err)
	}
	r.pass(20 * time.Second)
	r.expect(t, "7, a b, é3Cy, 0.250000, 3, 25")
}

func TestAForgedStateIsRefusedAndTheScriptStartsAfresh(t *testing.T) {
	stored := midEvent(t)
	for _, forgery := range [][2]string{
		{`"state":"awake"`, `"state":"other"`},
		{`"f":"f +Inf"`, `"f":"s x"`},
		{`"k k"`, `null`},
		{`"function":1,`, `"function":2,`},
		{`"function":1,"next":`, `"function":1,"next":99`},
		{`"numbers":[`, `"numbers":[1,`},
		{`"state":`, `"phase":2,"state":`},
		{`"k k"`, `"s ` + strings.Repeat("x", 5*vm.MemoryLimit) + `"`},
	} {
		r, err := restore(compile(t, sleeper), strings.Replace(stored, forgery[0], forgery[1], 1))
		if err == nil {
			t.Errorf("accepted %.50q", forgery[1])
		}
		r.pass(25 * time.Second)
		r.expect(t, "1.500000, k, Infinity, 4, 25")
	}
}

func FuzzRestore(f *testing.F) {
	program := compile(f, sleeper)
	f.Add(midEvent(f))
	f.Fuzz(func(t *testing.T, stored string) {
		r, _ := restore(program, verify.Awkward(stored))
		for range 3 {
			r.engine.Run(r.engine.now.Add(time.Minute), time.Millisecond)
		}
		if strings.Contains(strings.Join(r.said, ""), "server failed") {
			t.Fatal(r.said)
		}
	})
}
