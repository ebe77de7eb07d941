package wire

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// MaxRegionSize is OpenSimulator's, in metres.
	MaxRegionSize = 8192
	maxRegionName = 128 // bytes
)

var errRegion = errors.New("the region's id, place, size or port is missing or impossible")

// A Region is what a gatekeeper says of one, with all that is needed to send an agent there.
type Region struct {
	atlas.Region
	Host      string // for viewers
	Port      uint16 // UDP
	HTTPPort  uint16
	ServerURL string // for other regions, and for capabilities; it ends in a slash
	// StartsLateScripts is Skerry's own: worn scripts start whenever their assets have come.
	StartsLateScripts bool
}

// Fields is the answer to get_region.
func (r Region) Fields() xmlrpc.Fields {
	x, y := r.Handle().Metres()
	return xmlrpc.Fields{
		"result": "true", "uuid": r.ID.String(), "region_name": r.Name,
		"x": fmt.Sprint(x), "y": fmt.Sprint(y), "size_x": fmt.Sprint(r.Size), "size_y": fmt.Sprint(r.Size),
		"hostname": r.Host, "internal_port": fmt.Sprint(r.Port), "http_port": fmt.Sprint(r.HTTPPort), "server_uri": r.ServerURL,
		"starts_late_scripts": strconv.FormatBool(r.StartsLateScripts),
	}
}

// ParseRegion reads the answer to get_region or get_home_region.
func ParseRegion(f xmlrpc.Fields) (r Region, err error) {
	x, xErr := strconv.ParseUint(f["x"], 10, 32)
	y, yErr := strconv.ParseUint(f["y"], 10, 32)
	port, portErr := strconv.ParseUint(f["internal_port"], 10, 16)
	r.Region, err = parsePlace(f, atlas.Handle(x<<32|y), f["region_name"])
	if errors.Join(xErr, yErr, portErr, err) != nil || port == 0 || f["hostname"] == "" || f["server_uri"] == "" {
		return Region{}, errRegion
	}
	r.Host, r.Port, r.ServerURL = f["hostname"], uint16(port), strings.TrimSuffix(f["server_uri"], "/")+"/"
	r.StartsLateScripts = f["starts_late_scripts"] == "true"
	return r, nil
}

// A Link is what a gatekeeper says of a region that is asked for by name.
type Link struct {
	atlas.Region
	// Gatekeeper is the grid's own word for its address, which may not be the one it was reached by.
	Gatekeeper string
	ImageURL   string // of its map tile, a JPEG; may be empty
}

// Fields is the answer to link_region.
func (l Link) Fields() xmlrpc.Fields {
	return xmlrpc.Fields{
		"result": "True", "uuid": l.ID.String(), "handle": fmt.Sprint(uint64(l.Handle())),
		"size_x": fmt.Sprint(l.Size), "size_y": fmt.Sprint(l.Size),
		"region_image": l.ImageURL, "external_name": l.Gatekeeper + " " + l.Name,
	}
}

// ParseLink reads the answer to link_region. The name is empty for OpenSimulator's default region.
func ParseLink(f xmlrpc.Fields) (l Link, err error) {
	gatekeeper, name, _ := strings.Cut(f["external_name"], " ")
	handle, handleErr := strconv.ParseUint(f["handle"], 10, 64)
	if l.Region, err = parsePlace(f, atlas.Handle(handle), name); err != nil || handleErr != nil {
		return Link{}, errRegion
	}
	l.Gatekeeper, l.ImageURL = gatekeeper, f["region_image"]
	return l, nil
}

func parsePlace(f xmlrpc.Fields, handle atlas.Handle, name string) (atlas.Region, error) {
	id := agent.ParseID(f["uuid"])
	size := uint64(atlas.CellSize)
	if f["size_x"] != "" {
		size, _ = strconv.ParseUint(f["size_x"], 10, 32)
	}
	x, y := handle.Metres()
	if id == uuid.Nil || size == 0 || size > MaxRegionSize || size%atlas.CellSize != 0 || max(x, y) > math.MaxInt32 {
		return atlas.Region{}, errRegion
	}
	return atlas.Region{ID: id, Name: Line(name, maxRegionName), Cell: handle.Cell(), Size: uint32(size)}, nil
}

// Line makes another grid's text fit to show: one line of at most so many bytes.
func Line(text string, limit int) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return prim.Cut(strings.Join(words, " "), limit)
}
