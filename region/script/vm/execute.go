package vm

import (
	"math"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// callFuel is the cost of entering a function, besides its length.
const callFuel = 10

// execute runs until the event must stop, and reports whether it has ended. It is one loop, because
// most steps take less time than a call to a function would. Those that cost next to nothing are paid
// for by the jump or the call that leads to them; the others go on to the check of the fuel.
func (s *stack) execute() (finished bool) {
	c := &s.call
	code, pc, n := s.function.Code, s.pc, c.numbers
	for {
		in := code[pc]
		pc++
		switch in.Op {
		case MoveNumber:
			n[in.A] = n[in.B]
		case IntToFloat:
			n[in.A] = bits(float32(int32(n[in.B])))
		case AddInt:
			n[in.A] = n[in.B] + n[in.C]
		case SubInt:
			n[in.A] = n[in.B] - n[in.C]
		case MulInt:
			n[in.A] = n[in.B] * n[in.C]
		case DivInt:
			if n[in.C] == 0 {
				goto mathError
			}
			n[in.A] = uint32(int32(n[in.B]) / int32(n[in.C]))
		case ModInt:
			if n[in.C] == 0 {
				goto mathError
			}
			n[in.A] = uint32(int32(n[in.B]) % int32(n[in.C]))
		case BitAnd:
			n[in.A] = n[in.B] & n[in.C]
		case BitOr:
			n[in.A] = n[in.B] | n[in.C]
		case BitXor:
			n[in.A] = n[in.B] ^ n[in.C]
		case ShiftLeft:
			n[in.A] = n[in.B] << (n[in.C] & 31)
		case ShiftRight:
			n[in.A] = uint32(int32(n[in.B]) >> (n[in.C] & 31))
		case And:
			n[in.A] = truth(n[in.B] != 0 && n[in.C] != 0)
		case Or:
			n[in.A] = truth(n[in.B]|n[in.C] != 0)
		case EqualInt:
			n[in.A] = truth(n[in.B] == n[in.C])
		case LessInt:
			n[in.A] = truth(int32(n[in.B]) < int32(n[in.C]))
		case LessOrEqualInt:
			n[in.A] = truth(int32(n[in.B]) <= int32(n[in.C]))
		case AddFloat:
			n[in.A] = bits(float(n[in.B]) + float(n[in.C]))
		case SubFloat:
			n[in.A] = bits(float(n[in.B]) - float(n[in.C]))
		case MulFloat:
			n[in.A] = bits(float(n[in.B]) * float(n[in.C]))
		case DivFloat:
			if float(n[in.C]) == 0 {
				goto mathError
			}
			n[in.A] = bits(float(n[in.B]) / float(n[in.C]))
		case EqualFloat:
			n[in.A] = truth(float(n[in.B]) == float(n[in.C]))
		case LessFloat:
			n[in.A] = truth(float(n[in.B]) < float(n[in.C]))
		case LessOrEqualFloat:
			n[in.A] = truth(float(n[in.B]) <= float(n[in.C]))
		case Length:
			n[in.A] = uint32(len(c.lists[in.B]))
		case LoadText:
			c.texts[in.A] = c.machine.program.Texts[in.C]
		case LoadList:
			c.lists[in.A] = c.machine.program.Lists[in.C]
		case Jump:
			goto jump
		case JumpIfEqual:
			if n[in.A] == n[in.B] {
				goto jump
			}
		case JumpIfNotEqual:
			if n[in.A] != n[in.B] {
				goto jump
			}
		case JumpIfLess:
			if int32(n[in.A]) < int32(n[in.B]) {
				goto jump
			}
		case JumpIfLessOrEqual:
			if int32(n[in.A]) <= int32(n[in.B]) {
				goto jump
			}
		case Move:
			c.copy(in.A, &c.registers, Operand{in.B, lsl.Type(in.C)})
		case GetGlobal:
			c.copy(in.A, &c.machine.globals, Operand{in.B, lsl.Type(in.C)})
		case SetGlobal:
			c.machine.globals.copy(in.A, &c.registers, Operand{in.B, lsl.Type(in.C)})
		case EqualText:
			left, right := c.texts[in.B], c.texts[in.C]
			if len(left) != len(right) {
				n[in.A] = 0
				continue
			}
			s.pc = pc
			c.fuel -= fuelFor(len(left))
			c.numbers[in.A] = truth(left == right)
			goto check
		case CallLibrary:
			s.pc = pc
			site := &s.function.Sites[in.C]
			c.site, c.result, c.work = site, in.A, 0
			c.fuel -= libraryFuel
			switch pure := site.Pure; {
			case pure == nil:
				c.callHost()
			case pure.text != nil:
				text := pure.text(c)
				c.setText(c.result, text)
			case pure.integer != nil:
				integer := pure.integer(c)
				c.numbers[c.result] = uint32(integer)
			default:
				pure.invoke(c, c)
			}
			goto check
		case CallUser:
			s.pc = pc
			site := &s.function.Sites[in.C]
			c.fuel -= callFuel + len(site.User.Code)
			c.allocated(site.User.frameSize())
			s.enter(site)
			goto check
		case Return:
			if s.pc = pc; len(s.callers) == 0 {
				return true
			}
			s.leave(in.B)
			goto check
		case ChangeState:
			s.pc = pc
			if m := c.machine; in.C != m.state && m.next == noState {
				m.next = in.C
			}
			return true
		case Convert:
			s.pc = pc
			if in.C == Conversion(lsl.TypeInteger, lsl.TypeString) {
				c.spellInteger(in.A, int32(n[in.B]))
			} else {
				c.convert(Operand{in.A, lsl.Type(in.C)}, Operand{in.B, lsl.Type(in.C >> 8)})
			}
			goto check
		case JoinTexts:
			s.pc = pc
			c.join(in.A, Operand{Register: in.B}, Operand{Register: uint16(in.C)})
			goto check
		case JoinMany:
			s.pc = pc
			c.join(in.A, s.function.Sites[in.C].Args...)
			goto check
		default:
			s.pc = pc
			c.compound(in, s.function)
			goto check
		}
		continue
	jump:
		// A loop pays for its whole length each time round.
		c.fuel -= max(pc-int(in.C), 0)
		pc = int(in.C)
		if c.fuel > 0 {
			continue
		}
		s.pc = pc
		return false
	mathError:
		s.pc, c.err = pc, ErrMath
		return false
	check:
		if c.fuel <= 0 || c.paused {
			return false
		}
		// Reading these anew spares the cheap steps from saving them.
		code, pc, n = s.function.Code, s.pc, c.numbers
	}
}

func bits(f float32) uint32  { return math.Float32bits(f) }
func float(b uint32) float32 { return math.Float32frombits(b) }
func truth(b bool) uint32    { return uint32(lsl.Truth(b)) }
