package caps

import (
	"context"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// exchangeMedia takes a prim's media if the verb is UPDATE, and answers with what it then has.
func (o Objects) exchangeMedia(ctx context.Context, g *Grant, request llsd.Map) (llsd.Value, error) {
	reply := llsd.Map{"object_id": llsd.UUID(request.UUID("object_id"))}
	return reply, o.inRegion(ctx, g, func(tx *region.Tx) error {
		p := tx.Prim(request.UUID("object_id"))
		if !p.ShowsTo(g.Agent.ID) { // viewers ask unbidden, so this is no news for the user
			reply["error"] = llsd.Map{"message": llsd.String(region.ErrNoObject)}
			return nil
		}
		if request.Text("verb") == "UPDATE" {
			if err := region.MayModify(tx.Actor(g.Agent.ID), p.Object); err != nil {
				return err
			}
			if err := tx.SetMedia(p, prim.ReadMedia(request.Array("object_media_data")), g.Agent.ID); err != nil {
				return err
			}
		}
		media := p.Media()
		reply["object_media_data"], reply["object_media_version"] = media.List(), llsd.String(p.Details().MediaURL)
		return nil
	})
}

// navigate refuses with the code on which a viewer goes back to the page that the others see. A
// page may redirect by itself, so the user gets no notice.
func (o Objects) navigate(ctx context.Context, g *Grant, request llsd.Map) (llsd.Value, error) {
	const denied = 8002
	reply := llsd.Map{}
	return reply, o.inRegion(ctx, g, func(tx *region.Tx) error {
		err := error(region.ErrNoObject)
		if p := tx.Prim(request.UUID("object_id")); p.ShowsTo(g.Agent.ID) {
			err = tx.Navigate(g.Agent.ID, p, int(request.Int("texture_index")), request.Text("current_url"))
		}
		if err != nil {
			reply["error"] = llsd.Map{"code": llsd.Integer(denied), "message": llsd.String(g.count(err))}
		}
		return nil
	})
}
