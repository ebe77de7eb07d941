package stdlib

import (
	"strconv"
	"strings"
	"time"
)

func defineOpenSimStrings(l library) {
	l.Text("osStringReplace", func(c call) string { return replace(c, c.Text(0), c.Text(1), c.Text(2), 0) })
	l.Text("osStringSubString", func(c call) string {
		s := c.Text(0)
		low, high := byLength(c, s)
		return c.Piece(s[low:high], s)
	})
	l.Text("osStringRemove", func(c call) string {
		s := c.Text(0)
		low, high := byLength(c, s)
		return joined(c, s[:low], s[high:])
	})
	l.Bool("osStringStartsWith", func(c call) bool { return strings.HasPrefix(folded(c, 0), folded(c, 1)) })
	l.Bool("osStringEndsWith", func(c call) bool { return strings.HasSuffix(folded(c, 0), folded(c, 1)) })
	l.Text("osFormatString", format)
	l.Text("osUnixTimeToTimestamp", func(c call) string {
		return time.Unix(int64(c.Int(0)), 0).UTC().Format("2006-01-02T15:04:05.0000000Z")
	})
	l.Bool("osRegexIsMatch", func(c call) bool {
		pattern := PatternFor(c, c.Text(1), len(c.Text(0)))
		return pattern != nil && pattern.MatchString(c.Text(0))
	})
	l.Text("osReplaceString", replacePattern)
}

// byLength reads a start and an optional length, in characters, as a range of bytes.
func byLength(c call, s string) (low, high int) {
	if c.Int(1) < 0 {
		return 0, 0
	}
	low, high = offset(s, int(c.Int(1))), len(s)
	if c.Count() > 2 {
		high = low + offset(s[low:], max(int(c.Int(2)), 0))
	}
	return low, high
}

// folded reads a text, in lower case if the third argument says to ignore case.
func folded(c call, i int) string {
	if c.Bool(2) {
		return strings.ToLower(c.Text(i))
	}
	return c.Text(i)
}

// format fills in {0}, {1} and so on. Doubled braces stand for single ones.
func format(c call) string {
	rest, args := c.Text(0), c.List(1)
	var out strings.Builder
	for rest != "" && c.Fits(out.Len()) {
		size := 1
		piece := rest[:1]
		if strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}") {
			size = 2
		} else if end := strings.IndexByte(rest[:min(len(rest), 8)], '}'); rest[0] == '{' && end > 0 {
			if index, err := strconv.ParseUint(rest[1:end], 10, 16); err == nil {
				piece, size = args.At(int32(index)).String(), end+1
			}
		}
		out.WriteString(piece)
		rest = rest[size:]
	}
	return out.String()
}

// replacePattern takes a count, where -1 means all, and a character to start at.
func replacePattern(c call) string {
	s, template := c.Text(0), c.Text(2)
	start := offset(s, max(fromEnd(c.Int(4), length(s)), 0))
	pattern := PatternFor(c, c.Text(1), 0)
	if pattern == nil {
		return ""
	}
	out, rest, done := []byte(s[:start]), s[start:], 0
	left := c.Int(3)
	for match := range pattern.Matches(c, rest) {
		if left == 0 {
			break
		}
		if left = max(left-1, -1); !c.Afford(100+8*len(template)) || !c.Fits(len(out)+len(template)+strings.Count(template, "$")*(match[1]-match[0])) {
			return ""
		}
		out, done = pattern.ExpandString(append(out, rest[done:match[0]]...), template, rest, match), match[1]
	}
	return string(out) + rest[done:]
}
