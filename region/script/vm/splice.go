package vm

import (
	"unsafe"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// A Replacement says that a call's result is assigned to the list variable that it was given, as in
// l = llDeleteSubList(l, 0, 0).
type Replacement struct {
	Register uint16
	Global   bool
	// Dead are the frame's list registers that nothing reads after the call.
	Dead []uint16
}

// Splice sets the result to the list in the first argument, with [low, high) replaced. It edits the
// list where it lies if that is about to be overwritten and nothing else can see it.
func (c *Call) Splice(low, high int, inserted lsl.List) {
	list, r := c.Glance(0), c.site.Replaces
	length, spare := len(list)-(high-low)+len(inserted), 0
	if r != nil {
		registers := c.lists
		if r.Global {
			registers = c.machine.globals.lists
		}
		// Constants and events, which other scripts share, never have spare capacity.
		if variable := &registers[r.Register]; cap(list) > len(list) && cap(list) >= length && cap(list) <= 2*length+2 && c.holdsAlone(list, inserted, variable) {
			*variable = list.Edit(low, high, inserted)
			c.nursery.keepIn(list, (*variable)[low:][:len(inserted)])
			c.lists[c.result] = *variable
			c.fuel -= len(list) - high
			c.allocated(inserted.Size())
			return
		}
		spare = 2 + length/8
	}
	c.setList(c.result, append(append(append(c.NewList(length+spare), list[:low]...), inserted...), list[high:]...))
}

func (c *Call) holdsAlone(list, inserted lsl.List, variable *lsl.List) bool {
	for _, register := range c.site.Replaces.Dead {
		c.lists[register] = nil
	}
	array := unsafe.SliceData(list)
	for _, all := range [...][]lsl.List{c.machine.globals.lists, c.machine.stack.all.lists} {
		c.fuel -= len(all)
		for i := range all {
			if unsafe.SliceData(all[i]) == array && &all[i] != variable {
				return false
			}
		}
	}
	return unsafe.SliceData(inserted) != array
}
