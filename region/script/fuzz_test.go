package script

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/script/compiler"
)

// FuzzScript holds that whatever compiles runs, and can be saved and restored wherever it stops.
func FuzzScript(f *testing.F) {
	f.Add(sleeper)
	f.Add(`integer g = 1; float f(vector v) { return v.x++ * -g; }` +
		entry(`list l = [0x1F, .5e1, "a\n"]; for (;g < 9; g += 2) { @a; switch (g) { case 3: continue; default: l += f(<1, g, 2>); } } /* */ jump b; @b;`))
	f.Add(entry(`string s = llJsonSetValue("{\"a\":[1,\"\\n\"]}", ["a", -1], "x"); llCSV2List((string)(vector)"<1e1,0x2,inf" + (string)llJson2List(s));`))
	f.Add(entry(`vector v = -<1, 2, 3> / <0, 0, 1, 0> - <1, 1, 1> * ZERO_ROTATION; rotation r = -<1, 2, 3, 4> * <0, 1, 0, 0> / <1, 0, 0, 0>;
		r += r; r.s -= 2; v *= 2; v %= v; if (v) if (r != r - r) state two; else return;`) + `state two { state_entry() { llSetTimerEvent(1); } timer() {} }`)
	for body := range statementCases {
		f.Add(statementGlobals + entry(body))
	}
	for line := range strings.Lines(strings.TrimSpace(operatorCases + mathsCases + stringCases + listCases + jsonCases)) {
		expression, _, _ := strings.Cut(line, " =>")
		f.Add(showing(expression))
	}
	f.Fuzz(func(t *testing.T, source string) {
		program, mistakes := compiler.Compile(verify.Awkward(source))
		if mistakes != nil {
			if mistakes[0].Line < 1 || mistakes[0].Column < 1 {
				t.Fatalf("no position: %v", mistakes)
			}
			return
		}
		r := startIn(NewEngine(epoch, &Ledger{}), program, uuid.Nil)
		r.engine.Run(epoch, 100*time.Microsecond)
		stored, err := json.Marshal(r.Save())
		if err == nil {
			_, err = restore(program, string(stored))
		}
		if err != nil || strings.Contains(strings.Join(r.said, ""), "server failed") {
			t.Fatal(err, r.said)
		}
	})
}
