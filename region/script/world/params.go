package world

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/dustin/go-humanize/english"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// A rule is one of the PRIM_ constants. Its arguments are spelt by the initials of their types; a
// rule for faces has the face before those, and in a query too.
type rule struct {
	takes string
	set   func(c call, p *prim.Prim, args lsl.List)
	get   func(c call, p *prim.Prim) lsl.List

	setFace func(c call, face *prim.Face, args lsl.List)
	getFace func(c call, p *prim.Prim, face *prim.Face) lsl.List
	// These are for what is kept by face, but not in the prim's Texture.
	setSide func(c call, p *prim.Prim, side int, args lsl.List)
	getSide func(c call, p *prim.Prim, side int) lsl.List
}

func (r rule) byFace() bool { return r.setFace != nil || r.setSide != nil }

// The rules that are named apart from their tables.
const (
	primMaterial   = 2
	primPosition   = 6
	primSize       = 7
	primRotation   = 8
	primType       = 9
	primText       = 26
	primName       = 27
	primDesc       = 28
	primRotLocal   = 29
	primOmega      = 32
	primPosLocal   = 33
	primLinkTarget = 34
	primProjector  = 42
	primClick      = 43
)

// rules is filled when the library is built.
var rules = map[int32]rule{}

// missingRules are understood, so that the rest of a list is still applied.
var missingRules = map[int32]struct{ name, takes string }{
	51: {"PRIM_DAMAGE", "fi"}, 52: {"PRIM_HEALTH", "f"},
}

func defineParams(l functions) {
	for _, table := range []map[int32]rule{placeRules(), shapeRules(), faceRules(), propertyRules(), materialRules(), pbrRules(), seatRules()} {
		maps.Copy(rules, table)
	}
	l.Void("llSetPrimitiveParams", func(c call) { c.setParams(linkThis, c.List(0)) })
	for _, name := range []string{"llSetLinkPrimitiveParams", "llSetLinkPrimitiveParamsFast"} {
		l.Void(name, func(c call) { c.setParams(c.Int(0), c.List(1)) })
	}
	l.List("llGetPrimitiveParams", func(c call) lsl.List { return c.getParams(linkThis, c.List(0)) })
	for _, name := range []string{"llGetLinkPrimitiveParams", "osGetLinkPrimitiveParams"} {
		l.List(name, func(c call) lsl.List { return c.getParams(c.Int(0), c.List(1)) })
	}
	l.Void("osSetPrimitiveParams", func(c call) {
		c.asIfIn(c.ID(0), func() { c.setParams(linkThis, c.List(1)) })
	})
	l.List("osGetPrimitiveParams", func(c call) (values lsl.List) {
		c.asIfIn(c.ID(0), func() { values = c.getParams(linkThis, c.List(1)) })
		return values
	})
	for name, code := range map[string]int32{
		"llSetPos": primPosition, "llSetScale": primSize, "llSetRot": primRotation, "llSetLocalRot": primRotLocal, "llTargetOmega": primOmega,
		"llSetText": primText, "llSetObjectName": primName, "llSetObjectDesc": primDesc, "llSetClickAction": primClick,
	} {
		l.Void(name, func(c call) { c.setParams(linkThis, append(lsl.List{lsl.Integer(code)}, c.Values(0)...)) })
	}
}

// asIfIn does work as if the script were in another prim, which its owner must be free to modify.
func (c call) asIfIn(id uuid.UUID, work func()) {
	other, own := c.tx.Prim(id), c.prim
	if other == nil || other.Object.Owner() != c.owner() || region.MayModify(permission.Actor{ID: c.owner()}, other.Object) != nil {
		return
	}
	defer func() { c.prim = own }()
	c.prim = other
	work()
}

// take reads one rule's arguments off a list, or complains.
func (c call) take(list *lsl.List, code int32, takes string) (args lsl.List, ok bool) {
	if len(*list) < len(takes) {
		c.Complain(fmt.Sprintf("%s: rule %d needs %s.", c.Function().Name, code, english.Plural(len(takes), "value", "")))
		return nil, false
	}
	args, *list = (*list)[:len(takes)], (*list)[len(takes):]
	for i, arg := range args {
		if !suits(arg, takes[i]) {
			c.Complain(fmt.Sprintf("%s: value %d of rule %d has the wrong type, or is not a number.", c.Function().Name, i+1, code))
			return nil, false
		}
	}
	return args, true
}

func suits(v lsl.Value, letter byte) bool {
	t := v.Type()
	switch letter {
	case 'i', 'f':
		return (t.IsNumber() || t.IsText()) && prim.Finite(v.Float())
	case 'v':
		vector := v.Vector()
		return (t == lsl.TypeVector || t.IsText()) && prim.Finite(vector[:]...)
	case 'r':
		return t == lsl.TypeRotation || t.IsText()
	}
	return true
}

