package vm

import (
	"encoding/binary"
	"slices"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

func (c *Call) setText(register uint16, text string) {
	c.texts[register] = text
	c.allocated(len(text))
}

func (c *Call) join(register uint16, parts ...Operand) {
	room, from := &c.nursery.bytes, c.used.bytes
	to := from
	for _, part := range parts {
		to += copy(room[to:], c.texts[part.Register])
	}
	if c.used.bytes = to; to < len(room) {
		c.setText(register, textOf(room[from:to]))
	} else {
		c.joinOnHeap(register, parts)
	}
}

func (c *Call) joinOnHeap(register uint16, parts []Operand) {
	size := 0
	for _, part := range parts {
		size += len(c.texts[part.Register])
	}
	if !c.Fits(size) {
		return
	}
	joined, bytes := c.NewText(size)
	for _, part := range parts {
		bytes = bytes[copy(bytes, c.texts[part.Register]):]
	}
	c.setText(register, joined)
}

func (c *Call) spellInteger(register uint16, i int32) {
	text, bytes := c.NewText(lsl.IntegerLength(i))
	lsl.PutInteger(bytes, i)
	c.setText(register, text)
}

// Spell returns the text that a value is as an element of a list.
func (c *Call) Spell(v lsl.Value) string {
	if v.Type().IsText() {
		return v.Content()
	}
	return c.Finish(v.AppendText(c.Draft(), lsl.ListDecimals))
}

// value reads any operand but a list.
func (c *Call) value(o Operand) lsl.Value {
	if o.Type < lsl.TypeVector {
		return c.scalar(o)
	}
	packed, bytes := c.NewText(4 * Width(o.Type))
	for i := range len(bytes) / 4 {
		binary.LittleEndian.PutUint32(bytes[4*i:], c.numbers[int(o.Register)+i])
	}
	return lsl.WithContent(o.Type, packed)
}

func (c *Call) values(dst lsl.List, operands []Operand) lsl.List {
	for _, o := range operands {
		if o.Type < lsl.TypeVector {
			dst = append(dst, c.scalar(o))
		} else {
			dst = append(dst, c.value(o))
		}
	}
	return dst
}

// Text is looked at eight bytes at a time. This has the highest bit of each.
const highBits = 0x8080808080808080

func wordAt(s string, at int) uint64 { return binary.LittleEndian.Uint64([]byte(s[at : at+8])) }

// ASCIIPrefix returns how many bytes at the start of s are ASCII.
func ASCIIPrefix(s string) int {
	n := 0
	if last := len(s) - 8; last >= 0 {
		for n < last && wordAt(s, n)&highBits == 0 {
			n += 8
		}
		if n >= last && wordAt(s, last)&highBits == 0 {
			return len(s)
		}
	}
	for n < len(s) && s[n] < 0x80 {
		n++
	}
	return n
}

// scanned is the last long text that Characters looked through.
type scanned struct {
	span
	ascii int
}

// forgetScanned follows a Run. Only a text that a register still holds is sure to be the same one next time.
func (c *Call) forgetScanned() {
	same := func(text string) bool { return textSpan(text) == c.scanned.span }
	if c.scanned.length > 0 && !slices.ContainsFunc(c.texts, same) && !slices.ContainsFunc(c.machine.globals.texts, same) {
		c.scanned = scanned{}
	}
}

// Characters reads a string, and how many bytes at its start are ASCII. A loop
// over the characters of a long text finds that out once, not each time round.
func (c *Call) Characters(i int) (text string, ascii int) {
	const long = 64
	if text = c.texts[c.argument(i, lsl.TypeString)]; len(text) < long {
		return text, ASCIIPrefix(text)
	}
	if s := textSpan(text); s != c.scanned.span {
		c.scanned = scanned{s, ASCIIPrefix(text)}
		c.fuel -= fuelFor(len(text))
	}
	c.fuel -= fuelFor(len(text) - c.scanned.ascii) // which has to be decoded
	return text, c.scanned.ascii
}
