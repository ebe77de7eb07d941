package vm

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

type registers struct {
	numbers []uint32
	texts   []string
	lists   []lsl.List
}

// grow adds registers of the given layout. Spare capacity of texts and lists is always zero.
func (r *registers) grow(layout *Layout) {
	r.numbers = append(r.numbers, layout.Numbers...)
	extend(&r.texts, layout.Texts)
	extend(&r.lists, layout.Lists)
}

func extend[T any](s *[]T, n int) {
	if len(*s)+n > cap(*s) {
		*s = append(*s, make([]T, n)...)
	} else {
		*s = (*s)[:len(*s)+n]
	}
}

// window makes r the registers that were last added to all, for layout.
func (r *registers) window(all *registers, layout *Layout) {
	r.numbers = all.numbers[len(all.numbers)-len(layout.Numbers):]
	r.texts = all.texts[len(all.texts)-layout.Texts:]
	r.lists = all.lists[len(all.lists)-layout.Lists:]
}

// shrink undoes grow. The caller clears the texts and lists.
func (r *registers) shrink(layout *Layout) {
	r.numbers = r.numbers[:len(r.numbers)-len(layout.Numbers)]
	r.texts = r.texts[:len(r.texts)-layout.Texts]
	r.lists = r.lists[:len(r.lists)-layout.Lists]
}

// copy is small enough to be inlined, which a call to Go's own would prevent.
func (r *registers) copy(to uint16, source *registers, from Operand) {
	switch from.Type {
	case lsl.TypeString, lsl.TypeKey:
		r.texts[to] = source.texts[from.Register]
	case lsl.TypeList:
		r.lists[to] = source.lists[from.Register]
	default:
		for i := range widths[from.Type] {
			r.numbers[to+i] = source.numbers[from.Register+i]
		}
	}
}

func (r *registers) float(at uint16) float32       { return math.Float32frombits(r.numbers[at]) }
func (r *registers) setFloat(at uint16, f float32) { r.numbers[at] = math.Float32bits(f) }

func (r *registers) vector(at uint16) mgl32.Vec3 {
	return mgl32.Vec3{r.float(at), r.float(at + 1), r.float(at + 2)}
}

func (r *registers) setVector(at uint16, v mgl32.Vec3) {
	for i, f := range v {
		r.setFloat(at+uint16(i), f)
	}
}

func (r *registers) rotation(at uint16) mgl32.Quat {
	return mgl32.Quat{V: r.vector(at), W: r.float(at + 3)}
}

func (r *registers) setRotation(at uint16, q mgl32.Quat) {
	r.setVector(at, q.V)
	r.setFloat(at+3, q.W)
}

// scalar reads a number or a text.
func (r *registers) scalar(o Operand) lsl.Value {
	switch o.Type {
	case lsl.TypeInteger:
		return lsl.Integer(int32(r.numbers[o.Register]))
	case lsl.TypeFloat:
		return lsl.Float(r.float(o.Register))
	}
	return lsl.WithContent(o.Type, r.texts[o.Register])
}

// value reads any operand but a list.
func (r *registers) value(o Operand) lsl.Value {
	switch o.Type {
	case lsl.TypeVector:
		return lsl.Vector(r.vector(o.Register))
	case lsl.TypeRotation:
		return lsl.Rotation(r.rotation(o.Register))
	}
	return r.scalar(o)
}

// store casts v to the operand's type. A list is left empty.
func (r *registers) store(o Operand, v lsl.Value) {
	switch o.Type {
	case lsl.TypeInteger:
		r.numbers[o.Register] = uint32(v.Int())
	case lsl.TypeFloat:
		r.setFloat(o.Register, v.Float())
	case lsl.TypeString, lsl.TypeKey:
		r.texts[o.Register] = v.String()
	case lsl.TypeVector:
		r.setVector(o.Register, v.Vector())
	case lsl.TypeRotation:
		r.setRotation(o.Register, v.Rotation())
	case lsl.TypeList:
		r.lists[o.Register] = nil
	}
}
