package vm

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The faults that end an event.
var (
	ErrMath   = errors.New("math error")
	ErrMemory = errors.New("out of memory (stack-heap collision)")
)

// Fault is why an event could not go on.
type Fault struct {
	Line   int32
	Reason string
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Reason) }

// Host carries out a script's calls to the library.
type Host interface {
	CallLibrary(c *Call)
}

// Machine is one running copy of a Program. One goroutine uses it at a time.
type Machine struct {
	program *Program
	globals registers
	stack   *stack // nil between events
	state   int32
	next    int32 // the state that the last event asked for, or noState
	gauge
}

const noState = -1

type frame struct {
	function *Function
	pc       int // the next instruction
}

// stack is what an event needs only while it runs.
type stack struct {
	call    Call // its registers are those of the innermost frame
	frame        // the innermost
	callers []frame
	all     registers
}

var stacks = sync.Pool{New: func() any { return new(stack) }}

// largestPooledStack is in frames.
const largestPooledStack = 64

// Load gives the machine a program, or resets it. The machine is then busy
// with setting up its globals.
func (m *Machine) Load(program *Program) {
	m.abandon()
	*m = Machine{program: program, next: noState}
	m.globals.grow(&program.GlobalLayout)
	m.begin(program.Functions[0])
	m.MemoryUsed()
}

// Program returns what the machine runs.
func (m *Machine) Program() *Program { return m.program }

// Busy reports whether an event is under way.
func (m *Machine) Busy() bool { return m.stack != nil }

// Handles reports whether the current state has a handler for the event.
func (m *Machine) Handles(event lsl.Event) bool {
	return m.program.States[m.state].Handlers[event] != nil
}

// Leaving reports whether an event has asked for another state.
func (m *Machine) Leaving() bool { return m.next != noState }

// EnterNextState moves to the state that was asked for.
func (m *Machine) EnterNextState() { m.state, m.next = m.next, noState }

// Begin starts the current state's handler for an event, if it has one. args
// are cast to its parameters in order, except that a parameter that is a list
// receives list. The machine must not be busy.
func (m *Machine) Begin(event lsl.Event, args []lsl.Value, list lsl.List) {
	handler := m.program.States[m.state].Handlers[event]
	if handler == nil {
		return
	}
	m.begin(handler)
	r := &m.stack.call.registers
	for _, param := range handler.Params {
		if param.Type == lsl.TypeList {
			r.lists[param.Register] = list
			m.headroom -= list.Size()
		} else if len(args) > 0 {
			r.store(param, args[0])
			m.headroom -= args[0].Size()
			args = args[1:]
		}
	}
}

func (m *Machine) begin(function *Function) {
	m.stack = stacks.Get().(*stack)
	m.stack.call.machine = m
	m.stack.push(function)
}

func (s *stack) push(function *Function) {
	s.all.grow(&function.Layout)
	if s.function != nil {
		s.callers = append(s.callers, s.frame)
	}
	s.frame = frame{function: function}
	s.call.window(&s.all, &function.Layout)
}

// frames lists them from the outermost on.
func (s *stack) frames() []frame { return append(s.callers, s.frame) }

// enter calls a user's function.
func (s *stack) enter(site *Site) {
	function, caller := site.User, s.call.registers
	s.push(function)
	params := function.Params[:len(site.Args)]
	for i, arg := range site.Args {
		s.call.copy(params[i].Register, &caller, arg)
	}
}

// leave returns to the caller with the value in the given register.
func (s *stack) leave(result uint16) {
	callee, function := s.call.registers, s.function
	s.frame, s.callers = s.callers[len(s.callers)-1], s.callers[:len(s.callers)-1]
	s.all.shrink(&function.Layout)
	s.call.window(&s.all, &s.function.Layout)
	s.call.copy(s.function.Code[s.pc-1].A, &callee, Operand{result, function.Result})
	clear(callee.texts)
	clear(callee.lists)
}

// trim lets go of the room that calls which have returned left behind, since no limit counts it.
func (s *stack) trim() {
	s.all = registers{trimmed(s.all.numbers), trimmed(s.all.texts), trimmed(s.all.lists)}
	s.callers = trimmed(s.callers)
	s.call.window(&s.all, &s.function.Layout)
}

func trimmed[T any](s []T) []T {
	const slack = 256
	if cap(s) > 2*len(s)+slack {
		return append([]T(nil), s...)
	}
	return s
}

// abandon ends the event under way, if there is one.
func (m *Machine) abandon() {
	s := m.stack
	if s == nil {
		return
	}
	m.stack = nil
	if cap(s.callers) <= largestPooledStack {
		clear(s.all.texts)
		clear(s.all.lists)
		s.all = registers{s.all.numbers[:0], s.all.texts[:0], s.all.lists[:0]}
		s.callers, s.frame, s.call = s.callers[:0], frame{}, Call{}
		stacks.Put(s)
	}
}

// Run goes on with the event until it ends, a library function pauses it, or
// it has burnt the given fuel. A unit of fuel is about one instruction. Run
// returns the fuel burnt, which one long step may take past the allowance. An
// error is a *Fault, and ends the event. New memory burns fuel too, so it is
// enough to check it against the limit at the end.
func (m *Machine) Run(fuel int, host Host) (burnt int, err error) {
	c := &m.stack.call
	c.fuel, c.paused, c.again = fuel, false, false
	c.host, c.nursery = host, nurseries.Get().(*nursery)
	if m.profiling {
		c.fuel, fuel = 1, 1 // so that memory is measured after each step
	}
	finished := m.stack.execute()
	if m.headroom < 0 && c.err == nil {
		c.measure()
	}
	burnt = fuel - c.fuel
	if c.err != nil {
		at := m.stack.frame
		err = &Fault{Line: at.function.Lines[max(at.pc-1, 0)], Reason: strings.Clone(c.err.Error())} // it may quote a young text
	}
	return burnt + m.endRun(finished || err != nil), err
}

// endRun gives the nursery back, and returns the fuel that this took.
func (m *Machine) endRun(eventEnded bool) (burnt int) {
	c := &m.stack.call
	n, u := c.nursery, c.used
	c.nursery, c.used = nil, used{}
	if eventEnded {
		m.abandon()
	}
	if u != (used{}) {
		burnt = m.evacuate(n)
	}
	n.release(u)
	if !eventEnded {
		m.stack.trim()
		c.forgetScanned()
	}
	return burnt
}
