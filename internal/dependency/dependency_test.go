package dependency_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAClosureHasWhatIsHeldAndWhatIsPublic(t *testing.T) {
	db := storetest.Open(t)
	put := func(assetType asset.Type, format string, args ...any) uuid.UUID {
		a := asset.Asset{ID: uuid.New(), Type: assetType, Data: fmt.Appendf(nil, format, args...)}
		if err := asset.NewStore(db).Put(t.Context(), a); err != nil {
			t.Fatal(err)
		}
		return a.ID
	}
	cloth, sound, secret, portrait := put(asset.Texture, "cloth"), put(asset.Sound, "sound"), put(asset.Script, "secret"), put(asset.Texture, "portrait")
	shirt := put(asset.Clothing, "LLWearable version 22\ncreator_id %s\ntextures 1\n1 %s\n", portrait, cloth)
	script := put(asset.Script, `llPlaySound("%s", 1); // %s %s`, sound, secret, uuid.New())
	note := put(asset.Notecard, "Linden text version 2\nasset_id %[3]s\ninv_item\ntype lsltext\nasset_id\t%[1]s\nowner_id\t%[2]s\n"+
		"inv_item\ntype landmark\nasset_id %[3]s\nText length 45\nasset_id %[3]s", script, portrait, secret)
	box := prim.NewObject(uuid.New(), prim.Box, mgl32.Vec3{})
	box.Root().Texture = prim.AllFaces(prim.PlainFace(secret))
	box.Root().Contents = []prim.Item{
		{ID: uuid.New(), Name: "a", AssetID: shirt}, {ID: uuid.New(), Name: "b", AssetID: note, AssetType: int8(asset.Notecard)},
		{ID: uuid.New(), Name: "in disguise", AssetID: secret, AssetType: int8(asset.Texture)},
	}
	object := put(asset.Object, "%s", prim.WriteXML(box))

	got, err := store.Get(t.Context(), db, func(q store.Querier) ([]uuid.UUID, error) {
		return dependency.Closure(t.Context(), q, dependency.OfItem(object, asset.Object), dependency.Follow)
	})
	want := []uuid.UUID{object, shirt, note, cloth, script, sound}
	if err != nil || len(got) != len(want) || got[0] != object || slices.ContainsFunc(want, func(id uuid.UUID) bool { return !slices.Contains(got, id) }) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
