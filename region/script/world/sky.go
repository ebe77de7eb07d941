package world

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The ENV_ constants.
const envOK, envNone, envBadRule, envInvalid, envForbidden = 1, -3, -5, -6, -9

// windInterval is how long the wind keeps steady.
const windInterval = 20 * time.Second

func (c call) regionSky() environment.Environment { return c.tx.Land().Estate.Environment }

func (c call) skyOver(p *land.Parcel) environment.Environment {
	sky := c.regionSky()
	if p != nil && c.tx.Land().HasOwnSky(p) {
		sky.Day, sky.Length, sky.Offset = p.Environment.Day, p.Environment.Length, p.Environment.Offset
	}
	return sky
}

func defineSkies(l functions) {
	for infix, sky := range map[string]func(call) environment.Environment{"": func(c call) environment.Environment { return c.skyOver(c.parcel()) }, "Region": call.regionSky} {
		prefix, share := "llGet"+infix, func(c call) float64 { return sky(c).Position(c.engine.Now()) }
		l.Int(prefix+"DayLength", func(c call) int32 { return sky(c).Length })
		l.Int(prefix+"DayOffset", func(c call) int32 { return sky(c).Offset })
		l.Float(prefix+"TimeOfDay", func(c call) float32 { return float32(share(c) * float64(sky(c).Length)) })
		for name, body := range map[string]func(environment.Environment, time.Time) mgl32.Vec3{
			"Sun": environment.Environment.Sun, "Moon": environment.Environment.Moon,
		} {
			direction := func(c call) mgl32.Vec3 { c.Burn(facesFuel); return body(sky(c), c.engine.Now()) }
			l.Vector(prefix+name+"Direction", direction)
			l.Rotation(prefix+name+"Rotation", func(c call) mgl32.Quat { return mgl32.QuatBetweenVectors(mgl32.Vec3{1, 0, 0}, direction(c)) })
		}
		const day = 24 * 60 * 60
		l.Float("osGetApparent"+infix+"Time", func(c call) float32 { return float32(day * share(c)) })
		l.Text("osGetApparent"+infix+"TimeString", func(c call) string {
			return time.Unix(int64(day*share(c)), 0).UTC().Format([...]string{"3:04:05 PM", time.TimeOnly}[lsl.Truth(c.Bool(0))])
		})
	}
	l.Float("osGetCurrentSunHour", func(c call) float32 { return 24 * float32(c.regionSky().Position(c.engine.Now())) })
	l.Vector("llWind", func(c call) mgl32.Vec3 { return mgl32.Vec2(c.wind()).Vec3(0) })
	l.List("llGetEnvironment", call.describeSky)
	l.Int("llSetEnvironment", call.overrideSky)
	defineSkyChanges(l)
}

// wind veers and freshens slowly, and is the same in every region, so that boats cross borders with it.
func (s *Scripts) wind() Wind {
	minutes := float64(s.tx.Now().Truncate(windInterval).Unix()) / 60
	sin, cos := math.Sincos(math.Sin(minutes/47)*2 + math.Sin(minutes/5)/3)
	speed := 4 + 2*math.Sin(minutes/13) + math.Sin(minutes*1.7)
	return Wind{float32(speed * cos), float32(speed * sin)}
}

// blow tells viewers of each change in the wind.
func (s *Scripts) blow() {
	if period := s.tx.Now().Truncate(windInterval); !period.Equal(s.blownAt) {
		s.blownAt = period
		s.viewers.ShowAll(s.tx, s.wind())
	}
}

// placed returns the parcel at the position in the first argument, or nil if that means the region.
func (c call) placed() *land.Parcel {
	if at := finitePoint(c.Vector(0)); at[0] >= 0 || at[1] >= 0 {
		return c.tx.Land().At(at)
	}
	return nil
}

// A skyChange is made to a parcel's environment or, if that is nil, to the region's.
type skyChange struct {
	parcel   *land.Parcel
	settings string // the name or key of a setting to put on the track, or blank
	track    int
	edit     func(*environment.Environment) error // follows that
}

