package lsl

// List is a sequence of values, none of them void. To a script it is immutable.
//
// Lists may share an array, which lets one grow in place. A list with
// spare capacity must therefore stay on one goroutine, and a part of a list
// must be copied, not sliced.
type List []Value

// Size is the bytes that l counts towards a script's memory.
func (l List) Size() int {
	size := 0
	for i := range l {
		size += l[i].Size()
	}
	return size
}

// Retained is Size, together with whatever longer lists have put in l's array.
func (l List) Retained() int {
	size := l.Size()
	for _, v := range l[len(l):cap(l)] {
		if v.kind == TypeVoid {
			break
		}
		size += v.Size()
	}
	return size
}

// HasRoom reports whether l can grow by so many elements where it lies, unseen by any list that shares its array.
func (l List) HasRoom(elements int) bool {
	return len(l)+elements <= cap(l) && (elements == 0 || l[:cap(l)][len(l)].kind == TypeVoid)
}

// Edit replaces [low, high) within l's array, which must have room and which no other list may share.
func (l List) Edit(low, high int, inserted List) List {
	edited := l[:len(l)-(high-low)+len(inserted)]
	if len(edited) != len(l) {
		copy(edited[low+len(inserted):], l[high:])
	}
	copy(edited[low:], inserted)
	for i, all := len(edited), l[:cap(l)]; i < len(all) && all[i].kind != TypeVoid; i++ {
		all[i] = Value{}
	}
	return edited
}

// Index returns where a value first occurs from an index on, or else the list's length.
func (l List) Index(v Value, from int) int {
	rest := l[from:]
	switch v.kind {
	case TypeInteger:
		for i := range rest {
			if w := &rest[i]; w.bits == v.bits && w.kind == TypeInteger {
				return from + i
			}
		}
	case TypeString, TypeKey:
		for i := range rest {
			if w := &rest[i]; w.text == v.text && w.kind.IsText() {
				return from + i
			}
		}
	default:
		for i := range rest {
			if rest[i].Equal(v) {
				return from + i
			}
		}
	}
	return len(l)
}

// At returns the element at index i, counted from the end if i is negative,
// or the void Value if there is none.
func (l List) At(i int32) Value {
	index := int(i)
	if index < 0 {
		index += len(l)
	}
	if index < 0 || index >= len(l) {
		return Value{}
	}
	return l[index]
}

// Join returns the text forms of the elements with a separator between them.
func (l List) Join(separator string) string { return string(l.AppendJoined(nil, separator)) }

// AppendJoined appends what Join returns.
func (l List) AppendJoined(dst []byte, separator string) []byte {
	for i := range l {
		if i > 0 {
			dst = append(dst, separator...)
		}
		if v := &l[i]; v.kind.IsText() {
			dst = append(dst, v.text...)
		} else {
			dst = v.AppendText(dst, ListDecimals)
		}
	}
	return dst
}

// ListOf makes a list with one element for each of items.
func ListOf[T any](items []T, value func(T) Value) List {
	list := make(List, len(items))
	for i, item := range items {
		list[i] = value(item)
	}
	return list
}

// Comparing is the most, in rough nanoseconds, that comparing v with so many elements of a script's list takes.
func (v Value) Comparing(elements int) int {
	const longest = 1 << 16 // texts are read only if they are as long as v, and a script holds few long ones
	return min(elements*(2+len(v.text)/32), longest)
}
