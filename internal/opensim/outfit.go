package opensim

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/wardrobe"
	"github.com/skerry-grid/skerry/region/prim"
)

// dress reads the table Avatars, whose rows are "Wearable 4:0" = "item:asset", "_ap_6" = "item,item"
// and the figure. Viewers go by the current outfit folder, so that decides wherever it has an answer.
func (b *belongings) dress(ctx context.Context) error {
	rows, err := b.rows(ctx, "avatars", "WHERE PrincipalID = ? ORDER BY Name", b.key)
	if err != nil {
		return err
	}
	if err := b.write(ctx, func(tx store.Tx) (err error) {
		d := dresser{belongings: b, tx: tx, edit: inventory.Edit(tx, b.owner.ID)}
		if d.linked, err = d.edit.CurrentOutfit(ctx); err != nil {
			return err
		}
		hadOutfit := slices.ContainsFunc(d.linked, func(i inventory.Item) bool { return i.AssetType.IsWearable() })
		for _, r := range rows {
			if point, isPoint := strings.CutPrefix(r.text("name"), "_ap_"); isPoint {
				err = d.attach(ctx, point, r.text("value"))
			} else if strings.HasPrefix(r.text("name"), "Wearable ") && !hadOutfit {
				id, _, _ := strings.Cut(r.text("value"), ":")
				err = d.putOn(ctx, id, func(inventory.Item) error { return nil })
			}
			if err != nil {
				return err
			}
		}
		given, err := d.edit.CompleteBody(ctx)
		for _, part := range given {
			b.remark("Body parts that were missing, and are now the starter's", part)
		}
		return err
	}); err != nil {
		return err
	}
	return wardrobe.NewService(b.grid.DB).Save(ctx, b.owner, figureOf(rows))
}

type dresser struct {
	*belongings
	tx       store.Tx
	edit     inventory.Editor
	linked   []inventory.Item
	attached int
}

func (d *dresser) attach(ctx context.Context, point, items string) error {
	number, _ := strconv.ParseUint(point, 10, 8) // 0 is wherever the object was last worn
	for id := range strings.SplitSeq(items, ",") {
		if err := d.putOn(ctx, id, func(item inventory.Item) error {
			if d.attached++; d.attached > prim.MaxAttachments {
				return agent.Refusal("Too many objects are worn.")
			}
			return building.Dress(ctx, d.tx, item, uint8(number))
		}); err != nil {
			return err
		}
	}
	return nil
}

// putOn links an item into the current outfit, unless fasten refuses it.
func (d *dresser) putOn(ctx context.Context, written string, fasten func(inventory.Item) error) error {
	id := agent.ParseID(written)
	if id == uuid.Nil {
		return nil
	}
	item, err := d.edit.Item(ctx, d.itemID(id))
	if err == nil {
		err = fasten(item)
	}
	if refusal, refused := errors.AsType[agent.Refusal](err); refused {
		d.note("Things that are no longer worn", "the item %s of %q: %s", id, d.owner.Name(), refusal)
		return nil
	} else if err != nil || slices.ContainsFunc(d.linked, func(i inventory.Item) bool { return i.ID == item.ID }) {
		return err
	}
	d.linked = append(d.linked, item)
	return d.edit.Wear(ctx, item)
}

// figureOf is what others see until the resident's viewer has baked. OpenSimulator stores no bakes.
func figureOf(rows []record) agent.Appearance {
	const fewestSliders, mostSliders = 218, 255
	figure := content.StarterAppearance()
	for _, r := range rows {
		switch r.text("name") {
		case "AvatarHeight":
			if height := float32(r.number("value")); height > 0 {
				figure.Height = height
			}
		case "VisualParams":
			var sliders []byte
			for written := range strings.SplitSeq(r.text("value"), ",") {
				if slider, err := strconv.ParseUint(written, 10, 8); err == nil {
					sliders = append(sliders, byte(slider))
				}
			}
			if len(sliders) >= fewestSliders && len(sliders) <= mostSliders {
				figure.VisualParams = sliders
			}
		}
	}
	return figure
}
