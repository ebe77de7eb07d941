package archive

import (
	"encoding/xml"
	"math"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/terrain"
)

// Settings are a region's, under OpenSimulator's names. It reads their groups in this order.
type Settings struct {
	XMLName xml.Name `xml:"RegionSettings"`
	// RegionName is in our archives alone, since file names cannot hold every name.
	RegionName string `xml:"name,attr,omitempty"`
	General    struct {
		AllowDamage, AllowLandResell, AllowLandJoinDivide, BlockFly, BlockTerraform bool
		DisableCollisions, DisablePhysics, DisableScripts, RestrictPushing          bool

		MaturityRating, AgentLimit int
		ObjectBonus                Number
	}
	GroundTextures struct {
		Texture1, Texture2, Texture3, Texture4                             uuid.UUID
		ElevationLowSW, ElevationLowNW, ElevationLowSE, ElevationLowNE     Number
		ElevationHighSW, ElevationHighNW, ElevationHighSE, ElevationHighNE Number
	}
	Terrain     struct{ WaterHeight, TerrainRaiseLimit, TerrainLowerLimit Number }
	Telehub     *Telehub
	Environment *regionSky
	Estate      struct{ AllowDirectTeleport, AllowEnvironmentOverride bool }
}

type regionSky struct {
	LLSD string `xml:"data"`
}

// usualAgentLimit is OpenSimulator's default, which says what it can carry and not what an owner wants.
const usualAgentLimit = 40

// usualGround are OpenSimulator's own ground textures, which it leaves out of archives.
var usualGround = [4]uuid.UUID{
	uuid.MustParse("b8d3965a-ad78-bf43-699b-bff8eca6c975"), uuid.MustParse("abb783e6-3e93-26c0-248a-247666855da3"),
	uuid.MustParse("179cdabd-398a-9b6b-1391-4dc333ba321f"), uuid.MustParse("beb169c7-11ea-fff2-efe5-0f24dc881df2"),
}

var ratings = []land.Maturity{land.General, land.Moderate, land.Adult}

func (s *Settings) switches() map[land.RegionFlags]*bool {
	g := &s.General
	return map[land.RegionFlags]*bool{
		land.AllowDamage: &g.AllowDamage, land.AllowParcelChanges: &g.AllowLandJoinDivide, land.BlockFly: &g.BlockFly,
		land.BlockTerraform: &g.BlockTerraform, land.SkipCollisions: &g.DisableCollisions, land.SkipPhysics: &g.DisablePhysics,
		land.SkipScripts: &g.DisableScripts, land.RestrictPushing: &g.RestrictPushing,
		land.AllowDirectTeleport: &s.Estate.AllowDirectTeleport, land.AllowParcelSkies: &s.Estate.AllowEnvironmentOverride,
	}
}

func (s *Settings) ground() (textures [4]*uuid.UUID, starts, ranges [4]*Number) {
	g := &s.GroundTextures
	return [4]*uuid.UUID{&g.Texture1, &g.Texture2, &g.Texture3, &g.Texture4},
		[4]*Number{&g.ElevationLowSW, &g.ElevationLowNW, &g.ElevationLowSE, &g.ElevationLowNE},
		[4]*Number{&g.ElevationHighSW, &g.ElevationHighNW, &g.ElevationHighSE, &g.ElevationHighNE}
}

// SettingsOf describes an estate. Start from it where a source may not give every setting.
func SettingsOf(e land.Estate) *Settings {
	s := &Settings{Telehub: telehubOf(e.Telehub)}
	for flag, on := range s.switches() {
		*on = e.Flags&flag != 0
	}
	textures, starts, ranges := s.ground()
	for i, band := range e.Bands {
		*textures[i], *starts[i], *ranges[i] = e.Textures[i], Number(band.Start), Number(band.Range)
	}
	g, t := &s.General, &s.Terrain
	g.AllowLandResell, g.MaturityRating = e.Flags&land.BlockResale == 0, slices.Index(ratings, e.Maturity)
	g.AgentLimit, g.ObjectBonus = int(e.AgentLimit), Number(e.PrimBonus)
	t.WaterHeight, t.TerrainRaiseLimit, t.TerrainLowerLimit = Number(e.WaterHeight), Number(e.RaiseLimit), Number(e.LowerLimit)
	s.SetEnvironment(environmentText(e.Environment))
	return s
}

