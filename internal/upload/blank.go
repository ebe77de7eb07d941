package upload

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// NewScript is the source that a script starts with.
const NewScript = `default
{
    state_entry()
    {
        llOwnerSay("The script is running.");
    }

    touch_start(integer count)
    {
        llSay(0, "Touched by " + llDetectedName(0) + ".");
    }
}
`

var blankBytes = map[asset.Type][]byte{
	asset.Script:   []byte(NewScript),
	asset.Notecard: format.Notecard{}.Bytes(),
	asset.Gesture:  []byte("2\n255\n0\n\n\n0\n"), // no key, no trigger, no steps
}

// The built-in assets that viewers know as the defaults.
var (
	blankMaterial = uuid.MustParse("968cbad0-4dad-d64e-71b5-72bf13ad051a")
	blankSettings = []uuid.UUID{ // by subtype: sky, water, day cycle
		uuid.MustParse("651510b8-5f4d-8991-1592-e7eeab2a5a06"),
		uuid.MustParse("59d1a851-47e7-0e5f-1ed7-6b715154f41a"),
		uuid.MustParse("5646d39e-d3d7-6aff-ed71-30fc87d64a91"),
	}
)

// CreateBlank is Create for an item that a viewer asks for before it has anything to put in it.
func (s *Service) CreateBlank(ctx context.Context, item inventory.Item, subtype uint8) (inventory.Item, error) {
	author := item.Permissions.OwnerID
	switch t := item.AssetType; {
	case blankBytes[t] != nil:
		d, err := s.Draft(author, uuid.New(), t, blankBytes[t])
		if err != nil {
			return item, err
		}
		return s.Create(ctx, item, d)
	case t == asset.Material:
		item.AssetID = blankMaterial
	case t == asset.Settings && int(subtype) < len(blankSettings):
		item.AssetID, item.Flags = blankSettings[subtype], uint32(subtype)
	case t == asset.CallingCard: // viewers name its person in the description, and read them from the creator
		if person, err := uuid.Parse(item.Description); err == nil {
			item.Permissions.CreatorID = person
		}
		item.AssetID = item.Permissions.CreatorID
	default:
		return item, agent.Refusef("An item of the type %q cannot be made without an upload.", t)
	}
	return store.Put(ctx, s.db, func(tx store.Tx) (inventory.Item, error) { return inventory.Edit(tx, author).AddItem(ctx, item) })
}
