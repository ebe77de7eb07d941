// Package vm runs compiled LSL on a register machine.
//
// Numbers, texts and lists live in separate registers, and each instruction
// names the kind that it uses. No content of the registers can therefore make
// a program misread memory, which is what lets a saved state from another grid
// be checked cheaply.
package vm

import (
	"sync"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// Op is what an Instruction does. Unless its comment says otherwise, it
// computes register A from registers B and C.
type Op uint8

const (
	MoveNumber Op = iota
	Move          // C is the type
	LoadText      // C indexes Program.Texts
	LoadList      // C indexes Program.Lists
	GetGlobal     // B is the global's register and C its type
	SetGlobal     // A is the global's register and C its type
	Convert       // C is a Conversion
	Test          // whether B, of type C, counts as true
	IntToFloat
	AddInt
	SubInt
	MulInt
	DivInt
	ModInt
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight
	And
	Or
	EqualInt
	LessInt
	LessOrEqualInt
	AddFloat
	SubFloat
	MulFloat
	DivFloat
	ModFloat // OpenSimulator has it, and Second Life does not
	EqualFloat
	LessFloat
	LessOrEqualFloat
	JoinTexts
	JoinMany // C is a Site of texts
	EqualText
	Length
	JoinLists
	MakeList   // C is a Site of elements
	Append     // B is a list and C a Site of elements
	Find       // the index in the list B of the one element of the Site C, or -1
	MakeVector // C is a Site of three or four floats
	AddVector
	SubVector
	ScaleVector
	DivVector
	Dot
	Cross
	Rotate
	Unrotate
	EqualVector
	AddRotation
	SubRotation
	MulRotation
	DivRotation
	ScaleRotation
	EqualRotation
	Jump // to C; the four that follow compare the integers A and B
	JumpIfEqual
	JumpIfNotEqual
	JumpIfLess
	JumpIfLessOrEqual
	CallUser    // C is a Site
	CallLibrary // C is a Site
	Return      // B, unless the function returns nothing
	ChangeState // C indexes Program.States
)

// Conversion packs the two types of a Convert instruction.
func Conversion(from, to lsl.Type) int32 { return int32(from)<<8 | int32(to) }

// Instruction is one step of a Function.
type Instruction struct {
	Op   Op
	A, B uint16
	C    int32
}

// Operand is a typed register. A vector or a rotation takes consecutive number registers.
type Operand struct {
	Register uint16
	Type     lsl.Type
}

// Width is how many registers a value of type t takes.
func Width(t lsl.Type) int {
	if t == lsl.TypeVector || t == lsl.TypeRotation {
		return int(widths[t])
	}
	return 1
}

// widths is how many number registers each type takes.
var widths = [lsl.TypeList + 1]uint16{lsl.TypeInteger: 1, lsl.TypeFloat: 1, lsl.TypeVector: 3, lsl.TypeRotation: 4}

// Site holds the operands of an instruction that has too many of them.
type Site struct {
	Args     []Operand
	User     *Function
	Library  *lsl.Function
	Pure     *Definition[*Call] // the library function itself, if it needs no Host
	Replaces *Replacement       // nil unless the call's result overwrites its first argument
}

// Layout describes a set of registers: a function's, or the globals.
type Layout struct {
	Numbers      []uint32 // what they start as; some are the function's constants
	Texts, Lists int
}

// Function is a user's function, a handler, or the code that sets up the globals.
type Function struct {
	Layout
	Params []Operand
	Result lsl.Type
	Code   []Instruction
	Lines  []int32 // the source line of each instruction
	Sites  []Site
}

// Global is a variable that lasts between events.
type Global struct {
	Name string
	Operand
}

// State is a named set of handlers.
type State struct {
	Name     string
	Handlers [lsl.EventCount]*Function
}

// Program is a compiled script. It is immutable, and any number of machines
// on any goroutines share it.
type Program struct {
	GlobalLayout Layout
	Globals      []Global
	Functions    []*Function // all of them; the first sets up the globals
	States       []State     // the first is the default
	Texts        []string
	Lists        []lsl.List
	Calls        []*lsl.Function // the library functions that it names, each once

	fingerprintOnce sync.Once
	fingerprint     string
}

// Size is about the bytes that the program takes.
func (p *Program) Size() int {
	const instruction, site, operand, function, header = 16, 56, 4, 160, 24
	size := len(p.States)*8*int(lsl.EventCount) + len(p.Globals)*2*header
	for _, f := range p.Functions {
		size += function + instruction*len(f.Code) + 4*len(f.Numbers)
		for i := range f.Sites {
			size += site + operand*len(f.Sites[i].Args)
		}
	}
	for _, text := range p.Texts {
		size += header + len(text)
	}
	for _, list := range p.Lists {
		size += header + list.Size()
	}
	return size
}
