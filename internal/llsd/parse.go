package llsd

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
)

// The limits of every parser. Callers bound the bytes that they read.
const (
	MaxDepth  = 64
	MaxValues = 1 << 20
)

// ErrMalformed is the cause of every parser's error.
var ErrMalformed = errors.New("malformed LLSD")

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// A budget counts a document's values against the limits.
type budget struct {
	values int
	fewer  int // a limit below MaxValues, or 0
}

func (b *budget) spend(depth int) error {
	if depth > MaxDepth {
		return malformed("nested more than %d deep", MaxDepth)
	}
	if b.values++; b.values > cmp.Or(b.fewer, MaxValues) {
		return malformed("more than %d values", b.values-1)
	}
	return nil
}

var header = regexp.MustCompile(`(?i)^<\? *llsd/(binary|notation|xml) *\?>\s*`)

// Parse reads an asset, which names its form in a first line such as "<? llsd/binary ?>".
// Without that line it is XML if it starts with "<", and notation otherwise.
func Parse(data []byte) (Value, error) {
	if found := header.FindSubmatch(data); found != nil {
		if data = data[len(found[0]):]; bytes.EqualFold(found[1], []byte("binary")) {
			value, _, err := ParseBinary(data)
			return value, err
		}
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return ParseXML(data)
	}
	return ParseNotation(data)
}

// A cursor reads a document from the front. Its first error stays, and ends all reading.
type cursor struct {
	budget
	rest []byte
	err  error
}

func (c *cursor) fail(format string, args ...any) {
	if c.err == nil {
		c.err = malformed(format, args...)
	}
	c.rest = nil
}

// enter accounts for one more value and reports whether to read it.
func (c *cursor) enter(depth int) bool {
	if c.err == nil {
		c.err = c.spend(depth)
	}
	return c.err == nil
}

func (c *cursor) take(n int) (taken []byte) {
	if n < 0 || n > len(c.rest) {
		c.fail("it ends early")
		return nil
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

func (c *cursor) next() byte {
	if taken := c.take(1); taken != nil {
		return taken[0]
	}
	return 0
}

func (c *cursor) expect(want byte) {
	if got := c.next(); got != want {
		c.fail("found %q where %q belongs", got, want)
	}
}

func (c *cursor) result(value Value) (Value, error) {
	if c.err != nil {
		return nil, c.err
	}
	return value, nil
}
