package stdlib

import (
	"iter"

	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

func defineListSearches(l library) {
	l.Int("llListFindList", func(c call) int32 {
		list := c.List(0)
		return nth(matches(c, list, c.List(1), 1), 0)
	})
	l.Int("llListFindListNext", func(c call) int32 {
		found, n := matches(c, c.List(0), c.List(1), 1), int(c.Int(2))
		if n < 0 {
			for range found {
				n++
			}
		}
		return nth(found, n)
	})
	l.Int("llListFindStrided", func(c call) int32 {
		list := c.List(0)
		r := newSpan(c.Int(2), c.Int(3), len(list))
		if r.outside || c.Int(4) < 1 {
			return -1
		}
		for at := range matches(c, list[r.low:r.high], c.List(1), int(c.Int(4))) {
			return int32(r.low + at)
		}
		return -1
	})
}

// Matches yields the multiples of stride at which list holds wanted.
func matches(c call, list, wanted lsl.List, stride int) iter.Seq[int] {
	return func(yield func(int) bool) {
		work := 0
		for at := 0; at+len(wanted) <= len(list) && work <= vm.MaxWork; at += stride {
			if stride == 1 && len(wanted) > 0 {
				from := at
				at = list.Index(wanted[0], from)
				if c.Burn(wanted[0].Comparing(at - from)); at+len(wanted) > len(list) {
					break
				}
			}
			n := 0
			for n < len(wanted) && list[at+n].Equal(wanted[n]) {
				work += wanted[n].Size() / 4
				n++
			}
			if n == len(wanted) && !yield(at) {
				break
			}
		}
		c.Afford(work)
	}
}

func nth(found iter.Seq[int], n int) int32 {
	for at := range found {
		if n == 0 {
			return int32(at)
		}
		n--
	}
	return -1
}
