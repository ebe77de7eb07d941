package bounded

import (
	"encoding/json"
	"encoding/xml"
	"strings"
	"testing"
)

func TestPartsAreCountedAndTextIsNot(t *testing.T) {
	readXML := func(text string, limit int) error {
		return xml.NewDecoder(XML(strings.NewReader(text), limit)).Decode(new(struct{}))
	}
	readJSON := func(text string, limit int) error {
		return json.NewDecoder(JSON(strings.NewReader(text), limit)).Decode(new(json.RawMessage))
	}
	for _, c := range []struct {
		read  func(string, int) error
		text  string
		parts int
	}{
		{readXML, `<?xml version="1.0"?><a>x="1"<b/><!-- y="2" --></a>`, 2},
		{readXML, `<a b=">=" c = '"'><d e=""/></a>`, 5},
		{readXML, `<a><![CDATA[<b "]]><c d=""/></a>`, 4},
		{readXML, "<a" + strings.Repeat(` b=""`, maxAttributes) + "/>", 1 + maxAttributes},
		{readJSON, `{"a":[1,2],"b,[":"\",{\\"}`, 5},
	} {
		if err := c.read(c.text, c.parts); err != nil {
			t.Errorf("%s: %v", c.text, err)
		}
		if err := c.read(c.text, c.parts-1); err == nil || !strings.Contains(err.Error(), "it has over") {
			t.Errorf("%s, with room for one part less: %v", c.text, err)
		}
	}
	if err := readXML("<a"+strings.Repeat(` b=""`, maxAttributes+1)+"/>", 1000); err == nil || !strings.Contains(err.Error(), "64 attributes") {
		t.Error(err)
	}
}

// FuzzXML holds that the decoder never gives a part that was not counted.
func FuzzXML(f *testing.F) {
	f.Add(`<!DOCTYPE a "<'"><a b=">" c='1'><![CDATA[<x ']]><d e=""/><?p <q "?><f/><g/></a>`)
	f.Fuzz(func(t *testing.T, text string) {
		const limit = 6
		decoder, parts := xml.NewDecoder(XML(strings.NewReader(text), limit)), 0
		for token, err := decoder.RawToken(); err == nil; token, err = decoder.RawToken() {
			if start, ok := token.(xml.StartElement); ok {
				parts += 1 + len(start.Attr)
			}
		}
		if parts > limit {
			t.Errorf("%d parts", parts)
		}
	})
}
