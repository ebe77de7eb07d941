package compiler

import (
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/syntax"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// function compiles one function or handler.
type function struct {
	*compiler
	allocator
	source    *syntax.Function
	out       *vm.Function
	at        syntax.Position // of what is being compiled
	scopes    []scope
	enclosing []exits // the loops and switches around what is being compiled
	reachable bool
	// copyReads is set in an expression that assigns on its way, where a
	// variable may change between being read and being used.
	copyReads bool
}

type scope struct {
	variables map[string]vm.Operand
	labels    map[string]*label
}

// label is a place in the code, which jumps may name before it is known.
type label struct {
	pc      int32
	placed  bool
	reached bool  // by a jump from code that can run
	waiting []int // the jumps to patch
}

func (c *compiler) newFunction(source *syntax.Function) *function {
	f := &function{compiler: c, source: source, out: &vm.Function{Result: source.Result}, at: source.Position, reachable: true}
	c.program.Functions = append(c.program.Functions, f.out)
	return f
}

func (f *function) body() {
	f.scopes = []scope{{}}
	for _, param := range f.source.Params {
		local := f.reserve(&f.out.Layout, param.Type)
		f.declare(param, local)
		f.out.Params = append(f.out.Params, local)
	}
	f.block(f.source.Body)
	if f.reachable && f.source.Result != lsl.TypeVoid {
		f.errorf(f.source.Position, "not every path through %s returns a value", f.source.Name)
	}
	f.finish()
}

// finish ends the code with a return, so that no instruction runs off its end.
func (f *function) finish() {
	f.emit(vm.Return, 0, f.zero(f.source.Result).Register, 0)
}

func (f *function) declare(declared *syntax.Declaration, local vm.Operand) {
	innermost := &f.scopes[len(f.scopes)-1]
	if _, taken := innermost.variables[declared.Name]; taken {
		f.errorf(declared.Position, "%s is already declared", declared.Name)
	}
	if innermost.variables == nil {
		innermost.variables = map[string]vm.Operand{}
	}
	innermost.variables[declared.Name] = local
}

func (f *function) emit(op vm.Op, a, b uint16, c int32) {
	f.out.Code = append(f.out.Code, vm.Instruction{Op: op, A: a, B: b, C: c})
	f.out.Lines = append(f.out.Lines, f.at.Line)
	f.fresh = vm.Operand{}
}

// takeBack removes the last instruction.
func (f *function) takeBack() {
	f.out.Code, f.out.Lines = f.out.Code[:len(f.out.Code)-1], f.out.Lines[:len(f.out.Lines)-1]
}

// compute emits an instruction whose result goes to a new temporary.
func (f *function) compute(result lsl.Type, op vm.Op, b uint16, c int32) vm.Operand {
	temporary := f.temporary(result)
	f.emit(op, temporary.Register, b, c)
	f.fresh = temporary
	return temporary
}

func (f *function) site(site vm.Site) int32 {
	f.out.Sites = append(f.out.Sites, site)
	return int32(len(f.out.Sites) - 1)
}

func (f *function) jump(op vm.Op, a, b uint16, to *label) {
	if !to.placed {
		to.waiting = append(to.waiting, len(f.out.Code))
		to.reached = to.reached || f.reachable
	}
	f.emit(op, a, b, to.pc)
	f.reachable = f.reachable && op != vm.Jump
}

func (f *function) mark(l *label) {
	l.pc, l.placed = int32(len(f.out.Code)), true
	for _, jump := range l.waiting {
		f.out.Code[jump].C = l.pc
	}
	f.reachable, f.fresh = f.reachable || l.reached, vm.Operand{}
}
