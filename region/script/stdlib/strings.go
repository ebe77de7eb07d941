package stdlib

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

func defineStrings(l library) {
	l.Int("llStringLength", func(c call) int32 {
		s, ascii := c.Characters(0)
		return int32(ascii + utf8.RuneCountInString(s[ascii:]))
	})
	l.Text("llGetSubString", func(c call) string { return substring(c, false) })
	l.Text("llDeleteSubString", func(c call) string { return substring(c, true) })
	l.Text("llInsertString", func(c call) string {
		s := c.Text(0)
		at := offset(s, max(fromEnd(c.Int(1), length(s)), 0))
		return joined(c, s[:at], c.Text(2), s[at:])
	})
	l.Int("llSubStringIndex", characterIndex)
	l.Text("llToLower", func(c call) string { return recase(c, 'A', strings.ToLower) })
	l.Text("llToUpper", func(c call) string { return recase(c, 'a', strings.ToUpper) })
	l.Text("llStringTrim", trim)
	l.Text("llReplaceSubString", func(c call) string { return replace(c, c.Text(0), c.Text(1), c.Text(2), int(c.Int(3))) })
	l.Text("llChar", func(c call) string { return asText(string(c.Int(0))) })
	l.Int("llOrd", func(c call) int32 {
		s, ascii := c.Characters(0)
		i := int(c.Int(1))
		if i < 0 {
			i += ascii + utf8.RuneCountInString(s[ascii:])
		}
		if at := offsetPast(s, ascii, max(i, 0)); i >= 0 && at < len(s) {
			r, _ := utf8.DecodeRuneInString(s[at:])
			return r
		}
		return 0
	})
	l.Text("llDumpList2String", func(c call) string {
		list, separator := c.List(0), c.Text(1)
		if !c.Fits(len(list) * len(separator)) {
			return ""
		}
		return c.Finish(list.AppendJoined(c.Draft(), separator))
	})
	l.Text("llList2CSV", func(c call) string { return c.Finish(appendCSV(c.Draft(), c.List(0))) })
}

// Text is looked at eight bytes at a time. These have the lowest and the highest bit of each.
const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

func wordAt(s string, at int) uint64 { return binary.LittleEndian.Uint64([]byte(s[at : at+8])) }

// recase flips the case of the 26 letters from first on, and leaves what is not ASCII to general.
func recase(c call, first byte, general func(string) string) string {
	s := c.Text(0)
	text, bytes := c.NewText(len(s))
	var all uint64
	flip := func(word uint64) uint64 {
		all |= word
		fromFirst, pastLast := word+lowBits*uint64(0x80-first), word+lowBits*uint64(0x80-first-26)
		return word ^ fromFirst&^pastLast&highBits>>2
	}
	if last := len(s) - 8; last >= 0 {
		for at := 0; at < last; at += 8 {
			binary.LittleEndian.PutUint64(bytes[at:at+8], flip(wordAt(s, at)))
		}
		binary.LittleEndian.PutUint64(bytes[last:last+8], flip(wordAt(s, last)))
	} else {
		for i := range bytes {
			bytes[i] = byte(flip(uint64(s[i])))
		}
	}
	if all&highBits != 0 {
		return strings.Clone(general(s)) // without its spare room
	}
	return text
}

// length counts characters.
func length(s string) int {
	ascii := vm.ASCIIPrefix(s)
	return ascii + utf8.RuneCountInString(s[ascii:])
}

// offset returns the byte at which a character starts, or len(s) if there is no such character.
func offset(s string, character int) int {
	return offsetPast(s, vm.ASCIIPrefix(s[:min(character, len(s))]), character)
}

// offsetPast is offset for a text whose first so many bytes are ASCII.
func offsetPast(s string, ascii, character int) int {
	if character <= ascii {
		return character
	}
	for at := range s[ascii:] {
		if character == ascii {
			return ascii + at
		}
		character--
	}
	return len(s)
}

