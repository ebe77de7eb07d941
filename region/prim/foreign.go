package prim

import (
	"encoding/base64"
	"html"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/physics"
)

// maxForeignText, in bytes, is several times a vehicle's settings, a start string or a prim's
// animations. They are read in a region's tick.
const maxForeignText = 16 << 10

// within returns the inside of an element in XML that is kept in OpenSimulator's form.
func within(kept, name string) string {
	_, rest, _ := strings.Cut(kept, "<"+name+">")
	text, _, _ := strings.Cut(rest, "</"+name+">")
	return text
}

// unpacked returns as much of damaged base64 as can be read.
func unpacked(text string) []byte {
	data, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	return data
}

// ForeignLinkData returns the link set data that the object had in OpenSimulator, in that program's form.
func (o *Object) ForeignLinkData() []byte { return unpacked(within(o.unknown, "lnkstdt")) }

// ForeignStartText returns the string that the object was rezzed with in OpenSimulator.
func (o *Object) ForeignStartText() string {
	return html.UnescapeString(Cut(within(o.unknown, "StartStr"), maxForeignText))
}

// HasForeignKeyframes reports whether the object had keyframed motion in OpenSimulator, which is not read.
func (o *Object) HasForeignKeyframes() bool { return within(o.unknown, "KeyframeMotion") != "" }

// ForeignAnimations returns what an animated mesh played in OpenSimulator, which writes a count and
// then each id with the length and text of a name.
func (p *Prim) ForeignAnimations() (playing []uuid.UUID) {
	const countSize, idSize = 2, len(uuid.Nil)
	data := unpacked(Cut(within(p.Details().unknown, "SOPAnims"), maxForeignText))
	for at := countSize; at+idSize < len(data); at += idSize + 1 + int(data[at+idSize]) {
		playing = append(playing, uuid.UUID(data[at:]))
	}
	return playing
}

// ForeignVehicle returns the vehicle that the object was in OpenSimulator, with its motors at rest.
// Damaged settings make none, as they do there.
func (o *Object) ForeignVehicle() physics.Vehicle {
	settings := within(o.Root().Details().unknown, "Vehicle")
	if settings == "" || len(settings) > maxForeignText {
		return physics.Vehicle{}
	}
	t := trees.Get().(*tree)
	defer t.release()
	root, err := t.parse([]byte("<Vehicle>" + settings + "</Vehicle>"))
	if err != nil {
		return physics.Vehicle{}
	}
	r := &xmlReader{from: root}
	v := physics.NewVehicle(physics.VehicleKind(min(uint64(r.integer(0, "TYPE", 0)), 255)))
	integer(r, 0, "FLAGS", &v.Flags)
	r.rotation(0, "REF_FRAME", &v.Frame)
	for name, field := range map[string]*mgl32.Vec3{
		"LMDIR": &v.LinearMotor.Velocity, "LMFTIME": &v.LinearFriction, "LMOFF": &v.MotorOffset,
		"AMDIR": &v.AngularMotor.Velocity, "AMFTIME": &v.AngularFriction,
	} {
		r.vector(0, name, field)
	}
	for name, field := range map[string]*float32{
		"LMTIME": &v.LinearMotor.Timescale, "LMDTIME": &v.LinearMotor.Decay,
		"AMTIME": &v.AngularMotor.Timescale, "AMDTIME": &v.AngularMotor.Decay,
		"LDEFF": &v.LinearDeflection.Efficiency, "LDTIME": &v.LinearDeflection.Timescale,
		"ADEFF": &v.AngularDeflection.Efficiency, "ADTIME": &v.AngularDeflection.Timescale,
		"BEFF": &v.Banking.Efficiency, "BTIME": &v.Banking.Timescale, "BMIX": &v.BankingMix,
		"HEFF": &v.Hover.Efficiency, "HTIME": &v.Hover.Timescale, "HHEI": &v.HoverHeight, "VBUO": &v.Buoyancy,
		"VAEFF": &v.Attraction.Efficiency, "VATIME": &v.Attraction.Timescale,
	} {
		r.float(0, name, field)
	}
	if r.err != nil || v.Kind == physics.NoVehicle {
		return physics.Vehicle{}
	}
	return v
}
