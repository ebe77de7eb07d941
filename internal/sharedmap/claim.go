// Package sharedmap puts a grid's regions on the Solipsis overlay, and finds there the regions of
// other grids. It believes in one only when the region's own gatekeeper has confirmed it.
package sharedmap

import (
	"encoding/json"
	"image"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/solipsis/torus"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/atlas"
)

const maxName = 128 // bytes

// A Claim is someone's word that a gatekeeper has a region at a place.
type Claim struct {
	Gatekeeper hypergrid.Grid
	Name       string
	atlas.Cell
	Size uint32 // metres
}

// A card is what an entity says of itself to its neighbours. A lone peer has only a name.
type card struct {
	Name       string         `json:"name"`
	Gatekeeper hypergrid.Grid `json:"gatekeeper,omitempty"`
	Size       uint32         `json:"size,omitempty"`
}

// Card returns the card of an entity that makes the claim.
func (c Claim) Card() string {
	text, _ := json.Marshal(card{c.Name, c.Gatekeeper, c.Size}) // strings and numbers cannot fail
	return string(text)
}

// ClaimOf reads a neighbour's card. The name is fit to show even if it is not a region's.
func ClaimOf(n solipsis.Neighbour) (c Claim, isRegion bool) {
	var said card
	err := json.Unmarshal([]byte(n.Card), &said)
	x, y := n.Position.Cell()
	c = Claim{Name: wire.Line(said.Name, maxName), Cell: atlas.Cell{X: uint32(x), Y: uint32(y)}}
	gatekeeper, addressErr := hypergrid.ParseGrid(string(said.Gatekeeper)) // no path, under which anyone might have a page
	if err != nil || addressErr != nil || c.Name == "" || said.Size == 0 || said.Size > wire.MaxRegionSize || said.Size%atlas.CellSize != 0 {
		return c, false
	}
	c.Gatekeeper, c.Size = gatekeeper, said.Size
	return c, c.isOnMap()
}

// Label is the name on the map, and a Hypergrid address. No local region can have it.
func (c Claim) Label() string { return c.Gatekeeper.Host() + ":" + c.Name }

// IsLabelled reports whether typed text is the label, whatever the letter case and spacing.
func (c Claim) IsLabelled(text string) bool { return atlas.NameKey(c.Label()) == atlas.NameKey(text) }

func (c Claim) cells() image.Rectangle {
	x, y, side := int(c.X), int(c.Y), int(c.Size/atlas.CellSize)
	return image.Rect(x, y, x+side, y+side)
}

func (c Claim) isOnMap() bool {
	return c.cells().In(image.Rect(0, atlas.MinRow, atlas.MaxCell+1, atlas.MaxCell+1))
}

func (c Claim) overlaps(other Claim) bool { return c.cells().Overlaps(other.cells()) }

// PositionOf returns the point of the torus at a cell's south-west corner.
func PositionOf(cell atlas.Cell) torus.Point { return torus.AtCell(uint16(cell.X), uint16(cell.Y)) }
