package world

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	maxSensed      = 16
	maxSensorRange = 96 // metres
	leastSweepGap  = 100 * time.Millisecond
	// sweepSlice is how long repeating sensors may take of one tick. The rest wait their turn.
	sweepSlice = 2 * time.Millisecond
)

type sensor struct {
	script.Sensor
	// Left is the time until the next sweep as of the last save, or zero for a whole interval.
	Left time.Duration `json:"left,omitempty"`

	owner *instance
	alarm *script.Alarm
}

func (s *sensor) pass(elapsed time.Duration) {
	if s != nil && elapsed > 0 {
		s.Left = max(cmp.Or(s.Left, s.Interval)-elapsed, 1)
	}
}

func defineSensors(l functions) {
	asked := func(c call) *sensor {
		return &sensor{Sensor: script.Sensor{Name: c.Text(0), ID: c.ID(1), Kinds: c.Int(2), Range: c.Float(3), Arc: c.Float(4)}}
	}
	l.Void("llSensor", func(c call) {
		event, fuel := c.sweep(asked(c))
		c.Burn(fuel)
		c.post(event)
	})
	l.Void("llSensorRepeat", func(c call) {
		wanted := asked(c)
		wanted.Interval = script.Seconds(c.Float(5))
		c.setSensor(wanted)
	})
	l.Void("llSensorRemove", func(c call) { c.setSensor(nil) })
}

// setSensor replaces the sensor that repeats.
func (in *instance) setSensor(s *sensor) {
	if in.Sensor != nil {
		in.Sensor.alarm.Cancel()
	}
	if in.Sensor = nil; s == nil || s.Interval <= 0 || !prim.Finite(s.Range, s.Arc) {
		return
	}
	s.Name, s.Interval, s.owner = prim.Cut(s.Name, maxChatBytes), max(s.Interval, leastSweepGap), in
	s.alarm = in.engine.NewAlarm(func() { in.sweeps = append(in.sweeps, s) })
	s.alarm.Set(min(cmp.Or(s.Left, s.Interval), s.Interval))
	in.Sensor = s
}

func (s *Scripts) runSweeps() {
	for began := time.Now(); len(s.sweeps) > 0 && time.Since(began) < sweepSlice; s.sweeps = s.sweeps[1:] {
		due, start := s.sweeps[0], time.Now()
		if in := due.owner; in.Sensor == due {
			due.alarm.Repeat(due.Interval)
			if in.script.Running() && !in.barred[in] {
				event, _ := in.sweep(due)
				in.script.PostOnce(event)
				in.script.Charge(time.Since(start))
			}
		}
	}
}

// sweep returns the event that tells what is sensed, and the work that it took.
func (in *instance) sweep(s *sensor) (_ script.Event, fuel int) {
	from, rotation := in.pose(in.prim)
	reach, ahead := min(s.Range, maxSensorRange), rotation.Rotate(mgl32.Vec3{1, 0, 0})
	leastCosine := float32(math.Cos(float64(s.Arc)))
	var found []script.Detected
	distance := func(d script.Detected) float32 { return d.Position.Sub(from).LenSqr() }
	// consider passes over what could not be among the nearest, before it has it described.
	consider := func(id uuid.UUID, at mgl32.Vec3, describe func() (script.Detected, bool)) {
		fuel += 20
		offset := at.Sub(from)
		if s.ID != uuid.Nil && s.ID != id || !(offset.Len() <= reach) || s.Arc < math.Pi && offset.Dot(ahead) < leastCosine*offset.Len() ||
			len(found) == maxSensed && offset.LenSqr() >= distance(found[maxSensed-1]) {
			return
		}
		if d, wanted := describe(); wanted {
			i, _ := slices.BinarySearchFunc(found, offset.LenSqr(), func(d script.Detected, far float32) int { return cmp.Compare(distance(d), far) })
			found = slices.Insert(found, i, d)
			found = found[:min(len(found), maxSensed)]
		}
	}
	for _, a := range in.tx.Avatars() {
		if s.Kinds&(kindAgent|kindByUsername|kindNPC) != 0 && a != in.tx.Wearer(in.object()) {
			consider(a.ID, a.Position(), func() (script.Detected, bool) {
				d := in.detectAvatar(a)
				return d, s.wantsAvatar(d, a)
			})
		}
	}
	if s.Kinds&(kindActive|kindPassive|kindScripted) != 0 && reach > 0 {
		for o := range in.tx.ObjectsWithin(prim.Around(from, reach)) {
			if o != in.object() && (s.Name == "" || s.Name == o.Root().Name) {
				consider(o.ID(), o.Position, func() (script.Detected, bool) {
					d := in.detectObject(o)
					return d, s.wantsObject(d.Type)
				})
			}
		}
	}
	if found == nil {
		return script.NewEvent(lsl.NoSensor), fuel
	}
	return script.Detection(lsl.Sensor, found...), fuel
}

func (s *sensor) wantsAvatar(d script.Detected, a *region.Avatar) bool {
	kinds := s.Kinds
	if kinds&kindByUsername != 0 {
		kinds |= kindAgent
	}
	return d.Type&kinds&(kindAgent|kindNPC) != 0 && (s.Name == "" || s.Name == d.Name || s.Name == username(a.Identity))
}

// wantsObject counts a scripted object as active, too.
func (s *sensor) wantsObject(kind int32) bool {
	if kind&kindScripted != 0 {
		kind |= kindActive
	}
	return s.Kinds&kind != 0
}
