package vm

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// compound runs an instruction on lists, vectors or rotations, or a rare one.
func (c *Call) compound(in Instruction, function *Function) {
	c.fuel -= 2
	switch in.Op {
	case Test:
		c.numbers[in.A] = truth(c.test(Operand{in.B, lsl.Type(in.C)}))
	case JoinLists:
		c.joinLists(in.A, c.lists[in.B], c.lists[in.C])
	case MakeList:
		elements := function.Sites[in.C].Args
		c.setList(in.A, c.values(c.NewList(len(elements)), elements))
	case Append:
		c.appendTo(in.A, c.lists[in.B], function.Sites[in.C].Args)
	case Find:
		c.numbers[in.A] = uint32(c.find(c.lists[in.B], c.value(function.Sites[in.C].Args[0])))
	case MakeVector:
		c.makeVector(in.A, function.Sites[in.C].Args)
	case ModFloat:
		if divisor := c.float(uint16(in.C)); divisor == 0 {
			c.Fail(ErrMath)
		} else {
			c.setFloat(in.A, float32(math.Mod(float64(c.float(in.B)), float64(divisor))))
		}
	default:
		c.geometry(in.Op, in.A, in.B, uint16(in.C))
	}
}

func (c *Call) setList(register uint16, list lsl.List) { c.setLonger(register, list, 0) }

// grown copies a list to where it has room for so many more elements. Building
// a list by repeated appending takes linear time.
func (c *Call) grown(list lsl.List, elements int) lsl.List {
	length := len(list) + elements
	grown := append(c.NewList(max(length+length/2, 4)), list...)
	c.nursery.keepIn(grown, grown)
	c.allocated(list.Size())
	return grown
}

// setLonger sets a register to a list whose elements from an index on are new.
func (c *Call) setLonger(register uint16, list lsl.List, from int) {
	c.nursery.keepIn(list, list[from:])
	c.lists[register] = list
	c.allocated(list[from:].Size())
}

func (c *Call) joinLists(register uint16, head, tail lsl.List) {
	if !head.HasRoom(len(tail)) {
		head = c.grown(head, len(tail))
	}
	c.setLonger(register, append(head, tail...), len(head))
}

func (c *Call) appendTo(register uint16, head lsl.List, elements []Operand) {
	if !head.HasRoom(len(elements)) {
		head = c.grown(head, len(elements))
	}
	c.setLonger(register, c.values(head, elements), len(head))
}

func (c *Call) makeVector(register uint16, operands []Operand) {
	components := make([]uint32, 0, 4)
	for _, o := range operands {
		components = append(components, c.numbers[o.Register])
	}
	copy(c.numbers[register:], components)
}

// find returns the index of an element, or -1.
func (c *Call) find(list lsl.List, wanted lsl.Value) int {
	at := list.Index(wanted, 0)
	if c.fuel -= wanted.Comparing(at); at == len(list) {
		return -1
	}
	return at
}

func (c *Call) convert(to, from Operand) {
	c.fuel -= 2
	switch {
	case from.Type == lsl.TypeList:
		c.setText(to.Register, c.Finish(c.lists[from.Register].AppendJoined(c.Draft(), "")))
	case to.Type == lsl.TypeString:
		value := c.value(from)
		c.setText(to.Register, c.Finish(value.AppendText(c.Draft(), lsl.CastDecimals)))
	default:
		value := c.value(from)
		c.fuel -= value.Size()
		c.store(to, value)
	}
}

func (r *registers) test(o Operand) bool {
	switch o.Type {
	case lsl.TypeFloat:
		return r.float(o.Register) != 0
	case lsl.TypeString:
		return r.texts[o.Register] != ""
	case lsl.TypeKey:
		return lsl.ParseKey(r.texts[o.Register]) != uuid.Nil
	case lsl.TypeVector:
		return r.vector(o.Register) != mgl32.Vec3{}
	case lsl.TypeRotation:
		return r.rotation(o.Register) != mgl32.QuatIdent()
	}
	return len(r.lists[o.Register]) > 0
}

// geometry runs an operator on vectors or rotations. The language multiplies
// rotations in the order in which they apply, the reverse of mathematics.
func (c *Call) geometry(op Op, to, left, right uint16) {
	switch op {
	case AddVector:
		c.setVector(to, c.vector(left).Add(c.vector(right)))
	case SubVector:
		c.setVector(to, c.vector(left).Sub(c.vector(right)))
	case ScaleVector:
		c.setVector(to, c.vector(left).Mul(c.float(right)))
	case DivVector:
		v, divisor := c.vector(left), c.float(right)
		if divisor == 0 {
			c.Fail(ErrMath)
			return
		}
		c.setVector(to, mgl32.Vec3{v[0] / divisor, v[1] / divisor, v[2] / divisor})
	case Dot:
		c.setFloat(to, c.vector(left).Dot(c.vector(right)))
	case Cross:
		c.setVector(to, c.vector(left).Cross(c.vector(right)))
	case Rotate:
		c.setVector(to, lsl.Rotate(c.vector(left), c.rotation(right)))
	case Unrotate:
		c.setVector(to, lsl.Rotate(c.vector(left), c.rotation(right).Conjugate()))
	case EqualVector:
		c.numbers[to] = truth(c.vector(left) == c.vector(right))
	case AddRotation:
		c.setRotation(to, c.rotation(left).Add(c.rotation(right)))
	case SubRotation:
		c.setRotation(to, c.rotation(left).Sub(c.rotation(right)))
	case MulRotation:
		c.setRotation(to, c.rotation(right).Mul(c.rotation(left)))
	case DivRotation:
		c.setRotation(to, c.rotation(right).Conjugate().Mul(c.rotation(left)))
	case ScaleRotation:
		c.setRotation(to, c.rotation(left).Scale(c.float(right)))
	case EqualRotation:
		c.numbers[to] = truth(c.rotation(left) == c.rotation(right))
	}
}
