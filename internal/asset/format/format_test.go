package format_test

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/verify/property"
)

func TestSoundAssetsPassAndHalvesDoNot(t *testing.T) {
	for kind, data := range formattest.Samples() {
		if _, err := format.Check(kind, data); err != nil {
			t.Errorf("%v: %v", kind, err)
		}
		if kind == asset.Script { // any text is a script
			data = []byte("\xff\xfe")
		}
		_, err := format.Check(kind, data[:len(data)/2])
		if text, refused := agent.Explain(err); !refused || !strings.Contains(text, "was refused: ") {
			t.Errorf("half a %v gives %v", kind, err)
		}
	}
}

func TestBuiltInAssetsCouldBeUploaded(t *testing.T) {
	for _, a := range content.Assets() {
		if _, err := format.Check(asset.Type(a.Type), a.Data); err != nil {
			t.Errorf("%s: %v", a.Name, err)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	wide := formattest.Texture(0, 0)
	binary.BigEndian.PutUint32(wide[8:], 4096)
	for _, c := range []struct {
		kind  asset.Type
		data  []byte
		cause string
	}{
		{asset.Texture, wide, "4096 by"},
		{asset.Texture, []byte("\x89PNG\r\n"), "not a bare JPEG 2000"},
		{asset.Sound, []byte("RIFF....WAVE"), "not Ogg Vorbis"},
		{asset.Animation, []byte("HIERARCHY\nROOT hip"), "BVH"},
		{asset.BodyPart, formattest.Wearable(4, 1), "type 4 is something else"},
		{asset.Script, bytes.Repeat([]byte(" "), 256<<10+1), "larger than 256 KiB"},
		{asset.Object, []byte("<SceneObjectGroup/>"), "cannot be uploaded"},
	} {
		if _, err := format.Check(c.kind, c.data); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%v: got %v, want %q", c.kind, err, c.cause)
		}
	}
}

// SKERRY_ASSET_SAMPLES names folders, such as OpenSimulator's bin/assets, of files that others made.
func TestOtherPeoplesAssetsPass(t *testing.T) {
	folders := filepath.SplitList(os.Getenv("SKERRY_ASSET_SAMPLES"))
	if len(folders) == 0 {
		t.Skip("SKERRY_ASSET_SAMPLES is not set")
	}
	kinds := map[string]asset.Type{
		".jp2": asset.Texture, ".j2c": asset.Texture, ".ogg": asset.Sound, ".anim": asset.Animation, ".animatn": asset.Animation,
		".llmesh": asset.Mesh, ".bodypart": asset.BodyPart, ".clothing": asset.Clothing, ".gesture": asset.Gesture,
		".notecard": asset.Notecard, ".landmark": asset.Landmark,
	}
	checked := map[asset.Type]int{}
	for _, folder := range folders {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if kind, known := kinds[filepath.Ext(path)]; known && err == nil {
				var data []byte
				// Viewers upload bare codestreams only, never a texture in a JP2 box.
				if data, err = os.ReadFile(path); err == nil && !bytes.HasPrefix(data, []byte("\x00\x00\x00\x0cjP")) {
					checked[kind]++
					if _, err := format.Check(kind, data); err != nil {
						t.Errorf("%s: %v", path, err)
					}
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Log(checked)
}

func TestNotecardsComeBackAsWritten(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		card := format.Notecard{Text: rapid.OneOf(rapid.String(), rapid.Just("\nText length 1\n\tinv_item\t0\n")).Draw(t, "text")}
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			name := strings.TrimSpace(inventory.CleanText(rapid.String().Draw(t, "name")))
			card.Items = append(card.Items, inventory.NewItem(uuid.New(), asset.Landmark, uuid.New(), name))
		}
		if got, err := format.ParseNotecard(card.Bytes()); err != nil || !reflect.DeepEqual(got, card) {
			t.Fatalf("got %+v, %v; want %+v", got, err, card)
		}
	})
}
