// Package compiler checks an LSL script and turns it into a vm.Program, in one pass.
package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/syntax"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// maxErrors is how many mistakes are reported for one script.
const maxErrors = 20

// Errors are the mistakes in a script, in the order of the source.
type Errors []syntax.Error

func (e Errors) Error() string {
	lines := make([]string, len(e))
	for i, mistake := range e {
		lines[i] = mistake.Error()
	}
	return strings.Join(lines, "\n")
}

// compiler holds what the whole script shares.
type compiler struct {
	program   *vm.Program
	globals   map[string]vm.Operand
	functions map[string][]*callable
	states    map[string]int32
	texts     map[string]int32
	errors    Errors
}

// Compile returns the program, or else the mistakes that it found.
func Compile(source string) (*vm.Program, Errors) {
	script, mistake := syntax.Parse(source)
	if mistake != nil {
		return nil, Errors{*mistake}
	}
	c := &compiler{
		program:   &vm.Program{},
		globals:   map[string]vm.Operand{},
		functions: map[string][]*callable{},
		states:    map[string]int32{},
		texts:     map[string]int32{},
	}
	c.script(script)
	if c.errors != nil {
		slices.SortStableFunc(c.errors, func(a, b syntax.Error) int {
			return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
		})
		return nil, c.errors
	}
	pack(c.program)
	return c.program, nil
}

func (c *compiler) errorf(at syntax.Position, format string, args ...any) {
	if len(c.errors) < maxErrors {
		c.errors = append(c.errors, syntax.Error{Position: at, Message: fmt.Sprintf(format, args...)})
	}
}

func (c *compiler) script(script *syntax.Script) {
	setUp := c.newFunction(&syntax.Function{})
	for i, state := range script.States {
		if _, taken := c.states[state.Name]; taken {
			c.errorf(state.Position, "there is already a state called %s", state.Name)
		}
		c.states[state.Name] = int32(i)
	}
	functions := make([]*function, len(script.Functions))
	for i, declared := range script.Functions {
		functions[i] = c.newFunction(declared)
		c.declareFunction(declared, functions[i].out)
	}
	for _, global := range script.Globals {
		setUp.global(global)
	}
	setUp.finish()
	for _, f := range functions {
		f.body()
	}
	c.program.States = make([]vm.State, len(script.States))
	for i, state := range script.States {
		c.state(state, &c.program.States[i])
	}
}

func paramTypes(f *syntax.Function) []lsl.Type {
	types := make([]lsl.Type, len(f.Params))
	for i, param := range f.Params {
		types[i] = param.Type
	}
	return types
}

func (c *compiler) declareFunction(declared *syntax.Function, compiled *vm.Function) {
	params, others := paramTypes(declared), c.functions[declared.Name]
	if len(others) == maxOverloads || slices.ContainsFunc(others, func(o *callable) bool { return slices.Equal(o.params, params) }) {
		c.errorf(declared.Position, "there is already a function called %s", declared.Name)
		return
	}
	c.functions[declared.Name] = append(others, &callable{params, declared.Result, vm.Site{User: compiled}})
}

func (f *function) global(declared *syntax.Declaration) {
	if _, taken := f.globals[declared.Name]; taken {
		f.errorf(declared.Position, "%s is already declared", declared.Name)
	}
	global := f.reserve(&f.program.GlobalLayout, declared.Type)
	if declared.Value != nil {
		f.startExpression(declared.Value)
		f.store(place{Operand: global, global: true}, f.expressionAs(declared.Value, declared.Type))
		f.releaseTemporaries(0)
	}
	f.globals[declared.Name] = global
	f.program.Globals = append(f.program.Globals, vm.Global{Name: strings.Clone(declared.Name), Operand: global})
}

func (c *compiler) state(state *syntax.State, out *vm.State) {
	out.Name = strings.Clone(state.Name)
	for _, handler := range state.Handlers {
		event, known := lsl.EventNamed(handler.Name)
		switch {
		case !known:
			c.errorf(handler.Position, "there is no event called %s", handler.Name)
		case !slices.Equal(paramTypes(handler), event.Params()):
			c.errorf(handler.Position, "the parameters of %v are (%s)", event, lsl.JoinTypes(event.Params()))
		case out.Handlers[event] != nil:
			c.errorf(handler.Position, "this state already handles %v", event)
		}
		f := c.newFunction(handler)
		f.body()
		if known {
			out.Handlers[event] = f.out
		}
	}
}
