package world

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/terrain"
)

// bandOrder has the places in an estate's Bands of the corners that TERRAIN_HEIGHT_RANGE_SW and the three after it name.
var bandOrder = [4]int{0, 2, 1, 3}

func defineEstate(l functions) {
	configure := func(c call, change func(*land.Estate)) {
		c.editLand(func(d land.Draft) error { return d.Configure(change) })
	}
	l.Int("llSetGroundTexture", func(c call) int32 {
		if change := c.groundChange(); change != nil {
			configure(c, change)
		}
		return 0 // whatever happens, as in Second Life
	})
	l.Void("osSetTerrainTexture", func(c call) {
		if layer, id := c.Int(0), c.assetNamed(c.Text(1), asset.Texture); layer >= 0 && layer < 4 && id != uuid.Nil {
			configure(c, func(e *land.Estate) { e.Textures[layer] = id })
		}
	})
	l.Void("osSetTerrainTextureHeight", func(c call) {
		if corner, band := c.Int(0), (land.Band{Start: c.Float(1), Range: c.Float(2)}); corner >= 0 && corner < 4 {
			configure(c, func(e *land.Estate) { e.Bands[corner] = band })
		}
	})
	l.Void("osSetRegionWaterHeight", func(c call) {
		height := c.Float(0)
		configure(c, func(e *land.Estate) { e.WaterHeight = height })
	})
	for _, name := range []string{"osSetTerrainHeight", "osTerrainSetHeight"} {
		l.Bool(name, call.setGroundHeight)
	}
	l.Void("osTerrainFlush", func(call) {}) // each change has been sent and stored unasked
	for name, change := range map[string]func(land.Draft, land.Rect) error{"osParcelJoin": land.Draft.Join, "osParcelSubdivide": land.Draft.Divide} {
		defineFinite(l, name, func(c call) {
			from, to := c.Vector(0), c.Vector(1)
			c.editLand(func(d land.Draft) error { return change(d, d.Select(from[0], from[1], to[0], to[1])) })
		})
	}
	for _, name := range []string{"osSetParcelDetails", "osParcelSetDetails"} {
		l.Void(name, call.setParcelDetails)
	}
	l.Int("llSetParcelForSale", call.offerParcel)
	l.Void("osKickAvatar", func(c call) {
		a, reason := c.avatarNamed(c.Count()-1), cmp.Or(prim.Cut(c.Text(c.Count()-1), 254), "A script has logged you out.")
		if a != nil && c.npcs[a.ID] == nil && !c.tx.Land().Manages(a.Identity) && c.paced(teleporting) {
			id := a.ID
			c.onGrid(func(ctx context.Context, g Grid, _ *region.Region) error { return g.Kick(ctx, id, reason) })
		}
	})
}

func (c call) setGroundHeight() bool {
	ground, x, y, height := c.tx.Terrain(), int(c.Int(0)), int(c.Int(1)), c.Float(2)
	if min(x, y) < 0 || max(x, y) >= ground.Size() || !(height >= terrain.MinHeight && height <= terrain.MaxHeight) {
		return false
	}
	const side = terrain.PatchSize
	c.Burn(facesFuel)
	patch := *ground.Patch(x/side, y/side)
	patch[y%side*side+x%side] = height
	ground.SetPatch(x/side, y/side, &patch)
	return true
}

// groundChange reads the rules of llSetGroundTexture. It complains of a mistake, and returns nil.
func (c call) groundChange() func(*land.Estate) {
	const firstBand, firstPBR, last = 4, 8, 19
	textures, bands := map[int32]uuid.UUID{}, map[int]land.Band{}
	for list := c.List(0); len(list) > 0; {
		code := list[0].Int()
		if list = list[1:]; code < 0 || code > last {
			c.Complain(fmt.Sprintf("llSetGroundTexture: there is no rule %d.", code))
			return nil
		}
		args, ok := c.take(&list, code, [...]string{"s", "ff", "s"}[min(code/firstBand, 2)])
		switch {
		case !ok:
			return nil
		case code >= firstPBR:
			c.lacks("Each TERRAIN_PBR_ rule")
		case code >= firstBand:
			bands[bandOrder[code-firstBand]] = land.Band{Start: args[0].Float(), Range: args[1].Float()}
		default:
			name := args[0].String()
			id := c.assetNamed(name, asset.Texture)
			if id == uuid.Nil && name != "" && name != lsl.NullKey {
				return nil
			}
			textures[code] = cmp.Or(id, content.TerrainTextures[code])
		}
	}
	return func(e *land.Estate) {
		for layer, id := range textures {
			e.Textures[layer] = id
		}
		for corner, band := range bands {
			e.Bands[corner] = band
		}
	}
}

func (c call) setParcelDetails() {
	const name, description, owner, group, claimed = 0, 1, 2, 3, 10
	id, given := c.tx.Land().At(finitePoint(c.Vector(0))).ID, map[int32]string{}
	for list := c.List(1); len(list) >= 2; list = list[2:] {
		if code := list[0].Int(); code == claimed || code >= name && code <= group {
			given[code] = list[1].String()
		} else {
			c.lacks(fmt.Sprint("Rule ", code, " of osSetParcelDetails"))
		}
	}
	c.editLand(func(d land.Draft) error {
		err := d.SetOptions(id, func(o *land.Options) {
			for code, field := range map[int32]*string{name: &o.Name, description: &o.Description} {
				if text, named := given[code]; named {
					*field = text
				}
			}
		})
		if err != nil || given[owner]+given[group]+given[claimed] == "" {
			return err
		}
		p := d.Parcel(id)
		title := land.Title{Owner: cmp.Or(lsl.ParseKey(given[owner]), p.Owner), Group: lsl.ParseKey(cmp.Or(given[group], p.Group.String()))}
		title.Claimed = int64(lsl.String(given[claimed]).Int())
		return d.Assign(id, title)
	})
}

// offerParcel returns one of the PARCEL_SALE_ constants.
func (c call) offerParcel() int32 {
	const price, buyer, withObjects = 1, 2, 3
	const offered, forbidden, badPrice, badOptions = 0, 2, 4, 5
	given, sale, id, by := map[int32]lsl.Value{}, c.Bool(0), c.parcel().ID, c.tx.Identify(c.owner())
	for list := c.List(1); len(list) > 0; list = list[2:] {
		if code := list[0].Int(); len(list) < 2 || code < price || code > withObjects {
			return badOptions
		}
		given[list[0].Int()] = list[1]
	}
	switch {
	case c.parcel().Owner != c.owner() || !c.permittedByOwner(maySellLand):
		return forbidden
	case given[price].Int() != 0:
		return badPrice
	case given[withObjects].Int() != 0:
		return badOptions
	}
	to := lsl.ParseKey(given[buyer].String())
	return c.reckon(writing, func(ctx context.Context, g Grid, r *region.Region) (lsl.Value, error) {
		err := g.EditLand(ctx, r, by, func(d land.Draft) error {
			return d.SetOptions(id, func(o *land.Options) {
				o.Flags, o.Buyer = o.Flags&^land.ForSale|land.ForSale*land.ParcelFlags(lsl.Truth(sale)), to
			})
		})
		if err != nil {
			return lsl.Integer(forbidden), err
		}
		return lsl.Integer(offered), nil
	}).Int()
}