func (c call) setParams(link int32, list lsl.List) {
	defer c.finishRestyling()
	for len(list) > 0 {
		code := list[0].Int()
		list = list[1:]
		r, known := rules[code]
		missing, understood := missingRules[code]
		takes := r.takes + missing.takes
		switch {
		case code == primLinkTarget:
			takes = "i"
		case code == primType && len(list) > 0:
			takes = "i" + shapeTakes(list[0].Int())
		case r.byFace():
			takes = "i" + takes
		case !known && !understood:
			c.Complain(fmt.Sprintf("%s: there is no rule %d.", c.Function().Name, code))
			return
		}
		args, ok := c.take(&list, code, takes)
		switch {
		case !ok:
			return
		case code == primLinkTarget:
			link = args[0].Int()
		case understood:
			c.lacks(missing.name)
		default:
			c.applyRule(link, code, r, args)
		}
	}
}

// ruleFuel is the rough cost of applying one rule to one prim.
const ruleFuel = 200

// applyingFuel is ruleFuel, and the reading of texts that are longer than any that a prim keeps.
func applyingFuel(args lsl.List) int {
	const usual, byteFuel = 2 << 10, 10
	return ruleFuel + byteFuel*max(args.Size()-usual, 0)
}

func (c call) applyRule(link, code int32, r rule, args lsl.List) {
	for _, a := range c.sitters(link) {
		c.Burn(ruleFuel)
		c.placeSitter(a, code, args)
	}
	for _, p := range c.links(link) {
		if !c.Afford(applyingFuel(args)) {
			return
		}
		switch {
		case r.set != nil:
			r.set(c, p, args)
		case r.setSide != nil:
			for _, side := range c.sidesNamed(p, args[0].Int()) {
				r.setSide(c, p, side, args[1:])
			}
		default:
			c.editFaces(p, args[0].Int(), func(face *prim.Face) { r.setFace(c, face, args[1:]) })
		}
	}
}

// A query is a rule to read and, if that is for faces, the face.
type query struct{ code, face int32 }

// getParams answers all that is asked of one prim or sitter before it turns to the next.
func (c call) getParams(link int32, list lsl.List) (values lsl.List) {
	mayGoOn := func() bool { return !c.Repeats() && c.Afford(ruleFuel) && c.Fits(len(values)*lsl.ValueSize) }
	for len(list) > 0 && mayGoOn() {
		queries, next := c.takeQueries(&list)
		for _, p := range c.links(link) {
			for i := 0; i < len(queries) && mayGoOn(); i++ {
				values = append(values, c.describe(p, queries[i])...)
			}
		}
		for _, a := range c.sitters(link) {
			for i := 0; i < len(queries) && mayGoOn(); i++ {
				values = append(values, c.describeSitter(a, queries[i])...)
			}
		}
		link = next
	}
	return values
}

// takeQueries reads a list up to its next link target, which it returns too. A mistake ends the list.
func (c call) takeQueries(list *lsl.List) (queries []query, next int32) {
	for len(*list) > 0 && c.Afford(ruleFuel) {
		code := (*list)[0].Int()
		*list = (*list)[1:]
		takes := ""
		if r, known := rules[code]; code == primLinkTarget || r.byFace() {
			takes = "i"
		} else if !known {
			c.lacks(cmp.Or(missingRules[code].name, fmt.Sprint("Rule ", code)))
			break
		}
		args, ok := c.take(list, code, takes)
		if !ok {
			break
		} else if code == primLinkTarget {
			return queries, args[0].Int()
		}
		queries = append(queries, query{code, args.At(0).Int()})
	}
	*list = nil
	return queries, 0
}

func (c call) describe(p *prim.Prim, q query) (values lsl.List) {
	switch r := rules[q.code]; {
	case r.get != nil:
		return r.get(c, p)
	case r.getSide != nil:
		for _, side := range c.sidesNamed(p, q.face) {
			values = append(values, r.getSide(c, p, side)...)
		}
	default:
		for _, face := range c.faces(p, q.face) {
			values = append(values, r.getFace(c, p, &face)...)
		}
	}
	return values
}

// assign sets one of a prim's fields, and announces it if that is a change.
func assign[T comparable](c call, p *prim.Prim, field *T, value T, aspects region.PrimAspects) {
	if *field != value {
		*field = value
		c.tx.ChangePrim(p, aspects)
	}
}

// editDetails announces an edit if it is a change.
func (c call) editDetails(p *prim.Prim, aspects region.PrimAspects, edit func(*prim.Details)) {
	before := p.Details()
	if p.EditDetails(edit); *p.Details() != *before {
		c.tx.ChangePrim(p, aspects)
	}
}
