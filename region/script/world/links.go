package world

import (
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The link numbers that name several prims, or the script's own.
const (
	linkSet         = -1
	linkAllOthers   = -2
	linkAllChildren = -3
	linkThis        = -4
)

func defineLinks(l functions) {
	l.Int("llGetLinkNumber", func(c call) int32 { return c.linkNumber(c.prim) })
	l.Int("llGetNumberOfPrims", func(c call) int32 { return int32(len(c.object().Prims) + len(c.tx.Sitters(c.object()))) })
	l.ID("llGetLinkKey", func(c call) uuid.UUID { return c.linkKey(c.object(), c.Int(0)) })
	l.ID("llGetObjectLinkKey", func(c call) uuid.UUID {
		if p := c.tx.Prim(c.ID(0)); p != nil {
			return c.linkKey(p.Object, c.Int(1))
		}
		return uuid.Nil
	})
	l.Text("llGetLinkName", func(c call) string {
		if id := c.linkKey(c.object(), c.Int(0)); id != uuid.Nil {
			return c.nameOf(id)
		}
		return lsl.NullKey
	})
	l.Int("osGetLinkNumber", func(c call) int32 {
		c.Burn(len(c.object().Prims))
		name := c.Text(0)
		if i := slices.IndexFunc(c.object().Prims, func(p *prim.Prim) bool { return p.Name == name }); i >= 0 {
			return c.linkNumber(c.object().Prims[i])
		}
		return -1
	})
	l.Void("llMessageLinked", func(c call) {
		event := script.NewEvent(lsl.LinkMessage, lsl.Integer(c.linkNumber(c.prim)), lsl.Integer(c.Int(1)), lsl.String(c.Text(2)), lsl.Key(c.Text(3)))
		c.Burn(c.tell(event, c.links(c.Int(0))...))
	})
	l.Void("osMessageObject", func(c call) {
		if p := c.tx.Prim(c.ID(0)); p != nil {
			c.Burn(c.tell(dataEvent(c.prim.ID, c.Text(1)), p))
		}
	})
	defineRelinking(l)
}

func defineRelinking(l functions) {
	relinking := func(asking, forced string, relink func(call) error) {
		l.Void(forced, func(c call) {
			if c.paced(rebuilding) {
				c.report(relink(c))
			}
		})
		l.Void(asking, func(c call) {
			if c.permittedByOwner(mayChangeLinks) && c.paced(rebuilding) {
				c.report(relink(c))
			}
		})
	}
	relinking("llCreateLink", "osForceCreateLink", func(c call) error {
		other := c.tx.Prim(c.ID(0))
		switch {
		case other == nil || other.Object == c.object():
			return region.ErrNoObject
		case other.Object.Owner() != c.owner():
			return region.ErrNotOwner
		case c.Bool(1):
			return c.tx.Link(c.owner(), []*prim.Object{c.object(), other.Object})
		}
		return c.tx.Link(c.owner(), []*prim.Object{other.Object, c.object()})
	})
	relinking("llBreakLink", "osForceBreakLink", func(c call) error {
		if a := c.sitter(c.Int(0)); a != nil {
			c.tx.Stand(a)
			return nil
		}
		return c.tx.Unlink(c.owner(), slices.Clone(c.links(c.Int(0))))
	})
	relinking("llBreakAllLinks", "osForceBreakAllLinks", func(c call) error {
		return c.tx.Unlink(c.owner(), slices.Clone(c.object().Prims))
	})
}

// linkNumber counts a lone prim as 1 once someone sits on it.
func (s *Scripts) linkNumber(p *prim.Prim) int32 {
	if n := p.LinkNumber(); n > 0 || len(s.tx.Sitters(p.Object)) == 0 {
		return int32(n)
	}
	return 1
}

// links returns the prims that a link number names. The caller must not change the slice.
func (in *instance) links(number int32) []*prim.Prim {
	all := in.object().Prims
	switch {
	case number == linkSet:
		return all
	case number == linkAllChildren:
		return all[1:]
	case number == linkAllOthers:
		return slices.DeleteFunc(slices.Clone(all), func(p *prim.Prim) bool { return p == in.prim })
	case number == linkThis:
		return []*prim.Prim{in.prim}
	case number == 0:
		return all[:1]
	case number > 0 && int(number) <= len(all):
		return all[number-1 : number]
	}
	return nil
}

// link returns the one prim that a link number names, or nil.
func (in *instance) link(number int32) *prim.Prim {
	if prims := in.links(number); len(prims) > 0 && (number >= 0 || number == linkThis) {
		return prims[0]
	}
	return nil
}

// sitter returns the seated avatar that a link number names, or nil.
func (in *instance) sitter(number int32) *region.Avatar { return in.sitterOf(in.object(), number) }

// sitters returns the seated avatars that a link number covers. The caller must not change the slice.
func (in *instance) sitters(number int32) []*region.Avatar {
	if number == linkSet || number == linkAllOthers || number == linkAllChildren {
		return in.tx.Sitters(in.object())
	} else if a := in.sitter(number); a != nil {
		return []*region.Avatar{a}
	}
	return nil
}

func (s *Scripts) sitterOf(o *prim.Object, number int32) *region.Avatar {
	if i, sitters := int(number)-len(o.Prims)-1, s.tx.Sitters(o); i >= 0 && i < len(sitters) {
		return sitters[i]
	}
	return nil
}

func (in *instance) linkKey(o *prim.Object, number int32) uuid.UUID {
	switch a := in.sitterOf(o, number); {
	case a != nil:
		return a.ID
	case number == linkThis && o == in.object():
		return in.prim.ID
	case number >= 0 && int(number) <= len(o.Prims):
		return o.Prims[max(number-1, 0)].ID
	}
	return uuid.Nil
}
