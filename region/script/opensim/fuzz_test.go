package opensim

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// FuzzStateXML holds that what is read of either engine's XML can be written for OpenSimulator again.
func FuzzStateXML(f *testing.F) {
	p := program(f)
	s, _ := Read(wrap(sample), p)
	f.Add(wrap(sample))
	f.Add(Write(*s, uuid.Nil, uuid.Nil))
	f.Fuzz(func(t *testing.T, text string) {
		Unbundle("<a><ScriptStates>"+text+"</ScriptStates></a>", map[uuid.UUID]*string{uuid.Nil: new(string)})
		s, _ := Read(verify.Awkward(text), p)
		if s == nil || new(vm.Machine).Restore(p, s.Snapshot) != nil {
			return
		}
		if again, err := Read(Write(*s, uuid.Nil, uuid.Nil), p); err != nil || again != nil && again.Stopped != s.Stopped {
			t.Errorf("%+v became %+v, %v", s, again, err)
		}
	})
}
