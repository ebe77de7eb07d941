package prim

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

// A codec reads or writes fields, so that one list of them serves the stored form and the XML in
// both directions. A field has a number for the one and an element name for the other; one with no
// name is left out of the XML.
//
// Numbers are for ever: within a list they rise, a new field takes a higher one, and the number of
// a dropped field is never used again. A stored field that is absent reads as zero.
type codec interface {
	integer(number int, name string, v int64) int64
	flag(number int, name string, v *bool)
	float(number int, name string, v *float32)
	vector(number int, name string, v *mgl32.Vec3)
	rotation(number int, name string, v *mgl32.Quat)
	id(number int, name string, v *uuid.UUID)
	text(number int, name string, v *string)
	packed(number int, name string, v *string)
}

func integer[T ~uint8 | ~int8 | ~uint16 | ~uint32 | ~int32 | ~int64](c codec, number int, name string, v *T) {
	if read := T(c.integer(number, name, int64(*v))); read != *v { // a writer must not write to shared values
		*v = read
	}
}

// In XML, an object's fields stand in its root prim.
func (o *Object) fields(c codec) {
	c.vector(1, "GroupPosition", &o.Position)
	c.rotation(2, "", &o.Rotation)
	c.vector(3, "Velocity", &o.Velocity)
	integer(c, 4, "", &o.Flags)
	integer(c, 5, "ObjectSaleType", &o.Sale.Kind)
	integer(c, 6, "SalePrice", &o.Sale.Price)
	integer(c, 7, "", &o.Attachment.Point)
	c.vector(8, "AttachedPos", &o.Attachment.Offset)
	c.flag(9, "", &o.Attachment.Worn)
	c.id(10, "", &o.Attachment.Item)
	c.id(11, "", &o.FromFolder)
	c.id(12, "RezzerID", &o.RezzerID)
	integer(c, 13, "", &o.PlacedAt)
	c.text(14, "", &o.unknown)
	c.packed(15, "SkerryDynamics", &o.Dynamics)
	c.id(16, "", &o.FromItem)
	c.id(17, "", &o.FromPrim)
}

func (p *Prim) fields(c codec) {
	c.id(1, "UUID", &p.ID)
	integer(c, 2, "", &p.LocalID)
	c.text(3, "Name", &p.Name)
	c.text(4, "Description", &p.Description)
	c.id(5, "CreatorID", &p.Permissions.CreatorID)
	c.text(6, "CreatorData", &p.CreatorData)
	c.id(7, "OwnerID", &p.Permissions.OwnerID)
	c.id(8, "LastOwnerID", &p.Permissions.LastOwnerID)
	c.id(9, "GroupID", &p.Permissions.GroupID)
	integer(c, 10, "BaseMask", &p.Permissions.Base)
	integer(c, 11, "OwnerMask", &p.Permissions.Owner)
	integer(c, 12, "GroupMask", &p.Permissions.Group)
	integer(c, 13, "EveryoneMask", &p.Permissions.Everyone)
	integer(c, 14, "NextOwnerMask", &p.Permissions.Next)
	integer(c, 15, "CreationDate", &p.CreatedAt)
	c.vector(16, "OffsetPosition", &p.Offset)
	c.rotation(17, "RotationOffset", &p.Rotation)
	c.vector(18, "Scale", &p.Scale)
	c.vector(19, "AngularVelocity", &p.Spin)
	integer(c, 20, "Material", &p.Material)
	integer(c, 21, "PhysicsShapeType", &p.PhysicsShape)
	integer(c, 22, "ClickAction", &p.ClickAction)
	integer(c, 23, "InventorySerial", &p.ContentsSerial)
}

func (p *Prim) shapeFields(c codec) {
	s := &p.Shape
	integer(c, 1, "PCode", &s.Kind)
	integer(c, 2, "", &s.Species)
	integer(c, 3, "ProfileCurve", &s.ProfileCurve)
	integer(c, 4, "PathCurve", &s.PathCurve)
	integer(c, 5, "ProfileBegin", &s.ProfileBegin)
	integer(c, 6, "ProfileEnd", &s.ProfileEnd)
	integer(c, 7, "ProfileHollow", &s.ProfileHollow)
	integer(c, 8, "PathBegin", &s.PathBegin)
	integer(c, 9, "PathEnd", &s.PathEnd)
	integer(c, 10, "PathScaleX", &s.PathScaleX)
	integer(c, 11, "PathScaleY", &s.PathScaleY)
	integer(c, 12, "PathRevolutions", &s.PathRevolutions)
	integer(c, 13, "PathShearX", &s.PathShearX)
	integer(c, 14, "PathShearY", &s.PathShearY)
	integer(c, 15, "PathTwist", &s.PathTwist)
	integer(c, 16, "PathTwistBegin", &s.PathTwistBegin)
	integer(c, 17, "PathRadiusOffset", &s.PathRadiusOffset)
	integer(c, 18, "PathTaperX", &s.PathTaperX)
	integer(c, 19, "PathTaperY", &s.PathTaperY)
	integer(c, 20, "PathSkew", &s.PathSkew)
	c.packed(21, "TextureEntry", (*string)(&p.Texture))
	c.packed(22, "ExtraParams", (*string)(&p.Extra))
}

