package land

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region/environment"
)

// ParcelFlags are a parcel's switches, with the bits that viewers use. Others are only kept.
type ParcelFlags uint32

// The switches that the server acts on or sets.
const (
	AllowFly              ParcelFlags = 1 << 0
	AllowScripts          ParcelFlags = 1 << 1
	ForSale               ParcelFlags = 1 << 2
	AllowLandmark         ParcelFlags = 1 << 3
	AllowTerraform        ParcelFlags = 1 << 4
	AllowBuilding         ParcelFlags = 1 << 6
	GroupOnly             ParcelFlags = 1 << 8
	ListedOnly            ParcelFlags = 1 << 9
	UseBanList            ParcelFlags = 1 << 10
	sellPasses            ParcelFlags = 1 << 11 // never set
	InSearch              ParcelFlags = 1 << 12
	AllowDeed             ParcelFlags = 1 << 13
	SoundStaysLocal       ParcelFlags = 1 << 15
	sellWithObjects       ParcelFlags = 1<<7 | 1<<16 // never set
	NoPushing             ParcelFlags = 1 << 21
	AllowGroupScripts     ParcelFlags = 1 << 25
	AllowGroupBuilding    ParcelFlags = 1 << 26
	AllowObjectEntry      ParcelFlags = 1 << 27
	AllowGroupObjectEntry ParcelFlags = 1 << 28
	vetVisitors           ParcelFlags = 1<<22 | 1<<31 // by payment details or age, which the grid does not know
)

// Landing says where teleports to a parcel end.
type Landing uint8

// The kinds of landing, as viewers number them.
const (
	LandingBlocked Landing = iota
	LandingAtPoint
	LandingAnywhere
)

const (
	// MaxParcelList is the length of a parcel's access list and of its ban list, as in viewers.
	MaxParcelList = 300
	maxName       = 63  // characters
	maxText       = 255 // characters of a description or an address
	maxAutoReturn = 7 * 24 * 60
)

// Why a change to a parcel is refused.
const (
	ErrNoParcel     = agent.Refusal("That parcel no longer exists.")
	ErrNotYourLand  = agent.Refusal("You do not own that land.")
	ErrAddress      = agent.Refusal("A music or media address must start with http:// or https:// and have at most 255 characters.")
	ErrLandingPoint = agent.Refusal("The landing point must be on the parcel.")
	ErrListFull     = agent.Refusal("That list is full.")
	ErrPrice        = agent.Refusal("This grid has no money, so land is sold at a price of 0.")
	ErrNotForSale   = agent.Refusal("That parcel is not for sale to you.")
)

// A Parcel is a set of plots with one owner.
type Parcel struct {
	ID      int32     `json:"-"` // within the region
	Area    int32     `json:"-"` // square metres
	Bounds  Rect      `json:"-"`
	Owner   uuid.UUID `json:"owner"`
	Claimed int64     `json:"claimed"` // Unix seconds
	Options
	// AutoReturn is the minutes after which others' objects go back to them; 0 is never.
	AutoReturn  int32                   `json:"auto_return"`
	Allowed     []Entry                 `json:"allowed"`
	Banned      []Entry                 `json:"banned"`
	Environment environment.Environment `json:"environment"`
}

// Options are what an owner sets in the viewer's About Land window.
type Options struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	Flags       ParcelFlags `json:"flags"`
	Group       uuid.UUID   `json:"group"` // which is also the owner once the parcel is deeded
	Category    uint8       `json:"category"`
	Snapshot    uuid.UUID   `json:"snapshot"`
	Price       int32       `json:"-"`     // only 0 is accepted
	Buyer       uuid.UUID   `json:"buyer"` // the only one who may buy it; nil for anyone
	MusicURL    string      `json:"music_url"`
	Media       Media       `json:"media"`
	HidesMedia  bool        `json:"hides_media,omitempty"` // viewers on the parcel then play only the media on its own prims
	Landing     Landing     `json:"landing"`
	Point       mgl32.Vec3  `json:"landing_point"` // zero if there is none
	LookAt      mgl32.Vec3  `json:"landing_look_at"`
}

