package world

import (
	"context"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineDrawing(l functions) {
	for _, source := range []string{"Data", "URL"} {
		name := "osSetDynamicTexture" + source
		l.ID(name, func(c call) uuid.UUID { return c.draw(source, 255, allSides) })
		l.ID(name+"Blend", func(c call) uuid.UUID { return c.blend(source, true, c.Int(5), allSides) })
		l.ID(name+"BlendFace", func(c call) uuid.UUID { return c.blend(source, c.Bool(4), c.Int(7), c.Int(8)) })
	}
	l.ID("osSetDynamicTextureDataFace", func(c call) uuid.UUID { return c.draw("Data", 255, c.Int(5)) })
	l.Vector("osGetDrawStringSize", func(c call) mgl32.Vec3 {
		const glyphFuel = 1000
		if !c.Afford(glyphFuel * len(c.Text(1))) {
			return mgl32.Vec3{}
		}
		return drawing.Measure(c.Text(1), c.Text(2), float32(c.Int(3))).Vec3(0)
	})
}

func (c call) blend(source string, over bool, opacity, face int32) uuid.UUID {
	if over {
		c.lacks("Blending a drawing with a face's texture")
	}
	return c.draw(source, uint8(opacity), face)
}

// draw takes an id, which must be blank, a type of content, the commands or an address, and the options.
func (c call) draw(source string, opacity uint8, face int32) uuid.UUID {
	if c.Text(0) != "" {
		return uuid.Nil
	}
	order := drawing.NewOrder(c.Text(3), opacity)
	if order.Commands = c.Text(2); source == "URL" {
		order.Commands, order.Address = "", c.Text(2)
	}
	if c.reckoned == nil && !c.spend(painting, order.Cost()) {
		c.slow(painting)
		return uuid.Nil
	}
	// All numbers that name no face share two slots.
	owner, slot := c.owner(), uuid.NewSHA1(c.prim.ID, fmt.Append(nil, min(max(face, allSides-1), prim.MaxFaces)))
	id := lsl.ParseKey(c.reckon(inquiring, func(ctx context.Context, g Grid, _ *region.Region) (lsl.Value, error) {
		id, err := g.Draw(ctx, owner, slot, order)
		return lsl.ID(id), err
	}).String())
	if id != uuid.Nil {
		c.editFaces(c.prim, face, func(f *prim.Face) { f.Texture = id })
	}
	return id
}