func defineSkyChanges(l functions) {
	l.Int("llReplaceEnvironment", func(c call) int32 {
		track, length, offset, resets := int(c.Int(2)), c.Int(3), c.Int(4), c.Text(1) == "" || c.Text(1) == lsl.NullKey
		return c.changeSky(skyChange{c.placed(), c.Text(1), track, func(e *environment.Environment) (err error) {
			if resets {
				err = e.Reset(track)
			}
			if length != -1 {
				e.Length = length
			}
			if offset != -1 {
				e.Offset = dayOffset(offset)
			}
			return err
		}})
	})
	// OpenSimulator has other numbers for the failures.
	asOpenSim := func(status int32) int32 {
		return cmp.Or(map[int32]int32{envForbidden: -3, envNone: -4, envInvalid: -5}[status], status)
	}
	l.Int("osReplaceParcelEnvironment", func(c call) int32 {
		return asOpenSim(c.changeSky(skyChange{c.parcel(), c.Text(1), environment.AllTracks, func(*environment.Environment) error { return nil }}))
	})
	l.Int("osReplaceRegionEnvironment", func(c call) int32 {
		hours, offset, altitudes := c.Float(2), c.Float(3), [3]float32{c.Float(4), c.Float(5), c.Float(6)}
		return asOpenSim(c.changeSky(skyChange{nil, c.Text(1), environment.AllTracks, func(e *environment.Environment) error {
			if hours >= 4 {
				e.Length = scaled(hours, 4, 168, 3600)
			}
			if mgl32.Abs(offset) <= 11.5 {
				e.Offset = dayOffset(int32(offset * 3600))
			}
			for i, altitude := range altitudes {
				if altitude > 0 {
					e.Altitudes[i] = altitude
				}
			}
			slices.Sort(e.Altitudes[:])
			return nil
		}}))
	})
	l.Int("osResetEnvironment", func(c call) int32 {
		change := skyChange{edit: func(e *environment.Environment) error { return e.Reset(environment.AllTracks) }}
		if c.Int(0) > 0 {
			change.parcel = c.parcel()
		}
		return asOpenSim(c.changeSky(change))
	})
}

// dayOffset takes one that is negative, as viewers show it, to the one that is stored.
func dayOffset(seconds int32) int32 { return seconds + 24*60*60*lsl.Truth(seconds < 0) }

// changeSky returns one of the ENV_ constants.
func (c call) changeSky(change skyChange) int32 {
	id, parcel, by, services := c.assetNamed(change.settings, asset.Settings), int32(land.WholeRegion), c.tx.Identify(c.owner()), c.services
	if change.parcel != nil {
		parcel = change.parcel.ID
	}
	if id == uuid.Nil && change.settings != "" && change.settings != lsl.NullKey {
		return envNone
	}
	return c.reckon(writing, func(ctx context.Context, g Grid, r *region.Region) (lsl.Value, error) {
		var settings llsd.Map
		if id != uuid.Nil {
			data, _ := services.read(ctx, r, id, asset.Settings)
			value, _ := llsd.Parse(data)
			if settings = llsd.AsMap(value); len(settings) == 0 {
				return lsl.Integer(envNone), nil
			}
		}
		return landStatus(g.EditLand(ctx, r, by, func(d land.Draft) error {
			return d.SetEnvironment(parcel, func(e *environment.Environment) error {
				if err := e.Apply(settings, change.track); err != nil {
					return err
				}
				return change.edit(e)
			})
		}))
	}).Int()
}

// landStatus turns a refusal into one of the ENV_ constants.
func landStatus(err error) (lsl.Value, error) {
	switch _, refused := agent.Explain(err); {
	case err == nil:
		return lsl.Integer(envOK), nil
	case errors.Is(err, land.ErrNotManager) || errors.Is(err, land.ErrNotYourLand):
		return lsl.Integer(envForbidden), nil
	case refused:
		return lsl.Integer(envInvalid), nil
	}
	return lsl.Integer(envInvalid), err
}
