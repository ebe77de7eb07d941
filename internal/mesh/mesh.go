// Package mesh reads mesh assets: a binary LLSD header that lists named
// sections, each of which is binary LLSD under zlib. It also reads the surfaces of sculpts.
package mesh

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/llsd"
)

const (
	// MaxSection is the most bytes that one section may unpack to. Eight faces
	// of 65,536 rigged vertices, a viewer's most, take about 22 MB.
	MaxSection = 32 << 20
	// MaxFaces is the most faces, or materials, of one mesh.
	MaxFaces = 8
	// maxVersion is the newest format that viewers read.
	maxVersion = 999
)

// levels are the sections that are drawn, finest first.
var levels = [...]string{"high_lod", "medium_lod", "low_lod", "lowest_lod"}

// Summary describes a mesh at its finest level of detail.
type Summary struct{ Faces, Triangles int }

// Check reads every section of a mesh and says what is wrong, if anything.
func Check(data []byte) (Summary, error) {
	a, err := open(data)
	if err != nil {
		return Summary{}, err
	}
	var finest Summary
	for _, name := range levels {
		faces, err := a.faces(name)
		if err != nil {
			return Summary{}, err
		}
		if finest.Faces == 0 {
			finest = Summary{len(faces), countTriangles(faces)}
		}
	}
	if finest.Triangles == 0 {
		return Summary{}, errors.New("the mesh has no triangles to draw")
	}
	if _, err := a.section("skin"); err != nil {
		return Summary{}, err
	}
	_, err = a.collision()
	return finest, err
}

// Collision is the physics shape of a mesh, within the unit cube. A mesh that
// brings neither Hulls nor Triangles collides as its Hull.
type Collision struct {
	Hull      []mgl32.Vec3   // points whose convex hull wraps the mesh
	Hulls     [][]mgl32.Vec3 // a decomposition into convex pieces
	Triangles []mgl32.Vec3   // three corners each
}

// ReadCollision unpacks the physics shape. If the mesh has no Hull, the
// vertices of its coarsest level stand in.
func ReadCollision(data []byte) (Collision, error) {
	a, err := open(data)
	if err != nil {
		return Collision{}, err
	}
	c, err := a.collision()
	for i := len(levels) - 1; i >= 0 && err == nil && len(c.Hull) == 0; i-- {
		var faces []face
		faces, err = a.faces(levels[i])
		for _, f := range faces {
			c.Hull = append(c.Hull, f.domain.points(f.positions)...)
		}
	}
	return c, err
}

type asset struct {
	header llsd.Map
	body   []byte
}

func open(data []byte) (asset, error) {
	data = bytes.TrimPrefix(data, []byte("<? LLSD/Binary ?>\n"))
	header, size, err := llsd.ParseBinary(data)
	if err != nil {
		return asset{}, fmt.Errorf("the mesh's header: %w", err)
	}
	a := asset{llsd.AsMap(header), data[size:]}
	if version := a.header.Int("version"); version > maxVersion {
		return asset{}, fmt.Errorf("the mesh's version, %d, is unknown", version)
	}
	return a, nil
}

// section returns nil for one that the mesh does not have.
func (a asset) section(name string) (llsd.Value, error) {
	entry := a.header.Map(name)
	offset, size := int(entry.Int("offset")), int(entry.Int("size"))
	if size <= 0 || offset < 0 {
		return nil, nil
	}
	if size > len(a.body)-offset {
		return nil, fmt.Errorf("the mesh ends before its %s does", name)
	}
	value, err := llsd.Unzip(a.body[offset:offset+size], MaxSection>>20)
	if err != nil {
		return nil, fmt.Errorf("the mesh's %s: %w", name, err)
	}
	return value, nil
}
