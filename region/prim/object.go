// Package prim is the model of built things: objects, the prims that they are linked from, and
// the items inside those, with their stored form, their XML and the geometry of linking.
//
// Nothing here locks. An object belongs to one goroutine; Clone makes one to hand to another.
// Packed bytes are held in strings, so that clones can share them.
package prim

import (
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
)

// An Object is a link set: one or more prims that move as one.
type Object struct {
	Prims []*Prim // in link order, the root first

	// Position and Rotation are the root's: in the region, or from the attachment point while worn.
	Position mgl32.Vec3
	Rotation mgl32.Quat
	Velocity mgl32.Vec3 // metres a second
	Flags    Flags
	Sale     Sale

	Attachment Attachment
	FromItem   uuid.UUID // the inventory item that it was rezzed from
	FromFolder uuid.UUID // and its folder, to which the object is taken back
	FromPrim   uuid.UUID // the prim that holds that item, if no inventory does
	RezzerID   uuid.UUID // the avatar or object that rezzed it
	PlacedAt   int64     // Unix seconds; when it was last rezzed or moved onto its parcel

	// Dynamics is how it moves by itself, packed by the region when it is copied or stored.
	Dynamics string

	// Slot is a small number that no other object in the region has. The region gives it.
	Slot int32

	unknown string // XML elements that this version does not understand
	place   indexPlace
}

// Flags are an object's switches, with the bits that viewers use.
type Flags uint32

// The switches.
const (
	Physical     Flags = 1 << 0
	Phantom      Flags = 1 << 10
	VolumeDetect Flags = 1 << 14
	InSearch     Flags = 1 << 15
	Temporary    Flags = 1 << 29
)

// An Attachment says where an object is worn, or was last.
type Attachment struct {
	Point  uint8      // 0 if never worn
	Offset mgl32.Vec3 // from the point; while the object is worn, Position is the one that counts
	Worn   bool       // by its owner
	Item   uuid.UUID  // the inventory item that it is worn from
}

// IsHUD reports whether the object is worn where only its wearer sees it.
func (a Attachment) IsHUD() bool { return a.Worn && a.Point >= 31 && a.Point <= 38 }

// A Sale is an offer to sell an object.
type Sale struct {
	Kind  SaleKind
	Price int32
}

// SaleKind says what a buyer gets.
type SaleKind uint8

// The kinds of sale.
const (
	NotForSale SaleKind = iota
	SellOriginal
	SellCopy
	SellContents
)

// NewObject makes an object of one plywood prim, half a metre across.
func NewObject(creator uuid.UUID, shape Shape, position mgl32.Vec3) *Object {
	o := &Object{Position: position, Rotation: mgl32.QuatIdent(), RezzerID: creator}
	o.adopt(&Prim{
		ID: uuid.New(), Name: "Object", Permissions: permission.New(creator), Material: Wood,
		Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{0.5, 0.5, 0.5}, Shape: shape, Texture: plywood,
	})
	return o
}

func (o *Object) adopt(p *Prim) {
	p.Object = o
	o.Prims = append(o.Prims, p)
}

// Root is the prim that gives the object its id, name and place.
func (o *Object) Root() *Prim { return o.Prims[0] }

// ID is the root's id.
func (o *Object) ID() uuid.UUID { return o.Root().ID }

// Owner is the root's owner, who owns every part.
func (o *Object) Owner() uuid.UUID { return o.Root().Permissions.OwnerID }

// ShowsTo is false for someone else's HUD.
func (o *Object) ShowsTo(who uuid.UUID) bool { return !o.Attachment.IsHUD() || o.Owner() == who }

// Is reports whether any of the switches is on.
func (o *Object) Is(flags Flags) bool { return o.Flags&flags != 0 }

// Set turns switches on or off.
func (o *Object) Set(flags Flags, on bool) {
	if o.Flags &^= flags; on {
		o.Flags |= flags
	}
}

// Whole points at the permissions of every prim and of everything inside.
func (o *Object) Whole() permission.Whole { return WholeOf(o) }

// WholeOf is Whole for one or more objects together.
func WholeOf(objects ...*Object) (whole permission.Whole) {
	for _, o := range objects {
		for _, p := range o.Prims {
			whole.Prims = append(whole.Prims, &p.Permissions)
			for i := range p.Contents {
				whole.Contents = append(whole.Contents, &p.Contents[i].Permissions)
			}
		}
	}
	return whole
}

// PassTo gives the object, with all that it holds, to a new owner.
func (o *Object) PassTo(owner uuid.UUID) {
	whole := o.Whole()
	for _, set := range slices.Concat(whole.Prims, whole.Contents) {
		*set = set.PassedTo(owner)
	}
	o.Sale, o.FromItem, o.FromFolder, o.FromPrim = Sale{}, uuid.Nil, uuid.Nil, uuid.Nil
}

// Clone is a copy with the same ids that shares nothing changeable with the original.
func (o *Object) Clone() *Object {
	clone := *o
	clone.Prims, clone.place = make([]*Prim, 0, len(o.Prims)), indexPlace{}
	for _, p := range o.Prims {
		part := *p
		part.Contents = slices.Clone(p.Contents)
		clone.adopt(&part)
	}
	return &clone
}

// Renew gives every prim and item a new id, as a copy needs before it enters a region.
func (o *Object) Renew() {
	for _, p := range o.Prims {
		p.ID, p.LocalID = uuid.New(), 0
		for i := range p.Contents {
			item, id := &p.Contents[i], uuid.New()
			item.ForeignState = strings.ReplaceAll(item.ForeignState, item.ID.String(), id.String())
			item.ID = id
		}
	}
}

// Group is the one that the object is set or deeded to, or nil.
func (o *Object) Group() uuid.UUID { return o.Root().Permissions.GroupID }

// SetGroup sets all of its prims to a group.
func (o *Object) SetGroup(group uuid.UUID) {
	for _, p := range o.Prims {
		p.Permissions.GroupID = group
	}
}

// IsWornForNow reports whether the object is a temporary attachment, which has no item and is never stored.
func (o *Object) IsWornForNow() bool { return o.Attachment.Worn && o.Attachment.Item == o.ID() }
