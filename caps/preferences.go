package caps

import (
	"context"
	"fmt"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
)

// Preferences takes the settings of a viewer that the world must know.
type Preferences struct {
	SetHoverHeight    func(ctx context.Context, g *Grant, metres float32) error
	SetObjectDefaults func(g *Grant, masks permission.Masks) error
	SetLanguage       func(ctx context.Context, g *Grant, language string) error
}

// Offer adds the capabilities.
func (p Preferences) Offer(s *Server) {
	s.Offer("AgentPreferences", LLSD(p.set))
	s.Offer("UpdateAgentLanguage", LLSD(p.setLanguage))
	// The viewer itself keeps to its user's maturity rating, but after a change it starts no teleport until this agrees.
	s.Offer("UpdateAgentInformation", LLSD(func(_ context.Context, _ *Grant, request llsd.Map) (llsd.Value, error) { return request, nil }))
}

func (p Preferences) setLanguage(ctx context.Context, g *Grant, request llsd.Map) (llsd.Value, error) {
	var shared string
	if request.Bool("language_is_public") {
		shared = fmt.Sprintf("%.16s", request.Text("language"))
	}
	return llsd.Map{}, p.SetLanguage(ctx, g, shared)
}

func (p Preferences) set(ctx context.Context, g *Grant, request llsd.Map) (_ llsd.Value, err error) {
	if masks := request.Map("default_object_perm_masks"); masks != nil {
		mask := func(key string) permission.Mask { return permission.Mask(masks.U32(key)) }
		err = p.SetObjectDefaults(g, permission.Masks{Group: mask("Group"), Everyone: mask("Everyone"), Next: mask("NextOwner")})
	}
	if err == nil && request.Has("hover_height") {
		err = p.SetHoverHeight(ctx, g, float32(request.Real("hover_height")))
	}
	return request, err
}