func joined(c call, parts ...string) string {
	draft := c.Draft()
	for _, part := range parts {
		draft = append(draft, part...)
	}
	return c.Finish(draft)
}

// index is strings.Index, which a long text that is made for it can keep busy for seconds. This charges
// for each false start, and finds nothing once the call has cost too much.
func index(c call, s, wanted string) int {
	const short = 32
	if len(wanted) == 1 {
		return strings.IndexByte(s, wanted[0])
	}
	if len(wanted) <= short {
		return strings.Index(s, wanted)
	}
	for at := 0; c.Afford(len(wanted) / short); at++ {
		next := strings.Index(s[at:], wanted[:short])
		if next < 0 {
			break
		}
		if at += next; strings.HasPrefix(s[at:], wanted) {
			return at
		}
	}
	return -1
}

// characterIndex is index, counted in characters.
func characterIndex(c call) int32 {
	s, wanted := c.Text(0), c.Text(1)
	// Most searches are for one character, and end soon. A word with no high bit is eight characters.
	for at := 0; len(wanted) == 1 && at < 32 && at+8 <= len(s); at += 8 {
		word := wordAt(s, at)
		if word&highBits != 0 {
			break
		}
		word ^= lowBits * uint64(wanted[0]) // its lowest zero byte is the first match
		if same := (word - lowBits) &^ word & highBits; same != 0 {
			return int32(at + bits.TrailingZeros64(same)/8)
		}
	}
	at := index(c, s, wanted)
	if at < 0 {
		return -1
	}
	return int32(length(s[:at]))
}

func substring(c call, deleting bool) string {
	s, ascii := c.Characters(0)
	start, end := c.Int(1), c.Int(2)
	count := len(s) // an upper bound is enough, unless an index counts from the end
	if ascii < len(s) && (start < 0 || end < 0) {
		count = ascii + utf8.RuneCountInString(s[ascii:])
	}
	r := newSpan(start, end, count)
	low, high := r.low, r.high
	if ascii < high {
		low = offsetPast(s, ascii, r.low)
		high = low + offset(s[low:], r.high-r.low)
	}
	switch {
	case r.outside == deleting:
		return c.Piece(s[low:high], s)
	case high == len(s):
		return c.Piece(s[:low], s)
	}
	return joined(c, s[:low], s[high:])
}

func isSpace(b byte) bool { return b <= ' ' && (b == ' ' || b >= '\t' && b <= '\r') }

func trimHead(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

func trimTail(s string) string {
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func trimmed(s string) string { return trimTail(trimHead(s)) }

func trim(c call) string {
	const head, tail = 1, 2
	whole, ends := c.Text(0), c.Int(1)
	s := whole
	if ends&head != 0 {
		s = trimHead(s)
	}
	if ends&tail != 0 {
		s = trimTail(s)
	}
	return c.Piece(s, whole)
}

// replace changes the first count matches, all if count is zero, or the last ones if it is negative.
func replace(c call, s, old, replacement string, count int) string {
	if old == "" {
		return s
	}
	if count < 0 {
		return reversed(replace(c, reversed(s), reversed(old), reversed(replacement), -count))
	}
	out := c.Draft()
	for done := 0; (count == 0 || done < count) && c.Fits(len(out)); done++ {
		at := index(c, s, old)
		if at < 0 {
			break
		}
		out = append(append(out, s[:at]...), replacement...)
		s = s[at+len(old):]
		c.Burn(10)
	}
	return c.Finish(append(out, s...))
}

func reversed(s string) string {
	bytes := make([]byte, len(s))
	for i := range bytes {
		bytes[i] = s[len(s)-1-i]
	}
	return string(bytes)
}

// appendCSV shows floats with all their digits, unlike every other function.
func appendCSV(text []byte, list lsl.List) []byte {
	for i, v := range list {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = v.AppendUnrounded(text)
	}
	return text
}
