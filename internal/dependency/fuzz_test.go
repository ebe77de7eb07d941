package dependency_test

import (
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/inventory"
)

// FuzzNotecardNeeds holds that a notecard gives a right to the assets of its items and to no
// other, whatever its author calls them or writes in it.
func FuzzNotecardNeeds(f *testing.F) {
	own, secret := uuid.UUID{1}, uuid.UUID{2}.String()
	f.Add("Home", "near "+secret, "asset_id\t"+secret)
	f.Add("asset_id "+secret, "\n\t\tasset_id\t"+secret, "\nText length 1\n")
	f.Add("Looks", "", "<llsd><map><key>te8</key><binary>AQIDBAUGBwgJCgsMDQ4PEAA=</binary></map></llsd>")
	f.Fuzz(func(t *testing.T, name, description, text string) {
		item := inventory.NewItem(uuid.UUID{3}, asset.Script, own, name)
		item.Description = description
		card := format.Notecard{Text: text, Items: []inventory.Item{item}}
		needs := dependency.Of(asset.Asset{Type: asset.Notecard, Data: card.Bytes()})
		held := slices.DeleteFunc(needs, func(n dependency.Need) bool { return !n.Held })
		if len(held) != 1 || held[0].ID != own {
			t.Errorf("it holds %v", held)
		}
	})
}
