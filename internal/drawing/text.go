package drawing

import (
	"regexp"
	"strings"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

const (
	// pixelsPerPoint is for a screen of 96 dots an inch.
	pixelsPerPoint = 96.0 / 72
	// The rest are in ems. Glyphs are read at emUnits to one.
	emUnits                            = 2048
	ascent, leading, slant, ruleWeight = 0.905, 1.15, 0.2, 0.07
)

// fonts are by whether they are of fixed width, and whether they are bold.
var fonts = sync.OnceValue(func() map[[2]bool]*sfnt.Font {
	all := map[[2]bool]*sfnt.Font{}
	for kind, data := range map[[2]bool][]byte{{false, false}: goregular.TTF, {false, true}: gobold.TTF, {true, false}: gomono.TTF, {true, true}: gomonobold.TTF} {
		all[kind], _ = sfnt.Parse(data) // a test draws with each
	}
	return all
})

var fixedWidth = regexp.MustCompile(`(?i)mono|courier|consol|fixed`)

type typeface struct {
	points                                  float32
	mono, bold, italic, underlined, crossed bool
}

func typefaceNamed(name string, points float32) typeface {
	return typeface{points: points, mono: fixedWidth.MatchString(name[:min(len(name), 100)])}
}

func (t *typeface) restyle(letters string) {
	for letter := range strings.SplitSeq(letters, ",") {
		if letter == "R" {
			*t = typeface{points: t.points, mono: t.mono}
		} else if on := map[string]*bool{"B": &t.bold, "I": &t.italic, "U": &t.underlined, "S": &t.crossed}[letter]; on != nil {
			*on = true
		}
	}
}

// set visits each glyph, with its place on the baseline and its width, in ems. It returns the text's size in those.
func (t typeface) set(text string, visit func(f *sfnt.Font, glyph sfnt.GlyphIndex, at point, width float32) bool) (size point) {
	var buffer sfnt.Buffer
	f := fonts()[[2]bool{t.mono, t.bold}]
	for row := range strings.Lines(text) {
		at := point{0, size[1] + ascent}
		for _, r := range strings.TrimRight(row, "\r\n") {
			glyph, _ := f.GlyphIndex(&buffer, r) // the font is sound, and has a glyph for what it lacks
			advance, _ := f.GlyphAdvance(&buffer, glyph, fixed.I(emUnits), font.HintingNone)
			width := float32(advance) / 64 / emUnits
			if !visit(f, glyph, at, width) {
				return size
			}
			at[0] += width
		}
		size = point{max(size[0], at[0]), size[1] + leading}
	}
	return size
}

// Measure returns the pixels that a text takes.
func Measure(text, fontName string, points float32) mgl32.Vec2 {
	return typefaceNamed(fontName, points).set(text, func(*sfnt.Font, sfnt.GlyphIndex, point, float32) bool { return true }).Mul(points * pixelsPerPoint)
}

// write puts the top left corner of a text at the pen, which stays where it is.
func (p *pen) write(text string) {
	var buffer sfnt.Buffer
	t, before, em := p.font, p.transform, p.font.points*pixelsPerPoint
	defer func() { p.transform = before }()
	t.set(text, func(f *sfnt.Font, glyph sfnt.GlyphIndex, at point, width float32) bool {
		corner := p.at.Add(at.Mul(em))
		p.transform = before.Mul3(mgl32.Translate2D(corner[0], corner[1])).Mul3(mgl32.Scale2D(em, em))
		if t.underlined {
			p.fill(rectangle(point{0, 0.1}, point{width, ruleWeight}))
		}
		if t.crossed {
			p.fill(rectangle(point{0, -0.3}, point{width, ruleWeight}))
		}
		if t.italic {
			p.transform = p.transform.Mul3(mgl32.Mat3{1, 0, 0, -slant, 1, 0, 0, 0, 1})
		}
		segments, _ := f.LoadGlyph(&buffer, glyph, fixed.I(emUnits), nil)
		p.fill(flatten(segments)...)
		p.work += cornerWork
		return p.work <= maxWork
	})
}

// flatten takes the outline of a TrueType glyph, whose curves have one control point.
func flatten(segments sfnt.Segments) (shapes []polygon) {
	const steps = 4
	inEms := func(p fixed.Point26_6) point { return point{float32(p.X), float32(p.Y)}.Mul(1.0 / 64 / emUnits) }
	for _, s := range segments {
		if s.Op == sfnt.SegmentOpMoveTo {
			shapes = append(shapes, nil)
		}
		shape := &shapes[len(shapes)-1]
		if s.Op != sfnt.SegmentOpQuadTo {
			*shape = append(*shape, inEms(s.Args[0]))
			continue
		}
		from := (*shape)[len(*shape)-1]
		for i := range steps {
			*shape = append(*shape, mgl32.QuadraticBezierCurve2D(float32(i+1)/steps, from, inEms(s.Args[0]), inEms(s.Args[1])))
		}
	}
	return shapes
}
