package llsd

import (
	"bytes"
	"encoding/base64"
	"encoding/xml"
	"strings"

	"github.com/skerry-grid/skerry/internal/bounded"
)

// maxParts leaves each value room for a key and an attribute.
const maxParts = 3 * MaxValues

// ParseXML reads a document whose root is <llsd>. A scalar with unreadable text is zero, as in viewers.
func ParseXML(data []byte) (Value, error) {
	p := xmlParser{decoder: xml.NewDecoder(bounded.XML(bytes.NewReader(data), maxParts))}
	if root, found, err := p.child(); err != nil {
		return nil, err
	} else if !found || root != "llsd" {
		return nil, malformed("the root is not <llsd>")
	}
	values, err := p.array(0)
	if len(values) > 1 {
		return nil, malformed("more than one value in <llsd>")
	}
	return values.At(0), err
}

type xmlParser struct {
	budget
	decoder *xml.Decoder
}

// child enters the next element, unless the current one ends first.
func (p *xmlParser) child() (name string, found bool, err error) {
	for {
		token, err := p.decoder.Token()
		if err != nil {
			return "", false, malformed("%v", err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			return token.Name.Local, true, nil
		case xml.EndElement:
			return "", false, nil
		}
	}
}

// text reads to the end of an element that has no children.
func (p *xmlParser) text() (string, error) {
	var text strings.Builder
	for {
		token, err := p.decoder.Token()
		if err != nil {
			return "", malformed("%v", err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			return "", malformed("an element inside a scalar")
		case xml.EndElement:
			return text.String(), nil
		}
	}
}

func (p *xmlParser) value(name string, depth int) (Value, error) {
	if err := p.spend(depth); err != nil {
		return nil, err
	}
	switch name {
	case "array":
		return p.array(depth)
	case "map":
		return p.members(depth)
	}
	text, err := p.text()
	if err != nil {
		return nil, err
	}
	return xmlScalar(name, text)
}

func xmlScalar(name, text string) (Value, error) {
	trimmed := strings.TrimSpace(text)
	switch name {
	case "undef":
		return nil, nil
	case "string":
		return String(text), nil
	case "uri":
		return URI(text), nil
	case "boolean":
		return Boolean(trimmed == "1" || strings.EqualFold(trimmed, "true")), nil
	case "integer":
		return Integer(AsInt(String(trimmed))), nil
	case "real":
		return Real(AsReal(String(trimmed))), nil
	case "uuid":
		return UUID(AsUUID(String(trimmed))), nil
	case "date":
		return parseDate(trimmed), nil
	case "binary":
		data, err := base64.StdEncoding.DecodeString(indentation.Replace(trimmed))
		if err != nil {
			return nil, malformed("%v", err)
		}
		return Binary(data), nil
	}
	return nil, malformed("unknown type <%.20s>", name)
}

// indentation removes the white space that the base64 decoder does not.
var indentation = strings.NewReplacer(" ", "", "\t", "")

func (p *xmlParser) array(depth int) (Array, error) {
	for array := (Array{}); ; {
		name, found, err := p.child()
		if err != nil {
			return nil, err
		} else if !found {
			return array, nil
		}
		element, err := p.value(name, depth+1)
		if err != nil {
			return nil, err
		}
		array = append(array, element)
	}
}

func (p *xmlParser) members(depth int) (Map, error) {
	for members := (Map{}); ; {
		name, found, err := p.child()
		if !found {
			return members, err
		} else if name != "key" {
			return nil, malformed("found <%.20s> where a key belongs", name)
		}
		key, err := p.text()
		if err != nil {
			return nil, err
		}
		if name, found, err = p.child(); !found { // a last key with no value is dropped
			return members, err
		}
		if members[key], err = p.value(name, depth+1); err != nil {
			return nil, err
		}
	}
}
