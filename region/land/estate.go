package land

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/terrain"
)

// RegionFlags are a region's switches, with the bits that viewers use.
type RegionFlags uint32

// The switches.
const (
	AllowDamage         RegionFlags = 1 << 0
	AllowLandmarks      RegionFlags = 1 << 1
	AllowSetHome        RegionFlags = 1 << 2
	AllowClosedParcels  RegionFlags = 1 << 5
	BlockTerraform      RegionFlags = 1 << 6
	BlockResale         RegionFlags = 1 << 7
	AllowParcelSkies    RegionFlags = 1 << 9
	SkipCollisions      RegionFlags = 1 << 12
	SkipScripts         RegionFlags = 1 << 13
	SkipPhysics         RegionFlags = 1 << 14
	Public              RegionFlags = 1 << 15
	BlockFly            RegionFlags = 1 << 19
	AllowDirectTeleport RegionFlags = 1 << 20
	RestrictPushing     RegionFlags = 1 << 22
	AllowParcelChanges  RegionFlags = 1 << 26
)

// Maturity is a region's rating, as viewers number it.
type Maturity uint8

// The ratings.
const (
	General  Maturity = 13
	Moderate Maturity = 21
	Adult    Maturity = 42
)

// The limits of an estate.
const (
	MaxManagers   = 20
	MaxEstateList = 5000 // allowed people, and banned people
	MaxAgents     = 10_000
	maxPrimBonus  = 10
)

// Why a change to an estate is refused.
const (
	ErrNotManager    = agent.Refusal("Only this estate's owner and managers may do that.")
	ErrNotOwner      = agent.Refusal("Only this estate's owner may do that.")
	ErrEstateForbids = agent.Refusal("This estate does not allow that.")
	ErrBanManager    = agent.Refusal("The estate's owner and managers cannot be banned.")
	ErrVetting       = agent.Refusal("This grid cannot tell who is an adult, has payment details or is a bot. Use an access list instead.")
	ErrSetting       = agent.Refusal("One of those settings is out of range.")
)

// An Estate is the settings of a whole region. Each region is an estate of its own.
type Estate struct {
	Name       string      `json:"name"`
	Flags      RegionFlags `json:"flags"`
	Maturity   Maturity    `json:"maturity"`
	AgentLimit int32       `json:"agent_limit"`
	// PrimBonus multiplies each parcel's share of the region's prims.
	PrimBonus float32 `json:"prim_bonus"`

	WaterHeight float32 `json:"water_height"`
	// RaiseLimit and LowerLimit are how far, in metres, residents may move the baked ground.
	RaiseLimit float32 `json:"raise_limit"`
	LowerLimit float32 `json:"lower_limit"` // zero or negative
	// Textures cover the ground from low to high.
	Textures [4]uuid.UUID `json:"textures"`
	// Bands are for the south-west, north-west, south-east and north-east corners.
	Bands       [4]Band                 `json:"bands"`
	Environment environment.Environment `json:"environment"`

	Telehub Telehub `json:"telehub,omitzero"`

	Covenant     uuid.UUID   `json:"covenant"` // a notecard's asset
	CovenantTime int64       `json:"covenant_time"`
	Managers     []uuid.UUID `json:"managers"`
	Allowed      []uuid.UUID `json:"allowed"`
	Groups       []uuid.UUID `json:"groups"` // whose members are allowed
	Banned       []Ban       `json:"banned"`
}

// A Band spreads the four textures over Range metres of height, upwards from Start.
type Band struct {
	Start float32 `json:"start"`
	Range float32 `json:"range"`
}

// Ground is all that an estate decides of how its ground and water look.
type Ground struct {
	WaterHeight float32
	Textures    [4]uuid.UUID
	Bands       [4]Band
}

// Ground returns that part of the settings.
func (e *Estate) Ground() Ground { return Ground{e.WaterHeight, e.Textures, e.Bands} }

// A Ban keeps someone out of an estate.
type Ban struct {
	Agent uuid.UUID `json:"agent"`
	By    uuid.UUID `json:"by"`
	At    int64     `json:"at"` // Unix seconds
}

func newEstate(name string) Estate {
	band := Band{Start: terrain.SeaLevel - 3, Range: 24} // sand at the shore, and grass on the meadow
	return Estate{
		Name: name, Maturity: General, AgentLimit: MaxAgents, PrimBonus: 1,
		Flags: AllowLandmarks | AllowSetHome | AllowClosedParcels | AllowParcelSkies | Public |
			AllowDirectTeleport | AllowParcelChanges,
		WaterHeight: terrain.SeaLevel, RaiseLimit: 100, LowerLimit: -100,
		Textures: content.TerrainTextures, Bands: [4]Band{band, band, band, band},
		Environment: environment.Default(),
	}
}

