package jpeg2000

import (
	"bytes"
	"iter"
	"math/bits"
)

// maxBlocks bounds the work on packets' headers. The largest texture has 5,200 as viewers cut it.
const maxBlocks = 1 << 15

// A portion is what the packets have brought of one block.
type portion struct {
	at, size                         extent // in its band
	zeroPlanes, passes, longerLength int
	data                             []byte
}

// A patch is the blocks of one band within a precinct.
type patch struct {
	band                 band
	across               int
	portions             []portion
	firstLayer, zeroTree tagTree
}

// A precinct is a part of one component's level. It has a packet in each layer.
type precinct struct {
	component, level int
	patches          []patch
}

// divide returns a level's precincts, in the order of their packets, and takes what they cost from room.
func (l layout) divide(level int, room *int) (all []precinct) {
	size, span, bands := l.sizeAt(level), extent{15, 15}, []band{smooth}
	if len(l.precincts) > 0 {
		span = extent{int(l.precincts[level] & 15), int(l.precincts[level] >> 4)}
	}
	count := size.shrunk(span)
	if level > 0 { // whose bands are half as wide
		span, bands = extent{max(span[0]-1, 0), max(span[1]-1, 0)}, []band{across, down, diagonal}
	}
	for i := 0; i < count.area()*l.components && *room >= 0; i++ {
		p, place := precinct{component: i / count.area(), level: level}, i%count.area()
		if l.order == byLevelThenPlace {
			p.component, place = i%l.components, i/l.components
		}
		for _, of := range bands {
			var from, within, blocks extent
			for axis, n := range [2]int{place % count[0], place / count[0]} {
				whole := size[axis]
				if level > 0 {
					whole = (whole + 1 - int(of)>>axis&1) / 2
				}
				from[axis], blocks[axis] = n<<span[axis], min(l.blocks[axis], span[axis])
				within[axis] = max(min(1<<span[axis], whole-from[axis]), 0)
			}
			if *room -= max(within.shrunk(blocks).area(), 1); *room >= 0 {
				p.patches = append(p.patches, newPatch(of, from, within, blocks))
			}
		}
		all = append(all, p)
	}
	return all
}

func newPatch(of band, from, within, blocks extent) patch {
	count := within.shrunk(blocks)
	p := patch{of, count[0], make([]portion, count.area()), newTagTree(count), newTagTree(count)}
	for i := range p.portions {
		for axis, n := range [2]int{i % p.across, i / p.across} {
			p.portions[i].at[axis] = from[axis] + n<<blocks[axis]
			p.portions[i].size[axis] = min(1<<blocks[axis], within[axis]-n<<blocks[axis])
		}
	}
	return p
}

// inOrder yields the precinct and the layer of each packet.
func (l layout) inOrder(precincts []precinct) iter.Seq2[*precinct, int] {
	return func(yield func(*precinct, int) bool) {
		for len(precincts) > 0 {
			together := 1 // how many precincts go through the layers side by side
			for together < len(precincts) && (l.order == byLayer || l.order == byLevelThenLayer && precincts[together].level == precincts[0].level) {
				together++
			}
			for i := range together * l.layers {
				if !yield(&precincts[i%together], i/together) {
					return
				}
			}
			precincts = precincts[together:]
		}
	}
}

// readPackets returns the precincts up to a level. A stream that is cut short gives what it has, as in viewers.
func (l layout) readPackets(packets []byte, level int) (wanted []precinct, ok bool) {
	var all []precinct
	for at, room := 0, maxBlocks; at <= level || l.order == byLayer && at <= l.finest; at++ { // by layer, finer levels lie between
		if all = append(all, l.divide(at, &room)...); room < 0 {
			return nil, false
		} else if at <= level {
			wanted = all
		}
	}
	r := &bitReader{in: packets}
	for p, layer := range l.inOrder(all) {
		if p.readPacket(r, layer, p.level <= level); r.failed {
			return wanted, p.level > 0 || layer > 0
		}
	}
	return wanted, true
}

