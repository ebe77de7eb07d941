package terrain

const (
	layerLand      = 'L'
	layerLargeLand = 'M' // for regions over 256 m
	layerStride    = 264 // viewers ignore it
	endOfPatches   = 97

	// MaxLayerOfOnePatch is the smallest limit, in bytes, within which any patch fits.
	MaxLayerOfOnePatch = 600
)

// A Layer packs patches into the Data of one LayerData message. The zero value is ready for Reset.
type Layer struct {
	terrain *Terrain
	limit   int
	bits    bitWriter
}

// Reset empties the layer, which may then grow to limitBytes.
func (l *Layer) Reset(t *Terrain, limitBytes int) {
	l.terrain, l.limit = t, limitBytes
	l.bits = bitWriter{bytes: l.bits.bytes[:0]}
	l.bits.layerHeader(l.Type())
}

func (w *bitWriter) layerHeader(kind uint8) {
	w.number(layerStride, 16)
	w.number(PatchSize, 8)
	w.number(uint32(kind), 8)
}

func (w *bitWriter) patch(code *patchCode, id uint32, idBits int) {
	w.stream(code.header[:], 8*len(code.header))
	w.number(id, idBits)
	w.stream(code.terms.bytes, code.terms.length)
}

// Type is the message's LayerID.Type.
func (l *Layer) Type() uint8 {
	if l.terrain.Size() > 256 {
		return layerLargeLand
	}
	return layerLand
}

// Add appends a patch, or reports that it does not fit.
func (l *Layer) Add(px, py int) bool {
	shape := l.terrain.shapeOf(px, py)
	if shape.code == nil {
		shape.code = encodePatch(shape.heights)
	}
	idBits := 10
	if l.Type() == layerLargeLand {
		idBits = 32
	}
	code := shape.code
	if l.bits.length+8*len(code.header)+idBits+code.terms.length+8 > 8*l.limit {
		return false
	}
	l.bits.patch(code, uint32(px<<(idBits/2)|py), idBits)
	return true
}

// Bytes ends the layer and returns it. The bytes are valid until Reset, which must come next.
func (l *Layer) Bytes() []byte {
	l.bits.number(endOfPatches, 8)
	return l.bits.bytes
}

// A bitWriter fills each byte from its highest bit.
type bitWriter struct {
	bytes  []byte
	length int // bits
}

// put writes the low count bits of b; count is from 1 to 8.
func (w *bitWriter) put(b byte, count int) {
	b <<= 8 - count
	used := w.length % 8
	if used > 0 {
		w.bytes[len(w.bytes)-1] |= b >> used
	}
	if used == 0 || used+count > 8 {
		w.bytes = append(w.bytes, b<<((8-used)%8))
	}
	w.length += count
}

// number writes a value as viewers read one: by bytes, the lowest first.
func (w *bitWriter) number(value uint32, count int) {
	for ; count > 0; count, value = count-8, value>>8 {
		w.put(byte(value), min(count, 8))
	}
}

// stream writes the first count bits of another writer's bytes.
func (w *bitWriter) stream(bytes []byte, count int) {
	for _, b := range bytes[:count/8] {
		w.put(b, 8)
	}
	if rest := count % 8; rest > 0 {
		w.put(bytes[count/8]>>(8-rest), rest)
	}
}
