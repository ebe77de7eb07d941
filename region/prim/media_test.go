package prim

import (
	"bytes"
	"errors"
	"html"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

func TestMediaStoredAsAnUnknownElementStillShows(t *testing.T) {
	const document = `<OSMedia type="sl" version="0.1"><OSData><llsd><array><undef /><map><key>home_url</key>` +
		`<string>http://example.org/?a&amp;b</string></map></array></llsd></OSData></OSMedia>`
	for _, inner := range []string{document, html.EscapeString(document)} {
		o := NewObject(uuid.New(), Box, mgl32.Vec3{})
		o.Root().Texture = AllFaces(Face{Media: hasMedia})
		o.Root().EditDetails(func(d *Details) { d.unknownInShape = "<A/><Media>" + inner + "</Media><B/>" })
		stored, err := Unmarshal(o.Marshal())
		read, errXML := ReadXML(WriteXML(o))
		if err != nil || errXML != nil {
			t.Fatal(err, errXML)
		}
		for _, got := range []*Object{stored, read[0]} {
			if media := got.Root().Media(); media[0] != nil || media[1] == nil || media[1].HomeURL != "http://example.org/?a&b" {
				t.Errorf("the media is %v", media[:2])
			}
			if written := WriteXML(got); bytes.Count(written, []byte("<Media>")) != 1 || !bytes.Contains(written, []byte("<A/><B/>")) {
				t.Errorf("it is written as %s", written)
			}
		}
	}
}

func TestAPrimHoldsOnlySoMuchMedia(t *testing.T) {
	p := NewObject(uuid.New(), Box, mgl32.Vec3{}).Root()
	var usual, huge FaceMedia
	for i := range 25 {
		usual[i], huge[i] = &Media{HomeURL: "https://example.org/", CurrentURL: "https://example.org/"}, &Media{HomeURL: "data:" + strings.Repeat(`"`, 1000)}
	}
	if err, errHuge := p.SetMedia(usual, uuid.Nil), p.SetMedia(huge, uuid.Nil); err != nil || !errors.Is(errHuge, ErrMediaRoom) {
		t.Error(err, errHuge)
	}
}

func TestAWhitelistMatchesSchemeHostAndPath(t *testing.T) {
	m := Media{Whitelisted: true, Whitelist: []string{"https://Example.org/docs/*", "*.example.net"}}
	for address, want := range map[string]bool{
		"https://example.org/docs/a?b": true, "http://example.org/docs/a": false, "https://example.org/": false,
		"http://a.example.net/b": true, "http://a.example.net@example.com/": false, "http://example.com/a.example.net": false,
	} {
		if m.Allows(address) != want {
			t.Errorf("%s is allowed: %v", address, !want)
		}
	}
}

func TestMediaCannotOpenAnOnlookersOwnFiles(t *testing.T) {
	p := NewObject(uuid.New(), Box, mgl32.Vec3{}).Root()
	for address, allowed := range map[string]bool{
		"": true, "HTTPS://example.org": true, "example.org:8080/a:b": true, "data:text/html,hello": true,
		"file:///a": false, " FILE:///a": false, "fi\tle:///a": false, "javascript:f()": false,
	} {
		if err := p.SetMedia(FaceMedia{{CurrentURL: address}}, uuid.Nil); (err == nil) != allowed {
			t.Errorf("%q: %v", address, err)
		}
	}
}
