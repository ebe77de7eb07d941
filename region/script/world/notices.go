package world

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// Viewers are those of the agents in one region. An agent that has none is passed over.
type Viewers interface {
	Show(tx *region.Tx, to uuid.UUID, notice Notice)
	// ShowAll reaches those who look in from next door too.
	ShowAll(tx *region.Tx, notice Notice)
	// Camera returns where an agent looks from, and in which direction.
	Camera(tx *region.Tx, of uuid.UUID) (mgl32.Vec3, mgl32.Quat)
	// Lens returns the height of an agent's view, in radians, and its width over its height.
	Lens(tx *region.Tx, of uuid.UUID) (angle, aspect float32)
	// CameBy says how an agent came into the region.
	CameBy(tx *region.Tx, agent uuid.UUID) travel.Means
}

func (s *Scripts) show(to uuid.UUID, notice Notice) { s.viewers.Show(s.tx, to, notice) }

// A Notice is something that a script has for one person: one of the types in this file.
type Notice interface{ notice() }

// A Speaker is the prim that a notice comes from.
type Speaker struct {
	ID, Root, Owner uuid.UUID
	Name            string
	Position        mgl32.Vec3
}

func (s *Scripts) speaker(p *prim.Prim) Speaker {
	return Speaker{p.ID, p.Object.ID(), p.Object.Owner(), p.Name, s.position(p)}
}

// A Line is chat that only its receiver hears.
type Line region.Chat

// A Problem tells an owner what went wrong with a script.
type Problem region.Chat

// An Alert is shown in a box.
type Alert string

// A Dialog offers buttons. The label of the one that is pressed is said on the channel.
type Dialog struct {
	From    Speaker
	Text    string
	Buttons []string
	Channel int32
}

// A Question asks for permissions: see Scripts.Answer.
type Question struct {
	From        Speaker
	Item        uuid.UUID
	Permissions int32
}

// A WebPage is offered to be opened.
type WebPage struct {
	From      Speaker
	Text, URL string
}

// A Place is shown on the map.
type Place struct {
	From             Speaker
	Region           string
	Position, LookAt mgl32.Vec3
	BeaconOnly       bool // the map stays closed
}

// A Wind blows all over the region, in metres a second.
type Wind mgl32.Vec2

// A Sound is played, or prepared.
type Sound struct {
	From  Speaker
	How   Playing
	ID    uuid.UUID
	Gain  float32
	Flags uint8
}

// Playing says what is done with a sound.
type Playing uint8

// The ways of playing.
const (
	Played    Playing = iota // from the prim, wherever that goes
	Triggered                // where the prim was
	Preloaded
	Adjusted // in volume
)

// Keys are taken by a script, or given back. Viewers count how often each has been taken.
type Keys struct {
	Controls      region.Controls
	Taken, Passed bool
}

// A Camera follows rules, each a CAMERA_ constant, on behalf of an object. With none, it is freed.
type Camera struct {
	Object uuid.UUID
	Rules  map[int32]float32
}

// An Animesh is all that an animated mesh plays.
type Animesh struct {
	Prim    uuid.UUID
	Playing []uuid.UUID
}

// A MediaOrder steers the player of a parcel's media. Flags has a bit for each
// PARCEL_MEDIA_COMMAND_ constant that is given.
type MediaOrder struct {
	Media          land.Media
	Loads          bool // the viewer is to be told of Media first
	Flags, Command uint32
	Time           float32
}

func (MediaOrder) notice() {}
func (Wind) notice()       {}
func (Animesh) notice()    {}
func (Line) notice()       {}
func (Problem) notice()    {}
func (Alert) notice()      {}
func (Dialog) notice()     {}
func (Question) notice()   {}
func (WebPage) notice()    {}
func (Place) notice()      {}
func (Sound) notice()      {}
func (Keys) notice()       {}
func (Camera) notice()     {}
