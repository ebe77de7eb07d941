package prim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/permission"
)

// The asset types that this package must tell apart.
const (
	assetTexture     = 0
	assetSound       = 1
	assetScript      = 10
	assetMesh        = 49
	assetMaterial    = 57
	assetOldMaterial = -2 // OpenSimulator's type for a normal and specular material
)

// An Item is one thing inside a prim.
type Item struct {
	ID, AssetID       uuid.UUID
	Name, Description string
	AssetType         int8
	InventoryType     int8
	Flags             uint32
	Permissions       permission.Set
	CreatorData       string // for a creator on another grid: "home URL;name"
	CreatedAt         int64  // Unix seconds

	// Of scripts only.
	Stopped      bool
	State        string // the script engine's saved state; untrusted when it comes from XML
	ForeignState string // the XML element in which OpenSimulator saved the script's state

	unknown string // XML elements that this version does not understand
}

// IsScript reports whether the item is a script.
func (i *Item) IsScript() bool { return i.AssetType == assetScript }

// ErrFull refuses an item to an object that holds MaxContents.
const ErrFull = agent.Refusal("An object holds at most 10,000 items.")

// Items counts the contents of all of the object's prims.
func (o *Object) Items() (count int) {
	for _, p := range o.Prims {
		count += len(p.Contents)
	}
	return count
}

// Item finds an item by its id. The result is nil, or valid until the contents next change.
func (p *Prim) Item(id uuid.UUID) *Item {
	for i := range p.Contents {
		if p.Contents[i].ID == id {
			return &p.Contents[i]
		}
	}
	return nil
}

// ItemNamed is like Item, by exact name.
func (p *Prim) ItemNamed(name string) *Item {
	if i, found := p.findName(name); found {
		return &p.Contents[i]
	}
	return nil
}

// HasScripts reports whether the prim holds a script.
func (p *Prim) HasScripts() bool {
	for i := range p.Contents {
		if p.Contents[i].IsScript() {
			return true
		}
	}
	return false
}

// AddItem puts an item in the prim. If its name is taken, it gets a number after it.
func (p *Prim) AddItem(item Item) error {
	if p.Object.Items() >= MaxContents {
		return ErrFull
	}
	p.insert(item)
	return nil
}

// UpdateItem replaces the item that has the same id, if there is one.
func (p *Prim) UpdateItem(item Item) {
	if p.RemoveItem(item.ID) {
		p.insert(item)
	}
}

// RemoveItem reports whether the item was there.
func (p *Prim) RemoveItem(id uuid.UUID) bool {
	i := slices.IndexFunc(p.Contents, func(item Item) bool { return item.ID == id })
	if i < 0 {
		return false
	}
	p.Contents = slices.Delete(p.Contents, i, i+1)
	p.ContentsSerial++
	return true
}

func (p *Prim) insert(item Item) {
	name := item.Name
	i, taken := p.findName(name)
	for n := 1; taken; n++ {
		suffix := fmt.Sprintf(" %d", n)
		item.Name = Cut(name, MaxName-len(suffix)) + suffix
		i, taken = p.findName(item.Name)
	}
	p.Contents = slices.Insert(p.Contents, i, item)
	p.ContentsSerial++
}

func (p *Prim) findName(name string) (int, bool) {
	return slices.BinarySearchFunc(p.Contents, name, func(item Item, name string) int { return compareNames(item.Name, name) })
}

// compareNames gives the order in which scripts see contents: alphabetical, whatever the case.
func compareNames(a, b string) int {
	const longest = 512 // above any item's name; a script may look for a far longer one
	if order := strings.Compare(strings.ToLower(a[:min(len(a), longest)]), strings.ToLower(b[:min(len(b), longest)])); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}
