package scripting

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

// bakedSlots are the places in an avatar's texture entry that others draw it from.
var bakedSlots = []int{8, 9, 10, 11, 19, 20, 40, 41, 42, 43, 44}

// WriteLooks stores lasting copies of the baked textures and the attachments.
func (g Grid) WriteLooks(ctx context.Context, looks world.Looks) (string, error) {
	a := looks.Appearance
	faces, _ := prim.TextureEntry(a.TextureEntry).Faces() // a worn entry has been checked
	for _, slot := range bakedSlots {
		bake, err := g.Assets.Get(ctx, faces[slot].Texture)
		if errors.Is(err, asset.ErrNotFound) {
			continue
		}
		if bake.ID = uuid.NewSHA1(bake.ID, []byte("kept")); err == nil {
			err = g.Assets.Put(ctx, bake)
		}
		if faces[slot].Texture = bake.ID; err != nil {
			return "", err
		}
	}
	attachments := llsd.Array{}
	for _, o := range looks.Attachments {
		alias := uuid.New()
		made := asset.Asset{ID: dependency.Aliases(g.Secret).Asset(alias), Type: asset.Object, Name: o.Root().Name, CreatorID: o.Owner(), Data: prim.WriteXML(o)}
		if err := g.Made.Spend(o.Owner(), len(made.Data)); err != nil {
			return "", err
		}
		if err := g.Assets.Put(ctx, made); err != nil {
			return "", err
		}
		attachments = append(attachments, llsd.Map{"point": llsd.Integer(o.Attachment.Point), "item": llsd.UUID(alias), "asset": llsd.UUID(alias)})
	}
	return string(llsd.AppendXML(nil, llsd.Map{
		"serial": llsd.Integer(a.Serial), "height": llsd.Real(a.Height), "aphz": llsd.Real(a.HoverHeight),
		"visualparams": llsd.Binary(a.VisualParams), "te8": llsd.Binary(faces.Pack()), "attachments": attachments,
	})), nil
}

// ReadLooks passes over the attachments that this grid lacks, or that are not the reader's to have.
func (g Grid) ReadLooks(ctx context.Context, by world.Reader, text string) (looks world.Looks, _ error) {
	const maxParams = 255
	parsed, err := llsd.Parse([]byte(text))
	m := llsd.AsMap(parsed)
	params, height, hover := m.Binary("visualparams"), float32(m.Real("height")), float32(m.Real("aphz"))
	if err != nil || len(params) == 0 || len(params) > maxParams || !prim.Finite(height, hover) {
		return looks, agent.Refusal("That notecard does not hold an appearance.")
	}
	given, _ := prim.TextureEntry(m.Binary("te8")).Faces() // the textures come first, and are all that counts
	if !m.Has("te8") {
		for slot, id := range m.Array("textures") {
			given[min(slot, len(given)-1)].Texture = llsd.AsUUID(id)
		}
	}
	var faces prim.Faces
	for slot := range faces {
		faces[slot] = prim.PlainFace(given[slot].Texture)
	}
	looks.Appearance = agent.Appearance{Serial: 1, Height: height, HoverHeight: hover, VisualParams: params, TextureEntry: []byte(faces.Pack())}
	worn := m.Array("attachments")
	for _, entry := range worn[:min(len(worn), prim.MaxAttachments)] {
		o, err := g.readAttachment(ctx, by, llsd.AsMap(entry))
		if _, refused := agent.Explain(err); err != nil && !refused {
			return looks, err
		} else if err == nil {
			looks.Attachments = append(looks.Attachments, o)
		}
	}
	return looks, nil
}

func (g Grid) readAttachment(ctx context.Context, by world.Reader, entry llsd.Map) (*prim.Object, error) {
	stored, err := g.Assets.Get(ctx, dependency.Aliases(g.Secret).Asset(entry.UUID("asset")))
	if errors.Is(err, asset.ErrNotFound) { // a notecard of OpenSimulator's, or from an archive
		if stored, err = g.Assets.Get(ctx, entry.UUID("asset")); err == nil {
			err = g.MayRead(ctx, by, stored.ID)
		}
	}
	if err != nil {
		return nil, err
	}
	objects, err := prim.ReadXML(stored.Data)
	if err != nil {
		return nil, asset.ErrNotFound
	}
	objects[0].Attachment.Point = uint8(entry.Int("point"))
	return objects[0], nil
}
