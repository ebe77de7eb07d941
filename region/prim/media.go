package prim

import (
	"encoding/xml"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
)

// Limits on a face's media, which viewers keep to as well.
const (
	MaxMediaURL       = 1024 // bytes, and so many in all of a whitelist
	MaxMediaWhitelist = 64   // patterns
	MaxMediaPixels    = 2048
	// maxMediaXML bounds all faces of a prim, so that the largest object still fits in an asset.
	maxMediaXML = 40 << 10
)

// The refusals of media.
const (
	ErrMediaBounds    = agent.Refusal("Those media settings are too large: an address or a whitelist may have 1,024 bytes, and a side 2,048 pixels.")
	ErrMediaScheme    = agent.Refusal("A media address must be on the web, or start with data:.")
	ErrMediaRoom      = agent.Refusal("That prim has no room for more media.")
	ErrMediaWhitelist = agent.Refusal("That address is not on the media's whitelist.")
)

// remote matches the addresses that name no scheme, or one that opens nothing on an onlooker's own computer.
var remote = regexp.MustCompile(`(?i)^\s*((https?|rtsp|data|about):|[\w.-]*(:\d+)?($|[/?#]))`)

// hasMedia is a bit of a Face's Media.
const hasMedia = 0x01

// An Audience is a set of people, with the bits that viewers and scripts use.
type Audience uint8

// The parts of an audience.
const (
	ForOwner Audience = 1 << iota
	ForGroup
	ForAnyone
	ForAll = ForOwner | ForGroup | ForAnyone
)

// Includes reports whether someone is in the audience of a thing.
func (a Audience) Includes(who permission.Actor, of permission.Set) bool {
	_, member := who.Groups[of.GroupID]
	return a&ForAnyone != 0 || a&ForGroup != 0 && member || a&ForOwner != 0 && who.Owns(of)
}

// Media is a web page that viewers show on a face. The server never fetches it.
type Media struct {
	HomeURL, CurrentURL                     string
	AutoLoop, AutoPlay, AutoScale, AutoZoom bool
	AltImage, FirstClickInteracts           bool
	MiniControls                            bool
	Width, Height                           int32 // pixels
	Whitelisted                             bool
	Whitelist                               []string // addresses, in which * stands for anything
	Interact, Control                       Audience // who may browse, and who is shown the controls
}

// FaceMedia has an entry for each face, which is nil where there is no media.
type FaceMedia [MaxFaces]*Media

func (m *Media) switches() map[string]*bool {
	return map[string]*bool{
		"auto_loop": &m.AutoLoop, "auto_play": &m.AutoPlay, "auto_scale": &m.AutoScale, "auto_zoom": &m.AutoZoom,
		"alt_image_enable": &m.AltImage, "first_click_interact": &m.FirstClickInteracts, "whitelist_enable": &m.Whitelisted,
	}
}

// ReadMedia reads the list in which viewers and OpenSimulator hold a prim's media.
func ReadMedia(list llsd.Array) (faces FaceMedia) {
	for i, value := range list[:min(len(list), MaxFaces)] {
		entry, present := value.(llsd.Map)
		if !present {
			continue
		}
		m := &Media{
			HomeURL: entry.Text("home_url"), CurrentURL: entry.Text("current_url"), MiniControls: entry.Int("controls") != 0,
			Width: entry.Int("width_pixels"), Height: entry.Int("height_pixels"),
			Interact: Audience(entry.Int("perms_interact")) & ForAll, Control: Audience(entry.Int("perms_control")) & ForAll,
		}
		for key, on := range m.switches() {
			*on = entry.Bool(key)
		}
		for _, pattern := range entry.Array("whitelist") {
			m.Whitelist = append(m.Whitelist, llsd.AsString(pattern))
		}
		faces[i] = m
	}
	return faces
}

// List undoes ReadMedia. It has every face, since OpenSimulator indexes it unchecked.
func (f *FaceMedia) List() llsd.Array {
	list := make(llsd.Array, len(f))
	for i, m := range f {
		if m == nil {
			continue
		}
		whitelist := llsd.Array{}
		for _, pattern := range m.Whitelist {
			whitelist = append(whitelist, llsd.String(pattern))
		}
		entry := llsd.Map{
			"home_url": llsd.String(m.HomeURL), "current_url": llsd.String(m.CurrentURL), "controls": llsd.Integer(bitIf(1, m.MiniControls)),
			"width_pixels": llsd.Integer(m.Width), "height_pixels": llsd.Integer(m.Height), "whitelist": whitelist,
			"perms_interact": llsd.Integer(m.Interact), "perms_control": llsd.Integer(m.Control),
		}
		for key, on := range m.switches() {
			entry[key] = llsd.Boolean(*on)
		}
		list[i] = entry
	}
	return list
}

