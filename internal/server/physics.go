package server

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
	"github.com/skerry-grid/skerry/region/session"
)

// addPhysics plugs in what moving objects need from outside their region.
func (s *Server) addPhysics() {
	s.caps.Offer("GetObjectPhysicsData", caps.LLSD(s.physicsData))
	s.router.OnRegion = append(s.router.OnRegion, func(tx *region.Tx, _ *session.Hub) {
		tx.Events().ObjectCrossing.Listen(s.convey)
		tx.Events().Frozen.Listen(s.reportFrozen())
	})
}

func (s *Server) physicsData(ctx context.Context, grant *caps.Grant, request llsd.Map) (reply llsd.Value, err error) {
	var ids []uuid.UUID
	for _, id := range request.Array("object_ids") {
		ids = append(ids, llsd.AsUUID(id))
	}
	err = s.withSession(grant, func(viewer *session.Session) error {
		return viewer.Region().Call(ctx, func(tx *region.Tx) error {
			reply = viewer.PhysicsData(tx, ids)
			return nil
		})
	})
	return reply, err
}

func (s *Server) convey(tx *region.Tx, crossing region.ObjectCrossing) {
	from := tx.Region()
	contain.Go(func() { s.Host.Convey(s.life, from, crossing) })
}

func (s *Server) readMesh(ctx context.Context, id uuid.UUID) ([]byte, error) {
	mesh, err := s.Grid.Assets.Get(ctx, id)
	return mesh.Data, err
}

// reportFrozen names one object for each owner and second, since a whole heap freezes at once. An
// owner who is elsewhere gets a message, but only one an hour, which leaves room for others'.
func (s *Server) reportFrozen() func(*region.Tx, *prim.Object) {
	told, written := map[uuid.UUID]time.Time{}, map[uuid.UUID]time.Time{}
	return func(tx *region.Tx, o *prim.Object) {
		owner, name := o.Owner(), o.Root().Name
		if tx.Now().Sub(told[owner]) < time.Second {
			return
		}
		told[owner] = tx.Now()
		slog.Warn("an object was frozen to keep physics within its budget", "region", tx.Info().Name, "object", o.ID(), "owner", owner)
		text := fmt.Sprintf("Your object %q at %s (%.0f, %.0f, %.0f) was too much work for physics. It is no longer physical, nor is any that it is heaped with.",
			name, tx.Info().Name, o.Position[0], o.Position[1], o.Position[2])
		if viewer := s.Host.Session(owner); viewer != nil {
			viewer.Alert(text)
		} else if tx.Now().Sub(written[owner]) >= time.Hour {
			written[owner] = tx.Now()
			message := session.ObjectMessage(world.Speaker{ID: o.ID(), Name: name, Position: o.Position}, tx.Info(), owner, text)
			contain.Go(func() { s.post.SendFromObject(s.life, owner, message) })
		}
	}
}