func (p *precinct) readPacket(r *bitReader, layer int, keep bool) {
	type share struct {
		to             *portion
		passes, length int
	}
	const startLength = 6
	r.skipMarker([]byte{0xff, 0x91}, startLength)
	var shares []share
	if hasData := r.read(1) == 1; hasData {
		for _, patch := range p.patches {
			for i := range patch.portions {
				if to := &patch.portions[i]; patch.includes(r, i, layer) {
					passes, length := to.readLengths(r)
					shares = append(shares, share{to, passes, length})
				}
			}
		}
	}
	if r.last == 0xff {
		r.take(1)
	}
	r.left, r.last = 0, 0
	r.skipMarker([]byte{0xff, 0x92}, 2)
	for _, s := range shares {
		if data := r.take(s.length); !r.failed {
			if s.to.passes += s.passes; keep {
				s.to.data = append(s.to.data, data...)
			}
		}
	}
}

// includes reads whether a packet has some of a block and, the first time, how many of its planes are empty.
func (p patch) includes(r *bitReader, i, layer int) bool {
	const mostPlanes = 40
	at, block := extent{i % p.across, i / p.across}, &p.portions[i]
	if block.passes > 0 {
		return r.read(1) == 1
	} else if p.firstLayer.read(r, at, layer+1) > layer {
		return false
	}
	block.zeroPlanes = p.zeroTree.read(r, at, mostPlanes)
	return true
}

func (p *portion) readLengths(r *bitReader) (passes, length int) {
	const mostBits = 30
	passes = 1
	for _, width := range passCodes {
		more := r.read(width)
		if passes += more; more < 1<<width-1 {
			break
		}
	}
	for !r.failed && r.read(1) == 1 {
		if p.longerLength++; p.longerLength > mostBits {
			r.failed = true
		}
	}
	return passes, r.read(min(leastLengthBits+p.longerLength+bits.Len(uint(passes))-1, mostBits))
}

// A tagTree codes a number for each block. Each tier above the first has the least of four below it.
type tagTree []tier

type tier struct {
	across int
	tags   []tag
}

type tag struct {
	atLeast int
	known   bool
}

func newTagTree(count extent) (t tagTree) {
	for ; len(t) == 0 || len(t[len(t)-1].tags) > 1; count = count.shrunk(extent{1, 1}) {
		t = append(t, tier{count[0], make([]tag, count.area())})
	}
	return t
}

// read returns a block's number, or the limit if it is no lower.
func (t tagTree) read(r *bitReader, at extent, limit int) (value int) {
	for height := len(t) - 1; height >= 0; height-- {
		tag := &t[height].tags[at[1]>>height*t[height].across+at[0]>>height]
		for tag.atLeast = max(tag.atLeast, value); !tag.known && tag.atLeast < limit; {
			if tag.known = r.read(1) == 1; !tag.known {
				tag.atLeast++
			}
		}
		value = tag.atLeast
	}
	return value
}

// A bitReader reads zeros, and notes its failure, beyond the end.
type bitReader struct {
	in     []byte
	last   byte
	left   int
	failed bool
}

func (r *bitReader) take(length int) (taken []byte) {
	r.failed = r.failed || length > len(r.in)
	length = min(length, len(r.in))
	taken, r.in = r.in[:length], r.in[length:]
	return taken
}

func (r *bitReader) skipMarker(marker []byte, length int) {
	if bytes.HasPrefix(r.in, marker) {
		r.take(length)
	}
}

func (r *bitReader) read(width int) (value int) {
	for range width {
		if r.left == 0 {
			r.left, r.last = bitsAfter(r.last), 0
			if next := r.take(1); len(next) == 1 {
				r.last = next[0]
			}
		}
		r.left--
		value = value<<1 | int(r.last>>r.left&1)
	}
	return value
}
