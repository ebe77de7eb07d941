// Package jpeg2000 does the two things with viewers' image format that the server needs: it writes a
// square picture, and reads a texture up to some level of detail. It follows ITU-T T.800.
package jpeg2000

import (
	"bytes"
	"encoding/binary"
	"image"
	"math/bits"
)

// The least and the greatest width of the pictures that Encode writes.
const MinSide, MaxSide = 64, 1024

const (
	levels = 5
	// blockSide is also half that of a precinct, so that a packet has one block of each band.
	blockSide = 64
	// allPlanes is how many bits a coefficient's magnitude may have.
	guardBits, exponent = 2, 11
	allPlanes           = guardBits + exponent - 1
)

// The markers of a codestream.
const (
	markStart, markSize, markCoding, markComponentCoding = 0xff4f, 0xff51, 0xff52, 0xff53
	markSteps, markComponentSteps                        = 0xff5c, 0xff5d
	markTile, markData, markEnd                          = 0xff90, 0xff93, 0xffd9
)

// The orders of packets in which the coarsest level comes first.
const byLayer, byLevelThenLayer, byLevelThenPlace = 0, 1, 2

// eightBits describes a component that has a byte for each pixel.
var eightBits = []byte{7, 1, 1}

type plane struct {
	side   int
	values []int32
}

// Encode writes a square picture whose side is a power of two, with its opacity if that is not full.
func Encode(picture *image.RGBA) []byte {
	const opacity = 3
	width, planes := picture.Rect.Dx(), make([]plane, opacity+1)
	for i := range planes {
		planes[i] = plane{width, make([]int32, width*width)}
	}
	for i := range width * width {
		c := picture.RGBAAt(i%width, i/width)
		if a := uint32(c.A); a > 0 && a < 255 {
			c.R, c.G, c.B = uint8(uint32(c.R)*255/a), uint8(uint32(c.G)*255/a), uint8(uint32(c.B)*255/a)
		}
		r, g, b := int32(c.R)-128, int32(c.G)-128, int32(c.B)-128
		planes[0].values[i], planes[1].values[i], planes[2].values[i], planes[opacity].values[i] = (r+2*g+b)>>2, b-g, r-g, int32(c.A)-128
	}
	if picture.Opaque() {
		planes = planes[:opacity]
	}
	var packets []byte
	for i := range planes {
		planes[i].transform()
		packets = appendPacket(packets, 0, planes[i].block(smooth, width>>levels, 0, 0))
	}
	for side := width >> levels; side < width; side *= 2 { // of each band
		dropped, blocks := 4*side/width, max(side/blockSide, 1) // the lowest bits of fine detail do not show
		for i := range planes {
			if i == opacity { // but for those of what is clear
				dropped = 0
			}
			for n := range blocks * blocks {
				p, x, y := &planes[i], n%blocks*blockSide, n/blocks*blockSide
				packets = appendPacket(packets, dropped, p.block(across, side, x, y), p.block(down, side, x, y), p.block(diagonal, side, x, y))
			}
		}
	}
	return wrap(packets, uint32(width), len(planes))
}

func wrap(packets []byte, side uint32, components int) []byte {
	be := binary.BigEndian
	stream := be.AppendUint16(nil, markStart)
	segment := func(marker uint16, body ...byte) {
		stream = append(be.AppendUint16(be.AppendUint16(stream, marker), uint16(2+len(body))), body...)
	}
	size := []byte{0, 0}
	for _, n := range []uint32{side, side, 0, 0, side, side, 0, 0} { // the picture and its one tile
		size = be.AppendUint32(size, n)
	}
	segment(markSize, append(append(size, 0, byte(components)), bytes.Repeat(eightBits, components)...)...)
	const precincts, colourTransform, blockShift, reversible, precinct = 1, 1, 4, 1, 0x77
	segment(markCoding, precincts, byLevelThenLayer, 0, 1, colourTransform, levels, blockShift, blockShift, 0, reversible,
		precinct, precinct, precinct, precinct, precinct, precinct)
	steps := []byte{guardBits << 5}
	for range 1 + 3*levels {
		steps = append(steps, exponent<<3)
	}
	segment(markSteps, steps...)
	const tileHeader = 14
	segment(markTile, append(be.AppendUint32([]byte{0, 0}, uint32(tileHeader+len(packets))), 0, 1)...)
	return be.AppendUint16(append(be.AppendUint16(stream, markData), packets...), markEnd)
}

