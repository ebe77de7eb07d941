package vm

import (
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// Call is a script's call to a library function. It is valid until that
// function returns. Arguments are read by position; asking for a type other
// than the signature's is a mistake in the library, and panics.
type Call struct {
	registers
	machine *Machine
	site    *Site
	result  uint16
	paused  bool
	again   bool
	fuel    int
	work    int // that this call has been afforded
	err     error

	scanned scanned

	// These last for one Run.
	host    Host
	nursery *nursery
	used    used
}

// libraryFuel is the least that a call to the library costs, and hostFuel what a Host adds to that.
const libraryFuel, hostFuel = 10, 15

// Function returns what was called.
func (c *Call) Function() *lsl.Function { return c.site.Library }

// Count is the number of arguments, which tells overloads apart.
func (c *Call) Count() int { return len(c.site.Args) }

// Type is the type of an argument.
func (c *Call) Type(i int) lsl.Type { return c.site.Args[i].Type }

var errArgument = errors.New("a library function read an argument as another type")

func (c *Call) argument(i int, want lsl.Type) uint16 {
	arg := c.site.Args[i]
	if arg.Type != want && (arg.Type != lsl.TypeKey || want != lsl.TypeString) {
		panic(errArgument)
	}
	return arg.Register
}

// Int, Bool, Float, Vector and Rotation read an argument of that type.
func (c *Call) Int(i int) int32         { return int32(c.numbers[c.argument(i, lsl.TypeInteger)]) }
func (c *Call) Bool(i int) bool         { return c.Int(i) != 0 }
func (c *Call) Float(i int) float32     { return c.float(c.argument(i, lsl.TypeFloat)) }
func (c *Call) Vector(i int) mgl32.Vec3 { return c.vector(c.argument(i, lsl.TypeVector)) }
func (c *Call) Rotation(i int) mgl32.Quat {
	return c.rotation(c.argument(i, lsl.TypeRotation))
}

// Text reads a string or a key.
func (c *Call) Text(i int) string {
	text := c.texts[c.argument(i, lsl.TypeString)]
	c.fuel -= fuelFor(len(text))
	return text
}

// ID reads a string or a key as an id. What is not one gives uuid.Nil.
func (c *Call) ID(i int) uuid.UUID { return lsl.ParseKey(c.Text(i)) }

// List reads a list, and charges for a pass over it.
func (c *Call) List(i int) lsl.List {
	list := c.Glance(i)
	c.fuel -= 4 * len(list)
	return list
}

// Glance reads a list of which little is looked at.
func (c *Call) Glance(i int) lsl.List { return c.lists[c.argument(i, lsl.TypeList)] }

// Length is that of a list argument.
func (c *Call) Length(i int) int { return len(c.Glance(i)) }

// Element reads the element of the list argument i that argument i+1 indexes.
func (c *Call) Element(i int) lsl.Value {
	element := c.Glance(i).At(c.Int(i + 1))
	c.fuel -= fuelFor(element.Size())
	return element
}

// Values reads the arguments from one on, none of which is a list.
func (c *Call) Values(from int) lsl.List { return lsl.ListOf(c.site.Args[from:], c.value) }

// MaxWork bounds the fuel, or rough nanoseconds, of one call, which cannot be paused half way.
const MaxWork = 20_000_000

var errWork = errors.New("one call to the library would take too long")

// Afford charges for a step of a call whose time grows with the product of sizes. It reports
// false, and fails the script, once the call has cost too much.
func (c *Call) Afford(work int) bool {
	c.Burn(min(work, MaxWork))
	if c.work += work; c.work > MaxWork {
		c.Fail(errWork)
	}
	return c.work <= MaxWork
}

// Burn charges fuel for work that the arguments and the result do not show.
func (c *Call) Burn(fuel int) { c.fuel -= fuel }

// Fits reports whether a script could hold a result of that many bytes. If
// not, the script runs out of memory. A function whose result can be much
// larger than its arguments asks before it builds it.
func (c *Call) Fits(bytes int) bool {
	if bytes > MemoryLimit {
		c.Fail(ErrMemory)
	}
	return bytes <= MemoryLimit
}

// Fail ends the event with a Fault.
func (c *Call) Fail(err error) { c.err, c.paused = err, true }

// Pause makes Machine.Run return after this call.
func (c *Call) Pause() { c.paused = true }

// Again pauses, discards the result, and repeats the call when the machine next runs.
func (c *Call) Again() {
	if !c.again {
		c.machine.stack.pc--
	}
	c.paused, c.again = true, true
}

// Repeats reports whether Again was called.
func (c *Call) Repeats() bool { return c.again }

// ReturnNothing sets the result to its type's empty value.
func (c *Call) ReturnNothing() { c.store(Operand{c.result, c.site.Library.Result}, lsl.Value{}) }
