package vm

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// maxSavedBytes bounds a Snapshot, in which nothing is shared.
const maxSavedBytes = 4 * MemoryLimit

// Snapshot is a machine's memory in a form that lasts. Variables and states
// go by name, so that they outlive any change to the compiler.
type Snapshot struct {
	State     string               `json:"state"`
	NextState string               `json:"next_state,omitempty"`
	Variables map[string]lsl.Value `json:"variables,omitempty"`
	Lists     map[string]lsl.List  `json:"lists,omitempty"`
	Stack     *SavedStack          `json:"stack,omitempty"`
}

// SavedStack is an event under way. Only the very code that it was taken from can resume it.
type SavedStack struct {
	Code    string       `json:"code"`
	Frames  []SavedFrame `json:"frames"`
	Numbers []uint32     `json:"numbers,omitempty"`
	Texts   []string     `json:"texts,omitempty"`
	Lists   []lsl.List   `json:"lists,omitempty"`
}

// SavedFrame is a function's index in the program, and that of its next instruction.
type SavedFrame struct {
	Function int `json:"function"`
	Next     int `json:"next"`
}

// Snapshot copies the machine's memory. It fails with ErrMemory if the script
// holds far more than it may, by many copies of one value.
func (m *Machine) Snapshot() (Snapshot, error) {
	if m.Busy() && m.stack.call.nursery != nil {
		m.evacuate(m.stack.call.nursery)
	}
	if m.census(nil) > maxSavedBytes {
		return Snapshot{}, ErrMemory
	}
	m.MemoryUsed() // for MemoryHeld, which does not notice shrinking
	p := m.program
	s := Snapshot{State: p.States[m.state].Name, Variables: map[string]lsl.Value{}, Lists: map[string]lsl.List{}}
	if m.Leaving() {
		s.NextState = p.States[m.next].Name
	}
	for _, global := range p.Globals {
		if global.Type == lsl.TypeList {
			s.Lists[global.Name] = slices.Clip(m.globals.lists[global.Register])
		} else {
			s.Variables[global.Name] = m.globals.value(global.Operand)
		}
	}
	if m.Busy() {
		all := m.stack.all
		s.Stack = &SavedStack{Code: p.codeHash(), Numbers: slices.Clone(all.numbers), Texts: slices.Clone(all.texts)}
		for _, list := range all.lists {
			s.Stack.Lists = append(s.Stack.Lists, slices.Clip(list))
		}
		for _, f := range m.stack.frames() {
			s.Stack.Frames = append(s.Stack.Frames, SavedFrame{slices.Index(p.Functions, f.function), f.pc})
		}
	}
	return s, nil
}

// Restore loads a program with saved memory, which need not be trusted. An
// event saved by other code is dropped, and the rest is kept. After an error
// the machine is as Load leaves it.
func (m *Machine) Restore(program *Program, s Snapshot) error {
	m.Load(program)
	m.abandon()
	err := errors.Join(m.restoreStates(s), m.restoreGlobals(s))
	if err == nil && s.Stack != nil && s.Stack.Code == program.codeHash() {
		err = m.restoreStack(s.Stack)
	}
	if err == nil && m.census(nil) > maxSavedBytes {
		err = ErrMemory
	}
	if err != nil {
		m.Load(program)
		return fmt.Errorf("the saved state does not fit the script: %w", err)
	}
	m.MemoryUsed()
	return nil
}

func (m *Machine) restoreStates(s Snapshot) error {
	named := func(name string) int32 {
		return int32(slices.IndexFunc(m.program.States, func(state State) bool { return state.Name == name }))
	}
	m.state, m.next = named(s.State), named(s.NextState)
	if m.state == noState || m.next == noState && s.NextState != "" {
		return errors.New("it is in a state that the script lacks")
	}
	return nil
}

func (m *Machine) restoreGlobals(s Snapshot) error {
	for _, global := range m.program.Globals {
		list, isList := s.Lists[global.Name]
		switch value := s.Variables[global.Name]; {
		case global.Type == lsl.TypeList && isList && WellFormed(list):
			m.globals.lists[global.Register] = slices.Clip(list)
		case global.Type == value.Type():
			m.globals.store(global.Operand, value)
		default:
			return fmt.Errorf("it has no %v %s", global.Type, global.Name)
		}
	}
	return nil
}

// WellFormed reports whether a list that came from outside has no void element.
func WellFormed(list lsl.List) bool { return !slices.Contains(list, lsl.Value{}) }

func (m *Machine) restoreStack(saved *SavedStack) error {
	errStack := errors.New("its stack is not one that the script could have")
	size := 0
	for i, f := range saved.Frames {
		if f.Function < 0 || f.Function >= len(m.program.Functions) {
			return errStack
		}
		function := m.program.Functions[f.Function]
		size += function.frameSize()
		switch {
		case f.Next < 0 || f.Next >= len(function.Code) || size > maxSavedBytes:
			return errStack
		case i == 0:
			m.begin(function)
		case m.stack.callee() == function:
			m.stack.push(function)
		default:
			return errStack
		}
		m.stack.pc = f.Next
	}
	if !m.Busy() {
		return errStack
	}
	all := &m.stack.all
	if len(saved.Numbers) != len(all.numbers) || len(saved.Texts) != len(all.texts) || len(saved.Lists) != len(all.lists) {
		return errStack
	}
	copy(all.numbers, saved.Numbers)
	copy(all.texts, saved.Texts)
	for i, list := range saved.Lists {
		if !WellFormed(list) {
			return errStack
		}
		all.lists[i] = slices.Clip(list)
	}
	return nil
}

// callee returns the function that the frame waits for, or nil.
func (f *frame) callee() *Function {
	if f.pc == 0 || f.function.Code[f.pc-1].Op != CallUser {
		return nil
	}
	return f.function.Sites[f.function.Code[f.pc-1].C].User
}

// codeHash tells apart the code that different releases make of one source.
func (p *Program) codeHash() string {
	p.fingerprintOnce.Do(func() {
		var all []byte
		for _, f := range p.Functions {
			all, _ = binary.Append(all, binary.LittleEndian, f.Code)
			all = fmt.Append(all, f.Layout, f.Params)
			for _, site := range f.Sites {
				all, _ = binary.Append(all, binary.LittleEndian, site.Args)
			}
		}
		sum := sha256.Sum256(all)
		p.fingerprint = hex.EncodeToString(sum[:8])
	})
	return p.fingerprint
}