func (d *Details) fields(c codec) {
	c.text(1, "Text", &d.Text)
	for i := range d.TextColor {
		integer(c, 2+i, "", &d.TextColor[i])
	}
	c.text(6, "SitName", &d.SitName)
	c.text(7, "TouchName", &d.TouchName)
	c.vector(8, "SitTargetPositionLL", &d.SitPosition)
	c.rotation(9, "SitTargetOrientationLL", &d.SitRotation)
	c.vector(10, "CameraEyeOffset", &d.CameraEye)
	c.vector(11, "CameraAtOffset", &d.CameraAt)
	c.packed(12, "TextureAnimation", &d.TextureAnimation)
	c.packed(13, "ParticleSystem", &d.Particles)
	c.text(14, "MediaUrl", &d.MediaURL)
	c.packed(15, "", (*string)(&d.Overrides))
	c.id(16, "SoundID", &d.Sound.ID)
	c.float(17, "SoundGain", &d.Sound.Gain)
	c.float(18, "SoundRadius", &d.Sound.Radius)
	integer(c, 19, "SoundFlags", &d.Sound.Flags)
	c.flag(20, "SoundQueueing", &d.Sound.Queueing)
	c.id(21, "CollisionSound", &d.CollisionSound)
	c.float(22, "CollisionSoundVolume", &d.CollisionSoundVolume)
	c.float(23, "Density", &d.Density)
	c.float(24, "Friction", &d.Friction)
	c.float(25, "Bounce", &d.Restitution)
	c.float(26, "GravityModifier", &d.Gravity)
	c.float(27, "Buoyancy", &d.Buoyancy)
	c.vector(28, "Force", &d.Force)
	c.vector(29, "Torque", &d.Torque)
	integer(c, 30, "RotationAxisLocks", &d.AxisLocks)
	c.flag(31, "PassTouches", &d.PassTouches)
	c.flag(32, "PassCollisions", &d.PassCollisions)
	c.flag(33, "AllowedDrop", &d.AllowDrop)
	integer(c, 34, "ScriptAccessPin", &d.ScriptPin)
	integer(c, 35, "Category", &d.Category)
	for i, name := range [...]string{"PayPrice0", "PayPrice1", "PayPrice2", "PayPrice3", "PayPrice4"} {
		integer(c, 36+i, name, &d.PayPrices[i])
	}
	c.packed(41, "SkerryScriptData", &d.ScriptData)
	c.text(42, "", &d.unknown)
	c.text(43, "", &d.unknownInShape)
	c.flag(44, "SkerryMouselook", &d.ForceMouselook)
	c.text(45, "", &d.media)
	integer(c, 60, "SkerrySitFlags", &d.SitFlags)
}

func (i *Item) fields(c codec) {
	c.id(1, "ItemID", &i.ID)
	c.id(2, "AssetID", &i.AssetID)
	c.text(3, "Name", &i.Name)
	c.text(4, "Description", &i.Description)
	integer(c, 5, "Type", &i.AssetType)
	integer(c, 6, "InvType", &i.InventoryType)
	integer(c, 7, "Flags", &i.Flags)
	c.id(8, "CreatorID", &i.Permissions.CreatorID)
	c.text(9, "CreatorData", &i.CreatorData)
	c.id(10, "OwnerID", &i.Permissions.OwnerID)
	c.id(11, "LastOwnerID", &i.Permissions.LastOwnerID)
	c.id(12, "GroupID", &i.Permissions.GroupID)
	integer(c, 13, "BasePermissions", &i.Permissions.Base)
	integer(c, 14, "CurrentPermissions", &i.Permissions.Owner)
	integer(c, 15, "GroupPermissions", &i.Permissions.Group)
	integer(c, 16, "EveryonePermissions", &i.Permissions.Everyone)
	integer(c, 17, "NextPermissions", &i.Permissions.Next)
	integer(c, 18, "CreationDate", &i.CreatedAt)
	c.flag(19, "SkerryStopped", &i.Stopped)
	c.packed(20, "SkerryState", &i.State)
	c.text(21, "", &i.ForeignState)
	c.text(22, "", &i.unknown)
}
