package environment

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
)

// hazeKeys are kept in a map of their own within a sky.
var hazeKeys = []string{"ambient", "blue_density", "blue_horizon", "haze_density", "haze_horizon", "density_multiplier", "distance_multiplier"}

const haze = "legacy_haze"

// TrackAt returns the track of skies for a height in metres.
func (e Environment) TrackAt(height float32) int {
	track := groundTrack
	for _, altitude := range e.Altitudes {
		if height >= altitude {
			track++
		}
	}
	return track
}

// playing returns the track that is seen at the height of another: the nearest at or below it that has frames.
func (all tracks) playing(track int) int {
	for track > groundTrack && len(all[track]) == 0 {
		track--
	}
	return track
}

// A Moment is the sky or the water between two of a day's frames.
type Moment struct {
	from, to llsd.Map
	share    float32
}

// Moments returns the sky at a height, and the water.
func (e Environment) Moments(now time.Time, height float32) (sky, water Moment) {
	all := tracksOf(e.Cycle().Cycle())
	at := func(keys []key) Moment {
		from, to, share := between(keys, func(k key) float64 { return k.position }, e.Position(now))
		return Moment{from.frame, to.frame, share}
	}
	return at(all[all.playing(e.TrackAt(height))]), at(all[waterTrack])
}

func valueIn(frame llsd.Map, name string) llsd.Value {
	if value, has := frame.Map(haze)[name]; has {
		return value
	}
	return frame[name]
}

// Number returns a setting, or zero if the frames lack it, as do the methods that follow.
func (m Moment) Number(name string) float32 {
	from, to := float32(llsd.AsReal(valueIn(m.from, name))), float32(llsd.AsReal(valueIn(m.to, name)))
	return from + (to-from)*m.share
}

func (m Moment) Vector(name string) (v mgl32.Vec3) {
	from, to := llsd.AsArray(valueIn(m.from, name)), llsd.AsArray(valueIn(m.to, name))
	for i := range v {
		v[i] = from.Float(i) + (to.Float(i)-from.Float(i))*m.share
	}
	return v
}

func (m Moment) Rotation(name string) mgl32.Quat {
	return turnBetween(rotationOf(m.from.Array(name)), rotationOf(m.to.Array(name)), m.share)
}

func (m Moment) Texture(name string) uuid.UUID { return m.from.UUID(name) }

// A Light is what the sun or the moon gives, as viewers reckon it.
type Light struct{ Direction, Ambient, Diffuse mgl32.Vec3 }

// Lights returns those of a sky.
func (m Moment) Lights() (sun, moon Light) {
	east := mgl32.Vec3{1, 0, 0}
	sun.Direction, moon.Direction = m.Rotation("sun_rotation").Rotate(east), m.Rotation("moon_rotation").Rotate(east)
	elevation, brightness := sun.Direction[2], m.Number("moon_brightness")
	if elevation < 0 {
		elevation = moon.Direction[2]
	}
	if moon.Direction[2] < 0 {
		brightness = 0.001
	}
	depth, mist, slant := m.Number("density_multiplier")*m.Number("max_y"), m.Number("haze_density"), 1/max(mgl32.Abs(elevation), 1e-6)
	for i, blue := range m.Vector("blue_density") {
		ambient := m.Vector("ambient")[i]
		sun.Ambient[i] = ambient + (1-ambient)*m.Number("cloud_shadow")/2
		sun.Diffuse[i] = m.Vector("sunlight_color")[i] * float32(math.Exp(float64(-depth*((blue+mist/4)*slant+blue+mist))))
	}
	moon.Ambient, moon.Diffuse = mgl32.Vec3{0.66, 0.66, 1.2}.Mul(0.0125), sun.Diffuse.Mul(brightness)
	return sun, moon
}

// Override puts settings in each frame of water, and others in each sky of a track or of AllTracks.
func (e *Environment) Override(track int, sky, water llsd.Map) error {
	cycle := e.Cycle().Cycle()
	all := tracksOf(cycle)
	for _, k := range all[waterTrack] {
		maps.Copy(k.frame, water)
	}
	for t := groundTrack; t < trackCount; t++ {
		if track != AllTracks && t != all.playing(track) {
			continue
		}
		for _, k := range all[t] {
			for name, value := range sky {
				if into := k.frame.Map(haze); into != nil && slices.Contains(hazeKeys, name) {
					into[name] = value
				} else {
					k.frame[name] = value
				}
			}
		}
	}
	day, err := all.day(cycle.Text("name"), cycle.Int("flags"))
	if err == nil {
		e.Plain, e.Day = cmp.Or(e.Plain, e.Cycle()), day
	}
	return err
}

// DropOverrides undoes each Override. So does a change of the day.
func (e *Environment) DropOverrides() { e.Day, e.Plain = cmp.Or(e.Plain, e.Day), nil }
