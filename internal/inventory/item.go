package inventory

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
)

// An Item is someone's right to an asset.
type Item struct {
	ID, FolderID uuid.UUID
	// AssetID is, for a link, the item or folder that it points at, and for a calling card its person.
	AssetID           uuid.UUID
	AssetType         asset.Type
	Kind              Kind // a link has the kind of its target
	Name, Description string
	// Flags depend on the kind. The low byte is a wearable's or a setting's type, or where an
	// object was last attached. An object's also hold the bits of permission.Copy and Transfer
	// if its contents deny those to a next owner.
	Flags       uint32
	Created     int64 // seconds since 1970
	SaleType    uint8
	SalePrice   int32
	Permissions permission.Set
}

// A Kind is how a viewer treats an item: its "inventory type".
type Kind int8

// The kinds.
const (
	KindTexture     Kind = 0
	KindSound       Kind = 1
	KindCallingCard Kind = 2
	KindLandmark    Kind = 3
	KindObject      Kind = 6
	KindNotecard    Kind = 7
	KindFolder      Kind = 8
	KindScript      Kind = 10
	KindSnapshot    Kind = 15
	KindWearable    Kind = 18
	KindAnimation   Kind = 19
	KindGesture     Kind = 20
	KindMesh        Kind = 22
	KindSettings    Kind = 25
	KindMaterial    Kind = 26
)

var kindNames = map[Kind]string{
	KindTexture: "texture", KindSound: "sound", KindCallingCard: "callcard", KindLandmark: "landmark",
	KindObject: "object", KindNotecard: "notecard", KindFolder: "category", KindScript: "script",
	KindSnapshot: "snapshot", KindWearable: "wearable", KindAnimation: "animation", KindGesture: "gesture",
	KindMesh: "mesh", KindSettings: "settings", KindMaterial: "material",
}

// String is the name that viewers use in requests and text formats.
func (k Kind) String() string { return cmp.Or(kindNames[k], "-1") }

// ParseKind gives the kind of an item whose type of asset is known. Only a texture has a choice.
func ParseKind(name string, t asset.Type) Kind {
	if t == asset.Texture && name == KindSnapshot.String() {
		return KindSnapshot
	}
	return KindOf(t)
}

// KindOf is the usual kind of an item with that type of asset.
func KindOf(t asset.Type) Kind {
	switch t {
	case asset.Clothing, asset.BodyPart:
		return KindWearable
	case asset.Animation:
		return KindAnimation
	case asset.Gesture:
		return KindGesture
	case asset.Mesh:
		return KindMesh
	case asset.Settings:
		return KindSettings
	case asset.Material:
		return KindMaterial
	case asset.FolderLink:
		return KindFolder
	}
	return Kind(t) // the numbers of the older types agree
}

// NewItem describes something that its owner has just made. Editor.AddItem completes it.
func NewItem(creator uuid.UUID, t asset.Type, assetID uuid.UUID, name string) Item {
	return Item{AssetID: assetID, AssetType: t, Kind: KindOf(t), Name: name, Permissions: permission.New(creator)}
}

// Allows reports whether the item's owner has the rights.
func (i Item) Allows(rights permission.Mask) bool { return i.Permissions.Owner.Has(rights) }

const (
	itemColumns = `id, ` + itemFields
	itemFields  = `owner_id, folder_id, asset_id, asset_type, kind, name, description, flags, created_at,
	sale_type, sale_price, creator_id, last_owner_id, group_id, base_mask, owner_mask, group_mask, everyone_mask, next_mask`
	itemFieldValues = `$2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20`
)

// columns are pointers to the fields in the order of itemColumns, for reading and for writing.
func (i *Item) columns() []any {
	p := &i.Permissions
	return []any{
		&i.ID, &p.OwnerID, &i.FolderID, &i.AssetID, &i.AssetType, &i.Kind, &i.Name, &i.Description, &i.Flags, &i.Created,
		&i.SaleType, &i.SalePrice, &p.CreatorID, &p.LastOwnerID, &p.GroupID, &p.Base, &p.Owner, &p.Group, &p.Everyone, &p.Next,
	}
}

func scanItem(row store.Row) (item Item, err error) {
	err = row.Scan(item.columns()...)
	return item, err
}

// Readable reports whether the owner may see the bytes of the item's asset. The rules for scripts
// and notecards are those by which viewers enable "Open". An object is only ever rezzed.
func (i Item) Readable() bool {
	switch i.AssetType {
	case asset.Script:
		return i.Allows(permission.Copy | permission.Modify)
	case asset.Notecard:
		return i.Allows(permission.Copy)
	}
	return i.AssetType.IsPublic()
}

// ShownAssetID is the asset id that the owner's viewer is told. The id of a script, notecard or
// object that they may not read stays secret, since other grids fetch assets by id alone.
func (i Item) ShownAssetID() uuid.UUID {
	if i.Readable() || i.AssetType.IsLink() || i.AssetType == asset.CallingCard || i.Allows(permission.Full) {
		return i.AssetID
	}
	return uuid.Nil
}

// Open returns the bytes of the item's asset, if its owner may read them.
func (i Item) Open(ctx context.Context, q store.Querier) ([]byte, error) {
	if !i.Readable() {
		return nil, ErrNoRead
	}
	found, err := asset.GetTx(ctx, q, i.AssetID)
	if err == nil && found.Type != i.AssetType && (!found.Type.IsPublic() || !i.AssetType.IsPublic()) { // an item from elsewhere may claim any type
		return nil, asset.ErrNotFound
	}
	return found.Data, err
}

// HasAsset reports whether the asset id is really an asset's, and not a person's, an item's or a folder's.
func (i Item) HasAsset() bool {
	return !i.AssetType.IsLink() && i.AssetType != asset.CallingCard && i.AssetID != uuid.Nil
}
