package stdlib

import (
	"strings"

	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// maxMarks is how many separators, and how many spacers, are heeded. Second Life heeds 8.
const maxMarks = 64

func defineSplitting(l library) {
	l.List("llParseString2List", func(c call) lsl.List { return split(c, false) })
	l.List("llParseStringKeepNulls", func(c call) lsl.List { return split(c, true) })
	l.List("llCSV2List", splitCSV)
}

// mark is a separator or a spacer, with the place where it next occurs.
type mark struct {
	text string
	kept bool
	next int
}

func appendMarks(marks []mark, list lsl.List, kept bool) []mark {
	for _, v := range list[:min(len(list), maxMarks)] {
		if v.Type() == lsl.TypeString && v.String() != "" {
			marks = append(marks, mark{v.String(), kept, -1})
		}
	}
	return marks
}

func split(c call, keepEmpty bool) lsl.List {
	s := c.Text(0)
	marks := appendMarks(appendMarks(make([]mark, 0, 4), c.List(1), false), c.List(2), true)
	pieces, work := c.DraftList(), 0
	for at := 0; work <= vm.MaxWork && c.Fits(len(pieces)*lsl.ValueSize); {
		first := mark{next: len(s)}
		for i := range marks {
			m := &marks[i]
			if m.next < at {
				if m.next = at + index(c, s[at:], m.text); m.next < at {
					m.next = len(s)
				}
				work += (m.next - at + len(m.text)) / 8
			}
			if m.next < first.next {
				first = *m
			}
		}
		work += 10 * len(marks)
		if keepEmpty || first.next > at {
			pieces = append(pieces, lsl.String(c.Piece(s[at:first.next], s)))
		}
		if first.text == "" {
			break
		}
		if first.kept {
			pieces = append(pieces, lsl.String(first.text))
		}
		at = first.next + len(first.text)
	}
	c.Afford(work)
	return c.FinishList(pieces)
}

// splitCSV leaves commas between < and > alone.
func splitCSV(c call) lsl.List {
	s := c.Text(0)
	pieces := c.DraftList()
	for rest := s; c.Fits(len(pieces) * lsl.ValueSize); {
		end := fieldLength(rest)
		pieces = append(pieces, lsl.String(c.Piece(trimmed(rest[:end]), s)))
		if end == len(rest) {
			break
		}
		rest = rest[end+1:]
	}
	return c.FinishList(pieces)
}

func fieldLength(s string) int {
	end := strings.IndexByte(s, ',')
	if end < 0 {
		return len(s)
	}
	open := strings.IndexByte(s[:end], '<')
	if open < 0 {
		return end
	}
	for i, depth := open, 0; i < len(s); i++ {
		switch {
		case s[i] == ',' && depth == 0:
			return i
		case s[i] == '<':
			depth++
		case s[i] == '>' && depth > 0:
			depth--
		}
	}
	return len(s)
}