// transform applies the reversible 5/3 wavelet. Each level leaves its smooth band at the top left.
func (p *plane) transform() {
	for side := p.side; side > p.side>>levels; side /= 2 {
		for x := range side {
			split(p.values[x:], p.side, side)
		}
		for y := range side {
			split(p.values[y*p.side:], 1, side)
		}
	}
}

func split(line []int32, step, length int) {
	var low, high [MaxSide / 2]int32
	for i := range length / 2 {
		high[i] = line[(2*i+1)*step] - (line[2*i*step]+line[min(2*i+2, length-2)*step])>>1
		low[i] = line[2*i*step] + (high[max(i-1, 0)]+high[i]+2)>>2
	}
	for i := range length / 2 {
		line[i*step], line[(length/2+i)*step] = low[i], high[i]
	}
}

// block copies the block at x, y in a band of so many coefficients a side.
func (p *plane) block(of band, side, x, y int) *block {
	x, y, side = x+int(of&1)*side, y+int(of>>1)*side, min(side, blockSide)
	b := newBlock(of, side, side)
	for i := range side * side {
		value := p.values[(y+i/side)*p.side+x+i%side]
		b.samples[b.index(i%side, i/side)] = sample{magnitude: uint32(max(value, -value)), negative: uint32(value) >> 31}
	}
	return b
}

// passCodes are the widths of the fields that count a block's passes. All ones lead to the next.
var passCodes = []int{1, 1, 2, 5, 7}

// leastLengthBits is the width of a block's length, before the header raises it.
const leastLengthBits = 3

func appendPacket(dst []byte, droppedPlanes int, blocks ...*block) []byte {
	header := bitWriter{out: dst}
	header.write(1, 1)
	var body []byte
	for _, b := range blocks {
		planes := 0
		for _, s := range b.samples {
			planes = max(planes, bits.Len32(s.magnitude))
		}
		if planes <= droppedPlanes {
			header.write(0, 1)
			continue
		}
		coder, passes := newEncoder(), 3*(planes-droppedPlanes)-2
		b.code(coder, planes, passes)
		data := coder.finish()
		body = append(body, data...)

		header.write(1, 1)
		header.write(1, allPlanes-planes+1)
		for rest, i := passes-1, 0; rest >= 0; i++ {
			full := 1<<passCodes[i] - 1
			header.write(min(rest, full), passCodes[i])
			rest -= full
		}
		width := leastLengthBits + bits.Len(uint(passes)) - 1
		for ; len(data)>>width > 0; width++ {
			header.write(1, 1)
		}
		header.write(len(data), 1+width)
	}
	if header.out[len(header.out)-1] == 0xff {
		header.write(0, 1)
	}
	return append(header.out, body...)
}

// A bitWriter gives a byte that follows 0xff only seven bits.
type bitWriter struct {
	out  []byte
	free int
	last byte
}

func (w *bitWriter) write(value, width int) {
	for width--; width >= 0; width-- {
		if w.free == 0 {
			w.out, w.free, w.last = append(w.out, 0), bitsAfter(w.last), 0
		}
		w.free--
		w.last |= byte(value>>width&1) << w.free
		w.out[len(w.out)-1] = w.last
	}
}

func bitsAfter(last byte) int {
	if last == 0xff {
		return 7
	}
	return 8
}
