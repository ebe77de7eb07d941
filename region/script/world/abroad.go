package world

import (
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/opensim"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// AddOpenSimStates gives the scripts of an object that is about to leave the grid their states in
// OpenSimulator's form too. It reports whether there were any.
func AddOpenSimStates(o *prim.Object) (added bool) {
	for _, p := range o.Prims {
		for i := range p.Contents {
			item := &p.Contents[i]
			if state, _ := readOwnState(item); state != nil && state.Script.State != "" { // else it starts afresh anywhere
				item.ForeignState, added = opensim.Write(state.forOpenSim(), item.ID, item.AssetID), true
			}
		}
	}
	return added
}

func (s *saved) forOpenSim() opensim.State {
	out := opensim.State{
		Snapshot: s.Script.Snapshot, Stopped: s.Script.Stopped, Timer: s.Script.Timer, TimerLeft: s.Script.TimerLeft,
		Granter: s.World.Grant.By, Permissions: s.World.Grant.Permissions,
	}
	for _, l := range s.World.Listens {
		if l != nil {
			out.Listens = append(out.Listens, l.Listen)
		}
	}
	if s.World.Sensor != nil {
		out.Sensor = &s.World.Sensor.Sensor
	}
	return out
}

// A legacy is what OpenSimulator keeps with a prim or its object, and Skerry with a script.
type legacy struct {
	startText string
	animesh   []uuid.UUID
}

// legacyOf gives a prim's animations to the first of its scripts that has run.
func legacyOf(p *prim.Prim, item *prim.Item) (l legacy) {
	if item.State != "" || item.ForeignState == "" {
		return l
	}
	l.startText = p.Object.ForeignStartText()
	if first := slices.IndexFunc(p.Contents, hasRun); first >= 0 && p.Contents[first].ID == item.ID {
		l.animesh = p.ForeignAnimations()
	}
	return l
}

func hasRun(item prim.Item) bool { return item.State != "" || item.ForeignState != "" }

// LosesAnimations reports whether a prim played animations in OpenSimulator, and has no script that
// could go on with them.
func LosesAnimations(p *prim.Prim) bool {
	return len(p.ForeignAnimations()) > 0 && !slices.ContainsFunc(p.Contents, hasRun)
}

// readOpenSimState returns nil for a script that has never run there.
func readOpenSimState(item *prim.Item, program *vm.Program, l legacy) (*saved, error) {
	from, err := opensim.Read(item.ForeignState, program)
	if from == nil {
		return nil, err
	}
	s := &saved{Owner: item.Permissions.OwnerID, Start: start{Text: l.startText}, World: memory{Animesh: l.animesh}}
	s.Script = script.Saved{Snapshot: from.Snapshot, Stopped: from.Stopped, Timer: from.Timer, TimerLeft: from.TimerLeft}
	s.World.Grant = grant{By: from.Granter, Permissions: from.Permissions}
	for _, l := range from.Listens {
		s.World.Listens, s.World.LastHandle = append(s.World.Listens, &listen{Listen: l}), max(s.World.LastHandle, l.Handle)
	}
	if from.Sensor != nil {
		s.World.Sensor = &sensor{Sensor: *from.Sensor}
	}
	return s, nil
}

// Recall gives an object what its scripts remember of a journey, from the copy that another grid
// has sent back. Nothing else of that copy is believed.
func Recall(o, returned *prim.Object) {
	for i, p := range o.Prims[:min(len(o.Prims), len(returned.Prims))] {
		for j := range p.Contents {
			item := &p.Contents[j]
			if back := returned.Prims[i].ItemNamed(item.Name); back != nil && item.IsScript() && back.AssetID == item.AssetID && back.State+back.ForeignState != "" {
				item.State, item.ForeignState, item.Stopped = unsealed(back), strings.ReplaceAll(back.ForeignState, back.ID.String(), item.ID.String()), back.Stopped
			}
		}
	}
	if data := returned.Root().Details().ScriptData; data != "" && len(data) <= maxLinkDataText {
		o.Root().EditDetails(func(d *prim.Details) { d.ScriptData = data })
	}
}
