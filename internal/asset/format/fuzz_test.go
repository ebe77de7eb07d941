package format_test

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/verify"
)

func FuzzCheck(f *testing.F) {
	for kind, data := range formattest.Samples() {
		f.Add(int8(kind), data[:min(len(data), 4000)])
	}
	f.Add(int8(asset.Notecard), format.Notecard{Items: []inventory.Item{{Name: "x"}}}.Bytes())
	f.Fuzz(func(t *testing.T, kind int8, data []byte) {
		if _, err := format.Check(asset.Type(kind), data); err != nil {
			if _, refused := agent.Explain(err); !refused {
				t.Fatalf("not a refusal: %v", err)
			}
		}
	})
}

// FuzzNotecard holds that no name or text adds an item, or changes one, once the server has written it.
func FuzzNotecard(f *testing.F) {
	item := inventory.NewItem(uuid.New(), asset.Landmark, uuid.New(), "Home")
	f.Add(format.Notecard{Text: "one\n\U00100000", Items: []inventory.Item{item}}.Bytes())
	f.Add([]byte("Linden text version 1\n{\ninv_item 0\nshadow_id " + uuid.NewString() + "\nname a|b\nsale_type copy\n}\nText length 2\nx\x80}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		card, err := format.ParseNotecard(verify.Awkward(data))
		if err != nil {
			return
		}
		again, err := format.ParseNotecard(card.Bytes())
		if err != nil || again.Text != card.Text || len(again.Items) != len(card.Items) {
			t.Fatalf("%+v became %+v, %v", card, again, err)
		}
		for i, item := range card.Items {
			if got := again.Items[i]; got.ID != item.ID || got.AssetID != item.AssetID || got.Permissions != item.Permissions {
				t.Errorf("%+v became %+v", item, got)
			}
		}
	})
}
