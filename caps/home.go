package caps

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/llsd"
)

// Home is "Set Home to Here". Only this form of it, not the message, moves the house on a viewer's map.
type Home struct {
	// Set returns the home's position in the grant's region.
	Set func(ctx context.Context, g *Grant) (mgl32.Vec3, error)
}

// Offer adds HomeLocation.
func (h Home) Offer(s *Server) {
	s.Offer("HomeLocation", LLSD(func(ctx context.Context, g *Grant, _ llsd.Map) (llsd.Value, error) {
		at, err := h.Set(ctx, g)
		position := llsd.Map{"X": llsd.Real(at[0]), "Y": llsd.Real(at[1]), "Z": llsd.Real(at[2])}
		return llsd.Map{"success": llsd.String("true"), "HomeLocation": llsd.Map{"LocationPos": position}}, err
	}))
}
