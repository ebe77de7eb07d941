package prim

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/skerry-grid/skerry/internal/bounded"
)

// OpenSimulator writes any control character that a script puts in a name or text, which XML forbids.
var controlReference = regexp.MustCompile(`&#x(?:[0-8BCEF]|1[0-9A-F]|FFF[EF]);`)

// Some of its versions add a prefix to a namespace declaration each time that they save it.
var repeatedPrefix = regexp.MustCompile(`xmlns:(?:xmlns:)+`)

func mend(data []byte) string {
	text := string(data)
	if strings.Contains(text, "&#x") {
		text = controlReference.ReplaceAllString(text, "")
	}
	if strings.Contains(text, ":xmlns:") {
		text = repeatedPrefix.ReplaceAllString(text, "xmlns:")
	}
	return text
}

// NewDecoder reads XML as OpenSimulator writes it.
func NewDecoder(data []byte) *xml.Decoder { return decoderOf(mend(data)) }

func decoderOf(text string) *xml.Decoder {
	decoder := xml.NewDecoder(bounded.XML(strings.NewReader(text), maxXMLParts))
	// Archives declare UTF-16 and hold UTF-8.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder
}

// A token is a tag, which may both open and close an element, or else text or a remark.
type token struct {
	name, text    string
	attributes    []xml.Attr
	opens, closes bool
	size          int // bytes of the document
}

// read takes the token that starts rest. Nearly all are bare, and encoding/xml is ten times
// slower at those.
func (t *token) read(rest string) error {
	if t.readBare(rest) {
		return nil
	}
	return t.decode(rest)
}

func (t *token) decode(rest string) error {
	decoder := decoderOf(rest)
	read, err := decoder.RawToken()
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	*t = token{size: int(decoder.InputOffset())}
	switch read := read.(type) {
	case xml.StartElement:
		t.name, t.attributes, t.opens, t.closes = fullName(read.Name), read.Attr, true, strings.HasSuffix(rest[:t.size], "/>")
	case xml.EndElement:
		t.name, t.closes = fullName(read.Name), true
	case xml.CharData:
		t.text = string(read)
	}
	return err
}

func fullName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

// readBare takes ASCII text with nothing escaped, and tags of letters and digits with no attributes.
func (t *token) readBare(rest string) bool {
	if !strings.HasPrefix(rest, "<") {
		for i := range len(rest) {
			if c := rest[i]; c == '<' {
				*t = token{text: rest[:i], size: i}
				return true
			} else if c < ' ' && c != '\n' || c > '~' || c == '&' || c == '>' {
				break
			}
		}
		return false
	}
	closes, start := strings.HasPrefix(rest, "</"), 1
	if closes {
		start++
	}
	end := start
	for end < len(rest) && (rest[end]|0x20-'a' < 26 || end > start && rest[end]-'0' < 10) {
		end++
	}
	switch {
	case end > start && strings.HasPrefix(rest[end:], ">"):
		*t = token{name: rest[start:end], opens: !closes, closes: closes, size: end + 1}
	case end > start && !closes && strings.HasPrefix(rest[end:], " />"):
		*t = token{name: rest[start:end], opens: true, closes: true, size: end + 3}
	default:
		return false
	}
	return true
}
