package jpeg2000

import (
	"errors"
	"image"
	"math"
)

// ErrUnreadable refuses a damaged codestream, or one that is laid out otherwise than viewers do it.
var ErrUnreadable = errors.New("the texture cannot be read")

// Thumbnail decodes the coarsest level of a texture's first tile, if that has at most 4,096 pixels.
func Thumbnail(stream []byte) (*image.NRGBA, error) {
	l, packets, ok := readHeaders(stream)
	if !ok || l.sizeAt(0).area() > blockSide*blockSide {
		return nil, ErrUnreadable
	}
	return l.decode(packets, 0)
}

// Decode decodes the finest level of a texture that has at most so many pixels, which bound its cost.
func Decode(stream []byte, pixels int) (*image.NRGBA, error) {
	l, packets, ok := readHeaders(stream)
	for level := l.finest; level >= 0 && ok && !l.tiled; level-- {
		if l.sizeAt(level).area() <= pixels {
			return l.decode(packets, level)
		}
	}
	return nil, ErrUnreadable
}

func (l layout) decode(packets []byte, level int) (*image.NRGBA, error) {
	precincts, ok := l.readPackets(packets, level)
	size, channels := l.sizeAt(level), make([][]float64, l.components)
	for i := range channels {
		channels[i] = make([]float64, size.area())
	}
	for _, p := range precincts {
		for _, patch := range p.patches {
			ok = ok && l.place(p, patch, channels[p.component], size[0], level-p.level)
		}
	}
	if !ok {
		return nil, ErrUnreadable
	}
	for _, channel := range channels {
		for coarser := level - 1; coarser >= 0; coarser-- {
			step, part := 1<<coarser, l.sizeAt(level-coarser)
			for y := range part[1] {
				l.join(channel[y*step*size[0]:], step, part[0])
			}
			for x := range part[0] {
				l.join(channel[x*step:], step*size[0], part[1])
			}
		}
	}
	picture := image.NewNRGBA(image.Rect(0, 0, size[0], size[1]))
	for i := range channels[0] {
		for j, value := range l.pixel(channels, i) {
			picture.Pix[4*i+j] = uint8(min(max(value+128.5, 0), 255))
		}
	}
	return picture, nil
}

// place decodes a patch that lies so many levels below a channel's, and puts each coefficient at the
// pixel that it is centred on. It fails if a block has more passes than planes.
func (l layout) place(in precinct, p patch, channel []float64, width, coarser int) bool {
	allPlanes, step, ok := l.quantisation(in.component, in.level, p.band)
	pixel := func(axis, n int) int {
		if in.level > 0 {
			n = 2*n + int(p.band)>>axis&1
		}
		return n << coarser
	}
	for _, part := range p.portions {
		planes := allPlanes - part.zeroPlanes
		if !ok || planes > 31 || part.passes > max(3*planes-2, 0) {
			return false
		}
		b := newBlock(p.band, part.size[0], part.size[1])
		b.code(newDecoder(part.data), planes, part.passes)
		for i := range part.size.area() {
			x, y := i%b.width, i/b.width
			if s := b.samples[b.index(x, y)]; s.magnitude > 0 {
				guess := math.Ldexp(0.5, b.plane) // the middle of what the bits that were not sent could add
				if unrefined := part.passes%3 == 2 && !s.visited; unrefined {
					guess *= 2
				} else if l.reversible {
					guess = math.Floor(guess)
				}
				channel[pixel(1, part.at[1]+y)*width+pixel(0, part.at[0]+x)] = (float64(s.magnitude) + guess) * step * (1 - 2*float64(s.negative))
			}
		}
	}
	return true
}

// join undoes one level of the wavelet along a line, in which smooth and detail take turns.
func (l layout) join(line []float64, step, length int) {
	if length < 2 {
		return
	}
	lift := func(first int, change func(own, neighbours float64) float64) {
		for i := first; i < length; i += 2 {
			before, after := max(i-1, 1-i), min(i+1, 2*length-i-3) // mirrored at the ends
			line[i*step] = change(line[i*step], line[before*step]+line[after*step])
		}
	}
	if l.reversible {
		lift(0, func(own, neighbours float64) float64 { return own - math.Floor((neighbours+2)/4) })
		lift(1, func(own, neighbours float64) float64 { return own + math.Floor(neighbours/2) })
		return
	}
	const gain = 1.230174104914001 // this and the weights make the 9/7 wavelet
	lift(0, func(own, _ float64) float64 { return own * gain })
	lift(1, func(own, _ float64) float64 { return own / gain })
	for i, weight := range [4]float64{0.443506852043971, 0.882911075530934, -0.052980118572961, -1.586134342059924} {
		lift(i%2, func(own, neighbours float64) float64 { return own - weight*neighbours })
	}
}

func (l layout) pixel(channels [][]float64, i int) [4]float64 {
	first, opacity := channels[0][i], 127.0
	if l.components == 2 || l.components > 3 {
		opacity = channels[min(l.components-1, 3)][i]
	}
	if l.components < 3 {
		return [4]float64{first, first, first, opacity}
	}
	switch blue, red := channels[1][i], channels[2][i]; {
	case !l.colourTransform:
		return [4]float64{first, channels[1][i], channels[2][i], opacity}
	case l.reversible:
		green := first - math.Floor((blue+red)/4)
		return [4]float64{green + red, green, green + blue, opacity}
	default:
		return [4]float64{first + 1.402*red, first - 0.344136*blue - 0.714136*red, first + 1.772*blue, opacity}
	}
}
