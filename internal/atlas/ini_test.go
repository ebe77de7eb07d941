package atlas

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/unicode"

	"github.com/skerry-grid/skerry/internal/verify"
)

const cleanINI = `[Øya Nord]
RegionUUID = 3f0c1c0a-52a1-4b55-9d6e-0b1f6f6f7a01
Location = 1000,1002
SizeX = 512
SizeY = 512
InternalPort = 9000

[Rock]
Location = 999,1002
`

func TestRegionFilesReadAlikeHoweverTheyAreSaved(t *testing.T) {
	want := []Region{
		{ID: uuid.MustParse("3f0c1c0a-52a1-4b55-9d6e-0b1f6f6f7a01"), Name: "Øya Nord", Cell: Cell{1000, 1002}, Size: 512},
		{Name: "Rock", Cell: Cell{999, 1002}, Size: 256},
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanINI)
	texts := []string{cleanINI, utf16, "\ufeff; my regions\n\n" + cleanINI}
	for _, edit := range [][2]string{
		{"\n", "\r\n"}, {"\n", "\r"}, {"\n", "\n\t"}, {" = ", "="}, {"Location", "LOCATION"}, {"[Rock]", "[ Rock ] ; small"},
		{"1000,1002", `"1000, 1002" ; by the sea`}, {"SizeY = 512", "SizeY = 800"}, {"SizeX = 512", "SizeX = 512\nSizeX = 512"},
		{"InternalPort = 9000", "InternalPort = 9000\nInternalPort = 9001\nMaptileStaticFile = C:\\maps\\"},
	} {
		texts = append(texts, strings.ReplaceAll(cleanINI, edit[0], edit[1]))
	}
	for _, text := range texts {
		if got, err := ReadINI(strings.NewReader(text)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestAFaultyRegionFileNamesItsFault(t *testing.T) {
	for text, cause := range map[string]string{
		"":                                      "no [Name]",
		"Location = 5,50":                       "before the first [Name]",
		"[A]\nSizeX = 256":                      "[A]: it has no Location",
		"[A]\nLocation = 0,0":                   `"0,0" is not X,Y`,
		"[A]\nLocation 5,50":                    "Location 5,50",
		"[A]\nLocation = 5,50\nLocation = 6,50": `both "5,50" and "6,50"`,
		"[A]\nLocation = 5,50\nSizeX = 8192":    `SizeX "8192"`,
		"[A]\nLocation = 5,50\nRegionUUID = 1234-5": `RegionUUID "1234-5"`,
	} {
		if _, err := ReadINI(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q", text, err, cause)
		}
	}
}

func FuzzReadINI(f *testing.F) {
	f.Add(cleanINI)
	f.Fuzz(func(t *testing.T, text string) {
		regions, _ := ReadINI(strings.NewReader(verify.Awkward(text)))
		for _, r := range regions {
			if r.Size == 0 || r.Size > MaxSize || r.Size%CellSize != 0 || r.Y < MinRow {
				t.Errorf("%+v", r)
			}
		}
	})
}
