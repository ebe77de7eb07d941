package prim

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

// Elements that only repeat others, or that describe the region which an object came from.
var (
	derivedInPrim = []string{
		"FolderID", "LocalId", "RegionHandle", "ParentID", "LinkNum", "UpdateFlag", "ObjectFlags", "OwnershipCost",
		"Acceleration", "RotationalVelocity", "SitTargetPosition", "SitTargetOrientation",
		"GroupPosition", "Velocity", "ObjectSaleType", "SalePrice", "AttachedPos", "RezzerID", "SkerryDynamics", "Flags", "VolumeDetectActive",
	}
	derivedInShape = []string{
		"Scale", "State", "LastAttachPoint", "ProfileShape", "HollowShape", "SculptTexture", "SculptType", "SculptData", "SculptEntry",
		"FlexiSoftness", "FlexiTension", "FlexiDrag", "FlexiGravity", "FlexiWind", "FlexiForceX", "FlexiForceY", "FlexiForceZ", "FlexiEntry",
		"LightColorR", "LightColorG", "LightColorB", "LightColorA", "LightRadius", "LightCutoff", "LightFalloff", "LightIntensity", "LightEntry",
	}
	// What avatars let a script do is dropped too: this grid did not see it given.
	derivedInItem = []string{"OldItemID", "ParentID", "ParentPartID", "OwnerChanged", "PermsGranter", "PermsMask"}
)

var flagNames = []struct {
	flag Flags
	name string
}{{Physical, "Physics"}, {Phantom, "Phantom"}, {InSearch, "JointWheel"}, {Temporary, "TemporaryOnRez"}}

// ReadXML reads any of OpenSimulator's three forms: an object asset, an asset of several objects,
// or an object of a region archive. It returns at least one object, safe to use whatever the
// source, and keeps the elements that it does not understand for the writers to put back.
func ReadXML(data []byte) ([]*Object, error) {
	objects, err := readXML(data)
	if err != nil {
		return nil, fmt.Errorf("the object's XML cannot be read: %w", err)
	}
	return objects, nil
}

func readXML(data []byte) ([]*Object, error) {
	t := trees.Get().(*tree)
	defer t.release()
	root, err := t.parse(data)
	if err != nil {
		return nil, err
	}
	groups := (&element{first: root}).descendants("SceneObjectGroup", nil)
	if len(groups) == 0 {
		return nil, errors.New("it holds no SceneObjectGroup")
	}
	var r xmlReader
	objects := make([]*Object, len(groups))
	for i, group := range groups {
		if objects[i] = r.object(group); r.err != nil {
			return nil, r.err
		}
	}
	return objects, nil
}

// An xmlReader reads the children of one element. A field that is absent or empty keeps its value.
type xmlReader struct {
	from   *element
	things int // prims and items so far
	// corner is that of a bundle, such that its first object stands where it was taken from.
	corner *mgl32.Vec3
	err    error
}

// farthestCorner, in metres, is beyond any region. Further out, the offsets would lose their precision.
const farthestCorner = 16_384

func (r *xmlReader) in(e *element) *xmlReader {
	r.from = e
	return r
}

func (r *xmlReader) object(group *element) *Object {
	if inner := group.take("SceneObjectGroup"); inner != noElement { // one of several, with its place among them
		o := r.object(inner)
		offset := o.Position
		for i, name := range [...]string{"offsetx", "offsety", "offsetz"} {
			r.parseFloat(name, group.attribute(name), &offset[i])
		}
		if r.corner == nil {
			r.corner = new(mgl32.Vec3)
			if corner := o.Position.Sub(offset); corner.Len() < farthestCorner {
				r.corner = &corner
			}
		}
		o.Position = r.corner.Add(offset)
		return o
	}
	root := group.take("RootPart").take("SceneObjectPart")
	if root == noElement {
		root = group.take("SceneObjectPart")
	}
	o := &Object{}
	if root == noElement {
		r.err = errors.New("an object has no root prim")
		return o
	}
	r.rootFields(o, root)
	parts := group.take("OtherParts").descendants("SceneObjectPart", []*element{root})
	for _, part := range parts {
		if r.things += 1 + part.take("TaskInventory").count(); r.things > maxXMLThings {
			r.err = fmt.Errorf("it has over %d prims and items", maxXMLThings)
			return o
		}
	}
	r.sortByLink(parts[1:])
	for _, part := range parts {
		o.adopt(r.prim(part))
	}
	o.Rotation = o.Root().Rotation
	o.Root().makeRoot()
	whole := o.Whole()
	for _, set := range slices.Concat(whole.Prims, whole.Contents) {
		set.OwnerID = o.Owner() // archives are careless of this, and an object has one owner
	}
	attachStates(o, group.take("GroupScriptStates"))
	o.unknown = group.unread(nil)
	return o
}

func (r *xmlReader) sortByLink(parts []*element) {
	order := map[*element]int64{}
	for _, part := range parts {
		order[part] = r.in(part).integer(0, "LinkNum", 0)
	}
	slices.SortStableFunc(parts, func(a, b *element) int { return cmp.Compare(order[a], order[b]) })
}

func (r *xmlReader) rootFields(o *Object, root *element) {
	o.fields(r.in(root))
	words := strings.Fields(strings.ReplaceAll(root.take("Flags").text, ",", " "))
	bits, _ := strconv.ParseUint(strings.Join(words, ""), 10, 32) // zero if they are names
	for _, known := range flagNames {
		o.Set(known.flag, Flags(bits)&known.flag != 0 || slices.Contains(words, known.name))
	}
	var detects bool
	r.flag(0, "VolumeDetectActive", &detects)
	o.Set(VolumeDetect, detects)

	r.in(root.take("Shape"))
	integer(r, 0, "LastAttachPoint", &o.Attachment.Point)
	if point := uint8(r.integer(0, "State", 0)); point != 0 && r.integer(0, "PCode", 0) == int64(Volume) {
		o.Attachment = Attachment{Point: point, Offset: o.Position, Worn: true}
	}
}

