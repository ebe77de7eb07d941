package torus

import (
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
)

var side = new(big.Int).Lsh(big.NewInt(1), 128)

// coords are mostly on a small lattice or a unit or two off it, where floating point cannot decide.
var coords = rapid.Custom(func(t *rapid.T) Coord {
	if rapid.IntRange(0, 9).Draw(t, "kind") == 0 {
		return Coord{rapid.Uint64().Draw(t, "hi"), rapid.Uint64().Draw(t, "lo")}
	}
	onCell := Coord{Hi: uint64(rapid.Int64Range(-3, 3).Draw(t, "cell")) << cellShift}
	return onCell.plus(coordOf(rapid.SampledFrom([]float64{0, 0, 0, 1, -1, 2}).Draw(t, "off")))
})

var points = rapid.Custom(func(t *rapid.T) Point { return Point{coords.Draw(t, "x"), coords.Draw(t, "y")} })

// shortest is the signed way from one coordinate to another, worked without the package's arithmetic.
func shortest(from, to Coord) *big.Int {
	whole := func(c Coord) *big.Int {
		n := new(big.Int).SetUint64(c.Hi)
		return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(c.Lo))
	}
	way := new(big.Int).Sub(whole(to), whole(from))
	if way.Mod(way, side); way.BitLen() == 128 {
		way.Sub(way, side)
	}
	return way
}

func times(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }
func plus(a, b *big.Int) *big.Int  { return new(big.Int).Add(a, b) }
func minus(a, b *big.Int) *big.Int { return new(big.Int).Sub(a, b) }

func TestPredicatesAreExact(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		for range 20 {
			origin := points.Draw(t, "origin")
			var ways [3]Vector
			var x, y, square [3]*big.Int
			for i := range ways {
				p := points.Draw(t, "point")
				ways[i], x[i], y[i] = origin.To(p), shortest(origin.X, p.X), shortest(origin.Y, p.Y)
				square[i] = plus(times(x[i], x[i]), times(y[i], y[i]))
			}
			area := func(i, j int) *big.Int { return minus(times(x[i], y[j]), times(y[i], x[j])) }
			if got, want := Turn(&ways[0], &ways[1]), area(0, 1).Sign(); got != want {
				t.Fatalf("Turn is %d, want %d", got, want)
			}
			if got, want := CompareLengths(&ways[0], &ways[1]), square[0].Cmp(square[1]); got != want {
				t.Fatalf("CompareLengths is %d, want %d", got, want)
			}
			lifted := plus(plus(times(square[0], area(1, 2)), times(square[1], area(2, 0))), times(square[2], area(0, 1)))
			if got, want := InCircle(&ways[0], &ways[1], &ways[2]), -lifted.Sign(); got != want {
				t.Fatalf("InCircle is %d, want %d", got, want)
			}
			cells := rapid.Int64Range(0, 5).Draw(t, "radius")
			limit := new(big.Int).Lsh(big.NewInt(cells*cells), 224)
			if got, want := ways[0].Within(float64(cells)*Cell), square[0].Cmp(limit) <= 0; got != want {
				t.Fatalf("Within is %v, want %v", got, want)
			}
		}
	})
}

func TestTheShortestWayWraps(t *testing.T) {
	if way := AtCell(65535, 1).To(AtCell(2, 65533)); way.X != 3*Cell || way.Y != -4*Cell || way.Length() != 5*Cell {
		t.Errorf("%v", way)
	}
	if x, y := AtCell(0, 65535).Shift(-1, Cell).Cell(); x != 65535 || y != 0 {
		t.Error(x, y)
	}
}

func TestRing(t *testing.T) {
	for name, c := range map[string]struct {
		cells  [][2]int
		ring   []int
		closed bool
	}{
		"alone":                     {},
		"on the origin":             {cells: [][2]int{{0, 0}}},
		"a row":                     {cells: [][2]int{{2, 0}, {1, 0}, {-3, 0}, {-4, 0}}, ring: []int{1, 2}},
		"a lattice has no diagonal": {cells: [][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {2, 0}}, ring: []int{0, 2, 4, 5}, closed: true},
		"an edge is half a turn":    {cells: [][2]int{{0, 1}, {-1, 0}, {1, 0}}, ring: []int{2, 0, 1}},
		"a far one closes it":       {cells: [][2]int{{1, 0}, {0, 1}, {-900, -900}}, ring: []int{0, 1, 2}, closed: true},
	} {
		var ways []Vector
		for _, cell := range c.cells {
			ways = append(ways, Point{}.To(AtCell(uint16(cell[0]), uint16(cell[1]))))
		}
		if ring, closed := Ring(nil, ways); !slices.Equal(ring, c.ring) || closed != c.closed {
			t.Errorf("%s: %v %v, want %v %v", name, ring, closed, c.ring, c.closed)
		}
	}
}

// Greedy routing rests on this: if anyone is nearer to a target than we are, one of the ring is.
func TestTheRingLeadsTowardsAnyone(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		near := rapid.Custom(func(t *rapid.T) Point {
			return AtCell(uint16(rapid.IntRange(-4, 4).Draw(t, "x")), uint16(rapid.IntRange(-4, 4).Draw(t, "y")))
		})
		others, target := rapid.SliceOfN(near, 1, 20).Draw(t, "others"), near.Draw(t, "target")
		ways := make([]Vector, len(others))
		for i, p := range others {
			ways[i] = Point{}.To(p)
		}
		ring, _ := Ring(nil, ways)
		isNearer := func(p Point) bool { return Distance(p, target) < Distance(Point{}, target) }
		if slices.ContainsFunc(others, isNearer) && !slices.ContainsFunc(ring, func(i int) bool { return isNearer(others[i]) }) {
			t.Fatalf("the ring %v is a dead end", ring)
		}
	})
}
