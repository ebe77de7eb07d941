package wire

import (
	"encoding/xml"
	"fmt"
	"net/url"
	"slices"
)

// An answer is five deep, and its longest list is a folder's items, of which 32 MiB hold about 40,000.
const maxNodeDepth, maxListed = 64, 1 << 16

var listMark = xml.Attr{Name: xml.Name{Local: "type"}, Value: "List"}

// A Node is an element of an inventory service's answer: text, or a list of other nodes.
type Node struct {
	Name, Text string
	Children   []Node
	isList     bool
}

// Text makes a node of text.
func Text(name, text string) Node { return Node{Name: name, Text: text} }

// List makes a node of nodes.
func List(name string, children ...Node) Node {
	return Node{Name: name, isList: true, Children: children}
}

// Record makes a node of a folder's or an item's fields.
func Record(name string, fields url.Values) Node {
	record := List(name)
	for key := range fields {
		record.Children = append(record.Children, Text(key, fields.Get(key)))
	}
	return record
}

// Answer writes a whole answer.
func Answer(members ...Node) []byte {
	return Document(Node{Name: "ServerResponse", Children: members})
}

// Child returns an empty node if there is none of that name.
func (n Node) Child(name string) Node {
	for _, child := range n.Children {
		if child.Name == name {
			return child
		}
	}
	return Node{}
}

// Fields is the inverse of Record. Requests carry the same fields as a form.
func (n Node) Fields() url.Values {
	fields := url.Values{}
	for _, child := range n.Children {
		fields.Set(child.Name, child.Text)
	}
	return fields
}

// MarshalXML names the element after the node.
func (n Node) MarshalXML(encoder *xml.Encoder, _ xml.StartElement) error {
	tag := xml.StartElement{Name: xml.Name{Local: n.Name}}
	if n.isList {
		tag.Attr = []xml.Attr{listMark}
	}
	return encoder.EncodeElement(struct {
		Text     string `xml:",chardata"`
		Children []Node
	}{n.Text, n.Children}, tag)
}

// UnmarshalXML takes half the memory that the library would, since it gives each list its exact size.
func (n *Node) UnmarshalXML(decoder *xml.Decoder, tag xml.StartElement) (err error) {
	*n, err = (&nodeReader{decoder: decoder}).read(tag, 1)
	return err
}

type nodeReader struct {
	decoder *xml.Decoder
	// listed and text are what the elements that are still open have so far, the innermost last.
	listed []Node
	text   []byte
}

func (r *nodeReader) read(tag xml.StartElement, depth int) (Node, error) {
	if depth > maxNodeDepth {
		return Node{}, fmt.Errorf("it nests over %d deep", maxNodeDepth)
	}
	n, listed, text := Node{Name: tag.Name.Local, isList: slices.Contains(tag.Attr, listMark)}, len(r.listed), len(r.text)
	for {
		token, err := r.decoder.Token()
		switch token := token.(type) {
		case xml.CharData:
			r.text = append(r.text, token...)
		case xml.StartElement:
			var child Node
			child, err = r.read(token, depth+1)
			if r.listed = append(r.listed, child); len(r.listed) > maxListed {
				err = fmt.Errorf("it lists over %d things at once", maxListed)
			}
		case xml.EndElement:
			n.Text, n.Children = string(r.text[text:]), append([]Node(nil), r.listed[listed:]...)
			r.text, r.listed = r.text[:text], r.listed[:listed]
			return n, nil
		}
		if err != nil {
			return Node{}, err
		}
	}
}
