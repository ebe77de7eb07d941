// Package environment is the sky, the water and the time of day of a region or parcel.
package environment

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
)

// The lengths of a day, in seconds, that viewers offer.
const (
	MinDayLength = 4 * 60 * 60
	MaxDayLength = 7 * 24 * 60 * 60
	maxDayOffset = 24 * 60 * 60
	maxAltitude  = 10_000
)

// ErrClock refuses a day's length or offset, or an altitude, that is out of range.
const ErrClock = agent.Refusal("A day lasts from 4 to 168 hours, is offset by up to 24, and changes sky below 10,000 m.")

// An Environment is a day cycle and the clock that plays it.
type Environment struct {
	// Day is nil for a region that has the default day, and for a parcel that has its region's.
	Day *Day `json:"day,omitempty"`
	// Plain is the day without what scripts have overridden in it, or nil if they have not.
	Plain  *Day  `json:"plain,omitempty"`
	Length int32 `json:"length"` // seconds
	Offset int32 `json:"offset"` // seconds added to UTC
	// Altitudes are where the three upper sky tracks begin, in metres. A parcel uses its region's.
	Altitudes [3]float32 `json:"altitudes"`
	// Version rises with each change, which is how viewers know to fetch it again.
	Version int32 `json:"version"`
}

// Default has six days in 24 hours, as viewers and OpenSimulator do.
func Default() Environment {
	return Environment{Length: MinDayLength, Offset: 16 * 60 * 60, Altitudes: [3]float32{1000, 2000, 3000}}
}

// Cycle returns the day that plays.
func (e Environment) Cycle() *Day {
	if e.Day == nil {
		return defaultDay()
	}
	return e.Day
}

// Size is the bytes that its days take.
func (e Environment) Size() int { return e.Day.Size() + e.Plain.Size() }

// Check refuses numbers that viewers could not use.
func (e Environment) Check() error {
	valid := e.Length >= MinDayLength && e.Length <= MaxDayLength && e.Offset >= 0 && e.Offset <= maxDayOffset
	for _, altitude := range e.Altitudes {
		valid = valid && altitude >= 0 && altitude <= maxAltitude
	}
	if !valid {
		return ErrClock
	}
	return nil
}

// Position is the fraction of the day that has gone by, as viewers reckon it.
func (e Environment) Position(now time.Time) float64 {
	return math.Mod(float64(now.UnixMilli())/1000+float64(e.Offset), float64(e.Length)) / float64(e.Length)
}

// Sun returns the direction of the sun as seen from the ground.
func (e Environment) Sun(now time.Time) mgl32.Vec3 { return e.Cycle().sun.at(e.Position(now)) }

// Moon is Sun for the moon.
func (e Environment) Moon(now time.Time) mgl32.Vec3 { return e.Cycle().moon.at(e.Position(now)) }

// Apply puts a sky, water or day setting on one track, or on AllTracks. No settings change nothing.
func (e *Environment) Apply(settings llsd.Map, track int) (err error) {
	if len(settings) > 0 {
		e.DropOverrides()
		e.Day, err = e.Cycle().With(settings, track)
	}
	return err
}

// Reset makes one track what it is by default. AllTracks resets the clock too.
func (e *Environment) Reset(track int) (err error) {
	if track == AllTracks {
		*e = Default()
	} else if e.Day != nil {
		e.DropOverrides()
		e.Day, err = e.Day.Without(track)
	}
	return err
}
