package stdlib

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineOpenSimMaths(l library) {
	l.Bool("osApproxEquals", func(c call) bool {
		margin := float32(1e-6)
		if c.Count() > 2 {
			margin = mgl32.Abs(c.Float(2))
		}
		a, b := partsOf(c, 0), partsOf(c, 1)
		apart := a.Sub(b)
		return !slices.ContainsFunc(apart[:], func(by float32) bool { return mgl32.Abs(by) > margin })
	})
	l.Int("osIsNotValidNumber", func(c call) int32 {
		n := float64(c.Float(0))
		return int32(1 + slices.Index([]bool{math.IsNaN(n), math.IsInf(n, -1), math.IsInf(n, 1)}, true))
	})
	l.Rotation("osSlerp", func(c call) mgl32.Quat {
		from, to := partsOf(c, 0), partsOf(c, 1)
		if from.Dot(to) < 0 {
			to = to.Mul(-1)
		}
		return slerp(from, to, mgl32.Clamp(c.Float(2), 0, 1)).Normalize().Quat()
	})
	l.Vector("osSlerp", func(c call) mgl32.Vec3 {
		return slerp(partsOf(c, 0), partsOf(c, 1), mgl32.Clamp(c.Float(2), 0, 1)).Vec3()
	})
}

// partsOf reads a float, a vector or a rotation.
func partsOf(c call, i int) mgl32.Vec4 {
	switch c.Type(i) {
	case lsl.TypeVector:
		return c.Vector(i).Vec4(0)
	case lsl.TypeRotation:
		return c.Rotation(i).V.Vec4(c.Rotation(i).W)
	}
	return mgl32.Vec4{c.Float(i)}
}

// slerp goes a share of the way along the arc between two directions.
func slerp(from, to mgl32.Vec4, share float32) mgl32.Vec4 {
	angle := math.Acos(float64(mgl32.Clamp(from.Dot(to), -1, 1)))
	weight := func(share float32) float32 {
		if math.Sin(angle) < 1e-3 {
			return share
		}
		return float32(math.Sin(angle*float64(share)) / math.Sin(angle))
	}
	return from.Mul(weight(1 - share)).Add(to.Mul(weight(share)))
}
