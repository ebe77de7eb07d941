package opensim

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/dustin/go-humanize/english"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/terrain"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

// The forms of stored ground, by the column Revision. Any other number is the oldest form.
const (
	floatGround  = 22
	packedGround = 23
	shortGround  = 27
)

var errGround = errors.New("its ground is damaged")

// readGround returns nothing if there is none to use, which leaves the region as a new one is.
func (s *site) readGround(ctx context.Context) ([]terrain.Edit, error) {
	const unstoredHeight = 21 // as OpenSimulator fills a region that has grown
	r, err := s.simulator.one(ctx, "terrain", "WHERE RegionUUID = ? ORDER BY Revision DESC", s.key)
	if err != nil {
		return nil, err
	}
	stored, flaw := decodeGround(r.integer("revision"), r.bytes("heightfield"))
	if flaw != nil {
		s.note("Regions whose ground is missing or damaged, and is now an island", "%q", s.info.Name)
	}
	if stored.Side == 0 {
		return nil, nil
	}
	side := int(s.info.Size)
	ground := heightmap.Map{Side: side, Heights: make([]float32, side*side)}
	for i := range ground.Heights {
		ground.Heights[i] = unstoredHeight
	}
	if levelled := s.frame().LayGround(stored, ground); levelled > 0 {
		s.note("Ground that was too high or too low, and is levelled", "%s of %q", english.Plural(levelled, "square metre", ""), s.info.Name)
	}
	return ground.Patches(side)
}

// decodeGround returns the largest square, as OpenSimulator runs it.
func decodeGround(form int64, data []byte) (heightmap.Map, error) {
	le := binary.LittleEndian
	width, depth, size := atlas.CellSize, atlas.CellSize, 8
	height := func(x, y int) float32 { return float32(math.Float64frombits(le.Uint64(data[8*(x*depth+y):]))) }
	switch {
	case form == packedGround:
		unpacker, err := gzip.NewReader(bytes.NewReader(data))
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(unpacker, 8+4*atlas.MaxSize*atlas.MaxSize))
		}
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) { // OpenSimulator never ends the stream
			return heightmap.Map{}, errGround
		}
		return decodeGround(floatGround, data)
	case form == floatGround && len(data) >= 8:
		width, depth, size, data = int(le.Uint32(data)), int(le.Uint32(data[4:])), 4, data[8:]
		height = func(x, y int) float32 { return math.Float32frombits(le.Uint32(data[4*(y*width+x):])) }
	case form == shortGround && len(data) >= 16:
		factor := float32(le.Uint32(data[12:]))
		width, depth, size, data = int(le.Uint32(data[4:])), int(le.Uint32(data[8:])), 2, data[16:]
		height = func(x, y int) float32 { return float32(int16(le.Uint16(data[2*(y*width+x):]))) / factor }
	}
	if min(width, depth) <= 0 || max(width, depth) > atlas.MaxSize || len(data) < width*depth*size {
		return heightmap.Map{}, errGround
	}
	m := heightmap.Map{Side: min(width, depth)}
	m.Heights = make([]float32, m.Side*m.Side)
	for i := range m.Heights {
		if h := height(i%m.Side, i/m.Side); !math.IsNaN(float64(h)) {
			m.Heights[i] = h
		}
	}
	return m, nil
}
