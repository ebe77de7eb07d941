package drawing

import (
	"image"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// A pen is what the commands have chosen so far.
type pen struct {
	*canvas
	at               point
	width            float32
	startCap, endCap string
	font             typeface
	files            map[string][]byte // by address
}

// commands yields each one's name, and all that follows it.
func (o Order) commands(yield func(name, rest string) bool) {
	for line := range strings.SplitSeq(o.Commands, o.separator) {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		rest := strings.TrimLeftFunc(line, unicode.IsLetter)
		if strings.HasPrefix(line, "Text") {
			rest = line[len("Text"):]
		}
		if !yield(line[:len(line)-len(rest)], strings.TrimPrefix(rest, " ")) {
			return
		}
	}
}

func addressIn(rest string) string {
	parts := strings.SplitN(rest, ",", 3)
	return strings.TrimSpace(parts[len(parts)-1])
}

// addresses are those of the first maxPictures pictures.
func (o Order) addresses() (all []string) {
	if o.Address != "" {
		return []string{o.Address}
	}
	for name, rest := range o.commands {
		if name == "Image" && len(all) < maxPictures && !slices.Contains(all, addressIn(rest)) {
			all = append(all, addressIn(rest))
		}
	}
	return all
}

func (o Order) paint(files map[string][]byte) (*image.RGBA, error) {
	p := pen{canvas: newCanvas(o), width: 7, font: typeface{points: 14}, files: files}
	for name, rest := range o.commands {
		if err := p.obey(name, rest); err != nil {
			return nil, err
		} else if p.work > maxWork {
			return nil, ErrTooMuch
		}
	}
	return p.picture, nil
}

// numbersIn reads what is not a number, or is far out of sight, as zero.
func numbersIn(rest string) (points []point) {
	const far = 1e6
	i := 0
	for text := range strings.SplitSeq(rest, ",") {
		if i%2 == 0 {
			points = append(points, point{})
		}
		if n, _ := strconv.ParseFloat(strings.TrimSpace(text), 32); math.Abs(n) < far {
			points[i/2][i%2] = float32(n)
		}
		i++
	}
	return points
}

// obey passes over a command that it does not know, as OpenSimulator does.
func (p *pen) obey(name, rest string) error {
	points, word := numbersIn(rest), strings.TrimSpace(rest)
	first := points[0]
	switch name {
	case "Text":
		p.write(rest)
	case "MoveTo":
		p.at = first
	case "LineTo":
		p.fill(slices.Concat(line(p.at, first, p.width), p.cap(p.startCap, first, p.at), p.cap(p.endCap, p.at, first))...)
		p.at = first
	case "Rectangle", "FillRectangle", "Ellipse", "FillEllipse":
		p.drawShape(name, first)
		p.at = p.at.Add(first)
	case "Polygon":
		p.fill(outline(points, p.width)...)
	case "FillPolygon":
		p.fill(points)
	case "Image":
		return p.drawPicture(addressIn(rest), first)
	case "PenSize":
		p.width = max(first[0], 1)
	case "PenColor", "PenColour":
		p.colour = colourNamed(word)
	case "PenCap":
		end, kind, _ := strings.Cut(strings.ToLower(word), ",")
		if end != "end" {
			p.startCap = kind
		}
		if end != "start" {
			p.endCap = kind
		}
	case "FontSize":
		p.font = typeface{points: first[0], mono: p.font.mono}
	case "FontName":
		p.font = typefaceNamed(word, p.font.points)
	case "FontProp":
		p.font.restyle(word)
	case "ResetTransf":
		p.transform = p.plain
	case "TransTransf":
		p.transform = p.transform.Mul3(mgl32.Translate2D(first[0], first[1]))
	case "ScaleTransf":
		p.transform = p.transform.Mul3(mgl32.Scale2D(first[0], first[1]))
	case "RotTransf":
		p.transform = p.transform.Mul3(mgl32.HomogRotate2D(mgl32.DegToRad(first[0])))
	}
	return nil
}

func (p *pen) drawShape(name string, size point) {
	shape, half := rectangle, point{p.width / 2, p.width / 2}
	if strings.HasSuffix(name, "Ellipse") {
		shape = ellipse
	}
	if strings.HasPrefix(name, "Fill") {
		p.fill(shape(p.at, size))
		return
	}
	inside := size.Sub(half.Mul(2))
	hole := shape(p.at.Add(half), point{max(inside[0], 0), max(inside[1], 0)})
	slices.Reverse(hole)
	p.fill(shape(p.at.Sub(half), size.Add(half.Mul(2))), hole)
}

// cap returns the ornament on the end of a line.
func (p *pen) cap(kind string, from, end point) []polygon {
	if from == end {
		return nil
	}
	ahead := end.Sub(from).Normalize().Mul(p.width)
	across := point{-ahead[1], ahead[0]}
	switch kind {
	case "round":
		return []polygon{ellipse(end.Sub(point{p.width, p.width}), point{2 * p.width, 2 * p.width})}
	case "diamond":
		return []polygon{{end.Add(ahead), end.Add(across), end.Sub(ahead), end.Sub(across)}}
	case "arrow":
		return []polygon{{end.Add(ahead), end.Sub(ahead).Add(across), end.Sub(ahead).Sub(across)}}
	}
	return nil
}

func (p *pen) drawPicture(address string, size point) error {
	source, err := decode(p.files[address])
	if err != nil {
		return err
	}
	const slowness = 4 // of a picture's pixels, beside a shape's
	bounds := source.Bounds()
	p.work += slowness * (bounds.Dx()*bounds.Dy()/2 + len(p.picture.Pix)/4)
	m := p.transform.Mul3(mgl32.Translate2D(p.at[0], p.at[1])).Mul3(mgl32.Scale2D(size[0]/float32(bounds.Dx()), size[1]/float32(bounds.Dy())))
	if area := mgl32.Abs(m.Det()); area > 1e-9 && area < 1e9 {
		draw.ApproxBiLinear.Transform(p.picture, f64.Aff3{float64(m[0]), float64(m[3]), float64(m[6]), float64(m[1]), float64(m[4]), float64(m[7])}, source, bounds, draw.Over, nil)
	}
	p.at = p.at.Add(size)
	return nil
}
