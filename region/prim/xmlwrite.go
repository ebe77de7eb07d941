package prim

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

// WriteXML returns the asset for one object, or for several that were taken together.
func WriteXML(objects ...*Object) []byte {
	var w xmlWriter
	if len(objects) == 1 {
		w.object(objects[0], "RootPart", "Part")
		return w.Bytes()
	}
	bounds := BoundsOf(objects)
	size := bounds.Size()
	fmt.Fprintf(&w, `<CoalescedObject x="%g" y="%g" z="%g">`, size[0], size[1], size[2])
	for _, o := range objects {
		offset := o.Position.Sub(bounds.Min)
		fmt.Fprintf(&w, `<SceneObjectGroup offsetx="%g" offsety="%g" offsetz="%g">`, offset[0], offset[1], offset[2])
		w.object(o, "RootPart", "Part")
		w.close("SceneObjectGroup")
	}
	w.close("CoalescedObject")
	return w.Bytes()
}

// WriteXML2 returns an object in the form that region archives use.
func WriteXML2(o *Object) []byte {
	var w xmlWriter
	w.object(o, "", "")
	return w.Bytes()
}

// usualPrimXML is enough bytes for most prims.
const usualPrimXML = 5 << 10

// An xmlWriter puts no white space between elements, since OpenSimulator's reader trips on it.
type xmlWriter struct{ bytes.Buffer }

func (w *xmlWriter) tag(start, name string) {
	if name != "" {
		w.Write(append(append(append(w.AvailableBuffer(), start...), name...), '>'))
	}
}

func (w *xmlWriter) open(name string)  { w.tag("<", name) }
func (w *xmlWriter) close(name string) { w.tag("</", name) }

func (w *xmlWriter) plain(name, value string) {
	if name != "" {
		w.open(name)
		w.WriteString(value)
		w.close(name)
	}
}

func (w *xmlWriter) object(o *Object, rootWrapper, partWrapper string) {
	w.Grow(usualPrimXML * len(o.Prims))
	w.open("SceneObjectGroup")
	w.open(rootWrapper)
	root := *o.Root()
	root.Rotation = o.Rotation
	w.prim(&root, min(len(o.Prims)-1, 1))
	w.close(rootWrapper)
	w.open("OtherParts")
	for i, p := range o.Prims[1:] {
		w.open(partWrapper)
		w.prim(p, i+2)
		w.close(partWrapper)
	}
	w.close("OtherParts")
	w.WriteString(o.unknown)
	var states strings.Builder
	for _, p := range o.Prims {
		for i := range p.Contents {
			states.WriteString(p.Contents[i].ForeignState)
		}
	}
	if states.Len() > 0 {
		w.plain("GroupScriptStates", states.String())
	}
	w.close("SceneObjectGroup")
}

func (w *xmlWriter) prim(p *Prim, linkNumber int) {
	o, details := p.Object, p.Details()
	w.WriteString(`<SceneObjectPart xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:xsd="http://www.w3.org/2001/XMLSchema">`)
	w.shape(p, linkNumber <= 1) // first, because OpenSimulator keeps the scale in it
	p.fields(w)
	w.id(0, "FolderID", &p.ID)
	w.integer(0, "LinkNum", int64(linkNumber))
	o.fields(w)
	w.plain("Flags", flagWords(o.Flags))
	w.flag(0, "VolumeDetectActive", new(o.Is(VolumeDetect)))
	details.fields(w)
	w.open("Color")
	for i, name := range [...]string{"R", "G", "B", "A"} {
		w.integer(0, name, int64(details.TextColor[i]))
	}
	w.close("Color")
	w.contents(p)
	w.WriteString(details.unknown)
	w.close("SceneObjectPart")
}

func flagWords(flags Flags) string {
	var words []string
	for _, known := range flagNames {
		if flags&known.flag != 0 {
			words = append(words, known.name)
		}
	}
	if words == nil {
		return "None"
	}
	return strings.Join(words, " ")
}

func (w *xmlWriter) shape(p *Prim, isRoot bool) {
	w.open("Shape")
	p.shapeFields(w)
	state := p.Shape.Species
	if attachment := p.Object.Attachment; isRoot {
		w.integer(0, "LastAttachPoint", int64(attachment.Point))
		if attachment.Worn {
			state = attachment.Point
		}
	}
	w.integer(0, "State", int64(state))
	if sculpt, is := p.Extra.Sculpt(); is {
		w.id(0, "SculptTexture", &sculpt.Asset)
		w.integer(0, "SculptType", int64(sculpt.Type))
		w.flag(0, "SculptEntry", &is)
	}
	w.packed(0, "MatOvrd", (*string)(&p.Details().Overrides))
	w.text(0, "Media", &p.Details().media)
	w.WriteString(p.Details().unknownInShape)
	w.close("Shape")
}

func (w *xmlWriter) contents(p *Prim) {
	if len(p.Contents) == 0 {
		return
	}
	w.open("TaskInventory")
	for i := range p.Contents {
		item := &p.Contents[i]
		w.open("TaskInventoryItem")
		item.fields(w)
		w.id(0, "OldItemID", &item.ID)
		w.id(0, "ParentID", &p.ID)
		w.id(0, "ParentPartID", &p.ID)
		w.WriteString(item.unknown)
		w.close("TaskInventoryItem")
	}
	w.close("TaskInventory")
}

func (w *xmlWriter) integer(_ int, name string, v int64) int64 {
	w.plain(name, strconv.FormatInt(v, 10))
	return v
}

func (w *xmlWriter) flag(_ int, name string, v *bool) { w.plain(name, strconv.FormatBool(*v)) }

func (w *xmlWriter) float(_ int, name string, v *float32) {
	if name != "" {
		w.open(name)
		w.Write(strconv.AppendFloat(w.AvailableBuffer(), float64(*v), 'G', -1, 32))
		w.close(name)
	}
}

func (w *xmlWriter) numbers(name string, numbers ...float32) {
	if name == "" {
		return
	}
	w.open(name)
	for i := range numbers {
		w.float(0, "XYZW"[i:i+1], &numbers[i])
	}
	w.close(name)
}

func (w *xmlWriter) vector(_ int, name string, v *mgl32.Vec3) { w.numbers(name, v[:]...) }

func (w *xmlWriter) rotation(_ int, name string, v *mgl32.Quat) {
	w.numbers(name, v.V[0], v.V[1], v.V[2], v.W)
}

func (w *xmlWriter) id(_ int, name string, v *uuid.UUID) {
	if name != "" {
		w.open(name)
		w.plain("UUID", v.String())
		w.close(name)
	}
}

func (w *xmlWriter) text(_ int, name string, v *string) {
	// OpenSimulator takes the presence of the last three to mean that they are set.
	if name == "" || *v == "" && (name == "CreatorData" || name == "MediaUrl" || name == "Media") {
		return
	}
	w.open(name)
	_ = xml.EscapeText(w, []byte(*v)) // a Buffer never fails
	w.close(name)
}

func (w *xmlWriter) packed(_ int, name string, v *string) {
	if *v != "" {
		w.plain(name, base64.StdEncoding.EncodeToString([]byte(*v)))
	}
}
