package mesh

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
)

var corners = []mgl32.Vec3{{-0.5, -0.5, -0.5}, {0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}

func withFace(key string, value llsd.Value) []byte {
	face := meshtest.Face(corners...)
	face[key] = value
	return meshtest.Asset(llsd.Map{"high_lod": llsd.Array{face}})
}

func withSection(name string, value llsd.Value) []byte {
	return meshtest.Asset(llsd.Map{"high_lod": llsd.Array{meshtest.Face(corners...)}, name: value})
}

func TestPhysicsShapesAreRead(t *testing.T) {
	if summary, err := Check(meshtest.Ramp()); err != nil || summary != (Summary{1, 2}) {
		t.Errorf("Check = %v, %v", summary, err)
	}
	if c, err := ReadCollision(meshtest.Ramp()); err != nil || len(c.Triangles) != 6 || len(c.Hull) != 4 || c.Triangles[2] != corners[2] {
		t.Errorf("triangles: %v, %v", c, err)
	}
	c, err := ReadCollision(withSection("physics_convex", llsd.Map{
		"HullList": llsd.Binary{0, 3}, "Positions": append(make(llsd.Binary, 256*6), meshtest.Points(corners...)...),
	}))
	if err != nil || len(c.Hulls) != 2 || len(c.Hulls[0]) != 256 || !slices.Equal(c.Hulls[1], corners) || !slices.Equal(c.Hull, corners) {
		t.Errorf("hulls: %v, %v", c, err)
	}
}

func TestAShapeOfTooManyTrianglesIsItsHull(t *testing.T) {
	for triangles, want := range map[int]int{262_144: 262_144, 262_145: 0} {
		face := meshtest.Face(corners...)
		face["TriangleList"] = make(llsd.Binary, triangles*triangleSize)
		if c, err := ReadCollision(withSection("physics_mesh", llsd.Array{face})); err != nil || len(c.Triangles) != 3*want || len(c.Hull) == 0 {
			t.Errorf("of %d triangles, %d are read: %v", triangles, len(c.Triangles)/3, err)
		}
	}
}

func TestBrokenMeshesAreRefusedWithTheCause(t *testing.T) {
	ramp := meshtest.Ramp()
	for cause, data := range map[string][]byte{
		"header":          []byte("solid cube"),
		"ends before":     ramp[:len(ramp)-1],
		"checksum":        append(slices.Clone(ramp[:len(ramp)-1]), ^ramp[len(ramp)-1]),
		"no triangles":    withFace("NoGeometry", llsd.Boolean(true)),
		"vertex 3 of 3":   withFace("TriangleList", llsd.Binary{0, 0, 1, 0, 3, 0}),
		"fewer normals":   withFace("Normal", llsd.Binary{1, 2}),
		"not finite":      withFace("PositionDomain", llsd.Map{"Min": llsd.Reals(float32(math.NaN()), 0, 0)}),
		"9 faces":         withSection("low_lod", make(llsd.Array, 9)),
		"more points":     withSection("physics_convex", llsd.Map{"HullList": llsd.Binary{4}}),
		"more than 32 MB": withSection("skin", make(llsd.Binary, MaxSection)),
	} {
		if _, err := Check(data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestMeshesFromViewers(t *testing.T) {
	samples := os.Getenv("SKERRY_SAMPLES")
	if samples == "" {
		t.Skip("SKERRY_SAMPLES is not set")
	}
	paths, _ := filepath.Glob(filepath.Join(samples, "mesh", "*.llmesh"))
	if len(paths) == 0 {
		t.Fatal("no meshes among the samples")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Check(data); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		if c, err := ReadCollision(data); err != nil || len(c.Hull) < 4 {
			t.Errorf("%s: hull of %d points, %v", path, len(c.Hull), err)
		}
	}
}

// The second argument is a section before packing, which random changes to a
// whole asset would never reach through the checksum.
func FuzzMesh(f *testing.F) {
	f.Add(meshtest.Ramp(), llsd.AppendBinary(nil, llsd.Array{meshtest.Face(corners...)}))
	f.Add([]byte{}, llsd.AppendBinary(nil, llsd.Map{"HullList": llsd.Binary{3}, "Positions": meshtest.Points(corners...)}))
	f.Fuzz(func(t *testing.T, whole, section []byte) {
		value, _, _ := llsd.ParseBinary(section)
		for _, data := range [][]byte{whole, withSection("physics_mesh", value), withSection("physics_convex", value)} {
			_, checked := Check(data)
			c, err := ReadCollision(data)
			if checked == nil && (err != nil || len(c.Hull) == 0 || len(c.Triangles)%3 != 0) {
				t.Errorf("a mesh that passed has collision %v, %v", c, err)
			}
		}
	})
}
