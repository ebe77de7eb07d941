package world

import (
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// dayFuel is the cost of unpacking each byte of a day.
const dayFuel = 15

// A skyField is one value of a sky or of water. Its kind is as in a rule's takes, or 'p' for a
// vector of two parts, or a digit for that part of an array.
type skyField struct {
	key       string
	kind      byte
	low, high float32
}

// skyRules are by the SKY_ and WATER_ constants; those for water are from firstWaterRule on.
var skyRules = map[int32][]skyField{
	0: {{"ambient", 'v', 0, 3}},
	skyClouds: {
		{"cloud_color", 'v', 0, 1}, {"cloud_shadow", 'f', 0, 1}, {"cloud_scale", 'f', 0.001, 3}, {"cloud_variance", 'f', 0, 1},
		{"cloud_scroll_rate", 'p', -50, 50}, {"cloud_pos_density1", 'v', 0, 3}, {"cloud_pos_density2", 'v', 0, 1},
	},
	4:       {{"dome_offset", 'f', 0, 1}, {"dome_radius", 'f', 1000, 2000}, {"max_y", 'f', 0, 10_000}},
	5:       {{"gamma", 'f', 0, 20}},
	6:       {{"glow", '0', 0.2, 40}, {"glow", '2', -10, 10}},
	skyMoon: {{"moon_rotation", 'r', -1, 1}, {"moon_scale", 'f', 0.25, 20}, {"moon_brightness", 'f', 0, 1}},
	10:      {{"planet_radius", 'f', 1000, 32768}, {"sky_bottom_radius", 'f', 1000, 32768}, {"sky_top_radius", 'f', 1000, 32768}},
	11:      {{"moisture_level", 'f', 0, 1}, {"droplet_radius", 'f', 5, 1000}, {"ice_level", 'f', 0, 1}},
	13:      {{"star_brightness", 'f', 0, 500}},
	skySun:  {{"sun_rotation", 'r', -1, 1}, {"sun_scale", 'f', 0.25, 20}, {"sunlight_color", 'v', 0, 3}},
	19:      {{key: "cloud_id", kind: 's'}},
	20:      {{key: "moon_id", kind: 's'}},
	21:      {{key: "sun_id", kind: 's'}},
	22:      {{"blue_density", 'v', 0, 3}, {"blue_horizon", 'v', 0, 3}},
	23:      {{"haze_density", 'f', 0, 5}, {"haze_horizon", 'f', 0, 5}, {"density_multiplier", 'f', 1e-7, 2}, {"distance_multiplier", 'f', 1e-4, 1000}},
	24:      {{"reflection_probe_ambiance", 'f', 0, 10}},
	100:     {{"blur_multiplier", 'f', -0.5, 0.5}},
	101:     {{"water_fog_color", 'v', 0, 1}, {"water_fog_density", 'f', -10, 100}, {"underwater_fog_mod", 'f', 0, 20}},
	102:     {{"fresnel_offset", 'f', 0, 1}, {"fresnel_scale", 'f', 0, 1}},
	104:     {{"normal_scale", 'v', 0, 10}},
	105:     {{"scale_above", 'f', 0, 3}, {"scale_below", 'f', 0, 3}},
	106:     {{"wave1_direction", 'p', -20, 20}, {"wave2_direction", 'p', -20, 20}},
	107:     {{key: "normal_map", kind: 's'}},
}

const (
	skyTextures, skyClouds, skyLight, skyMoon, skySun, skyTracks = 1, 2, 8, 9, 14, 15
	firstWaterRule, waterTextures, dayInfo                       = 100, 103, 200
)

func (f skyField) describe(m environment.Moment) lsl.Value {
	switch f.kind {
	case 'f':
		return lsl.Float(m.Number(f.key))
	case 'v', 'p':
		return lsl.Vector(m.Vector(f.key))
	case 'r':
		return lsl.Rotation(m.Rotation(f.key))
	case 's':
		return lsl.ID(m.Texture(f.key))
	}
	return lsl.Float(m.Vector(f.key)[f.kind-'0'])
}

func (c call) describeSky() (values lsl.List) {
	sky, now := c.skyOver(c.placed()), c.engine.Now()
	if !c.Afford(dayFuel * sky.Cycle().Size()) {
		return nil
	}
	air, water := sky.Moments(now, c.Vector(0)[2])
	for _, rule := range c.List(1) {
		code, m := rule.Int(), air
		if code >= firstWaterRule {
			m = water
		}
		if !c.Afford(10 * facesFuel) {
			return nil
		}
		described := append(lsl.ListOf(skyRules[code], func(f skyField) lsl.Value { return f.describe(m) }), derivedFromSky(code, sky, m, now)...)
		if len(described) == 0 {
			c.Complain(fmt.Sprintf("llGetEnvironment: there is no rule %d.", code))
		}
		values = append(values, described...)
	}
	return values
}

// derivedFromSky returns the values of a rule that can only be read.
func derivedFromSky(code int32, sky environment.Environment, m environment.Moment, now time.Time) lsl.List {
	usual := func(keys ...string) lsl.List {
		return lsl.ListOf(keys, func(key string) lsl.Value {
			return lsl.Bool(m.Texture(key) == uuid.Nil || asset.IsBuiltIn(m.Texture(key)))
		})
	}
	vectors := func(all ...mgl32.Vec3) lsl.List { return lsl.ListOf(all, lsl.Vector) }
	switch sun, moon := m.Lights(); code {
	case skyTextures:
		return usual("bloom_id", "halo_id", "rainbow_id")
	case waterTextures:
		return usual("normal_map", "transparent_texture")
	case skyClouds:
		return usual("cloud_id")
	case skySun:
		return append(usual("sun_id"), vectors(sun.Direction, sun.Ambient, sun.Diffuse)...)
	case skyMoon:
		return append(usual("moon_id"), vectors(moon.Direction, moon.Ambient, moon.Diffuse)...)
	case skyLight:
		if sun.Direction[2] < 0 {
			sun = moon
		}
		return vectors(sun.Direction, sun.Diffuse, m.Vector("ambient"))
	case skyTracks:
		return lsl.ListOf(sky.Altitudes[:], lsl.Float)
	case dayInfo:
		return lsl.List{lsl.Integer(sky.Length), lsl.Integer(sky.Offset), lsl.Float(float32(sky.Position(now) * float64(sky.Length)))}
	}
	return nil
}

// put reports whether the value is of the field's kind, and whether it is in range.
func (f skyField) put(c call, into llsd.Map, v lsl.Value) (status int32) {
	vector, rotation := v.Vector(), prim.Unit(v.Rotation())
	parts, letter := []float32{v.Float()}, byte('f')
	switch f.kind {
	case 's':
		into[f.key] = llsd.UUID(c.assetNamed(v.String(), asset.Texture))
		return envOK
	case 'f':
		into[f.key] = llsd.Real(parts[0])
	case 'v', 'p':
		parts, letter = vector[:2+lsl.Truth(f.kind == 'v')], 'v'
		into[f.key] = llsd.Reals(parts...)
	case 'r':
		parts, letter = nil, 'r'
		into[f.key] = llsd.Reals(rotation.V[0], rotation.V[1], rotation.V[2], rotation.W)
	default:
		whole := into.Array(f.key).Vector()
		whole[f.kind-'0'] = parts[0]
		into[f.key] = llsd.Reals(whole[:]...)
	}
	if !suits(v, letter) {
		return envBadRule
	} else if slices.ContainsFunc(parts, func(part float32) bool { return part < f.low || part > f.high }) {
		return envInvalid
	}
	return envOK
}

func (c call) overrideSky() int32 {
	air, water, parcel, track := llsd.Map{}, llsd.Map{}, c.placed(), environment.AllTracks
	for list := c.List(1); len(list) > 0; {
		fields, into := skyRules[list[0].Int()], air
		if list[0].Int() >= firstWaterRule {
			into = water
		}
		if fields == nil || len(list) <= len(fields) || !c.Afford(ruleFuel*len(fields)) {
			return envBadRule
		}
		for i, f := range fields {
			if status := f.put(c, into, list[1+i]); status != envOK {
				return status
			}
		}
		list = list[1+len(fields):]
	}
	if parcel != nil && parcel.Environment.Day == nil {
		return envNone
	}
	if height := c.Vector(0)[2]; height >= 0 {
		track = c.regionSky().TrackAt(height)
	}
	return c.changeSky(skyChange{parcel: parcel, edit: func(e *environment.Environment) error {
		if len(air)+len(water) == 0 {
			e.DropOverrides()
			return nil
		}
		return e.Override(track, air, water)
	}})
}
