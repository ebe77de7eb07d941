package format

import (
	"crypto/subtle"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
)

var (
	saleNames = []string{"not", "orig", "copy", "cntn"}
	// shadowKey disguises the asset id of an item with less than full permissions. Every viewer has it.
	shadowKey = uuid.MustParse("3c115e51-04f4-523c-9fa6-98aff1034730")
)

// AppendItem writes an item as notecards and the lists of objects' contents hold it.
func AppendItem(dst []byte, item inventory.Item) []byte {
	p := item.Permissions
	dst = fmt.Appendf(dst, "\tinv_item\t0\n\t{\n\t\titem_id\t%s\n\t\tparent_id\t%s\n", item.ID, item.FolderID)
	dst = fmt.Appendf(dst, "\tpermissions 0\n\t{\n\t\tbase_mask\t%08x\n\t\towner_mask\t%08x\n\t\tgroup_mask\t%08x\n"+
		"\t\teveryone_mask\t%08x\n\t\tnext_owner_mask\t%08x\n", p.Base, p.Owner, p.Group, p.Everyone, p.Next)
	dst = fmt.Appendf(dst, "\t\tcreator_id\t%s\n\t\towner_id\t%s\n\t\tlast_owner_id\t%s\n\t\tgroup_id\t%s\n",
		p.CreatorID, p.OwnerID, p.LastOwnerID, p.GroupID)
	if p.OwnerID == uuid.Nil && p.GroupID != uuid.Nil {
		dst = append(dst, "\t\tgroup_owned\t1\n"...)
	}
	dst = fmt.Appendf(dst, "\t}\n\t\tasset_id\t%s\n\t\ttype\t%s\n\t\tinv_type\t%s\n\t\tflags\t%08x\n", item.AssetID, item.AssetType, item.Kind, item.Flags)
	dst = fmt.Appendf(dst, "\tsale_info\t0\n\t{\n\t\tsale_type\t%s\n\t\tsale_price\t%d\n\t}\n", saleNames[int(item.SaleType)%len(saleNames)], item.SalePrice)
	return fmt.Appendf(dst, "\t\tname\t%s|\n\t\tdesc\t%s|\n\t\tcreation_date\t%d\n\t}\n",
		inventory.CleanText(item.Name), inventory.CleanText(item.Description), item.Created)
}

const itemKey = "inv_item"

func countItems(text string) (count int) {
	for line := range strings.Lines(text) {
		if key, _ := keyAndValue(line); key == itemKey {
			count++
		}
	}
	return count
}

// ParseItems reads every item in a text that AppendItem or a viewer wrote. What it cannot read is zero.
func ParseItems(text string) (items []inventory.Item) {
	for line := range strings.Lines(text) {
		if key, value := keyAndValue(line); key == itemKey {
			items = append(items, inventory.Item{})
		} else if len(items) > 0 {
			setField(&items[len(items)-1], key, value)
		}
	}
	return items
}

func setField(item *inventory.Item, key, value string) {
	p, text := &item.Permissions, llsd.String(value)
	bits, _ := strconv.ParseUint(value, 16, 32)
	masks := map[string]*permission.Mask{
		"base_mask": &p.Base, "owner_mask": &p.Owner, "group_mask": &p.Group, "everyone_mask": &p.Everyone, "next_owner_mask": &p.Next,
	}
	ids := map[string]*uuid.UUID{
		"item_id": &item.ID, "parent_id": &item.FolderID, "asset_id": &item.AssetID,
		"creator_id": &p.CreatorID, "owner_id": &p.OwnerID, "last_owner_id": &p.LastOwnerID, "group_id": &p.GroupID,
	}
	switch key {
	case "shadow_id":
		shadow := llsd.AsUUID(text)
		subtle.XORBytes(item.AssetID[:], shadow[:], shadowKey[:])
	case "type":
		item.AssetType, _ = asset.ParseType(value)
	case "inv_type":
		item.Kind = inventory.ParseKind(value, item.AssetType)
	case "flags":
		item.Flags = uint32(bits)
	case "sale_type":
		item.SaleType = uint8(max(0, slices.Index(saleNames, value)))
	case "sale_price":
		item.SalePrice = llsd.AsInt(text)
	case "name":
		item.Name, _, _ = strings.Cut(value, "|")
	case "desc":
		item.Description, _, _ = strings.Cut(value, "|")
	case "creation_date":
		item.Created = int64(llsd.AsInt(text))
	default:
		if mask := masks[key]; mask != nil {
			*mask = permission.Mask(bits)
		} else if id := ids[key]; id != nil {
			*id = llsd.AsUUID(text)
		}
	}
}