// Set turns switches on or off.
func (f *RegionFlags) Set(flags RegionFlags, on bool) {
	if *f &^= flags; on {
		*f |= flags
	}
}

// Configure lets change alter the estate's settings, if the author manages it and they stay in range.
func (d Draft) Configure(change func(*Estate)) error {
	if !d.Manages(d.By) {
		return ErrNotManager
	}
	e := &d.Estate
	change(e)
	e.Name = cut(e.Name, maxName)
	const far = terrain.MaxHeight
	within := func(value, low, high float32) bool { return value >= low && value <= high }
	valid := slices.Contains([]Maturity{General, Moderate, Adult}, e.Maturity) &&
		e.AgentLimit >= 1 && e.AgentLimit <= MaxAgents && within(e.PrimBonus, 1, maxPrimBonus) &&
		within(e.WaterHeight, terrain.MinHeight, far) && within(e.RaiseLimit, 0, far) && within(e.LowerLimit, -far, 0)
	for _, band := range e.Bands {
		valid = valid && within(band.Start, -far, far) && within(mgl32.Abs(band.Range), 0.001, far) // viewers divide by it
	}
	if !valid {
		return ErrSetting
	} else if len(e.Telehub.Spawns) > MaxSpawnPoints {
		return ErrSpawnPoints
	}
	return e.Environment.Check()
}

// An EstateList is one of an estate's lists.
type EstateList uint8

// The lists. Nobody is both banned and on another.
const (
	Allowed EstateList = iota
	Banned
	Managers
	AllowedGroups
)

// Enrol puts someone on one of the estate's lists, or takes them off it.
func (d Draft) Enrol(list EstateList, id uuid.UUID, on bool) error {
	e := &d.Estate
	switch {
	case !d.Manages(d.By):
		return ErrNotManager
	case list == Managers && !d.Owns(d.By):
		return ErrNotOwner
	case list == Banned && on && (id == d.Region.Owner || slices.Contains(e.Managers, id)):
		return ErrBanManager
	}
	if list == Banned || on {
		e.Banned = slices.DeleteFunc(slices.Clone(e.Banned), func(b Ban) bool { return b.Agent == id })
	}
	switch {
	case list == Allowed:
		e.Allowed = including(e.Allowed, id, on)
	case list == AllowedGroups:
		e.Groups = including(e.Groups, id, on)
	case list == Managers:
		e.Managers = including(e.Managers, id, on)
	case on:
		e.Allowed = including(e.Allowed, id, false)
		e.Banned = append(e.Banned, Ban{Agent: id, By: d.By.ID, At: d.Now.Unix()})
	}
	const maxGroups = 63 // as in viewers
	if len(e.Managers) > MaxManagers || len(e.Groups) > maxGroups || max(len(e.Allowed), len(e.Banned)) > MaxEstateList {
		return ErrListFull
	}
	return nil
}

func including(ids []uuid.UUID, id uuid.UUID, on bool) []uuid.UUID {
	ids = slices.DeleteFunc(slices.Clone(ids), func(other uuid.UUID) bool { return other == id })
	if on {
		return append(ids, id)
	}
	return ids
}

// WholeRegion stands for the region where a parcel's ID may be given.
const WholeRegion = -1

// SetEnvironment lets change alter the environment of a parcel or of the WholeRegion.
func (d Draft) SetEnvironment(parcel int32, change func(*environment.Environment) error) error {
	e := &d.Estate.Environment
	if parcel != WholeRegion {
		p, err := d.Change(parcel, agent.MaySetSky)
		if err != nil {
			return err
		}
		e = &p.Environment
	}
	if !d.Manages(d.By) && (parcel == WholeRegion || d.Estate.Flags&AllowParcelSkies == 0) {
		return ErrNotManager
	}
	version := e.Version + 1
	if err := change(e); err != nil {
		return err
	}
	e.Version = version
	return e.Check()
}

// HasOwnSky reports whether a parcel's environment replaces the region's.
func (l *Land) HasOwnSky(p *Parcel) bool {
	return p.Environment.Day != nil && l.Estate.Flags&AllowParcelSkies != 0
}
