package terrain

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
)

// layerReader decodes by the format's definition and shares nothing with the encoder.
type layerReader struct {
	data []byte
	at   int
}

func (r *layerReader) read(count int) (value uint32) {
	for shift := 0; shift < count; shift += 8 {
		var b uint32
		for range min(8, count-shift) {
			b = b<<1 | uint32(r.data[r.at/8]>>(7-r.at%8)&1)
			r.at++
		}
		value |= b << shift
	}
	return value
}

func (r *layerReader) spectrum(wordBits int) (terms [16][16]float64) {
	for x, y, n := 0, 0, 0; n < 256; n++ {
		if r.read(1) == 1 {
			if r.read(1) == 0 {
				break
			}
			sign := 1 - 2*float64(r.read(1))
			terms[y][x] = sign * float64(r.read(wordBits)) * float64(1+2*(x+y))
		}
		along, across := &x, &y
		if (x+y)%2 == 1 {
			along, across = &y, &x
		}
		if *along == 15 {
			*across++
		} else {
			*along, *across = *along+1, max(*across-1, 0)
		}
	}
	return terms
}

func decodeLayer(data []byte) map[[2]int]Heights {
	var wave [16][16]float64
	for i := range 256 {
		wave[i/16][i%16] = math.Cos(float64((2*(i%16)+1)*(i/16)) * math.Pi / 32)
		wave[0][i%16] = 1 / math.Sqrt2
	}
	r, idBits := layerReader{data: data, at: 32}, map[byte]int{'L': 5, 'M': 16}[data[3]]
	patches := map[[2]int]Heights{}
	for head := r.read(8); head != 97; head = r.read(8) {
		offset, span, id := math.Float32frombits(r.read(32)), float64(r.read(16)), int(r.read(2*idBits))
		terms := r.spectrum(int(head&15) + 2)
		var heights Heights
		for i := range heights {
			var sum float64
			for f := range 256 {
				sum += terms[f/16][f%16] * wave[f/16][i/16] * wave[f%16][i%16]
			}
			heights[i] = offset + float32(sum/8*span/float64(int(4)<<(head>>4))+span/2)
		}
		patches[[2]int{id >> idBits, id & (1<<idBits - 1)}] = heights
	}
	return patches
}

func worstError(a, b *Heights) (worst float32) {
	for i := range a {
		worst = max(worst, a[i]-b[i], b[i]-a[i])
	}
	return worst
}

func TestLayersCarryTheIsland(t *testing.T) {
	for size, layerType := range map[uint32]uint8{256: 'L', 768: 'M'} {
		ground := Island(size, 3)
		var layer Layer
		for px := 0; px < ground.side; {
			layer.Reset(ground, 1000)
			first := px
			for px < ground.side && layer.Add(px, 1) {
				px++
			}
			data := layer.Bytes()
			got := decodeLayer(data)
			if len(data) > 1000 || layer.Type() != layerType || len(got) != px-first || px == first {
				t.Fatalf("%d bytes of type %c hold %d of %d patches", len(data), layer.Type(), len(got), px-first)
			}
			for at, heights := range got {
				if worst := worstError(&heights, ground.Patch(at[0], at[1])); worst > 0.15 {
					t.Errorf("patch %v of %d m is off by %v m", at, size, worst)
				}
			}
		}
	}
}

func TestAnyPatchFitsAndSurvives(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		spread := rapid.SampledFrom([]float32{0, 1, 50, MaxHeight - MinHeight}).Draw(t, "spread")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		cliff := rapid.IntRange(0, 255).Draw(t, "cliff")
		var heights Heights
		for i := range heights {
			heights[i] = MinHeight
			if i >= cliff {
				heights[i] += spread * max(random.Float32(), float32(cliff%2))
			}
		}
		ground := Island(512, 0)
		ground.SetPatch(31, 2, &heights)
		var layer Layer
		layer.Reset(ground, MaxLayerOfOnePatch)
		if !layer.Add(31, 2) {
			t.Fatal("the patch does not fit")
		}
		got := decodeLayer(layer.Bytes())[[2]int{31, 2}]
		if worst := worstError(&got, &heights); worst > min(spread, max(0.2, spread/50)) {
			t.Fatalf("off by %v m", worst)
		}
	})
}

func BenchmarkWakeLargestRegion(b *testing.B) {
	for b.Loop() {
		Island(4096, 1).Height(2048, 2048)
	}
}

func BenchmarkSendWholeRegion(b *testing.B) {
	ground, layer, total := Island(256, 1), Layer{}, 0
	for b.Loop() {
		total = 0
		for i := 0; i < 256; total += len(layer.Bytes()) {
			for layer.Reset(ground, 1100); i < 256 && layer.Add(i%16, i/16); {
				i++
			}
		}
	}
	b.ReportMetric(float64(total), "bytes")
}
