package drawing

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"golang.org/x/image/colornames"

	"github.com/skerry-grid/skerry/internal/verify"
)

func drawn(options, commands string, files map[string][]byte) (*image.RGBA, error) {
	o := NewOrder(options, 255)
	o.Commands = commands
	return o.render(files)
}

func blueDot() map[string][]byte {
	var file bytes.Buffer
	_ = png.Encode(&file, &image.RGBA{Pix: []uint8{0, 0, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}) // to memory
	return map[string][]byte{"dot": file.Bytes()}
}

func TestCommandsColourThePixelsThatTheyShould(t *testing.T) {
	white, black, red, blue := colornames.White, colornames.Black, colornames.Red, colornames.Blue
	for _, c := range []struct {
		options, commands string
		want              map[image.Point]color.RGBA
	}{
		{"", "PenColor Red; MoveTo 10,20; FillRectangle 30,40;", map[image.Point]color.RGBA{{10, 20}: red, {39, 59}: red, {9, 20}: white, {39, 60}: white}},
		{"", "MoveTo 10,10; Rectangle 100,100; PenColour FF0000FF; FillEllipse 50,50", map[image.Point]color.RGBA{{8, 50}: black, {50, 50}: white, {135, 135}: blue, {157, 157}: white}},
		{"width:512,height:128,bgcolor:blue", "MoveTo -9000,64; LineTo 9000,64", map[image.Point]color.RGBA{{511, 256}: black, {0, 266}: black, {0, 272}: blue}},
		{"alpha:0,altdatadelim:|", "PenColor red|FillPolygon 0,0,100,0,0,100|Polygon 150,150,250,150,150,250", map[image.Point]color.RGBA{{20, 20}: red, {70, 70}: {}, {150, 150}: red, {170, 170}: {}}},
		{"128", "TransTransf 64,64; RotTransf 90; FillRectangle 20,10; ResetTransf; MoveTo 0,0; Image 10,10,dot", map[image.Point]color.RGBA{{60, 80}: black, {70, 66}: white, {5, 5}: blue, {11, 5}: white}},
		{"", "PenSize 10; PenCap end,diamond; MoveTo 20,20; LineTo 100,20", map[image.Point]color.RGBA{{100, 27}: black, {97, 20}: black, {21, 27}: white}},
	} {
		picture, err := drawn(c.options, c.commands, blueDot())
		if err != nil {
			t.Fatal(c.commands, err)
		}
		for at, want := range c.want {
			if got := picture.RGBAAt(at.X, at.Y); got != want {
				t.Errorf("%s: %v is %v, want %v", c.commands, at, got, want)
			}
		}
	}
}

func TestTextTakesTheRoomThatIsMeasured(t *testing.T) {
	const text = "Hello, wörld\ngy"
	for _, name := range []string{"Arial", "Courier New"} {
		for _, style := range []string{"R", "B,I,U"} {
			picture, _ := drawn("alpha:0", "FontName "+name+"; FontSize 18; FontProp "+style+"; MoveTo 20,30; Text "+text, nil)
			var inked image.Rectangle
			for i := range 256 * 256 {
				if picture.Pix[4*i+3] > 0 {
					inked = inked.Union(image.Rect(i%256, i/256, i%256+1, i/256+1))
				}
			}
			far := Measure(text, name, 18).Add(point{20, 30})
			if far.Sub(point{float32(inked.Max.X), float32(inked.Max.Y)}).Len() > 12 || !inked.Min.In(image.Rect(19, 30, 25, 36)) {
				t.Errorf("%s %s covers %v, and was to end at %v", name, style, inked, far)
			}
		}
	}
}

func TestDrawingsPastTheLimitsAreRefused(t *testing.T) {
	for commands, want := range map[string]error{
		strings.Repeat("MoveTo 0,0; LineTo 1024,1024;", 200): ErrTooMuch, "Text " + strings.Repeat("@", 1<<20): ErrTooMuch, "Image 5,5,none": ErrPicture,
	} {
		if _, err := drawn("1024", commands, nil); !errors.Is(err, want) {
			t.Errorf("%.30s gave %v", commands, err)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("width:64,height:3,alpha:9,bgcolor:80ff0000", "ScaleTransf 1e5,-3;RotTransf 33;PenCap both,arrow;LineTo 9,9;Ellipse -5,70;FontSize 900;Text é;Image 9,9,dot")
	f.Add("width:600,height:1", "PenSize 999999;Polygon 1,2,3,nan,5;FillPolygon -999999,0,999999,1,0,0.5;FontProp B,I,S;Text a\nb")
	f.Add("alpha:false,setalpha:7,altdatadelim:|", "MoveTo 1,2|PenColour red|FontName a|TransTransf 3,4|FillEllipse 8,8|PenCap end,round|ResetTransf|PenCap start,diamond|LineTo 5,5")
	f.Fuzz(func(t *testing.T, options, commands string) {
		if picture, err := drawn(options, verify.Awkward(commands), blueDot()); err == nil && picture.Rect.Dx() != NewOrder(options, 0).side() {
			t.Error("the picture is", picture.Rect)
		}
	})
}

func BenchmarkSign(b *testing.B) {
	for _, size := range []string{"256", "1024"} {
		b.Run(size, func(b *testing.B) {
			o, easel := NewOrder(size, 255), NewEasel(nil)
			o.Commands = "Rectangle 250,250; MoveTo 10,10; Text " + strings.Repeat("Welcome to the island\n", 10)
			for b.Loop() {
				if _, err := easel.Draw(b.Context(), o); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
