package jpeg2000

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/verify"
)

func paint(side int, colour func(x, y int) color.RGBA) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		picture.SetRGBA(i%side, i/side, colour(i%side, i/side))
	}
	return picture
}

func pictures() map[string]*image.RGBA {
	random := rand.New(rand.NewPCG(1, 2))
	return map[string]*image.RGBA{
		"grey":   paint(256, func(_, _ int) color.RGBA { return color.RGBA{128, 128, 128, 255} }),
		"slopes": paint(256, func(x, y int) color.RGBA { return color.RGBA{uint8(x), uint8(y), uint8(x / 64 * 60), 255} }),
		"chequer": paint(256, func(x, y int) color.RGBA {
			return color.RGBA{uint8((x + y) % 2 * 255), uint8((x + y + 1) % 2 * 255), uint8(x / 3 % 2 * 255), 255}
		}),
		"small":           paint(MinSide, func(x, y int) color.RGBA { return color.RGBA{uint8(4 * x), 0, uint8(4 * y), 255} }),
		"large and clear": paint(MaxSide, func(x, y int) color.RGBA { return color.RGBA{uint8(x / 200 % 2 * y / 4), 0, 0, uint8(y / 4)} }),
		"noise": paint(256, func(_, _ int) color.RGBA {
			return color.RGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255}
		}),
	}
}

// difference is the mean error of a channel, from 0 to 255.
func difference(a, b image.Image) (mean float64) {
	if a.Bounds() != b.Bounds() {
		return math.Inf(1)
	}
	width, pixels := a.Bounds().Dx(), a.Bounds().Dx()*a.Bounds().Dy()
	for i := range pixels {
		p, q := color.NRGBAModel.Convert(a.At(i%width, i/width)).(color.NRGBA), color.NRGBAModel.Convert(b.At(i%width, i/width)).(color.NRGBA)
		for _, pair := range [][2]uint8{{p.R, q.R}, {p.G, q.G}, {p.B, q.B}, {p.A, q.A}} {
			mean += math.Abs(float64(pair[0])-float64(pair[1])) / float64(4*pixels)
		}
	}
	return mean
}

// openJPEG converts a file with one of the tools of the library that viewers decode with.
func openJPEG(t *testing.T, tool, from, to string, data []byte, options string) []byte {
	t.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		t.Skip(tool + " (Debian's libopenjp2-tools) is not installed")
	}
	from, to = filepath.Join(t.TempDir(), from), filepath.Join(t.TempDir(), to)
	if err := os.WriteFile(from, data, 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), tool, append(strings.Fields(options), "-i", from, "-o", to)...).CombinedOutput()
	if err != nil || bytes.Contains(output, []byte("WARNING")) {
		t.Fatalf("%s: %v: %s", tool, err, output)
	}
	converted, err := os.ReadFile(to)
	if err != nil {
		t.Fatal(err)
	}
	return converted
}

