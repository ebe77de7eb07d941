package archive

import (
	"encoding/xml"
	"math"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	inventoryPath = "inventory/"
	// namedCreator starts a CreatorUUID that is in fact a name.
	namedCreator = "ospa:n="
)

var (
	escapeName   = strings.NewReplacer("&", "&amp;", "/", "&#47;", `\`, "&#92;")
	unescapeName = strings.NewReplacer("&amp;", "&", "&#47;", "/", "&#92;", `\`)
)

// nodeName is the part of a path that stands for a folder or an item.
func nodeName(name string, id uuid.UUID) string { return escapeName.Replace(name) + "__" + id.String() }

// parseNode makes up an id for a folder that someone added by hand.
func parseNode(node string) (name string, id uuid.UUID) {
	if at := strings.LastIndex(node, "__"); at >= 0 {
		if id, err := uuid.Parse(node[at+2:]); err == nil {
			return unescapeName.Replace(node[:at]), id
		}
	}
	return unescapeName.Replace(node), uuid.NewSHA1(uuid.Nil, []byte(node))
}

// An itemFile has OpenSimulator's fields. It writes masks unsigned, and reads them signed.
type itemFile struct {
	XMLName                     xml.Name `xml:"InventoryItem"`
	Name, Description           string
	ID, AssetID, Owner, GroupID uuid.UUID
	InvType                     inventory.Kind
	AssetType                   asset.Type
	CreatorUUID                 string
	CreatorID, CreatorData      string `xml:",omitempty"`
	CreationDate, Flags         int64
	SaleType                    uint8
	SalePrice                   int32

	BasePermissions, CurrentPermissions, EveryOnePermissions, NextPermissions int64
}

func fileOf(i inventory.Item) *itemFile {
	p := i.Permissions
	return &itemFile{
		Name: i.Name, Description: i.Description, ID: i.ID, AssetID: i.AssetID, Owner: p.OwnerID, GroupID: p.GroupID,
		InvType: i.Kind, AssetType: i.AssetType, CreatorID: p.CreatorID.String(), CreationDate: min(i.Created, math.MaxInt32),
		Flags: int64(int32(i.Flags)), SaleType: i.SaleType, SalePrice: i.SalePrice, BasePermissions: int64(p.Base),
		CurrentPermissions: int64(p.Owner), EveryOnePermissions: int64(p.Everyone), NextPermissions: int64(p.Next),
	}
}

// shorten drops what no inventory could keep, since all of an archive's items are in memory at once.
func (f *itemFile) shorten() {
	for _, text := range []*string{&f.Name, &f.Description, &f.CreatorUUID, &f.CreatorData} {
		*text = prim.Cut(*text, 2*inventory.MaxText)
	}
}

// item has no folder, and no creator if the file gives only a name.
func (f *itemFile) item(owner uuid.UUID) inventory.Item {
	i := inventory.Item{
		ID: f.ID, AssetID: f.AssetID, AssetType: f.AssetType, Kind: f.InvType, Name: f.Name, Description: f.Description,
		Flags: uint32(f.Flags), Created: f.CreationDate, SaleType: f.SaleType, SalePrice: max(f.SalePrice, 0),
		Permissions: permission.Set{OwnerID: owner, GroupID: f.GroupID, Masks: permission.Masks{
			Base: permission.Mask(f.BasePermissions), Owner: permission.Mask(f.CurrentPermissions),
			Everyone: permission.Mask(f.EveryOnePermissions), Next: permission.Mask(f.NextPermissions),
		}.Normal()},
	}
	for _, written := range []string{f.CreatorUUID, f.CreatorID} {
		written, _, _ = strings.Cut(written, ";")
		if id, err := uuid.Parse(written); err == nil {
			i.Permissions.CreatorID = id
		}
	}
	return i
}