func (m *Media) withinBounds() bool {
	return max(len(m.HomeURL), len(m.CurrentURL), len(strings.Join(m.Whitelist, ""))) <= MaxMediaURL &&
		len(m.Whitelist) <= MaxMediaWhitelist && min(m.Width, m.Height) >= 0 && max(m.Width, m.Height) <= MaxMediaPixels
}

// Allows reports whether the whitelist lets the face show an address.
func (m *Media) Allows(address string) bool {
	if !m.Whitelisted || len(m.Whitelist) == 0 {
		return true
	}
	to, err := url.Parse(address)
	return err == nil && slices.ContainsFunc(m.Whitelist, func(pattern string) bool {
		scheme, rest, named := strings.Cut(pattern, "://")
		if !named {
			scheme, rest = "", pattern
		}
		host, _, _ := strings.Cut(rest, "/")
		return matches(scheme, to.Scheme) && matches(host, to.Host) && matches(rest[len(host):], to.EscapedPath())
	})
}

// matches is true of any text if the pattern is empty.
func matches(pattern, text string) bool {
	matched, _ := regexp.MatchString("(?i)^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", text)
	return matched || pattern == ""
}

// Media returns a copy of the prim's media. A viewer takes a face's away by its texture entry alone.
func (p *Prim) Media() FaceMedia {
	list, _ := llsd.ParseXML([]byte(within(p.Details().media, "OSData"))) // a damaged one shows nothing
	media := ReadMedia(llsd.AsArray(list))
	faces, _ := p.Texture.Faces()
	for i := range media {
		if faces[i].Media&hasMedia == 0 {
			media[i] = nil
		}
	}
	return media
}

// SetMedia replaces the media of all faces, for an avatar or else for a script, whose id is nil.
func (p *Prim) SetMedia(media FaceMedia, by uuid.UUID) error {
	faces, _ := p.Texture.Faces() // what a viewer can read of a malformed one is kept
	for i, m := range media {
		if m != nil && !m.withinBounds() {
			return ErrMediaBounds
		} else if m != nil && (!remote.MatchString(m.HomeURL) || !remote.MatchString(m.CurrentURL)) {
			return ErrMediaScheme
		}
		faces[i].Media = faces[i].Media&^hasMedia | uint8(bitIf(hasMedia, m != nil))
	}
	var document string
	if media != (FaceMedia{}) {
		_, list, _ := strings.Cut(string(llsd.AppendXML(nil, media.List())), "<llsd>")
		document = `<OSMedia type="sl" version="0.1"><OSData><llsd>` + strings.TrimSpace(list) + `</OSData></OSMedia>`
	}
	var written xmlWriter
	if written.text(0, "Media", &document); written.Len() > maxMediaXML && len(document) > len(p.Details().media) {
		return ErrMediaRoom
	}
	p.Texture = faces.Pack()
	p.EditDetails(func(d *Details) {
		digits, _, _ := strings.Cut(strings.TrimPrefix(d.MediaURL, "x-mv:"), "/")
		version, _ := strconv.ParseUint(digits, 10, 30)
		d.media, d.MediaURL = document, fmt.Sprintf("x-mv:%010d/%s", version+1, by)
	})
	return nil
}

// mediaIn returns the document in a Media element, which some servers wrote without escaping it.
func mediaIn(e *element) string {
	if e.first != nil {
		return strings.Clone(e.first.source)
	}
	return strings.Clone(e.text)
}

// recogniseMedia finds the media of a prim that was stored when that element was not understood.
func (d *Details) recogniseMedia() {
	before, rest, _ := strings.Cut(d.unknownInShape, "<Media>")
	inner, after, found := strings.Cut(rest, "</Media>")
	if !found {
		return
	}
	d.unknownInShape, d.media = before+after, inner
	if !strings.HasPrefix(inner, "<") {
		_ = xml.Unmarshal([]byte("<Media>"+inner+"</Media>"), &d.media) // it was well-formed when it was read
	}
}
