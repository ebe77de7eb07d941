package stdlib

import (
	"errors"
	"iter"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/skerry-grid/skerry/region/script/vm"
)

// maxPatternSteps bounds a pattern's text and its compiled size. A match takes up to that many steps for each byte.
const maxPatternSteps = 1024

var errPattern = errors.New("a regular expression is too long")

// Ignoring case makes the parser visit each character of a range, and of a Unicode class.
var (
	ignoresCase = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	wideClass   = regexp.MustCompile(`-\\?([^\x00-\x{7ff}]|x\{[[:xdigit:]]{4})|(?s:\\[pP].*){5}`)
	errWide     = errors.New("a regular expression that ignores case has too wide a range")
)

// A Pattern is a script's regular expression.
type Pattern struct {
	*regexp.Regexp
	steps int
}

// CompilePattern refuses one that would be slow to compile.
func CompilePattern(text string) (*Pattern, error) {
	if len(text) > maxPatternSteps {
		return nil, errPattern
	}
	if ignoresCase.MatchString(text) && wideClass.MatchString(text) {
		return nil, errWide
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if err != nil {
		return nil, err
	}
	steps := stepsOf(tree)
	if steps > maxPatternSteps {
		return nil, errPattern
	}
	compiled, err := regexp.Compile(text)
	return &Pattern{compiled, steps}, err
}

// stepsOf is about the number of instructions that a pattern compiles to.
func stepsOf(tree *syntax.Regexp) int {
	steps := 1 + len(tree.Rune)/4
	for _, sub := range tree.Sub {
		steps += stepsOf(sub)
	}
	return steps * max(tree.Min, tree.Max, 1)
}

// Work is the most, in rough nanoseconds, that matching so many bytes takes.
func (p *Pattern) Work(bytes int) int { return p.steps * (20 + 4*bytes) }

// PatternFor compiles a call's pattern, and charges for matching it against so many bytes. If it
// returns nil, the script has failed.
func PatternFor(c *vm.Call, text string, bytes int) *Pattern {
	p, err := CompilePattern(text)
	if err != nil {
		c.Fail(err)
	} else if c.Afford(200*p.steps + p.Work(bytes)) {
		return p
	}
	return nil
}

// Matches yields what FindAllStringSubmatchIndex returns, for as long as the call can afford it.
// Each search may read all the rest of s, so it is the reading that is charged for.
func (p *Pattern) Matches(c *vm.Call, s string) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		// Later searches start one character early, which keeps the meaning of ^ and \b.
		later, err := regexp.Compile(`(?s:.)(` + p.String() + `)`)
		if err != nil {
			c.Fail(err)
			return
		}
		reader := &chargedReader{call: c, work: p.steps * (8 + p.NumSubexp())}
		for at, end := 0, -1; at <= len(s); {
			_, back := utf8.DecodeLastRuneInString(s[:at])
			reader.Reset(s[at-back:])
			var match []int
			if at == 0 {
				match = p.FindReaderSubmatchIndex(reader)
			} else if match = later.FindReaderSubmatchIndex(reader); match != nil {
				match = match[2:]
			}
			if match == nil || !c.Afford(0) {
				return
			}
			for i := range match {
				if match[i] >= 0 {
					match[i] += at - back
				}
			}
			if match[1] > end && !yield(match) {
				return
			}
			if end, at = match[1], match[1]; match[0] == end {
				_, size := utf8.DecodeRuneInString(s[at:])
				at += max(size, 1)
			}
		}
	}
}

// A chargedReader ends early once its call has cost too much.
type chargedReader struct {
	strings.Reader
	call *vm.Call
	work int // for each character
}

func (r *chargedReader) ReadRune() (rune, int, error) {
	if !r.call.Afford(r.work) {
		r.Reset("")
	}
	return r.Reader.ReadRune()
}
