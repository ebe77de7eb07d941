package opensim

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// snapshotOf lays out a YEngine snapshot in the state "second", with arrays that are already packed.
func snapshotOf(floats, integers, lists, texts string) string {
	const none = "\x00"
	return "\x0c\x10" + none + "\x00" + "\x01\x00\x00\x00" + "\xff\xff\xff\xff" + none + none + floats + integers + lists + none + none + texts + none + none + none + "\x00"
}

func array(kind string, items ...string) string {
	return "\x09\x02" + kind + string(binary.LittleEndian.AppendUint32(nil, uint32(len(items)))) + strings.Join(items, "")
}

func wrap(snapshot string) string {
	return `<SavedScriptState><State Engine="YEngine"><ScriptState><Snapshot>` + base64.StdEncoding.EncodeToString([]byte(snapshot)) +
		`</Snapshot><Running>True</Running><Plugins><plugin type="System.String">timer</plugin><plugin type="System.Int32">2</plugin>` +
		`<plugin type="System.Int64">20000000</plugin><plugin type="System.Int64">5000000</plugin></Plugins></ScriptState></State></SavedScriptState>`
}

// The repeat names the fifth thing that may be repeated: two arrays, a list, its array, and then the text.
var sample = snapshotOf("\x00", array("in", "\x0c\x07\x00\x00\x00"),
	array("li", "\x05"+array("ob", "\x07\x0d\x02hi", "\x03\x02\x00\x00\x00")), array("st", "\x0f\x04\x00\x00\x00", "\x00"))

func program(t testing.TB) *vm.Program {
	compiled, mistakes := compiler.Compile(`string s; list l; key k; integer i; default { timer() {} } state second { timer() {} }`)
	if mistakes != nil {
		t.Fatal(mistakes)
	}
	return compiled
}

func TestASnapshotIsReadAndWrittenBackByName(t *testing.T) {
	p := program(t)
	text := wrap(sample)
	for _, form := range []string{"YEngine's", "XEngine's"} {
		s, err := Read(text, p)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := fmt.Sprint(s.State, s.Variables, s.Lists, s.Timer, s.TimerLeft), "secondmap[i:7 k: s:hi] map[l:[hi 2]] 2s 500ms"; got != want {
			t.Errorf("%s form gave %s, want %s", form, got, want)
		}
		text = Write(*s, uuid.Nil, uuid.Nil)
	}
	if _, err := Read(wrap(sample[:len(sample)/2]), p); err == nil {
		t.Error("half a snapshot was taken")
	}
}

func TestAScriptWithNoGlobalsKeepsItsState(t *testing.T) {
	p, _ := compiler.Compile(`default { timer() {} } state second { timer() {} }`)
	snapshot := []byte(snapshotOf("\x00", "\x00", "\x00", "\x00"))
	snapshot[3] = 1 // the globals are yet to be set up
	if s, err := Read(wrap(string(snapshot)), p); s == nil || s.State != "second" {
		t.Errorf("got %+v, %v; want the state second", s, err)
	}
}

func FuzzSnapshot(f *testing.F) {
	f.Add(sample)
	p := program(f)
	f.Fuzz(func(_ *testing.T, snapshot string) {
		if s, _ := Read(wrap(verify.Awkward(snapshot)), p); s != nil {
			_ = new(vm.Machine).Restore(p, s.Snapshot) // only a panic is a fault
			Write(*s, uuid.Nil, uuid.Nil)
		}
	})
}
