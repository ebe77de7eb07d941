package world

import (
	"cmp"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The STATUS_ constants that the functions for media on a prim return.
const (
	mediaOK, mediaMalformed, mediaMismatch, mediaBounds, mediaNotFound, mediaOffWhitelist = 0, 1000, 1001, 1002, 1003, 2001
)

// mediaFuel is the cost of unpacking a prim's media and packing it again.
const mediaFuel = 50_000

// A mediaField reads and writes one of the PRIM_MEDIA_ constants.
type mediaField struct {
	get func() lsl.Value
	set func(lsl.Value)
}

func mediaFields(m *prim.Media) []mediaField {
	flag := func(on *bool) mediaField {
		return mediaField{func() lsl.Value { return lsl.Bool(*on) }, func(v lsl.Value) { *on = v.Int() != 0 }}
	}
	text := func(s *string) mediaField {
		return mediaField{func() lsl.Value { return lsl.String(*s) }, func(v lsl.Value) { *s = v.String() }}
	}
	pixels := func(n *int32) mediaField {
		return mediaField{func() lsl.Value { return lsl.Integer(*n) }, func(v lsl.Value) { *n = v.Int() }}
	}
	audience := func(a *prim.Audience) mediaField {
		return mediaField{func() lsl.Value { return lsl.Integer(int32(*a)) }, func(v lsl.Value) { *a = prim.Audience(v.Int()) & prim.ForAll }}
	}
	whitelist := mediaField{
		func() lsl.Value { return lsl.String(strings.Join(m.Whitelist, ",")) },
		func(v lsl.Value) { m.Whitelist = strings.Fields(strings.ReplaceAll(v.String(), ",", " ")) },
	}
	return []mediaField{
		flag(&m.AltImage), flag(&m.MiniControls), text(&m.CurrentURL), text(&m.HomeURL), flag(&m.AutoLoop), flag(&m.AutoPlay),
		flag(&m.AutoScale), flag(&m.AutoZoom), flag(&m.FirstClickInteracts), pixels(&m.Width), pixels(&m.Height), flag(&m.Whitelisted),
		whitelist, audience(&m.Interact), audience(&m.Control),
	}
}

func defineFaceMedia(l functions) {
	own := func(c call) []*prim.Prim { return []*prim.Prim{c.prim} }
	remove := func(*prim.Media) (*prim.Media, int32) { return nil, mediaOK }
	l.Int("llSetPrimMediaParams", func(c call) int32 { return c.editMedia(own(c), c.Int(0), c.withMediaRules(c.List(1))) })
	l.Int("llSetLinkMedia", func(c call) int32 { return c.editMedia(c.links(c.Int(0)), c.Int(1), c.withMediaRules(c.List(2))) })
	l.Int("llClearPrimMedia", func(c call) int32 { return c.editMedia(own(c), c.Int(0), remove) })
	l.Int("llClearLinkMedia", func(c call) int32 { return c.editMedia(c.links(c.Int(0)), c.Int(1), remove) })
	l.List("llGetPrimMediaParams", func(c call) lsl.List { return c.describeMedia(c.prim, c.Int(0), c.List(1)) })
	l.List("llGetLinkMedia", func(c call) lsl.List { return c.describeMedia(c.link(c.Int(0)), c.Int(1), c.List(2)) })
}

// A mediaEdit returns what becomes of a face's media, which may be nil, and a status.
type mediaEdit func(*prim.Media) (*prim.Media, int32)

func (c call) withMediaRules(list lsl.List) mediaEdit {
	const byteFuel = 10
	work := byteFuel * list.Size()
	return func(old *prim.Media) (*prim.Media, int32) {
		if !c.Afford(work) {
			return nil, mediaBounds
		}
		m := *cmp.Or(old, &prim.Media{Interact: prim.ForAll, Control: prim.ForAll})
		fields, address := mediaFields(&m), m.CurrentURL
		for rest := list; len(rest) > 0; rest = rest[2:] {
			code := rest[0].Int()
			if len(rest) < 2 || rest[0].Type() != lsl.TypeInteger || code < 0 || int(code) >= len(fields) {
				return nil, mediaMalformed
			} else if rest[1].Type().IsText() != fields[code].get().Type().IsText() {
				return nil, mediaMismatch
			}
			fields[code].set(rest[1])
		}
		if m.CurrentURL != address && !m.Allows(m.CurrentURL) {
			return nil, mediaOffWhitelist
		}
		return &m, mediaOK
	}
}

func (c call) editMedia(prims []*prim.Prim, face int32, edit mediaEdit) int32 {
	status := int32(mediaNotFound)
	for _, p := range prims {
		named := c.sidesNamed(p, face)
		if named == nil || !c.Afford(mediaFuel) {
			continue
		}
		before := p.Media()
		media := before
		for _, side := range named {
			if media[side], status = edit(media[side]); status != mediaOK {
				return status
			}
		}
		if media != before && c.tx.SetMedia(p, media, uuid.Nil) != nil {
			return mediaBounds
		}
	}
	return status
}

func (c call) describeMedia(p *prim.Prim, face int32, codes lsl.List) (values lsl.List) {
	if p == nil || face < 0 || int(face) >= sides(p) || !c.Afford(mediaFuel) {
		return nil
	}
	m := p.Media()[face]
	if m == nil {
		return nil
	}
	fields := mediaFields(m)
	for _, code := range codes {
		if i := code.Int(); i >= 0 && int(i) < len(fields) && c.Afford(ruleFuel) {
			values = append(values, fields[i].get())
		}
	}
	return values
}
