package prim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// An element is one node of a document, kept small since there may be two million. Its strings share
// the document's memory, so clone any that is kept.
type element struct {
	text        string
	source      string // the whole element as it was written
	first, next *element
	nameLength  int32
	read        bool // it has been understood, and need not be kept
}

// A tree lends its elements to one document after another, since a prim has some 170.
type tree struct {
	blocks []*[blockSize]element
	used   int
}

const blockSize = 256

var trees = sync.Pool{New: func() any { return &tree{} }}

func (t *tree) release() {
	const mostKept = 1 << 18 // elements, or one huge document would hold its memory for as long as others are read
	if t.used > mostKept {
		return
	}
	for _, block := range t.blocks[:(t.used+blockSize-1)/blockSize] {
		clear(block[:])
	}
	t.used = 0
	trees.Put(t)
}

func (t *tree) newElement() *element {
	block, place := t.used/blockSize, t.used%blockSize
	if block == len(t.blocks) {
		t.blocks = append(t.blocks, new([blockSize]element))
	}
	t.used++
	return &t.blocks[block][place]
}

func (t *tree) parse(data []byte) (*element, error) {
	if len(data) > MaxXML {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxXML>>20)
	}
	open, parts := make([]*element, 0, maxXMLDepth), 0
	place := new(*element) // where the next element is linked in
	var token token
	for rest := mend(data); ; rest = rest[token.size:] {
		if err := token.read(rest); err != nil {
			return nil, err
		}
		if token.opens {
			if parts += 1 + len(token.attributes); parts > maxXMLParts {
				return nil, fmt.Errorf("it has over %d elements and attributes", maxXMLParts)
			} else if len(open) == maxXMLDepth {
				return nil, fmt.Errorf("it nests over %d deep", maxXMLDepth)
			}
			e := t.newElement()
			e.source, e.nameLength = rest, int32(len(token.name))
			*place = e
			open, place = append(open, e), &e.first
		}
		switch last := len(open) - 1; {
		case token.closes && (last < 0 || !open[last].is(token.name)):
			return nil, fmt.Errorf("</%.40s> closes nothing", token.name)
		case token.closes:
			done := open[last]
			if done.source, open = done.source[:len(done.source)-len(rest)+token.size], open[:last]; last == 0 {
				return done, nil
			}
			place = &done.next
		case last >= 0 && !token.opens:
			open[last].text = cmp.Or(open[last].text, token.text)
		}
	}
}

var noElement = &element{}

func (e *element) is(name string) bool {
	return int(e.nameLength) == len(name) && e.source[1:1+len(name)] == name
}

func (e *element) count() (children int) {
	for child := e.first; child != nil; child = child.next {
		children++
	}
	return children
}

// take returns the last child of a name, or noElement, and marks all of that name as understood.
func (e *element) take(name string) *element {
	found := noElement
	for child := e.first; child != nil; child = child.next {
		if child.is(name) {
			child.read, found = true, child
		}
	}
	return found
}

// descendants finds the outermost elements of a name.
func (e *element) descendants(name string, found []*element) []*element {
	for child := e.first; child != nil; child = child.next {
		if child.is(name) {
			found = append(found, child)
		} else {
			found = child.descendants(name, found)
		}
	}
	return found
}

func (e *element) attribute(name string) string {
	var tag token
	_ = tag.read(e.source) // it has been read before, or is noElement and has none
	for _, a := range tag.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// unread is the source of the children that were not taken, but for those named.
func (e *element) unread(but []string) string {
	var kept strings.Builder
	for child := e.first; child != nil; child = child.next {
		if !child.read && !slices.ContainsFunc(but, child.is) {
			kept.WriteString(child.source)
		}
	}
	return kept.String()
}
