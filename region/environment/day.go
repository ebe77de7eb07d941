package environment

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/llsd"
)

// A day has a track of water frames, one of skies at ground level, and three of skies higher up.
const (
	waterTrack  = 0
	groundTrack = 1
	trackCount  = 5

	// AllTracks asks With to change the whole day.
	AllTracks = -1
	// MaxDayBytes bounds a day in its stored form. Viewers allow 56 frames of about 2 kB.
	MaxDayBytes = 256 << 10
	maxName     = 63 // characters

	// restrictions are the flags for no copy, no modify and no transfer, which viewers obey.
	restrictions = 1<<0 | 1<<1 | 1<<2
)

// Why a day is refused.
const (
	ErrIncomplete = agent.Refusal("A day cycle needs water and a sky at ground level, and each key must name a frame of its track's kind.")
	ErrTooLarge   = agent.Refusal("That day cycle is larger than 256 KiB.")
	ErrTooDeep    = agent.Refusal("Those settings are nested too deep.")
	ErrTrack      = agent.Refusal("Those settings do not fit that track.")
)

// A Day is a day cycle that viewers can play. It never changes.
type Day struct {
	notation  string
	sun, moon orbit
}

// An orbit is where the sun or the moon stands through a day, by position.
type orbit []orbitKey

type orbitKey struct {
	position float64
	rotation mgl32.Quat
}

// A key is a frame and the fraction of the day at which it shows.
type key struct {
	position float64
	frame    llsd.Map
}

type tracks [trackCount][]key

var defaultDay = sync.OnceValue(func() *Day {
	day, err := NewDay(content.DefaultDay())
	if err != nil {
		panic(err)
	}
	return day
})

// NewDay checks a day cycle in the viewer's form. It keeps each frame whole, known keys or not.
func NewDay(cycle llsd.Map) (*Day, error) {
	return tracksOf(cycle).day(cycle.Text("name"), cycle.Int("flags"))
}

func tracksOf(cycle llsd.Map) (all tracks) {
	for i := range all {
		for _, value := range llsd.AsArray(cycle.Array("tracks").At(i)) {
			k := llsd.AsMap(value)
			all[i] = append(all[i], key{k.Real("key_keyframe"), cycle.Map("frames").Map(k.Text("key_name"))})
		}
	}
	return all
}

func kindOfTrack(track int) string {
	if track == waterTrack {
		return "water"
	}
	return "sky"
}

func (all tracks) day(name string, flags int32) (*Day, error) {
	if len(all[waterTrack]) == 0 || len(all[groundTrack]) == 0 {
		return nil, ErrIncomplete
	}
	day, frames, lists, size := &Day{}, llsd.Map{}, make(llsd.Array, trackCount), 0
	for track, keys := range all {
		slices.SortStableFunc(keys, func(a, b key) int { return cmp.Compare(a.position, b.position) })
		list := llsd.Array{}
		for _, k := range keys {
			if within := k.position >= 0 && k.position <= 1; !within || k.frame.Text("type") != kindOfTrack(track) {
				return nil, ErrIncomplete
			}
			if size += len(llsd.AppendNotation(nil, k.frame)) + 64; size > MaxDayBytes {
				return nil, ErrTooLarge
			}
			label := strconv.Itoa(len(frames))
			frames[label] = k.frame
			list = append(list, llsd.Map{"key_name": llsd.String(label), "key_keyframe": llsd.Real(k.position)})
			if track == groundTrack {
				day.sun = append(day.sun, orbitKey{k.position, rotationOf(k.frame.Array("sun_rotation"))})
				day.moon = append(day.moon, orbitKey{k.position, rotationOf(k.frame.Array("moon_rotation"))})
			}
		}
		lists[track] = list
	}
	cycle := llsd.Map{
		"type": llsd.String("daycycle"), "name": llsd.String(fmt.Sprintf("%.*s", maxName, name)), "frames": frames, "tracks": lists,
	}
	if flags &= restrictions; flags != 0 {
		cycle["flags"] = llsd.Integer(flags)
	}
	day.notation = string(llsd.AppendNotation(nil, cycle))
	if _, err := llsd.ParseNotation([]byte(day.notation)); err != nil { // a frame lies deeper here than in its asset
		return nil, ErrTooDeep
	}
	return day, nil
}

