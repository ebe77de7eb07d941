package prim

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// An element is one node of a document. Its strings share the document's memory, so clone any that is kept.
type element struct {
	name, text string
	source     string // the whole element as it was written
	attributes []xml.Attr
	children   []*element
	read       bool // it has been understood, and need not be kept
}

// A tree lends its elements to one document after another, since a prim has some 170.
type tree struct {
	elements []*element
	used     int
}

var trees = sync.Pool{New: func() any { return &tree{} }}

func (t *tree) release() {
	const mostKept = 1 << 18 // elements, or one huge document would hold its memory for as long as others are read
	if t.used > mostKept {
		return
	}
	for _, e := range t.elements[:t.used] {
		*e = element{children: e.children[:0]}
	}
	t.used = 0
	trees.Put(t)
}

func (t *tree) newElement() *element {
	if t.used == len(t.elements) {
		t.elements = append(t.elements, &element{})
	}
	t.used++
	return t.elements[t.used-1]
}

func (t *tree) parse(data []byte) (*element, error) {
	if len(data) > MaxXML {
		return nil, fmt.Errorf("it is larger than %d MiB", MaxXML>>20)
	}
	open, parts := make([]*element, 0, maxXMLDepth), 0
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
			e.name, e.attributes, e.source = token.name, token.attributes, rest
			open = append(open, e)
		}
		switch last := len(open) - 1; {
		case token.closes && (last < 0 || open[last].name != token.name):
			return nil, fmt.Errorf("</%.40s> closes nothing", token.name)
		case token.closes:
			done := open[last]
			if done.source, open = done.source[:len(done.source)-len(rest)+token.size], open[:last]; last == 0 {
				return done, nil
			}
			open[last-1].children = append(open[last-1].children, done)
		case last >= 0 && !token.opens:
			open[last].text = cmp.Or(open[last].text, token.text)
		}
	}
}

var noElement = &element{}

// take returns the last child of a name, or noElement, and marks all of that name as understood.
func (e *element) take(name string) *element {
	found := noElement
	for _, child := range e.children {
		if child.name == name {
			child.read, found = true, child
		}
	}
	return found
}

// descendants finds the outermost elements of a name.
func (e *element) descendants(name string, found []*element) []*element {
	for _, child := range e.children {
		if child.name == name {
			found = append(found, child)
		} else {
			found = child.descendants(name, found)
		}
	}
	return found
}

func (e *element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// unread is the source of the children that were not taken, but for those named.
func (e *element) unread(but []string) string {
	var kept strings.Builder
	for _, child := range e.children {
		if !child.read && !slices.Contains(but, child.name) {
			kept.WriteString(child.source)
		}
	}
	return kept.String()
}
