package wire

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
)

// FolderFields describes a folder.
func FolderFields(f inventory.Folder) url.Values {
	return url.Values{
		"ID": {f.ID.String()}, "ParentID": {f.ParentID.String()}, "Owner": {f.OwnerID.String()}, "Name": {f.Name},
		"Type":    {fmt.Sprint(int8(f.Type))},
		"Version": {fmt.Sprint(uint16(f.Version))}, // OpenSimulator cannot read a higher one
	}
}

// ParseFolder is the inverse of FolderFields.
func ParseFolder(fields url.Values) (inventory.Folder, error) {
	r := reader{fields: fields}
	f := inventory.Folder{
		ID: r.id("ID"), ParentID: r.id("ParentID"), OwnerID: r.id("Owner"), Name: fields.Get("Name"),
		Type: inventory.FolderType(r.number("Type")), Version: int32(r.number("Version")),
	}
	return f, r.err
}

// ItemFields describes an item. Its creator's data is "home URL;First Last", or empty.
func ItemFields(i inventory.Item, creatorData string) url.Values {
	p := i.Permissions
	fields := url.Values{
		"ID": {i.ID.String()}, "Folder": {i.FolderID.String()}, "AssetID": {i.AssetID.String()},
		"Name": {i.Name}, "Description": {i.Description}, "Owner": {p.OwnerID.String()},
		"CreatorId": {p.CreatorID.String()}, "CreatorData": {creatorData}, "GroupID": {p.GroupID.String()}, "GroupOwned": {"False"},
	}
	for name, number := range map[string]int64{
		"AssetType": int64(i.AssetType), "InvType": int64(i.Kind), "Flags": int64(i.Flags), "CreationDate": min(i.Created, math.MaxInt32),
		"SaleType": int64(i.SaleType), "SalePrice": int64(i.SalePrice),
		"BasePermissions": int64(p.Base), "CurrentPermissions": int64(p.Owner), "GroupPermissions": int64(p.Group),
		"EveryOnePermissions": int64(p.Everyone), "NextPermissions": int64(p.Next),
	} {
		fields.Set(name, strconv.FormatInt(number, 10))
	}
	return fields
}

// ParseItem is the inverse of ItemFields.
func ParseItem(fields url.Values) (i inventory.Item, creatorData string, err error) {
	r := reader{fields: fields}
	mask := func(name string) permission.Mask { return permission.Mask(r.number(name + "Permissions")) }
	i = inventory.Item{
		ID: r.id("ID"), FolderID: r.id("Folder"), AssetID: r.id("AssetID"), Name: fields.Get("Name"), Description: fields.Get("Description"),
		AssetType: asset.Type(r.number("AssetType")), Kind: inventory.Kind(r.number("InvType")), Flags: uint32(r.number("Flags")),
		Created: r.number("CreationDate"), SaleType: uint8(r.number("SaleType")), SalePrice: max(int32(r.number("SalePrice")), 0),
		Permissions: permission.Set{OwnerID: r.id("Owner"), Masks: permission.Masks{
			Base: mask("Base"), Owner: mask("Current"), Group: mask("Group"), Everyone: mask("EveryOne"), Next: mask("Next"),
		}.Normal()},
	}
	creator, _, _ := strings.Cut(fields.Get("CreatorId"), ";")
	i.Permissions.CreatorID = agent.ParseID(creator) // old archives leave names there
	if r.err == nil && i.ID == uuid.Nil {
		r.err = errors.New("the item has no id")
	}
	return i, fields.Get("CreatorData"), r.err
}

// A reader remembers the first field that it could not read.
type reader struct {
	fields url.Values
	err    error
}

func (r *reader) note(name string, err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("%s cannot be read", name)
	}
}

func (r *reader) id(name string) uuid.UUID {
	id, err := uuid.Parse(r.fields.Get(name))
	r.note(name, err)
	return id
}

func (r *reader) number(name string) int64 {
	number, err := strconv.ParseInt(r.fields.Get(name), 10, 64)
	r.note(name, err)
	return number
}
