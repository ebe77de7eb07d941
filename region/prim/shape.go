package prim

import "github.com/skerry-grid/skerry/internal/agent"

// A Kind says how viewers draw a prim. The protocol calls it PCode.
type Kind uint8

// The kinds.
const (
	Volume  Kind = 9
	Grass   Kind = 95
	NewTree Kind = 111
	Tree    Kind = 255
)

// The codes of a Shape's curves. The profiles 2 and 4 are triangles too.
const (
	ProfileCircle, ProfileSquare, ProfileTriangle, ProfileHalfCircle = 0, 1, 3, 5
	HoleTriangle                                                     = 0x30
	PathLine, PathCircle, PathFlexible                               = 0x10, 0x20, 0x80
)

// CutUnits make a whole path or profile.
const CutUnits = 50_000

// A Shape is a profile swept along a path, in the protocol's quantised units.
type Shape struct {
	Kind    Kind
	Species uint8 // of a tree or grass

	ProfileCurve             uint8  // the low half is the profile, and the high half the hole
	PathCurve                uint8  // 0x30 is a circle too
	ProfileBegin, ProfileEnd uint16 // cut from each end, in CutUnits
	ProfileHollow            uint16 // in CutUnits
	PathBegin, PathEnd       uint16 // cut from each end, in CutUnits
	PathScaleX, PathScaleY   uint8  // 200 less the ratio in hundredths
	PathRevolutions          uint8  // above one, in steps of 0.015

	// In hundredths.
	PathShearX, PathShearY    int8
	PathTwist, PathTwistBegin int8
	PathRadiusOffset          int8
	PathTaperX, PathTaperY    int8
	PathSkew                  int8
}

// Box is the shape of a plain cube.
var Box = Shape{Kind: Volume, ProfileCurve: ProfileSquare, PathCurve: PathLine, PathScaleX: 100, PathScaleY: 100}

// IsPlant reports whether the shape is a tree or grass, which nothing collides with.
func (s Shape) IsPlant() bool { return s.Kind == Grass || s.Kind == NewTree || s.Kind == Tree }

// Check refuses a volume that viewers would not draw.
func (s Shape) Check() error {
	profile, hole, path := s.ProfileCurve&0xf, s.ProfileCurve>>4, s.PathCurve>>4
	if s.Kind != Volume || profile > ProfileHalfCircle || hole > 3 || path < 1 || path > 8 || s.ProfileHollow > CutUnits ||
		int(s.ProfileBegin)+int(s.ProfileEnd) > CutUnits || int(s.PathBegin)+int(s.PathEnd) > CutUnits {
		return agent.Refusal("That shape is malformed.")
	}
	return nil
}
