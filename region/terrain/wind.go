package terrain

import "github.com/go-gl/mathgl/mgl32"

// LayerWind is the LayerID.Type of a WindLayer.
const LayerWind = '7'

// WindLayer is the Data of a LayerData message for a wind that is the same all over a region: a
// level patch for each of its parts.
func WindLayer(wind mgl32.Vec2) []byte {
	const idBits = 10
	var w bitWriter
	w.layerHeader(LayerWind)
	for _, speed := range wind {
		w.patch(encodePatch(Level(speed)), 0, idBits)
	}
	w.number(endOfPatches, 8)
	return w.bytes
}
