package atlas_test

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/verify"
)

const landmarkText = "Landmark version 2\nregion_id 11111111-2222-3333-4444-555555555555\nlocal_pos 12.5 300 25\n" +
	"region_handle 1099511628032000\ngatekeeper http://grid.example:8002/\n"

func TestLandmarksReadTheSameHoweverTheyEnd(t *testing.T) {
	want := atlas.Landmark{
		Spot:   atlas.Spot{Region: uuid.MustParse("11111111-2222-3333-4444-555555555555"), Position: mgl32.Vec3{12.5, 300, 25}},
		Handle: atlas.Cell{X: 1000, Y: 1000}.Handle(), Gatekeeper: "http://grid.example:8002/",
	}
	for _, text := range []string{landmarkText, landmarkText + "\x00", strings.ReplaceAll(landmarkText, "\n", "\r\n"), string(want.Encode())} {
		if got, err := atlas.ParseLandmark([]byte(text)); err != nil || got != want {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestAnUnreadableLandmarkNamesItsFault(t *testing.T) {
	for text, fault := range map[string]string{
		"": "not a landmark",
		strings.Replace(landmarkText, "11111111", "1", 1):    "no region",
		strings.Replace(landmarkText, "300", "NaN", 1):       "no position",
		strings.Replace(landmarkText, "1099", "-", 1):        "no number",
		landmarkText + strings.Repeat("padding here\n", 400): "too long",
	} {
		if _, err := atlas.ParseLandmark([]byte(text)); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%.80q gives %v, want %q", text, err, fault)
		}
	}
}

func FuzzParseLandmark(f *testing.F) {
	f.Add([]byte(landmarkText))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := atlas.ParseLandmark(verify.Awkward(data))
		if err != nil || len(data) > 2048 { // a longer one may grow past the limit
			return
		}
		second, err := atlas.ParseLandmark(first.Encode())
		if err != nil || second.Region != first.Region || second.Handle != first.Handle {
			t.Errorf("%+v became %+v, %v", first, second, err)
		}
	})
}
