package physics

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
)

func TestAMeshOfTooManyTrianglesCollidesAsItsHull(t *testing.T) {
	var corners []mgl32.Vec3
	for i := range 32768 + 1 {
		at := mgl32.Vec3{float32(i % 32), float32(i / 32 % 32), float32(i / 1024)}
		corners = append(corners, at, at.Add(mgl32.Vec3{0.5, 0, 0}), at.Add(mgl32.Vec3{0, 0.5, 0}))
	}
	if at, past := NewSurface(corners[3:]), NewSurface(corners); !at.surface || past.surface || len(past.pieces) != 1 {
		t.Errorf("%d pieces at the limit, and %d past it", len(at.pieces), len(past.pieces))
	}
}
