package server

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/region/session"
)

func (s *Server) assembleTeleports() {
	teleports := session.Teleports{Teleporter: s.Host, Guide: s.guide, Homes: s.Grid.Accounts}
	teleports.Route(s.router)
	caps.Home{Set: func(ctx context.Context, grant *caps.Grant) (at mgl32.Vec3, err error) {
		err = s.withSession(grant, func(viewer *session.Session) error {
			home, err := teleports.SetHome(ctx, viewer)
			at = home.Position
			viewer.Fail(err) // a viewer shows nothing of a capability's refusal
			return err
		})
		return at, err
	}}.Offer(s.caps)
}
