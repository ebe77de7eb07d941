// Package bounded limits the parts of a document while it is read. A limit on bytes is not enough:
// Go's decoders spend hundreds of times the size of a tiny part on it.
package bounded

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// maxAttributes is for one tag, whose attributes the decoder gathers before anyone sees them.
const maxAttributes = 64

// XML fails once r has given more than limit elements and attributes.
func XML(r io.Reader, limit int) io.Reader { return newReader(r, &xmlCounter{limit: limit}) }

// ErrValues is why JSON fails.
var ErrValues = errors.New("too many values")

// JSON fails once r has given more than limit values.
func JSON(r io.Reader, limit int) io.Reader { return newReader(r, &jsonCounter{limit: limit}) }

// A counter sees each byte of a document in turn.
type counter interface{ count(b byte) error }

type source interface {
	io.Reader
	io.ByteReader
}

// A reader gives single bytes too, so that an XML decoder reads no further than it must.
type reader struct {
	from source
	counter
	err error
}

func newReader(r io.Reader, c counter) *reader {
	from, buffered := r.(source)
	if !buffered {
		from = bufio.NewReader(r)
	}
	return &reader{from: from, counter: c}
}

func (r *reader) ReadByte() (b byte, err error) {
	if r.err == nil {
		if b, r.err = r.from.ReadByte(); r.err == nil {
			r.err = r.count(b)
		}
	}
	return b, r.err
}

func (r *reader) Read(p []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	n, err := r.from.Read(p)
	for i, b := range p[:n] {
		if r.err = r.count(b); r.err != nil {
			return i, r.err
		}
	}
	return n, err
}

// An xmlCounter begins afresh at each "<", which no tag holds. So what looks like a tag in a
// comment counts as one, and hides none.
type xmlCounter struct {
	limit, parts, attributes int
	opened, inTag            bool
	quote                    byte
}

func (c *xmlCounter) count(b byte) error {
	switch {
	case b == '<':
		c.opened, c.inTag, c.quote, c.attributes = true, false, 0, 0
	case c.opened:
		if c.opened, c.inTag = false, b != '/' && b != '!' && b != '?'; c.inTag {
			c.parts++
		}
	case !c.inTag:
		return nil
	case c.quote != 0:
		if b == c.quote {
			c.quote = 0
		}
	case b == '"' || b == '\'':
		c.quote = b
	case b == '>':
		c.inTag = false
	case b == '=':
		c.parts++
		if c.attributes++; c.attributes > maxAttributes {
			return fmt.Errorf("a tag has over %d attributes", maxAttributes)
		}
	}
	if c.parts > c.limit {
		return fmt.Errorf("it has over %d elements and attributes", c.limit)
	}
	return nil
}

// A jsonCounter counts the marks that a value follows.
type jsonCounter struct {
	limit, marks    int
	quoted, escaped bool
}

func (c *jsonCounter) count(b byte) error {
	switch {
	case c.escaped:
		c.escaped = false
	case b == '"':
		c.quoted = !c.quoted
	case c.quoted:
		c.escaped = b == '\\'
	case b == ',' || b == '[' || b == '{':
		if c.marks++; c.marks >= c.limit {
			return fmt.Errorf("%w: it has over %d values", ErrValues, c.limit)
		}
	}
	return nil
}
