package vm

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// Library is a table of built functions. C is what they take: a *Call, or a
// value that adds its surroundings to one. Fill it at start-up, with the
// method for each function's type of result; a definition serves all overloads
// with that result. Afterwards any goroutine may use it.
type Library[C any] struct {
	functions []*Definition[C]
}

// A Definition is the code of one function.
type Definition[C any] struct {
	invoke func(C, *Call) // which sets the result
	// The commonest kinds can also be called directly.
	text    func(C) string
	integer func(C) int32
}

// Has reports whether the function is built.
func (l *Library[C]) Has(f *lsl.Function) bool {
	return l.functions != nil && l.functions[f.Index] != nil
}

// Lookup returns the function's code, or nil.
func (l *Library[C]) Lookup(f *lsl.Function) *Definition[C] { return l.functions[f.Index] }

// Invoke carries out a call, or reports that its function is not in this library.
func (l *Library[C]) Invoke(context C, c *Call) bool {
	if !l.Has(c.Function()) {
		return false
	}
	l.functions[c.Function().Index].invoke(context, c)
	return true
}

func (l *Library[C]) define(name string, result lsl.Type, f func(C, *Call)) *Definition[C] {
	if l.functions == nil {
		l.functions = make([]*Definition[C], len(lsl.Functions()))
	}
	definition, defined := &Definition[C]{invoke: f}, false
	for _, overload := range lsl.Overloads(name) {
		if !l.Has(overload) && (overload.Result == result || overload.Result.IsText() && result.IsText()) {
			l.functions[overload.Index], defined = definition, true
		}
	}
	if !defined {
		panic(fmt.Sprintf("no undefined function %s returns %v", name, result))
	}
	return definition
}

// Void defines a function that returns nothing.
func (l *Library[C]) Void(name string, f func(C)) {
	l.define(name, lsl.TypeVoid, func(context C, _ *Call) { f(context) })
}

// Int defines a function that returns an integer.
func (l *Library[C]) Int(name string, f func(C) int32) {
	l.define(name, lsl.TypeInteger, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.numbers[c.result] = uint32(result)
		}
	}).integer = f
}

// Bool defines a function that returns TRUE or FALSE.
func (l *Library[C]) Bool(name string, f func(C) bool) {
	l.define(name, lsl.TypeInteger, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.numbers[c.result] = truth(result)
		}
	})
}

// Float defines a function that returns a float.
func (l *Library[C]) Float(name string, f func(C) float32) {
	l.define(name, lsl.TypeFloat, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.setFloat(c.result, result)
		}
	})
}

// Text defines a function that returns a string or a key, in valid UTF-8.
func (l *Library[C]) Text(name string, f func(C) string) {
	l.define(name, lsl.TypeString, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.setText(c.result, result)
		}
	}).text = f
}

// ID defines a function that returns a key.
func (l *Library[C]) ID(name string, f func(C) uuid.UUID) {
	l.define(name, lsl.TypeKey, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.setText(c.result, result.String())
		}
	})
}

// Vector defines a function that returns a vector.
func (l *Library[C]) Vector(name string, f func(C) mgl32.Vec3) {
	l.define(name, lsl.TypeVector, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.setVector(c.result, result)
		}
	})
}

// Rotation defines a function that returns a rotation.
func (l *Library[C]) Rotation(name string, f func(C) mgl32.Quat) {
	l.define(name, lsl.TypeRotation, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.setRotation(c.result, result)
		}
	})
}

// List defines a function that returns a list.
func (l *Library[C]) List(name string, f func(C) lsl.List) {
	l.define(name, lsl.TypeList, func(context C, c *Call) {
		if result := f(context); !c.again {
			c.setList(c.result, result)
		}
	})
}

// Splicing defines a function that sets its own result, a list, by Call.Splice.
func (l *Library[C]) Splicing(name string, f func(C)) {
	l.define(name, lsl.TypeList, func(context C, _ *Call) { f(context) })
}