func (r *xmlReader) prim(part *element) *Prim {
	p := &Prim{Shape: Box, Material: Wood, Rotation: mgl32.QuatIdent(), Scale: mgl32.Vec3{0.5, 0.5, 0.5}}
	details, shape := defaultDetails, part.take("Shape")
	p.shapeFields(r.in(shape))
	if p.Shape.IsPlant() {
		integer(r, 0, "State", &p.Shape.Species)
	}
	r.packed(0, "MatOvrd", (*string)(&details.Overrides))
	details.media = mediaIn(shape.take("Media"))
	r.in(part.take("Color"))
	for i, name := range [...]string{"R", "G", "B", "A"} {
		integer(r, 0, name, &details.TextColor[i])
	}
	for entry := part.take("TaskInventory").first; entry != nil; entry = entry.next {
		var item Item
		item.fields(r.in(entry))
		item.unknown, item.Permissions.Masks = entry.unread(derivedInItem), item.Permissions.Normal()
		p.Contents = append(p.Contents, item)
	}
	p.fields(r.in(part))
	details.fields(r)
	details.unknown, details.unknownInShape = part.unread(derivedInPrim), shape.unread(derivedInShape)
	p.setDetails(details)
	p.makeSafe()
	return p
}

// makeSafe mends what would upset a viewer or the region.
func (p *Prim) makeSafe() {
	if p.ID == uuid.Nil {
		p.ID = uuid.New()
	}
	if !p.Shape.IsPlant() {
		p.Shape.Kind = Volume
	}
	if p.Texture != "" && !p.Texture.eachValue(func(int, string, uint64) {}) {
		faces, _ := p.Texture.Faces() // as much as a viewer would show
		p.Texture = faces.Pack()
	}
	p.Extra = p.Extra.sound()
	p.Scale = clampVector(p.Scale, MinScale, maxImportedScale)
	p.Permissions.Masks = p.Permissions.Normal()
	p.PhysicsShape = min(p.PhysicsShape, CollideAsHull)
	slices.SortStableFunc(p.Contents, func(a, b Item) int { return compareNames(a.Name, b.Name) })
}

func attachStates(o *Object, states *element) {
	saved := map[string]*element{}
	for state := states.first; state != nil; state = state.next {
		saved[state.attribute("UUID")] = state
	}
	for _, p := range o.Prims {
		for i := range p.Contents {
			id := p.Contents[i].ID.String()
			if state := saved[id]; state != nil {
				p.Contents[i].ForeignState = strings.Clone(state.source)
				delete(saved, id)
			}
		}
	}
}

func (r *xmlReader) value(name string) string { return strings.TrimSpace(r.from.take(name).text) }

func (r *xmlReader) refuse(name, value, kind string) {
	if r.err == nil {
		r.err = fmt.Errorf("%s is %q, which is not %s", name, Cut(value, 40), kind)
	}
}

func (r *xmlReader) integer(_ int, name string, v int64) int64 {
	text := r.value(name)
	if text == "" {
		return v
	}
	v, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		r.refuse(name, text, "a whole number")
	}
	return v
}

func (r *xmlReader) flag(_ int, name string, v *bool) {
	if text := r.value(name); text != "" {
		*v = strings.EqualFold(text, "true") || text == "1"
	}
}

func (r *xmlReader) float(_ int, name string, v *float32) { r.parseFloat(name, r.value(name), v) }

// parseFloat takes a decimal comma, which servers in some locales wrote, and passes over the NaNs
// and infinities that physics engines leave behind.
func (r *xmlReader) parseFloat(name, text string, v *float32) {
	const limit = 1e9
	if text == "" {
		return
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 32)
	if errors.Is(err, strconv.ErrSyntax) {
		r.refuse(name, text, "a number")
	} else if Finite(float32(n)) {
		*v = mgl32.Clamp(float32(n), -limit, limit)
	}
}

func (r *xmlReader) vector(_ int, name string, v *mgl32.Vec3) {
	parts := r.from.take(name)
	for i, axis := range [...]string{"X", "Y", "Z"} {
		r.parseFloat(name, strings.TrimSpace(parts.take(axis).text), &v[i])
	}
}

func (r *xmlReader) rotation(_ int, name string, v *mgl32.Quat) {
	r.vector(0, name, &v.V)
	r.parseFloat(name, strings.TrimSpace(r.from.take(name).take("W").text), &v.W)
	*v = Unit(*v)
}

func (r *xmlReader) id(_ int, name string, v *uuid.UUID) {
	holder := r.from.take(name)
	if holder.first != nil { // <UUID>, or <Guid> in old files
		holder = holder.first
	}
	if text := strings.TrimSpace(holder.text); text != "" {
		var err error
		if *v, err = uuid.Parse(text); err != nil {
			r.refuse(name, text, "a UUID")
		}
	}
}

func (r *xmlReader) text(_ int, name string, v *string) {
	if found := r.from.take(name); found != noElement {
		*v = strings.Clone(found.text)
	}
}

func (r *xmlReader) packed(_ int, name string, v *string) {
	if text := r.value(name); text != "" {
		data, err := base64.StdEncoding.DecodeString(text)
		if *v = string(data); err != nil {
			r.refuse(name, text, "base64")
		}
	}
}
