package heightmap

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
	"github.com/skerry-grid/skerry/region/terrain"
)

func pngOf(pixels image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, pixels)
	return file.Bytes()
}

// The files are made by hand, with 10 m in the north-west corner and 0 elsewhere.
func TestEachFormatHasNorthWhereOpenSimulatorDoes(t *testing.T) {
	raw := make([]byte, 4*RawSampleSize)
	raw[0], raw[1] = 20, 64
	r32 := make([]byte, 16)
	copy(r32[8:], []byte{0, 0, 0x20, 0x41})
	coloured := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	coloured.SetNRGBA(0, 0, color.NRGBA{40, 7, 0, 255}) // a lightness of 20
	for name, data := range map[string][]byte{"a.RAW": raw, "b.r32": r32, "c.png": pngOf(coloured)} {
		format, _ := FormatOf(name)
		if m, err := format.Decode(data); err != nil || math.Abs(float64(m.Heights[2]-10)) > 0.05 || m.Heights[0]+m.Heights[1]+m.Heights[3] != 0 {
			t.Errorf("%s: %v, %v", name, m, err)
		}
	}
}

func TestHeightsComeBackAsNearAsTheFormatAllows(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		m := Map{3, rapid.SliceOfN(rapid.Float32Range(0, whiteHeight), 9, 9).Draw(t, "heights")}
		for tolerance, format := range map[float64]Format{0: R32, 0.002: picture, 0.1: Raw} {
			back, err := format.Decode(format.Encode(m))
			near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance }
			if err != nil || !format.Holds(m) || !slices.EqualFunc(back.Heights, m.Heights, near) {
				t.Fatalf("within %v: %v, %v", tolerance, back, err)
			}
		}
	})
}

func TestGroundSurvivesAMap(t *testing.T) {
	island, other := terrain.Island(256, 1), terrain.Island(256, 2)
	m := Of(island)
	patches, err := m.Patches(256)
	for _, patch := range patches {
		other.Restore(patch)
	}
	if err != nil || m.Heights[70*256+33] != island.At(33, 70) || !slices.Equal(Of(other).Heights, m.Heights) {
		t.Error("the ground differs", err)
	}
}

func TestFitAndSpread(t *testing.T) {
	m := Map{2, []float32{0, 0.5, 0.5, 1}}.Fit(3)
	if m.Spread(10, 50); !slices.Equal(m.Heights, []float32{10, 20, 30, 20, 30, 40, 30, 40, 50}) {
		t.Error(m)
	}
}

func TestAFaultyFileNamesItsFault(t *testing.T) {
	whole := picture.Encode(newMap(16))
	for _, c := range []struct {
		format Format
		data   []byte
		cause  string
	}{
		{Raw, make([]byte, 65536), "not Linden RAW"},
		{R32, nil, "0 bytes"},
		{R32, R32.Encode(Map{2, []float32{1, 1, 1, float32(math.NaN())}}), "at 1,1 is NaN"},
		{picture, []byte("GIF89a"), "not a PNG"},
		{picture, whole[:len(whole)-20], "damaged"},
		{picture, pngOf(image.NewGray(image.Rect(0, 0, 4, 2))), "4 by 2"},
	} {
		if _, err := c.format.Decode(c.data); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%v, want %q", err, c.cause)
		}
	}
}

func FuzzDecode(f *testing.F) {
	formats := []Format{R32, Raw, picture}
	for i, format := range formats {
		f.Add(uint8(i), format.Encode(Map{2, []float32{1, 2, 3, 4}}))
	}
	f.Fuzz(func(t *testing.T, format uint8, data []byte) {
		if m, err := formats[format%3].Decode(data); err == nil {
			m.Spread(0, 100)
			if _, err := m.Fit(16).Patches(16); err != nil || slices.ContainsFunc(m.Heights, func(h float32) bool { return math.IsNaN(float64(h)) }) {
				t.Error(m, err)
			}
		}
	})
}