func rotationOf(parts llsd.Array) mgl32.Quat {
	q := mgl32.Quat{V: parts.Vector(), W: parts.Float(3)}
	if length := q.Len(); length > 0.5 && length < 2 {
		return q.Normalize()
	}
	return mgl32.QuatIdent()
}

// Cycle returns the day in the viewer's form, for the caller to keep.
func (d *Day) Cycle() llsd.Map {
	cycle, _ := llsd.ParseNotation([]byte(d.notation)) // we wrote it
	return llsd.AsMap(cycle)
}

// Size is the bytes that the day takes. A nil day takes none.
func (d *Day) Size() int {
	if d == nil {
		return 0
	}
	return len(d.notation)
}

// With returns the day with a sky, water or day setting applied to one track, or to AllTracks.
// Its restrictions add up until a whole day replaces it.
func (d *Day) With(settings llsd.Map, track int) (*Day, error) {
	cycle := d.Cycle()
	all, flags, kind := tracksOf(cycle), cycle.Int("flags"), settings.Text("type")
	switch {
	case track < AllTracks || track >= trackCount:
		return nil, ErrTrack
	case kind == "daycycle" && track == AllTracks:
		all, flags = tracksOf(settings), 0
	case kind == "daycycle":
		theirs := tracksOf(settings)
		if all[track] = theirs[track]; len(all[track]) == 0 {
			all[track] = theirs[groundTrack]
		}
	case kind == "water" && track <= waterTrack:
		all[waterTrack] = []key{{0, settings}}
	case kind == "sky" && track == AllTracks:
		all = tracks{waterTrack: all[waterTrack], groundTrack: {{0, settings}}}
	case kind == "sky" && track != waterTrack:
		all[track] = []key{{0, settings}}
	default:
		return nil, ErrTrack
	}
	return all.day(settings.Text("name"), flags|settings.Int("flags"))
}

// Without returns the day with one track as it is in the default day.
func (d *Day) Without(track int) (*Day, error) {
	if track < 0 || track >= trackCount {
		return nil, ErrTrack
	}
	cycle := d.Cycle()
	all := tracksOf(cycle)
	all[track] = tracksOf(defaultDay().Cycle())[track]
	return all.day(cycle.Text("name"), cycle.Int("flags"))
}

func (o orbit) at(position float64) mgl32.Vec3 {
	from, to, share := between(o, func(k orbitKey) float64 { return k.position }, position)
	return turnBetween(from.rotation, to.rotation, share).Rotate(mgl32.Vec3{1, 0, 0})
}

// between returns the keys on either side of a position in the day, and how far it is from one to the other.
func between[K any](keys []K, positionOf func(K) float64, position float64) (from, to K, share float32) {
	next, _ := slices.BinarySearchFunc(keys, position, func(k K, p float64) int { return cmp.Compare(positionOf(k), p) })
	from, to = keys[(next+len(keys)-1)%len(keys)], keys[next%len(keys)]
	start, end := positionOf(from), positionOf(to)
	if next == 0 {
		start--
	} else if next == len(keys) {
		end++
	}
	return from, to, float32((position - start) / max(end-start, 1e-9))
}

// turnBetween goes the short way round.
func turnBetween(from, to mgl32.Quat, share float32) mgl32.Quat {
	if from.Dot(to) < 0 {
		to = to.Scale(-1)
	}
	return mgl32.QuatSlerp(from, to, share)
}

// MarshalText gives the stored form, which is LLSD notation.
func (d *Day) MarshalText() ([]byte, error) { return []byte(d.notation), nil }

// UnmarshalText reads the stored form.
func (d *Day) UnmarshalText(text []byte) error {
	cycle, err := llsd.ParseNotation(text)
	if err != nil {
		return err
	}
	day, err := NewDay(llsd.AsMap(cycle))
	if err == nil {
		*d = *day
	}
	return err
}
