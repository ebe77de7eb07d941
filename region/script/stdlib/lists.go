package stdlib

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineLists(l library) {
	l.Int("llGetListLength", func(c call) int32 { return int32(len(c.List(0))) })
	l.Int("llGetListEntryType", func(c call) int32 { return int32(c.Element(0).Type()) })
	l.Int("llList2Integer", func(c call) int32 { return c.Element(0).Int() })
	l.Float("llList2Float", func(c call) float32 { return c.Element(0).Float() })
	l.Text("llList2String", func(c call) string { return c.Spell(c.Element(0)) })
	l.Text("llList2Key", func(c call) string { return c.Spell(c.Element(0)) })
	l.Vector("llList2Vector", func(c call) mgl32.Vec3 { return c.Element(0).Vector() })
	l.Rotation("llList2Rot", func(c call) mgl32.Quat { return c.Element(0).Rotation() })
	l.List("llList2List", func(c call) lsl.List {
		return sublist(c, newSpan(c.Int(1), c.Int(2), c.Length(0)))
	})
	l.Splicing("llDeleteSubList", func(c call) { replaceRange(c, 1, nil) })
	l.Splicing("llListReplaceList", func(c call) { replaceRange(c, 2, c.List(1)) })
	l.Splicing("llListInsertList", func(c call) {
		at := min(max(fromEnd(c.Int(2), c.Length(0)), 0), c.Length(0))
		c.Splice(at, at, c.List(1))
	})
	l.List("llList2ListStrided", strided)
	l.List("osOldList2ListStrided", strided)
	l.List("llList2ListSlice", column)
	l.List("llListRandomize", shuffle)
	l.List("llListSort", func(c call) lsl.List { return sortRows(c, c.Int(1), 0, c.Int(2) == 1) })
	l.List("llListSortStrided", func(c call) lsl.List { return sortRows(c, c.Int(1), c.Int(2), c.Int(3) == 1) })
}

// replaceRange reads the range from two arguments. What replaces all that lies outside one comes last.
func replaceRange(c call, argument int, inserted lsl.List) {
	length := c.Length(0)
	if r := newSpan(c.Int(argument), c.Int(argument+1), length); r.outside {
		c.Splice(0, length, slices.Concat(c.List(0)[r.low:r.high], inserted))
	} else {
		c.Splice(r.low, r.high, inserted)
	}
}

func sublist(c call, r span) lsl.List {
	list := c.Glance(0)
	if r.outside {
		return append(append(c.NewList(len(list)-(r.high-r.low)), list[:r.low]...), list[r.high:]...)
	}
	return append(c.NewList(r.high-r.low), list[r.low:r.high]...)
}

func appendEvery(dst, list lsl.List, first, stride int) lsl.List {
	for i := first; i < len(list); i += stride {
		dst = append(dst, list[i])
	}
	return dst
}

// strided counts its strides from the start of the list, not of the range.
func strided(c call) lsl.List {
	list, stride := c.List(0), max(int(c.Int(3)), 1)
	r := newSpan(c.Int(1), c.Int(2), len(list))
	if r.outside {
		r = span{high: len(list)}
	}
	return appendEvery(nil, list[:r.high], (r.low+stride-1)/stride*stride, stride)
}

func column(c call) lsl.List {
	list, stride := c.List(0), max(int(c.Int(3)), 1)
	r, index := newSpan(c.Int(1), c.Int(2), len(list)), fromEnd(c.Int(4), stride)
	switch {
	case index < 0 || index >= stride:
		return nil
	case r.outside:
		return appendEvery(appendEvery(nil, list[:r.low], index, stride), list[r.high:], index, stride)
	}
	return appendEvery(nil, list[r.low:r.high], index, stride)
}

// rows cuts a list into strides. One that does not divide evenly is a single row.
func rows(list lsl.List, stride int32) []lsl.List {
	width := max(int(stride), 1)
	if len(list)%width != 0 {
		width = len(list)
	}
	return slices.Collect(slices.Chunk(list, width))
}

func shuffle(c call) lsl.List {
	all := rows(c.List(0), c.Int(1))
	rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return slices.Concat(all...)
}

// sortRows sorts the rows of each type among the places that such rows hold.
func sortRows(c call, stride, column int32, ascending bool) lsl.List {
	list, width := c.List(0), max(int(stride), 1)
	key := fromEnd(column, width)
	if key < 0 || key >= width {
		return nil
	}
	if len(list)%width != 0 {
		return list
	}
	c.Burn(10 * len(list) * bits.Len(uint(len(list))))
	keys := make([]int, 0, 32) // where each row's key is
	for at := key; at < len(list); at += width {
		keys = append(keys, at)
	}
	slices.SortFunc(keys, func(a, b int) int {
		if order := int(list[a].Type()) - int(list[b].Type()); order != 0 {
			return order
		}
		order := compare(&list[a], &list[b])
		if !ascending {
			order = -order
		}
		return cmp.Or(order, a-b)
	})
	var next [lsl.TypeList]int // for each type, the first of its keys that has not been used
	for i, at := range slices.Backward(keys) {
		next[list[at].Type()] = i
	}
	sorted := c.NewList(len(list))
	for at := key; at < len(list); at += width {
		i := &next[list[at].Type()]
		sorted = append(sorted, list[keys[*i]-key:][:width]...)
		*i++
	}
	return sorted
}

// compare orders two values of one type. Rotations have no order.
func compare(a, b *lsl.Value) int {
	switch a.Type() {
	case lsl.TypeInteger:
		return cmp.Compare(a.Int(), b.Int())
	case lsl.TypeFloat:
		return cmp.Compare(a.Float(), b.Float())
	case lsl.TypeVector:
		return cmp.Compare(a.Vector().LenSqr(), b.Vector().LenSqr())
	case lsl.TypeRotation:
		return 0
	}
	return strings.Compare(a.String(), b.String())
}
