package prim

import (
	"hash/crc32"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
)

// The optional parts of a compressed update.
const (
	hasTree         = 0x02
	hasText         = 0x04
	hasOldParticles = 0x08
	hasSound        = 0x10
	hasParent       = 0x20
	hasAnimation    = 0x40
	hasSpin         = 0x80
	hasMediaURL     = 0x200
	hasParticles    = 0x400
)

const (
	checksumAt           = 22
	textureAnimationSize = 16
	maxParticlesSize     = 98
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Update returns the Data of the prim's ObjectUpdateCompressed, encoded once until Touch is called.
func (p *Prim) Update() string {
	if p.update == "" {
		var scratch [512]byte
		data := p.appendUpdate(scratch[:0])
		// A sum of the content needs no storing, and is right even after a crash. It also covers
		// what viewers cache beside the update.
		size := len(data)
		data = le.AppendUint32(le.AppendUint32(data, uint32(p.Permissions.Owner)), uint32(p.Permissions.Everyone))
		data = le.AppendUint32(data, p.commonFlags())
		data = append(data, p.Details().Overrides...)
		le.PutUint32(data[checksumAt:], crc32.Checksum(data, castagnoli))
		p.update = string(data[:size])
	}
	return p.update
}

// Checksum is the number by which a viewer knows whether its cached copy of the prim is current.
func (p *Prim) Checksum() uint32 { return le.Uint32([]byte(p.Update()[checksumAt : checksumAt+4])) }

// Touch says that the prim has changed since Update was called.
func (p *Prim) Touch() { p.update = "" }

func (p *Prim) appendUpdate(out []byte) []byte {
	d := p.Details()
	position, rotation := p.LocalPose()
	out = le.AppendUint32(append(out, p.ID[:]...), p.LocalID)
	out = append(out, byte(p.Shape.Kind), p.Shape.Species, 0, 0, 0, 0, byte(p.Material), p.ClickAction)
	out = AppendFloats(AppendFloats(out, p.Scale[:]...), position[:]...)
	if rotation.W < 0 { // viewers rebuild W as the positive root
		rotation = rotation.Scale(-1)
	}
	out = AppendFloats(out, rotation.V[:]...)
	partsAt, parts := len(out), uint32(0)
	out = append(le.AppendUint32(out, 0), p.Permissions.OwnerID[:]...)
	has := func(part uint32, present bool) bool {
		if present {
			parts |= part
		}
		return present
	}
	if has(hasSpin, p.Spin != mgl32.Vec3{}) {
		out = AppendFloats(out, p.Spin[:]...)
	}
	if has(hasParent, !p.IsRoot()) {
		out = le.AppendUint32(out, p.Object.Root().LocalID)
	}
	if has(hasTree, p.Shape.IsPlant()) {
		out = append(out, p.Shape.Species)
	}
	if has(hasText, d.Text != "") {
		color := d.WireTextColor()
		out = append(append(append(out, Cut(d.Text, MaxText)...), 0), color[:]...)
	}
	if has(hasMediaURL, d.MediaURL != "") {
		out = append(append(out, Cut(d.MediaURL, maxShortField-1)...), 0)
	}
	if has(hasOldParticles, len(d.Particles) == oldParticlesSize) {
		out = append(out, d.Particles...)
	}
	if out = append(out, p.Extra...); p.Extra == "" {
		out = append(out, 0)
	}
	if has(hasSound, d.Sound.ID != uuid.Nil) {
		out = AppendFloats(append(AppendFloats(append(out, d.Sound.ID[:]...), d.Sound.Gain), d.Sound.Flags), d.Sound.Radius)
	}
	out = append(le.AppendUint32(p.Shape.append(out), uint32(len(p.Texture))), p.Texture...)
	if has(hasAnimation, len(d.TextureAnimation) == textureAnimationSize) {
		out = append(le.AppendUint32(out, textureAnimationSize), d.TextureAnimation...)
	}
	if has(hasParticles, len(d.Particles) > oldParticlesSize && len(d.Particles) <= maxParticlesSize) {
		out = append(out, d.Particles...)
	}
	le.PutUint32(out[partsAt:], parts)
	return out
}

// WireTextColor is TextColor as updates carry it, with transparency in place of opacity.
func (d *Details) WireTextColor() [4]uint8 {
	return [4]uint8{d.TextColor[0], d.TextColor[1], d.TextColor[2], ^d.TextColor[3]}
}

func (s Shape) append(out []byte) []byte {
	out = le.AppendUint16(le.AppendUint16(append(out, s.PathCurve), s.PathBegin), s.PathEnd)
	out = append(out, s.PathScaleX, s.PathScaleY, byte(s.PathShearX), byte(s.PathShearY),
		byte(s.PathTwist), byte(s.PathTwistBegin), byte(s.PathRadiusOffset),
		byte(s.PathTaperX), byte(s.PathTaperY), s.PathRevolutions, byte(s.PathSkew), s.ProfileCurve)
	return le.AppendUint16(le.AppendUint16(le.AppendUint16(out, s.ProfileBegin), s.ProfileEnd), s.ProfileHollow)
}

// Bits of an update's flags.
const (
	flagAnyOwner    = 1 << 4
	flagScripted    = 1 << 6
	flagEmpty       = 1 << 11
	flagAllowDrop   = 1 << 16
	flagGroupOwned  = 1 << 18
	flagOwnerModify = 1 << 28
	flagModify      = 1 << 2
	flagCopy        = 1 << 3
	flagYouOwner    = 1 << 5
	flagMove        = 1 << 8
	flagTransfer    = 1 << 17
)

func bitIf(bit uint32, on bool) uint32 {
	if on {
		return bit
	}
	return 0
}

func (p *Prim) commonFlags() uint32 {
	return uint32(p.Object.Flags) | uint32(p.Handles) | flagAnyOwner | bitIf(flagGroupOwned, p.Permissions.GroupOwned()) |
		bitIf(flagScripted, p.HasScripts()) | bitIf(flagEmpty, len(p.Contents) == 0) |
		bitIf(flagAllowDrop, p.Details().AllowDrop) | bitIf(flagOwnerModify, p.Permissions.Owner.Has(permission.Modify))
}

// UpdateFlags tell one viewer what the prim is, and what its build tools may offer.
func (p *Prim) UpdateFlags(viewer permission.Actor) uint32 {
	may := func(bit uint32, right permission.Mask) uint32 { return bitIf(bit, p.Permissions.Allows(viewer, right)) }
	return p.commonFlags() | bitIf(flagYouOwner, viewer.Owns(p.Permissions)) |
		may(flagModify, permission.Modify) | may(flagCopy, permission.Copy) | may(flagMove, permission.Move) | may(flagTransfer, permission.Transfer)
}
