package stdlib

import (
	"strings"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineOpenSimSearches(l library) {
	l.Int("osStringIndexOf", func(c call) int32 {
		text, wanted := searched(c)
		low, high := 0, len(text)
		if c.Count() > 3 {
			if low = offset(text, max(int(c.Int(2)), 0)); c.Int(3) > 0 {
				high = low + offset(text[low:], int(c.Int(3)))
			}
		}
		return characterAt(text, wanted, low, strings.Index(text[low:high], wanted))
	})
	l.Int("osStringLastIndexOf", func(c call) int32 {
		text, wanted := searched(c)
		low, high := 0, len(text)
		if c.Count() > 3 { // it looks back from the offset
			last := max(int(c.Int(2)), 0)
			if high = offset(text, last+1); c.Int(3) > 0 {
				low = offset(text, max(last+1-int(c.Int(3)), 0))
			}
		}
		return characterAt(text, wanted, low, strings.LastIndex(text[low:high], wanted))
	})
	l.List("osMatchString", func(c call) (found lsl.List) {
		text, pattern := c.Text(0), PatternFor(c, c.Text(1), 0)
		start := fromEnd(c.Int(2), length(text))
		if pattern == nil || start < 0 || start >= length(text) {
			return nil
		}
		rest, bytes := text[offset(text, start):], 0
		for match := range pattern.Matches(c, rest) {
			for ; len(match) > 0; match = match[2:] {
				if bytes += match[1] - match[0] + 2*lsl.ValueSize; !c.Fits(bytes) || !c.Afford(match[1]+1) {
					return nil
				} else if match[0] >= 0 {
					found = append(found, lsl.String(c.Piece(rest[match[0]:match[1]], text)), lsl.Integer(int32(start+length(rest[:match[0]]))))
				}
			}
		}
		return found
	})
}

// searched reads a text and what to find in it, in lower case if the last argument says to ignore case.
func searched(c call) (text, wanted string) {
	if text, wanted = c.Text(0), c.Text(1); !c.Afford(len(text) * (5 + len(wanted)/64)) {
		return "", ""
	} else if c.Bool(c.Count() - 1) {
		return strings.ToLower(text), strings.ToLower(wanted)
	}
	return text, wanted
}

func characterAt(text, wanted string, from, found int) int32 {
	if found < 0 || wanted == "" {
		return -1
	}
	return int32(length(text[:from+found]))
}
