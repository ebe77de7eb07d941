package vm

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// Nearly all texts and lists are dead a few instructions after they are made. So a machine borrows a
// nursery for each Run and cuts them from it, and at the end copies those that a register still holds
// to the heap, each at its own size. The collector never sees the others.
//
// The nursery is then used again, so a young value, one that lies in it, must be nowhere else:
//   - A list on the heap holds no young text. See keepIn.
//   - A Host is given no young argument, and can make no young value. See callHost.
//   - A Site's Pure function keeps nothing after it returns, but for an error, which Run spells out.
//
// What does not fit goes straight to the heap.
type nursery struct {
	bytes  [nurseryBytes]byte
	values [nurseryValues]lsl.Value // void, but for those in use
}

const nurseryBytes, nurseryValues = 32 << 10, 2 << 10

var nurseries = sync.Pool{New: func() any { return new(nursery) }}

// used is how much of a nursery has been given out.
type used struct{ bytes, values int }

func (n *nursery) holdsText(text string) bool {
	return uintptr(unsafe.Pointer(unsafe.StringData(text)))-uintptr(unsafe.Pointer(&n.bytes)) < unsafe.Sizeof(n.bytes)
}

func (n *nursery) holdsList(list lsl.List) bool {
	return uintptr(unsafe.Pointer(unsafe.SliceData(list)))-uintptr(unsafe.Pointer(&n.values)) < unsafe.Sizeof(n.values)
}

func textOf(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// NewText returns a text of that size, and its bytes, which the caller fills before the text is used.
func (c *Call) NewText(size int) (string, []byte) {
	var bytes []byte
	if from := c.used.bytes; from+size <= nurseryBytes {
		bytes, c.used.bytes = c.nursery.bytes[from:from+size], from+size
	} else {
		bytes = make([]byte, size)
	}
	return textOf(bytes), bytes
}

// Draft returns room to append a text to, for Finish. Until then, other texts are made on the heap.
func (c *Call) Draft() []byte {
	from := c.used.bytes
	c.used.bytes = nurseryBytes
	return c.nursery.bytes[from:from]
}

// Finish returns the text that was appended to a Draft.
func (c *Call) Finish(draft []byte) string {
	text := textOf(draft)
	if cap(draft) == 0 || !c.nursery.holdsText(text) {
		return string(draft)
	}
	c.used.bytes = nurseryBytes - cap(draft) + len(draft)
	return text
}

// Piece returns a part of a text, in a form that does not keep the whole in memory.
func (c *Call) Piece(piece, whole string) string {
	if len(piece) == len(whole) || c.nursery.holdsText(piece) {
		return piece
	}
	text, bytes := c.NewText(len(piece))
	copy(bytes, piece)
	return text
}

// NewList returns an empty list with at least that capacity.
func (c *Call) NewList(capacity int) lsl.List {
	const longest = 128 // a longer one would use up so much fuel that it is soon copied out again
	from := c.used.values
	if from+capacity > nurseryValues || capacity == 0 || capacity > longest {
		return slices.Grow(lsl.List(nil), capacity)
	}
	c.used.values += capacity
	return c.nursery.values[from : from : from+capacity]
}

// DraftList is Draft for a list.
func (c *Call) DraftList() lsl.List {
	from := c.used.values
	c.used.values = nurseryValues
	return c.nursery.values[from:from]
}

// FinishList is Finish for a list.
func (c *Call) FinishList(draft lsl.List) lsl.List {
	if cap(draft) == 0 || !c.nursery.holdsList(draft) {
		return append(lsl.List(nil), draft...)
	}
	c.used.values = nurseryValues - cap(draft) + len(draft)
	return draft[:len(draft):len(draft)]
}

// keepIn follows the writing of elements, which are a part of list.
func (n *nursery) keepIn(list, elements lsl.List) {
	if !n.holdsList(list) {
		(&mover{nursery: n}).elements(elements)
	}
}

// A mover copies young values to the heap. What the census would count once is copied once.
type mover struct {
	*nursery
	texts map[span]string
	lists map[span]lsl.List
	moved int // bytes, which for values that are held many times is more than making them was counted as
}

func (m *mover) text(register *string) {
	if m.holdsText(*register) {
		*register = m.copyOf(*register)
	}
}

func (m *mover) copyOf(young string) string {
	move := func() string {
		m.moved += len(young)
		return strings.Clone(young)
	}
	if len(young) < shareable {
		return move()
	}
	return once(&m.texts, textSpan(young), move)
}

// elements leaves moved as it is, since a list's size counts its texts.
func (m *mover) elements(list lsl.List) {
	moved := m.moved
	for i := range list {
		if v := &list[i]; m.holdsText(v.Content()) {
			*v = lsl.WithContent(v.Type(), m.copyOf(v.Content()))
		}
	}
	m.moved = moved
}

func (m *mover) list(register *lsl.List) {
	young := *register
	if !m.holdsList(young) {
		return
	}
	move := func() lsl.List { // with what longer lists have put in its array
		old := slices.Clone(young[:cap(young)])
		m.elements(old)
		m.moved += old.Size()
		return old
	}
	if isShareable(young) {
		*register = once(&m.lists, listSpan(young), move)[:len(young)]
	} else {
		*register = move()[:len(young)]
	}
}

func once[T any](done *map[span]T, s span, move func() T) T {
	moved, ok := (*done)[s]
	if !ok {
		if moved = move(); *done == nil {
			*done = map[span]T{}
		}
		(*done)[s] = moved
	}
	return moved
}

func (m *mover) all(r *registers) {
	for i := range r.texts {
		m.text(&r.texts[i])
	}
	for i := range r.lists {
		m.list(&r.lists[i])
	}
}

// evacuate leaves no young value in a register, and returns the fuel that this took.
func (m *Machine) evacuate(n *nursery) int {
	mover, looked := mover{nursery: n}, len(m.globals.texts)+len(m.globals.lists)
	mover.all(&m.globals)
	if s := m.stack; s != nil {
		mover.all(&s.all)
		looked += len(s.all.texts) + len(s.all.lists)
	}
	m.headroom -= mover.moved
	return looked
}

// release wipes the nursery, so that nothing of one script is there for the next.
func (n *nursery) release(u used) {
	clear(n.bytes[:u.bytes])
	clear(n.values[:u.values])
	nurseries.Put(n)
}

func (c *Call) callHost() {
	mover := mover{nursery: c.nursery}
	for _, arg := range c.site.Args {
		if arg.Type.IsText() {
			mover.text(&c.texts[arg.Register])
		} else if arg.Type == lsl.TypeList {
			mover.list(&c.lists[arg.Register])
		}
	}
	c.fuel -= hostFuel
	c.allocated(mover.moved)
	before := c.used
	c.used = used{nurseryBytes, nurseryValues}
	c.host.CallLibrary(c)
	c.used = before
}
