// Package dependency says which other assets an asset needs, so that a copy of it can be whole.
package dependency

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/region/prim"
)

// oldMaterial is OpenSimulator's type for a normal and specular material.
const oldMaterial asset.Type = -2

// A Need is an id that is named by something, and may or may not be an asset's.
type Need struct {
	ID uuid.UUID
	// Held marks the asset of an item of a private type. Any other id is only mentioned, as anyone can
	// in a script or as a texture, and so gives a right to public assets alone.
	Held bool
}

// OfItem is the need of an item that claims a type.
func OfItem(assetID uuid.UUID, t asset.Type) Need { return Need{assetID, t.IsPrivate()} }

// reaches reports whether the need gives a right to an asset of a type.
func (n Need) reaches(t asset.Type) bool { return n.Held || t.IsPublic() || t == oldMaterial }

// possible reports whether an asset of a type can need others.
func possible(t asset.Type) bool {
	switch t {
	case asset.Object, asset.Clothing, asset.BodyPart, asset.Notecard, asset.Script, asset.Gesture, asset.Settings, asset.Material, oldMaterial:
		return true
	}
	return false
}

// Of lists what an asset names itself, perhaps with repeats. A damaged asset needs nothing.
func Of(a asset.Asset) []Need {
	switch {
	case !possible(a.Type):
		return nil
	case a.Type == asset.Object:
		objects, _ := prim.ReadXML(a.Data)
		return OfObjects(objects)
	case a.Type.IsWearable(): // the ids before its textures are people's
		_, textures, _ := bytes.Cut(a.Data, []byte("\ntextures"))
		return written(textures)
	case a.Type == asset.Notecard:
		if card, err := format.ParseNotecard(a.Data); err == nil {
			return ofNotecard(card)
		}
	}
	return written(a.Data)
}

// OfObjects lists what objects name themselves.
func OfObjects(objects []*prim.Object) (needs []Need) {
	for _, o := range objects {
		for id := range o.Assets() {
			needs = append(needs, Need{ID: id})
		}
		for _, p := range o.Prims {
			for _, item := range p.Contents {
				needs = append(needs, OfItem(item.AssetID, asset.Type(item.AssetType)))
			}
		}
	}
	return needs
}

func ofNotecard(card format.Notecard) (needs []Need) {
	for _, item := range card.Items {
		if item.AssetID != uuid.Nil {
			needs = append(needs, OfItem(item.AssetID, item.AssetType))
		}
	}
	return slices.Concat(needs, written([]byte(card.Text)), ofLooks(card.Text))
}

var writtenID = regexp.MustCompile(`[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`)

func written(text []byte) (needs []Need) {
	for _, match := range writtenID.FindAll(text, -1) {
		if id := uuid.MustParse(string(match)); id != uuid.Nil {
			needs = append(needs, Need{ID: id})
		}
	}
	return needs
}
