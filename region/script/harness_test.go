package script

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/vm"
)

var epoch = time.Date(2030, 7, 1, 12, 30, 15, 0, time.UTC)

// rig is a script whose only world is a record of what it says.
type rig struct {
	*Script
	said []string
}

func (r *rig) Invoke(c *vm.Call) bool {
	name := c.Function().Name
	if name != "llSay" && name != "llOwnerSay" {
		return false
	}
	r.said = append(r.said, c.Text(c.Count()-1))
	return true
}

func (r *rig) Complain(problem string) { r.said = append(r.said, problem) }
func (r *rig) Changed(bool)            {}
func (r *rig) Allows() bool            { return true }
func (r *rig) Ran()                    {}

func compile(t testing.TB, source string) *vm.Program {
	t.Helper()
	program, mistakes := compiler.Compile(source)
	if mistakes != nil {
		t.Fatalf("%v\nin %.300s", mistakes, source)
	}
	return program
}

func startIn(e *Engine, program *vm.Program, owner uuid.UUID) *rig {
	r := &rig{}
	r.Script = e.Start(program, owner, r)
	return r
}

// start runs a script until it waits.
func start(t testing.TB, source string) *rig {
	t.Helper()
	r := startIn(NewEngine(epoch, &Ledger{}), compile(t, source), uuid.New())
	r.pass(0)
	return r
}

// pass lets time go by, from alarm to alarm.
func (r *rig) pass(d time.Duration) {
	end := r.engine.now.Add(d)
	r.engine.Run(r.engine.now, time.Minute)
	for due, ok := r.engine.NextAlarm(); ok && !due.After(end); due, ok = r.engine.NextAlarm() {
		r.engine.Run(due, time.Minute)
	}
	r.engine.Run(end, time.Minute)
}

// expect checks what has been said since the last check.
func (r *rig) expect(t testing.TB, lines ...string) {
	t.Helper()
	if !slices.Equal(r.said, lines) {
		t.Errorf("said %.500q, want %q", r.said, lines)
	}
	r.said = nil
}

func entry(body string) string { return "default { state_entry() { " + body + " } }" }

func showing(expression string) string {
	return `show(list l) { llOwnerSay(llDumpList2String(l, "|")); }` + entry("show((list)("+expression+"));")
}

// evaluates checks lines of the form "expression => result". A list shows as its elements joined by "|".
func evaluates(t *testing.T, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		expression, want, _ := strings.Cut(line, " =>")
		r := start(t, showing(expression))
		r.pass(time.Second)
		if want = strings.TrimSpace(want); !slices.Equal(r.said, []string{want}) {
			t.Errorf("%s = %q, want %q", strings.TrimSpace(expression), r.said, want)
		}
	}
}
