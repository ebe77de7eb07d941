// Package asset stores the bytes of textures, sounds, objects and the rest. An asset never
// changes: an edit makes a new one. Equal bytes are stored once.
package asset

import (
	"strconv"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

// MaxSize is the most bytes in one asset.
const MaxSize = 64 << 20

// The refusals of a Store.
const (
	ErrNotFound = agent.Refusal("That asset is not on this grid.")
	ErrConflict = agent.Refusal("Another asset already has that id.")
	ErrTooLarge = agent.Refusal("An asset may hold at most 64 MiB.")
)

// An Asset from a Store shares its Data with other readers: never write to it.
type Asset struct {
	ID        uuid.UUID
	Type      Type
	Name      string
	CreatorID uuid.UUID
	Data      []byte
}

// A Type says what an asset holds, or what an inventory item stands for. The values are the viewer's.
type Type int8

// The types. Calling cards, folders and links are items with no asset of their own.
const (
	Texture     Type = 0
	Sound       Type = 1
	CallingCard Type = 2
	Landmark    Type = 3
	Clothing    Type = 5
	Object      Type = 6
	Notecard    Type = 7
	Folder      Type = 8
	Script      Type = 10
	BodyPart    Type = 13
	JPEG        Type = 19
	Animation   Type = 20
	Gesture     Type = 21
	Link        Type = 24
	FolderLink  Type = 25
	Mesh        Type = 49
	Settings    Type = 56
	Material    Type = 57
	// FaceMaterial is OpenSimulator's type for the normal and specular maps of a face. No item has it.
	FaceMaterial Type = -2
)

var typeNames = map[Type]string{
	Texture: "texture", Sound: "sound", CallingCard: "callcard", Landmark: "landmark", Clothing: "clothing",
	Object: "object", Notecard: "notecard", Folder: "category", Script: "lsltext", BodyPart: "bodypart",
	JPEG: "jpeg", Animation: "animatn", Gesture: "gesture", Link: "link", FolderLink: "link_f",
	Mesh: "mesh", Settings: "settings", Material: "material",
}

// String is the name that viewers use in URLs and text formats.
func (t Type) String() string {
	if name, known := typeNames[t]; known {
		return name
	}
	return strconv.Itoa(int(t))
}

// ParseType is the inverse of String for the named types.
func ParseType(name string) (t Type, known bool) {
	for t, typeName := range typeNames {
		if typeName == name {
			return t, true
		}
	}
	return 0, false
}

// IsPublic reports whether anyone who knows an asset's id may have its bytes, as every viewer in
// sight must. Scripts, notecards and objects are read only through an item that allows it.
func (t Type) IsPublic() bool {
	switch t {
	case Texture, Sound, Landmark, Clothing, BodyPart, JPEG, Animation, Gesture, Mesh, Settings, Material:
		return true
	}
	return false
}

// IsPrivate reports whether an item of this type is a right to bytes that its id alone does not give.
func (t Type) IsPrivate() bool {
	return !t.IsPublic() && !t.IsLink() && t != CallingCard && t != Folder && t != FaceMaterial
}

// IsWearable reports whether the type is clothing or a body part.
func (t Type) IsWearable() bool { return t == Clothing || t == BodyPart }

// IsLink reports whether an item of this type points at another item or a folder.
func (t Type) IsLink() bool { return t == Link || t == FolderLink }

// IsMedia reports whether the type comes compressed, and names no other asset.
func (t Type) IsMedia() bool { return t == Texture || t == JPEG || t == Sound || t == Mesh }
