package session

import (
	"cmp"
	"fmt"
	"math/bits"
	"strings"

	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// updateFlagsAt is where UpdateFlags lie in a prim's block of an ObjectUpdate.
	updateFlagsAt = 4 + 1 + 16 + 4 + 3 + 12 + 61 + 4
	// createSelected, among those flags, has the build tools take hold of a new prim.
	createSelected = 0x2

	overridesMethod = 0x4175
)

// primState is a worn prim's attachment point with its halves swapped, or else a plant's species.
func primState(p *prim.Prim) uint8 {
	if worn := p.Object.Attachment; worn.Worn {
		return bits.RotateLeft8(worn.Point, 4)
	}
	return p.Shape.Species
}

func appendPrimMotion(dst []byte, tx *region.Tx, p *prim.Prim) []byte {
	return AppendTerseBlock(dst, p.LocalID, primState(p), nil, tx.MotionOf(p))
}

// primOutline is the ObjectUpdate block that creates a prim in a viewer.
func primOutline(tx *region.Tx, p *prim.Prim) []byte {
	d, s := p.Details(), p.Shape
	block := msg.ObjectUpdateObjectData{
		ID: p.LocalID, State: primState(p), FullID: p.ID, CRC: p.Checksum(), PCode: uint8(s.Kind),
		Material: uint8(p.Material), ClickAction: p.ClickAction, Scale: p.Scale, ObjectData: AppendFullMotion(nil, tx.MotionOf(p)),
		PathCurve: s.PathCurve, ProfileCurve: s.ProfileCurve, PathBegin: s.PathBegin, PathEnd: s.PathEnd,
		PathScaleX: s.PathScaleX, PathScaleY: s.PathScaleY, PathShearX: uint8(s.PathShearX), PathShearY: uint8(s.PathShearY),
		PathTwist: s.PathTwist, PathTwistBegin: s.PathTwistBegin, PathRadiusOffset: s.PathRadiusOffset,
		PathTaperX: s.PathTaperX, PathTaperY: s.PathTaperY, PathRevolutions: s.PathRevolutions, PathSkew: s.PathSkew,
		ProfileBegin: s.ProfileBegin, ProfileEnd: s.ProfileEnd, ProfileHollow: s.ProfileHollow,
		TextureEntry: []byte(p.Texture), TextureAnim: []byte(d.TextureAnimation), Text: d.Text, TextColor: d.WireTextColor(),
		MediaURL: d.MediaURL, PSBlock: []byte(d.Particles), ExtraParams: []byte(p.Extra), OwnerID: p.Permissions.OwnerID,
		Sound: d.Sound.ID, Gain: d.Sound.Gain, Flags: d.Sound.Flags, Radius: d.Sound.Radius,
	}
	if p.Extra == "" {
		block.ExtraParams = []byte{0}
	}
	if s.IsPlant() {
		block.Data = []byte{s.Species}
	}
	if !p.IsRoot() {
		block.ParentID = p.Object.Root().LocalID
	} else if wearer := tx.Wearer(p.Object); wearer != nil {
		block.ParentID, block.NameValue = wearer.LocalID, "AttachItemID STRING RW SV "+p.Object.Attachment.Item.String()
	}
	update := msg.ObjectUpdate{ObjectData: []msg.ObjectUpdateObjectData{block}}
	return update.Append(nil)[UpdateHeaderSize:]
}

// primProperties is a prim's block of an ObjectProperties.
func primProperties(p *prim.Prim) []byte {
	const microseconds = 1_000_000
	o, rights, d := p.Object, p.Permissions, p.Details()
	m := msg.ObjectProperties{ObjectData: []msg.ObjectPropertiesObjectData{{
		ObjectID: p.ID, CreatorID: rights.CreatorID, OwnerID: rights.ShownOwner(), GroupID: rights.GroupID, LastOwnerID: rights.LastOwnerID,
		CreationDate: uint64(p.CreatedAt) * microseconds, BaseMask: uint32(rights.Base), OwnerMask: uint32(rights.Owner),
		GroupMask: uint32(rights.Group), EveryoneMask: uint32(rights.Everyone), NextOwnerMask: uint32(rights.Next),
		SaleType: uint8(o.Sale.Kind), SalePrice: o.Sale.Price, Category: d.Category, InventorySerial: int16(p.ContentsSerial),
		ItemID: cmp.Or(o.Attachment.Item, o.FromItem), FolderID: o.FromFolder, FromTaskID: o.FromPrim,
		Name: p.Name, Description: p.Description, TouchName: d.TouchName, SitName: d.SitName,
	}}}
	return m.Append(nil)[1:]
}

// primOverrides lists all of a prim's changes to its PBR materials. A viewer clears the other faces'.
func primOverrides(p *prim.Prim) *msg.GenericStreamingMessage {
	var faces, overrides []string
	size := 0
	for face, override := range p.Details().Overrides.All() {
		if size += len(override); size > prim.MaxOverrides { // as another grid may have allowed
			break
		}
		faces, overrides = append(faces, fmt.Sprintf("i%d", face)), append(overrides, override)
	}
	return &msg.GenericStreamingMessage{
		MethodData: msg.GenericStreamingMessageMethodData{Method: overridesMethod},
		DataBlock: msg.GenericStreamingMessageDataBlock{
			Data: fmt.Appendf(nil, "{'id':i%d,'te':[%s],'od':[%s]}", p.LocalID, strings.Join(faces, ","), strings.Join(overrides, ",")),
		},
	}
}
