package world

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/vm"
)

const (
	stateVersion = 1
	// maxStateBytes is above what a script at its memory limit writes.
	maxStateBytes = 32 << 20
	// stateInterval is the most of a script's memory that a crash loses.
	stateInterval = 10 * time.Second
)

// memory is what the world keeps for a script until it is reset. It is saved with the script, and
// so may come from anywhere: see restore.
type memory struct {
	Motion     motionMemory `json:"motion,omitzero"`
	Listens    []*listen    `json:"listens,omitempty"`
	LastHandle int32        `json:"last_handle,omitempty"`
	Sensor     *sensor      `json:"sensor,omitempty"`
	URLs       []uuid.UUID  `json:"urls,omitempty"`
	Animesh    []uuid.UUID  `json:"animesh,omitempty"`

	Grant grant `json:"grant,omitzero"`
	// What the script is doing to its granter.
	Keys      takenKeys            `json:"keys,omitzero"`
	Filming   bool                 `json:"filming,omitempty"` // it has set the camera
	Playing   []uuid.UUID          `json:"playing,omitempty"`
	Overrides map[string]uuid.UUID `json:"overrides,omitempty"` // by the name of a gait
}

// saved is a script's Item.State, in JSON.
type saved struct {
	Version int          `json:"version"`
	Source  uuid.UUID    `json:"source"`
	Owner   uuid.UUID    `json:"owner"`
	At      time.Time    `json:"at"`
	Start   start        `json:"start,omitzero"`
	Script  script.Saved `json:"script"`
	World   memory       `json:"world"`

	vouched int32 // see Services.vouch
}

// readState returns nil for a script that has never run.
func readState(item *prim.Item, program *vm.Program, l legacy) (*saved, error) {
	if item.State == "" && item.ForeignState != "" {
		return readOpenSimState(item, program, l)
	}
	return readOwnState(item)
}

func readOwnState(item *prim.Item) (*saved, error) {
	if item.State == "" {
		return nil, nil
	}
	state := &saved{}
	switch {
	case len(item.State) > maxStateBytes || json.Unmarshal([]byte(item.State), state) != nil:
		return nil, errors.New("its saved state cannot be read")
	case state.Version != stateVersion:
		return nil, errors.New("its state was saved by a newer version of Skerry")
	case state.Source != item.AssetID:
		return nil, nil // it has been edited since
	}
	return state, nil
}

// restore trusts nothing in the state.
func (in *instance) restore(state *saved, cause region.Cause) error {
	if cause == region.Loaded && !state.At.IsZero() {
		elapsed := in.engine.Now().Sub(state.At)
		state.Script.Pass(elapsed)
		state.World.Sensor.pass(elapsed)
	}
	if err := in.script.Restore(state.Script); err != nil {
		return err
	}
	in.LastHandle = state.World.LastHandle
	in.restoreMotion(state.World.Motion)
	in.restoreListens(state.World.Listens)
	in.setSensor(state.World.Sensor)
	if in.Animesh = state.World.Animesh[:min(len(state.World.Animesh), maxPlaying)]; len(in.Animesh) > 0 {
		if in.showAnimesh(in.prim); in.item().State == "" { // they are a legacy, which another script might get next time
			in.Ran()
		}
	}
	if cause == region.Loaded {
		in.restoreURLs(state.World.URLs)
	}
	if cause != region.Rezzed {
		in.start = start{state.Start.Number, prim.Cut(state.Start.Text, maxLineBytes)}
	}
	if state.Owner != in.owner() {
		in.early = append(in.early, changed(changedOwner))
		return nil
	}
	if in.restoreGrant(state.World.Grant, state.vouched); in.Grant.By != uuid.Nil {
		in.Keys, in.Overrides = state.World.Keys, state.World.Overrides
		maps.DeleteFunc(in.Overrides, func(name string, _ uuid.UUID) bool { return !slices.Contains(gaitNames[1:], name) })
		if cause == region.Travelled {
			in.Filming = state.World.Filming
			in.Playing = state.World.Playing[:min(len(state.World.Playing), maxPlaying)]
		}
		in.resume()
	}
	return nil
}

// writeStates brings an object's items up to date with their scripts.
func (s *Scripts) writeStates(o *prim.Object, write func(*instance)) {
	s.writeLinkData(o)
	for _, p := range o.Prims {
		for _, in := range s.in(p) {
			if in.script != nil {
				write(in)
			}
		}
	}
}

// storeState passes over a script that has not run, since loading makes up the time that has passed.
// For an attachment nothing does, so one that waits for a time is written.
func (in *instance) storeState() {
	waits := in.object().Attachment.Worn && (in.script.HasAlarm() || in.Sensor != nil)
	if in.dirty || waits || in.script.HasEvents() || len(in.Playing) > 0 {
		in.dirty = !in.writeState()
	}
}

func (in *instance) writeState() (written bool) {
	began := time.Now()
	in.stillPlaying()
	if in.Sensor != nil {
		in.Sensor.Left = max(in.Sensor.alarm.Left(), 1)
	}
	kept := in.memory
	kept.Grant.Seal = in.services.seal(in.source, in.owner(), in.Grant)
	state, err := json.Marshal(saved{stateVersion, in.source, in.owner(), in.engine.Now(), in.start, in.script.Save(), kept, 0})
	if err != nil {
		in.Complain("The script's state cannot be saved: " + err.Error() + ".")
		return false
	}
	item := in.item()
	item.State, item.ForeignState = string(state), ""
	in.script.Stored(len(state))
	in.script.Charge(time.Since(began))
	return true
}

// unsaved lists the scripts that have run since their state was written, earliest first.
type unsaved []unsavedScript

type unsavedScript struct {
	*instance
	since time.Time
}

func (u *unsaved) note(in *instance) {
	if !in.listed {
		in.listed, *u = true, append(*u, unsavedScript{in, in.engine.Now()})
	}
}

// offerStates has the region store the objects whose scripts ran a while ago.
func (s *Scripts) offerStates() {
	const mostAtOnce = 20
	for n := 0; n < mostAtOnce && len(s.unsaved) > 0 && s.tx.Now().Sub(s.unsaved[0].since) > stateInterval; n++ {
		s.offerOldest()
	}
}

func (s *Scripts) offerOldest() {
	in := s.unsaved[0].instance
	s.unsaved[0], s.unsaved, in.listed = unsavedScript{}, s.unsaved[1:], false
	if in.dirty && !in.ended {
		s.tx.ChangePrim(in.prim, region.PrimState)
	}
}
