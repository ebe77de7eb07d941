package opensim

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/prim"
)

// objectXML writes rows as the XML that OpenSimulator would make of them. Package prim then reads
// them as it reads any object, and keeps what it does not understand.
type objectXML struct {
	bytes.Buffer
	contents     map[uuid.UUID][]record // by prim
	blobsAreText bool                   // SQLite has two of them in base64
}

// A field is an element and the column that fills it.
type field struct{ element, column string }

// fields reads "Element" or "Element=column", separated by spaces.
func fields(list string) (all []field) {
	for word := range strings.FieldsSeq(list) {
		element, column, renamed := strings.Cut(word, "=")
		if !renamed {
			column = element
		}
		all = append(all, field{element, strings.ToLower(column)})
	}
	return all
}

var (
	objectTexts = fields(`StartStr`)
	objectBlobs = fields(`KeyframeMotion`)
	primTexts   = fields(`Name Description Text SitName TouchName MediaUrl CreationDate Material ClickAction ScriptAccessPin
		BaseMask OwnerMask GroupMask EveryoneMask NextOwnerMask SalePrice ObjectSaleType=SaleType PayPrice0=PayPrice
		PayPrice1=PayButton1 PayPrice2=PayButton2 PayPrice3=PayButton3 PayPrice4=PayButton4 SoundGain=LoopedSoundGain
		CollisionSoundVolume PhysicsShapeType Density Friction Bounce=Restitution GravityModifier RotationAxisLocks
		AllowedDrop PassTouches PassCollisions VolumeDetectActive=VolumeDetect SkerryMouselook=ForceMouselook`)
	primIDs     = fields(`UUID OwnerID LastOwnerID GroupID RezzerID SoundID=LoopedSound CollisionSound`)
	primVectors = fields(`GroupPosition OffsetPosition=Position RotationOffset=Rotation AngularVelocity Scale AttachedPos
		SitTargetPositionLL=SitTargetOffset SitTargetOrientationLL=SitTargetOrient CameraEyeOffset CameraAtOffset`)
	primEffects   = fields(`TextureAnimation ParticleSystem`)
	primDocuments = fields(`Vehicle PhysicsInertia=PhysInertia`)
	colourTexts   = fields(`R=ColorR G=ColorG B=ColorB A=ColorA`)
	axes          = fields(`X Y Z W`)
	shapeTexts    = fields(`PCode State LastAttachPoint ProfileCurve ProfileBegin ProfileEnd ProfileHollow PathCurve PathBegin PathEnd
		PathScaleX PathScaleY PathShearX PathShearY PathTwist PathTwistBegin PathRadiusOffset PathTaperX PathTaperY
		PathRevolutions PathSkew Media`)
	shapeBlobs = fields(`TextureEntry=Texture ExtraParams MatOvrd`)
	itemTexts  = fields(`Name Description Type=assetType InvType Flags CreationDate
		BasePermissions CurrentPermissions GroupPermissions EveryonePermissions NextPermissions`)
	itemIDs = fields(`ItemID AssetID OwnerID LastOwnerID GroupID`)
)

func (x *objectXML) object(root record, others []record) {
	x.within("SceneObjectGroup", func() {
		x.part(root)
		x.within("OtherParts", func() {
			for _, r := range others {
				x.part(r)
			}
		})
		x.blobs(root, objectBlobs)
		x.texts(root, objectTexts)
	})
}

func (x *objectXML) part(r record) {
	x.within("SceneObjectPart", func() {
		x.described(r, primTexts, primIDs)
		x.text("Flags", strconv.AppendUint(nil, uint64(uint32(r.integer("objectflags"))), 10))
		if r.id("loopedsound") != uuid.Nil {
			x.text("SoundFlags", []byte("1")) // only a looping sound is stored
		}
		for _, f := range primVectors {
			x.vector(r, f)
		}
		x.within("Color", func() { x.texts(r, colourTexts) })
		if x.blobsAreText {
			x.texts(r, primEffects)
		} else {
			x.blobs(r, primEffects)
		}
		x.extras(r)
		x.within("Shape", func() {
			x.texts(r, shapeTexts)
			x.blobs(r, shapeBlobs)
		})
		contents := x.contents[r.id("uuid")]
		x.text("InventorySerial", strconv.AppendInt(nil, int64(len(contents)), 10))
		x.within("TaskInventory", func() {
			for _, item := range contents {
				x.within("TaskInventoryItem", func() { x.described(item, itemTexts, itemIDs) })
			}
		})
	})
}

// extras are what Skerry keeps for a return to OpenSimulator.
func (x *objectXML) extras(r record) {
	for _, f := range primDocuments {
		x.document(f.element, r.bytes(f.column))
	}
	if attributes := r.bytes("dynattrs"); len(attributes) > 0 {
		x.within("DynAttrs", func() { x.document("llsd", attributes) })
	}
	if animations := r.bytes("sopanims"); len(animations) > 2 { // the first two bytes count them
		x.text("SOPAnims", base64.StdEncoding.AppendEncode(nil, animations))
	}
	if r.vector("standtarget") != [3]float32{} {
		x.vector(r, field{"StandTarget", "standtarget"})
	}
	if r.number("sitactrange") != 0 {
		x.text("SitActRange", r.bytes("sitactrange"))
	}
}

// document writes what lies within the root of a column's XML. OpenSimulator too passes over damage there.
func (x *objectXML) document(element string, data []byte) {
	if len(data) == 0 {
		return
	}
	var root struct {
		Inner []byte `xml:",innerxml"`
	}
	if decoder := prim.NewDecoder(data); decoder.Decode(&root) == nil {
		x.within(element, func() { x.Write(root.Inner) })
	}
}

func (x *objectXML) described(r record, texts, ids []field) {
	x.texts(r, texts)
	for _, f := range append([]field{{"CreatorID", "creatorid"}}, ids...) {
		x.text(f.element, []byte(r.id(f.column).String()))
	}
	x.text("CreatorData", []byte(creatorData(r.person("creatorid"))))
}

func (x *objectXML) vector(r record, f field) {
	x.within(f.element, func() {
		for _, axis := range axes {
			x.text(axis.element, r.bytes(f.column+axis.column))
		}
	})
}

func (x *objectXML) texts(r record, list []field) {
	for _, f := range list {
		x.text(f.element, r.bytes(f.column))
	}
}

func (x *objectXML) blobs(r record, list []field) {
	for _, f := range list {
		x.text(f.element, base64.StdEncoding.AppendEncode(nil, r.bytes(f.column)))
	}
}

func (x *objectXML) text(element string, value []byte) {
	if len(value) > 0 {
		x.within(element, func() { _ = xml.EscapeText(x, bytes.Map(unlessControl, value)) }) // a buffer cannot fail
	}
}

// unlessControl drops what scripts can put in a text, and XML forbids.
func unlessControl(r rune) rune {
	if r < ' ' && r != '\t' && r != '\n' && r != '\r' {
		return -1
	}
	return r
}

func (x *objectXML) within(element string, write func()) {
	x.WriteString("<" + element + ">")
	write()
	x.WriteString("</" + element + ">")
}
