package vm

import (
	"unsafe"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// MemoryLimit is the bytes of variables and stack that a script may hold, as in OpenSimulator.
// Its real heap is within three times that: a list may have room to double, an allocation is
// rounded up, and the limit is checked only after an overdraft.
const MemoryLimit = 1 << 20

const (
	// overdraft is how far past the limit a script may get before that is
	// noticed. It keeps a nearly full script from being measured at every step.
	overdraft = MemoryLimit / 16
	// bytesPerFuel converts the bytes that a step copies or scans to its cost.
	bytesPerFuel = 8
	// shareable is the size from which a value held twice on the stack counts once.
	shareable = 256
)

func (l *Layout) frameSize() int { return 16 + 4*len(l.Numbers) + 16*l.Texts + 24*l.Lists }

func fuelFor(bytes int) int { return int(uint(bytes) / bytesPerFuel) }

// allocated accounts for new memory. Run measures what is live once enough may have built up.
func (c *Call) allocated(bytes int) {
	c.fuel -= fuelFor(bytes)
	c.machine.headroom -= bytes
}

func (c *Call) measure() {
	used := c.machine.MemoryUsed()
	c.fuel -= used / (4 * bytesPerFuel)
	if used > MemoryLimit {
		c.Fail(ErrMemory)
	}
}

// A gauge is what a machine knows of its memory.
type gauge struct {
	measured, peak int
	headroom       int // bytes that may be allocated before memory is measured again
	granted        int // the headroom when it was last measured
	profiling      bool
	withStack      bool // measured includes that of an event
}

// MemoryUsed measures the bytes that count against MemoryLimit. It may stop
// counting once far past it.
func (m *Machine) MemoryUsed() int {
	m.measured, m.withStack = m.census(map[span]bool{}), m.Busy()
	m.granted = MemoryLimit - m.measured + overdraft
	if m.profiling {
		m.peak, m.granted = max(m.peak, m.measured), 0
	}
	m.headroom = m.granted
	return m.measured
}

// MemoryHeld is MemoryUsed, measured anew only if the script may have grown by a quarter,
// or the event in which it was measured has ended.
func (m *Machine) MemoryHeld() int {
	const slack = 2 << 10
	if m.granted-m.headroom > slack+m.measured/4 || m.withStack && !m.Busy() {
		return m.MemoryUsed()
	}
	return m.measured
}

// Profile starts or stops measuring memory at every allocation, which is slow, for the sake of Peak.
func (m *Machine) Profile(on bool) {
	if on && !m.profiling {
		m.peak = 0
	}
	m.profiling = on
	m.MemoryUsed()
}

// Peak is the most that MemoryUsed was during the latest Profile.
func (m *Machine) Peak() int { return m.peak }

// span identifies the memory of a text or a list. It is only ever compared.
type span struct {
	start  unsafe.Pointer
	length int
}

func textSpan(text string) span { return span{unsafe.Pointer(unsafe.StringData(text)), len(text)} }

func listSpan(list lsl.List) span { return span{unsafe.Pointer(unsafe.SliceData(list)), cap(list)} }

func isShareable(list lsl.List) bool {
	return cap(list)*lsl.ValueSize >= shareable || list.Retained() >= shareable
}

// census adds up the machine's memory. With seen, a value on the stack that a
// global or another register also holds is free; without, every copy counts.
func (m *Machine) census(seen map[span]bool) int {
	used := m.program.GlobalLayout.frameSize()
	count := func(r *registers, shares bool) {
		counts := func(s span) bool {
			repeat := seen[s]
			seen[s] = true
			return !shares || !repeat
		}
		for _, text := range r.texts {
			if seen == nil || len(text) < shareable || counts(textSpan(text)) {
				used += len(text)
			}
		}
		for _, list := range r.lists {
			if used <= maxSavedBytes && (seen == nil || !isShareable(list) || counts(listSpan(list))) {
				used += list.Retained()
			}
		}
	}
	count(&m.globals, false)
	if m.stack != nil {
		count(&m.stack.all, true)
		for _, f := range m.stack.frames() {
			used += f.function.frameSize()
		}
	}
	return used
}
