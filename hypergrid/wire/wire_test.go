package wire_test

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

var wearer = agent.Session{Identity: agent.Identity{ID: uuid.MustParse("11111111-2222-3333-4444-555555555555")}}

func dressed() travel.Arrival {
	look := content.StarterAppearance()
	look.Wearables = []agent.Wearable{{Type: 4, Item: uuid.New(), Asset: uuid.New()}, {Type: 16, Item: uuid.New(), Asset: uuid.New()}}
	look.Bakes = []agent.Bake{{Slot: 8, CacheID: uuid.New(), Texture: uuid.New()}, {Slot: 40, CacheID: uuid.New(), Texture: uuid.New()}}
	arrival := travel.Arrival{Agent: wearer, Appearance: &look, Flying: true, Spot: atlas.Spot{LookAt: mgl32.Vec3{0, 1, 0}}}
	for _, owner := range []uuid.UUID{wearer.ID, uuid.New()} {
		offset := mgl32.Vec3{0, 0.25, 0}
		hat := prim.NewObject(owner, prim.Box, offset)
		hat.Attachment = prim.Attachment{Point: 2, Offset: offset, Worn: true, Item: uuid.New()}
		arrival.Attachments = append(arrival.Attachments, hat)
	}
	return arrival
}

func arrive(text []byte) (travel.Arrival, error) {
	var u wire.Update
	err := json.Unmarshal(text, &u)
	arrival := travel.Arrival{Agent: wearer, Appearance: new(content.StarterAppearance())}
	u.ApplyTo(&arrival)
	return arrival, err
}

func TestAnAvatarArrivesAsItLeftButForWhatIsNotItsOwn(t *testing.T) {
	left := dressed()
	text, _ := json.Marshal(wire.UpdateOf(left, uuid.New(), wire.Region{}))
	got, err := arrive(text)
	if err != nil || !got.Flying || got.Spot.LookAt != left.Spot.LookAt {
		t.Fatal(got, err)
	}
	gotFaces, _ := prim.TextureEntry(got.Appearance.TextureEntry).Faces()
	wantFaces, _ := prim.TextureEntry(left.Appearance.TextureEntry).Faces()
	got.Appearance.TextureEntry = left.Appearance.TextureEntry
	if *gotFaces != *wantFaces || !reflect.DeepEqual(got.Appearance, left.Appearance) {
		t.Errorf("got %+v\nwant %+v", got.Appearance, left.Appearance)
	}
	if hat := left.Attachments[0]; len(got.Attachments) != 1 || got.Attachments[0].Attachment != hat.Attachment || got.Attachments[0].ID() == hat.ID() {
		t.Errorf("attachments %+v", got.Attachments)
	}
}

func TestAnOlderGridsAppearanceIsRead(t *testing.T) {
	head := uuid.New()
	got, err := arrive([]byte(`{"packed_appearance":{"height":-1,"textures":[null,"",null,null,null,null,null,null,"` + head.String() + `"]}}`))
	faces, _ := prim.TextureEntry(got.Appearance.TextureEntry).Faces()
	if err != nil || faces[8].Texture != head || got.Appearance.Height <= 0 {
		t.Error(got.Appearance, err)
	}
}

func FuzzUpdate(f *testing.F) {
	text, _ := json.Marshal(wire.UpdateOf(dressed(), uuid.New(), wire.Region{}))
	f.Add(text)
	f.Add([]byte(`{"at_axis":"<NaN, 1e99, 0>","packed_appearance":{"te8":[1],"bakedcache":[{"textureindex":[0,0,0,8]}]}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		got, _ := arrive(verify.Awkward(text))
		if _, err := json.Marshal(wire.UpdateOf(got, uuid.New(), wire.Region{})); err != nil {
			t.Error("what arrived cannot be sent on:", err)
		}
	})
}

func FuzzAsset(f *testing.F) {
	f.Add(wire.EncodeAsset(asset.Asset{ID: uuid.New(), Type: -2, Name: "<a & b>", Data: []byte{0, 1, 2}}, uuid.NewString()+";http://grid.example/;A B"))
	f.Fuzz(func(t *testing.T, document []byte) {
		a, err := wire.DecodeAsset(bytes.NewReader(verify.Awkward(document)))
		if err != nil {
			return
		}
		again, err := wire.DecodeAsset(bytes.NewReader(wire.EncodeAsset(a, a.CreatorID.String())))
		if err != nil || again.ID != a.ID || again.Type != a.Type || again.CreatorID != a.CreatorID || !bytes.Equal(again.Data, a.Data) {
			t.Errorf("%+v came back as %+v, %v", a, again, err)
		}
	})
}

func FuzzItem(f *testing.F) {
	item := inventory.NewItem(uuid.New(), asset.Object, uuid.New(), "<a & b>")
	item.ID = uuid.New()
	f.Add(wire.Answer(wire.Record("item", wire.ItemFields(item, "http://grid.example/;A B"))))
	f.Fuzz(func(t *testing.T, document []byte) {
		var answer wire.Node
		_ = wire.Decode(bytes.NewReader(verify.Awkward(document)), &answer) // a part of an answer will do
		item, creator, err := wire.ParseItem(answer.Child("item").Fields())
		if err != nil {
			return
		}
		again, _, err := wire.ParseItem(wire.ItemFields(item, creator))
		if again.Created = item.Created; err != nil || again != item {
			t.Errorf("%+v came back as %+v, %v", item, again, err)
		}
	})
}
