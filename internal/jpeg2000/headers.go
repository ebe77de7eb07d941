package jpeg2000

import (
	"bytes"
	"encoding/binary"
	"math"
)

const maxComponents, maxLayers, maxLevels = 5, 64, 16

// An extent is a size across and down.
type extent [2]int

func (e extent) area() int { return e[0] * e[1] }

// shrunk divides by two to the given powers, rounding up.
func (e extent) shrunk(by extent) extent { return extent{(e[0]-1)>>by[0] + 1, (e[1]-1)>>by[1] + 1} }

// A layout is what the headers say of the first tile. Level 0 is the coarsest.
type layout struct {
	size                        extent
	tiled                       bool // there are others
	components, layers, finest  int
	order                       byte
	colourTransform, reversible bool
	blocks                      extent                // as powers of two
	precincts                   []byte                // two powers of two for each level, or none
	steps                       [maxComponents][]byte // each one's quantisation
}

func (l layout) sizeAt(level int) extent {
	return l.size.shrunk(extent{l.finest - level, l.finest - level})
}

// readHeaders also returns the packets of all the first tile's parts.
func readHeaders(stream []byte) (l layout, packets []byte, ok bool) {
	be := binary.BigEndian
	if len(stream) < 2 || be.Uint16(stream) != markStart {
		return l, nil, false
	}
	var size, coding, steps []byte
	var beyond int // how much of the stream follows the tile's present part
	for stream = stream[2:]; len(stream) >= 4; {
		if be.Uint16(stream) == markData {
			end := max(len(stream)-beyond, 2)
			if packets == nil { // most have one part, which is not copied
				packets = stream[2:end:end]
			} else {
				packets = append(packets, stream[2:end]...)
			}
			stream = stream[end:]
			continue
		}
		end := 2 + int(be.Uint16(stream[2:]))
		if end < 4 || end > len(stream) {
			break
		}
		switch body := stream[4:end]; be.Uint16(stream) {
		case markSize:
			size = body
		case markCoding:
			coding = body
		case markSteps:
			steps = body
		case markComponentSteps:
			if len(body) > 0 && body[0] < maxComponents {
				l.steps[body[0]] = body[1:]
			}
		case markComponentCoding: // some encoders repeat for each component what holds for all
			if len(body) < 2 || len(coding) < 5 || !bytes.Equal(body[2:], coding[5:]) {
				return l, nil, false
			}
		case markTile:
			if beyond = 0; len(body) < 6 || be.Uint16(body) != 0 {
				end = len(stream)
			} else if length := be.Uint32(body[2:]); length > 0 {
				beyond = max(len(stream)-int(length), 0)
			}
		}
		stream = stream[end:]
	}
	for i := range l.steps {
		if l.steps[i] == nil {
			l.steps[i] = steps
		}
	}
	ok = len(size) >= 36 && len(coding) >= 10 && l.measure(size, coding)
	return l, packets, ok
}

// measure reports whether the tile has plain blocks of 8-bit samples, in an order that can be read.
func (l *layout) measure(size, coding []byte) bool {
	be := binary.BigEndian
	for axis := range l.size {
		picture, tile := be.Uint32(size[2+4*axis:]), be.Uint32(size[18+4*axis:])
		l.size[axis], l.tiled = int(min(picture, tile, 1<<15)), l.tiled || tile < picture
	}
	l.components, l.finest, l.blocks = int(be.Uint16(size[34:])), int(coding[5]), extent{int(coding[6]) + 2, int(coding[7]) + 2}
	l.order, l.layers, l.colourTransform, l.reversible = coding[1], int(be.Uint16(coding[2:])), coding[4] == 1, coding[9] == 1
	l.precincts = coding[10:]
	return l.components >= 1 && l.components <= maxComponents && bytes.Equal(size[36:], bytes.Repeat(eightBits, l.components)) &&
		l.size.area() > 0 && be.Uint64(size[10:]) == 0 && l.order <= byLevelThenPlace && l.layers >= 1 && l.layers <= maxLayers &&
		l.finest <= maxLevels && (len(l.precincts) == 0 || len(l.precincts) > l.finest) && coding[8] == 0 && l.blocks[0]+l.blocks[1] <= 12
}

// quantisation gives the bits that a band's magnitudes may have, and what one unit of them is worth.
func (l layout) quantisation(component, level int, of band) (planes int, step float64, ok bool) {
	const exact, derived = 0, 1
	steps, place := l.steps[component], max(3*(level-1)+int(of), 0)
	if len(steps) == 0 {
		return 0, 0, false
	}
	style, width, fewer := steps[0]&31, 2, 0
	switch style {
	case exact:
		width = 1
	case derived:
		place, fewer = 0, max(level-1, 0)
	}
	if len(steps) <= (place+1)*width {
		return 0, 0, false
	}
	entry := steps[1+place*width:]
	power, step := int(entry[0]>>3)-fewer, 1.0
	if style != exact && !l.reversible {
		gain := int(of&1 + of>>1)
		step = math.Ldexp(1+float64(binary.BigEndian.Uint16(entry)&0x7ff)/2048, 8+gain-power)
	}
	return int(steps[0]>>5) + power - 1, step, true
}