func decodeWithOpenJPEG(t *testing.T, stream []byte, options string) image.Image {
	t.Helper()
	picture, err := png.Decode(bytes.NewReader(openJPEG(t, "opj_decompress", "in.j2k", "out.png", stream, options)))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestOpenJPEGReadsWhatIsEncoded(t *testing.T) {
	for name, picture := range pictures() {
		if d := difference(decodeWithOpenJPEG(t, Encode(picture), ""), picture); d > 1.5 {
			t.Errorf("%s is off by %.2f", name, d)
		}
	}
}

func TestThumbnailsAreOpenJPEGsCoarsestLevel(t *testing.T) {
	var source bytes.Buffer
	if err := png.Encode(&source, pictures()["slopes"]); err != nil {
		t.Fatal(err)
	}
	for options, decoding := range map[string]string{
		"":                             "-r 5",
		"-I -r 200,50,10 -p RLCP":      "-r 5",
		"-I -r 400,50 -p RPCL -n 3":    "-r 2",
		"-I -r 200,50,10 -p LRCP":      "-r 5",
		"-mct 0 -SOP -EPH -n 4":        "-r 3",
		"-r 900,20,1 -p RLCP -b 32,32": "-r 5",
	} {
		stream := openJPEG(t, "opj_compress", "in.png", "out.j2k", source.Bytes(), options)
		thumbnail, err := Thumbnail(stream)
		if err != nil {
			t.Fatalf("%q: %v", options, err)
		}
		if d := difference(thumbnail, decodeWithOpenJPEG(t, stream, decoding)); d > 0.1 {
			t.Errorf("%q is off by %.2f", options, d)
		}
	}
}

func TestTexturesAreDecodedAsOpenJPEGDoes(t *testing.T) {
	for _, size := range []image.Point{{128, 128}, {32, 256}, {75, 41}} {
		var source bytes.Buffer
		verify.OK(t, png.Encode(&source, pictures()["noise"].SubImage(image.Rectangle{Max: size})))
		for options, tolerance := range map[string]float64{
			"":                                    0,
			"-n 1 -mct 0":                         0,
			"-r 40,10,1 -p LRCP -b 4,8":           0,
			"-r 9,1 -p RLCP -c [32,16] -SOP -EPH": 0,
			"-r 9,1 -p RPCL -c [64,64] -TP R":     0,
			"-I":                                  0.1,
			"-I -r 50,10,3 -p LRCP -b 16,16":      0.1,
		} {
			stream := openJPEG(t, "opj_compress", "in.png", "out.j2k", source.Bytes(), "-n 4 "+options)
			reductions := map[string]int{"": size.X * size.Y, "-r 1": size.X*size.Y - 1}
			if strings.Contains(options, "-n 1") {
				delete(reductions, "-r 1")
			}
			for decoding, pixels := range reductions {
				if d := difference(verify.Must(Decode(stream, pixels))(t), decodeWithOpenJPEG(t, stream, decoding)); d > tolerance {
					t.Errorf("%v by %q, read with %q, is off by %.2f", size, options, decoding, d)
				}
			}
		}
	}
}

func TestWhatIsEncodedIsDecoded(t *testing.T) {
	for name, picture := range pictures() {
		if d := difference(verify.Must(Decode(Encode(picture), MaxSide*MaxSide))(t), picture); d > 1.5 {
			t.Errorf("%s is off by %.2f", name, d)
		}
	}
}

func TestATextureThatIsCutShortGivesWhatItHas(t *testing.T) {
	picture := pictures()["slopes"]
	stream := Encode(picture)
	if d := difference(verify.Must(Decode(stream[:len(stream)/2], 256*256))(t), picture); d > 3 {
		t.Errorf("half of it is off by %.2f", d)
	}
	_, err := Decode(stream[:110], 256*256)
	verify.Equal(t, "the answer to little more than headers", err, ErrUnreadable)
}

func TestAPlainPictureKeepsItsColour(t *testing.T) {
	want := color.NRGBA{200, 30, 90, 255}
	thumbnail, err := Thumbnail(Encode(paint(256, func(_, _ int) color.RGBA { return color.RGBA(want) })))
	if err != nil || thumbnail.NRGBAAt(3, 5) != want {
		t.Fatal(thumbnail, err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(pictures()["small"]))
	for _, a := range content.Assets() {
		if a.ID == content.Plywood {
			f.Add(a.Data[:600])
		}
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		if thumbnail, err := Thumbnail(stream); err == nil && len(thumbnail.Pix) > 4*blockSide*blockSide {
			t.Errorf("a thumbnail of %v", thumbnail.Rect)
		}
		if picture, err := Decode(stream, 32*32); err == nil && len(picture.Pix) > 4*32*32 {
			t.Errorf("a picture of %v", picture.Rect)
		}
	})
}

func TestPacketsAreReadWhereTheyLieAndEmptyPartsTakeNoMemory(t *testing.T) {
	stream := Encode(pictures()["small"])
	_, packets, _ := readHeaders(stream)
	start := bytes.Index(stream, packets)
	verify.Equal(t, "the packets are the stream's own", &packets[0] == &stream[start], true)

	shortTile := []byte{0xff, 0x90, 0, 10, 0, 0, 0, 0, 0, 14, 0, 0}
	parts := slices.Concat(stream[:start-2], shortTile, bytes.Repeat([]byte{0xff, 0x93}, 10_000))
	verify.Equal(t, "allocations", testing.AllocsPerRun(10, func() { readHeaders(parts) }) <= 2, true)
}

func TestALengthThatNeverEndsIsNotFollowed(t *testing.T) {
	r := &bitReader{in: bytes.Repeat([]byte{0xff, 0x7f}, 1000)}
	new(portion).readLengths(r)
	verify.Equal(t, "it failed, and early", r.failed && len(r.in) > 1900, true)
}