// SetEnvironment takes the LLSD in which OpenSimulator stores a sky, or nothing for the default.
func (s *Settings) SetEnvironment(text string) {
	if s.Environment = nil; text != "" {
		s.Environment = &regionSky{text}
	}
}

// Apply puts the settings in force, each brought within its range. Has says which assets are here.
func (s *Settings) Apply(d land.Draft, has func(uuid.UUID) bool, report *Report) error {
	sky := ""
	if s.Environment != nil {
		sky = s.Environment.LLSD
	}
	if err := setEnvironment(d, land.WholeRegion, sky, report); err != nil {
		return err
	}
	return d.Configure(func(e *land.Estate) {
		const far = terrain.MaxHeight
		for flag, on := range s.switches() {
			e.Flags.Set(flag, *on)
		}
		textures, starts, ranges := s.ground()
		for i, texture := range textures {
			e.Textures[i] = *texture
			if usual := slices.Index(usualGround[:], *texture); *texture == uuid.Nil {
				e.Textures[i] = content.TerrainTextures[i]
			} else if usual >= 0 && !has(*texture) {
				e.Textures[i] = content.TerrainTextures[usual]
			}
			e.Bands[i] = land.Band{Start: starts[i].within(-far, far), Range: ranges[i].within(-far, far)}
			if math.Abs(float64(e.Bands[i].Range)) < 0.01 {
				e.Bands[i].Range = 0.01
			}
		}
		g, t := &s.General, &s.Terrain
		e.Flags.Set(land.BlockResale, !g.AllowLandResell)
		e.Maturity, e.PrimBonus = ratings[min(max(g.MaturityRating, 0), len(ratings)-1)], g.ObjectBonus.within(1, 10)
		if g.AgentLimit > 0 && g.AgentLimit != usualAgentLimit {
			e.AgentLimit = int32(min(g.AgentLimit, land.MaxAgents))
		}
		e.Telehub = s.Telehub.inEstate(d.Region.Name, report)
		e.WaterHeight = t.WaterHeight.within(terrain.MinHeight, far)
		e.RaiseLimit, e.LowerLimit = t.TerrainRaiseLimit.within(0, far), t.TerrainLowerLimit.within(-far, 0)
	})
}

// environmentText is empty for the default environment.
func environmentText(e environment.Environment) string {
	usual := environment.Default()
	if usual.Version = e.Version; e == usual {
		return ""
	}
	fields := llsd.Map{
		"day_cycle": e.Cycle().Cycle(), "day_length": llsd.Integer(e.Length), "day_offset": llsd.Integer(e.Offset),
		"track_altitudes": llsd.Reals(e.Altitudes[:]...),
	}
	return string(llsd.AppendXML(nil, fields))
}

func setEnvironment(d land.Draft, parcel int32, text string, report *Report) error {
	return d.SetEnvironment(parcel, func(e *environment.Environment) error {
		var err error
		if *e, err = parseEnvironment(text); err != nil {
			*e = environment.Default()
			report.note("A sky in %s cannot be used, and the default takes its place: %v", d.Region.Name, err)
		}
		return nil
	})
}

func parseEnvironment(text string) (environment.Environment, error) {
	const day = 24 * 60 * 60
	e := environment.Default()
	if text == "" {
		return e, nil
	}
	value, err := llsd.Parse([]byte(text))
	if err != nil {
		return e, err
	}
	fields := llsd.AsMap(value)
	e.Length = min(max(fields.Int("day_length"), environment.MinDayLength), environment.MaxDayLength)
	e.Offset = (fields.Int("day_offset")%day + day) % day
	if altitudes := fields.Array("track_altitudes"); len(altitudes) == len(e.Altitudes) {
		e.Altitudes = altitudes.Vector()
	}
	if e.Day, err = environment.NewDay(fields.Map("day_cycle")); err != nil {
		return e, err
	}
	return e, e.Check()
}