// Media plays in viewers on every face that has its texture.
type Media struct {
	URL         string    `json:"url"`
	Type        string    `json:"type"`
	Description string    `json:"description"`
	Texture     uuid.UUID `json:"texture"`
	Width       int32     `json:"width"`
	Height      int32     `json:"height"`
	AutoScale   bool      `json:"auto_scale"`
	Loop        bool      `json:"loop"`
}

func newParcel(id int32, name string, owner uuid.UUID) *Parcel {
	return &Parcel{
		ID: id, Owner: owner, Environment: environment.Default(),
		Options: Options{
			Name: name, Flags: AllowFly | AllowScripts | AllowGroupScripts | AllowLandmark | UseBanList | AllowObjectEntry | AllowGroupObjectEntry,
			Landing: LandingAnywhere, Media: Media{Type: "none/none"},
		},
	}
}

// Governed returns a parcel, if it Empowers someone.
func (l *Land) Governed(who agent.Identity, id int32, powers agent.Powers) (*Parcel, error) {
	p := l.Parcel(id)
	if p == nil {
		return nil, ErrNoParcel
	} else if !l.Empowers(who, p, powers) {
		return nil, ErrNotYourLand
	}
	return p, nil
}

// Change returns the draft's own copy of a parcel, if that Empowers its author.
func (d Draft) Change(id int32, powers agent.Powers) (*Parcel, error) {
	p, err := d.Governed(d.By, id, powers)
	if err != nil {
		return nil, err
	}
	return d.own(p), nil
}

// SetOptions lets edit alter a parcel's options.
func (d Draft) SetOptions(id int32, edit func(*Options)) error {
	p, err := d.Change(id, optionPowers)
	if err != nil {
		return err
	}
	o := p.Options
	edit(&o)
	o = d.permitted(p, o)
	o.Flags &^= sellPasses | sellWithObjects
	o.MusicURL, o.Media.URL = strings.TrimSpace(o.MusicURL), strings.TrimSpace(o.Media.URL)
	switch sale := o.Flags&ForSale != 0; {
	case o.Group != p.Group && o.Group != uuid.Nil && !d.By.InGroup(o.Group):
		return ErrNotYourGroup
	case !playable(o.MusicURL) || !playable(o.Media.URL):
		return ErrAddress
	case o.Point != (mgl32.Vec3{}) && !d.covers(p, o.Point) || !(o.LookAt.Len() < 1e6):
		return ErrLandingPoint
	case o.Flags&^p.Flags&vetVisitors != 0:
		return ErrVetting
	case sale && o.Price != 0:
		return ErrPrice
	case sale && p.Flags&ForSale == 0 && d.Estate.Flags&BlockResale != 0 && !d.Manages(d.By):
		return ErrEstateForbids
	}
	o.Name, o.Description = cut(o.Name, maxName), cut(o.Description, maxText)
	o.Media.Type, o.Media.Description = cut(o.Media.Type, maxName), cut(o.Media.Description, maxText)
	o.Landing, o.Price = min(o.Landing, LandingAnywhere), 0
	if d.Estate.Flags&AllowClosedParcels == 0 && !d.Manages(d.By) {
		o.Flags &^= (GroupOnly | ListedOnly) &^ p.Flags
	}
	p.Options = o
	return nil
}

func (l *Land) covers(p *Parcel, point mgl32.Vec3) bool {
	return l.Region.Holds(point) && mgl32.Abs(point[2]) < 1e5 && l.At(point).ID == p.ID
}

// Check refuses media that viewers must not be told to play.
func (m Media) Check() error {
	if !playable(m.URL) {
		return ErrAddress
	}
	return nil
}

// playable refuses what would have visitors' viewers open their own files or run a script.
func playable(address string) bool {
	parsed, err := url.Parse(address)
	return address == "" ||
		err == nil && len(address) <= maxText && slices.Contains([]string{"http", "https", "rtsp"}, parsed.Scheme)
}

func cut(text string, characters int) string {
	return fmt.Sprintf("%.*s", characters, strings.ReplaceAll(text, "\x00", ""))
}

// SetAutoReturn sets the minutes for which others' objects may stay on a parcel; 0 is for ever.
func (d Draft) SetAutoReturn(id, minutes int32) error {
	p, err := d.Change(id, agent.MaySetLandOptions)
	if err == nil {
		p.AutoReturn = min(max(minutes, 0), maxAutoReturn)
	}
	return err
}
