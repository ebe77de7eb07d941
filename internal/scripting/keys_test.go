package scripting

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

type putter = func(context.Context, store.Tx, asset.Asset) error

func (g Grid) put(t *testing.T, put putter, kind asset.Type, creator uuid.UUID, text string) uuid.UUID {
	a := asset.Asset{ID: uuid.New(), Type: kind, CreatorID: creator, Data: []byte(text)}
	if err := g.DB.Write(t.Context(), func(tx store.Tx) error { return put(t.Context(), tx, a) }); err != nil {
		t.Fatal(err)
	}
	return a.ID
}

func TestAKeyOpensANotecardOnlyInATextThatHadTheRightToIt(t *testing.T) {
	g, writer, stranger := storedGrid(t), uuid.New(), uuid.New()
	card := g.put(t, asset.PutTx, asset.Notecard, writer, "secret")
	broughtHome := func(ctx context.Context, tx store.Tx, a asset.Asset) error {
		return errors.Join(asset.PutTx(ctx, tx, a), asset.NoteForeign(ctx, tx, a))
	}
	withTheCard := func(ctx context.Context, tx store.Tx, a asset.Asset) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO foreign_names (holder, foreign_id, asset_id) VALUES ('v', $1, $1), ('v', $2, $2)`, a.ID, card)
		return errors.Join(err, broughtHome(ctx, tx, a))
	}
	for name, c := range map[string]struct {
		put     putter
		creator uuid.UUID
		text    string
		want    error
	}{
		"a stranger's":             {asset.PutTx, stranger, card.String(), asset.ErrNotFound},
		"its writer's":             {asset.PutTx, writer, card.String(), nil},
		"its writer's, but told":   {asset.PutTx, writer, "", asset.ErrNotFound},
		"a resident's archive":     {asset.PutTx, uuid.Nil, card.String(), asset.ErrNotFound},
		"the operator's archive":   {asset.PutTrusted, uuid.Nil, card.String(), nil},
		"the operator's, but told": {asset.PutTrusted, uuid.Nil, "", asset.ErrNotFound},
		"a visitor's forgery":      {quota.Payer{Grid: "http://other.example/"}.Put, writer, card.String(), asset.ErrNotFound},
		"a forgery brought home":   {broughtHome, writer, card.String(), asset.ErrNotFound},
		"one that came with it":    {withTheCard, stranger, card.String(), nil},
	} {
		by := world.Reader{Owner: stranger, Text: g.put(t, c.put, asset.Script, c.creator, c.text)}
		if err := g.MayRead(t.Context(), by, card); !errors.Is(err, c.want) {
			t.Errorf("%s script: got %v, want %v", name, err, c.want)
		}
	}
}

func TestAnAppearanceHasAnothersObjectOnlyIfTheOperatorBroughtItIn(t *testing.T) {
	g, manager := storedGrid(t), uuid.New()
	hat := g.put(t, asset.PutTx, asset.Object, manager, string(prim.WriteXML(prim.NewObject(uuid.New(), prim.Box, mgl32.Vec3{}))))
	text := fmt.Sprintf(`{'visualparams':b64"AAEC",'attachments':[{'point':i2,'asset':u%s}]}`, hat)
	for want, put := range []putter{asset.PutTx, asset.PutTrusted} {
		looks, err := g.ReadLooks(t.Context(), world.Reader{Owner: manager, Text: g.put(t, put, asset.Notecard, manager, text)}, text)
		if err != nil || len(looks.Attachments) != want {
			t.Errorf("got %d attachments, want %d: %v", len(looks.Attachments), want, err)
		}
	}
}
