package caps

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region/land"
)

// Land offers what the viewer's land and estate windows do over HTTP.
type Land struct {
	Lands Lands
	Atlas *atlas.Directory
	// SetOptions changes a parcel, and itself tells the user how that went.
	SetOptions func(ctx context.Context, g *Grant, parcel int32, edit func(*land.Options)) error
}

// Offer adds ParcelPropertiesUpdate, RemoteParcelRequest and EstateAccess.
func (l Land) Offer(s *Server) {
	s.Offer("ParcelPropertiesUpdate", LLSD(l.updateParcel))
	s.Offer("RemoteParcelRequest", LLSD(l.findParcel))
	s.Offer("EstateAccess", LLSD(l.listAccess))
}

func (l Land) updateParcel(ctx context.Context, g *Grant, r llsd.Map) (llsd.Value, error) {
	return llsd.Map{}, l.SetOptions(ctx, g, r.Int("local_id"), func(o *land.Options) {
		*o = land.Options{
			Name: r.Text("name"), Description: r.Text("description"), Flags: land.ParcelFlags(r.U32("parcel_flags")),
			Category: uint8(r.Int("category")), Snapshot: r.UUID("snapshot_id"), Price: r.Int("sale_price"), Buyer: r.UUID("auth_buyer_id"),
			Group:    r.UUID("group_id"),
			MusicURL: r.Text("music_url"), HidesMedia: r.Bool("obscure_moap"),
			Media: land.Media{
				URL: r.Text("media_url"), Type: r.Text("media_type"), Description: r.Text("media_desc"), Texture: r.UUID("media_id"),
				Width: r.Int("media_width"), Height: r.Int("media_height"), AutoScale: r.Bool("auto_scale"), Loop: r.Bool("media_loop"),
			},
			Landing: land.Landing(r.Int("landing_type")), Point: r.Array("user_location").Vector(), LookAt: r.Array("user_look_at").Vector(),
		}
	})
}

// findParcel takes a point in a region, or in the cell of a handle, which may lie inside a large one.
func (l Land) findParcel(ctx context.Context, g *Grant, r llsd.Map) (_ llsd.Value, err error) {
	var in atlas.Region
	at, id, handle := r.Array("location").Vector(), r.UUID("region_id"), atlas.Handle(r.U64("region_handle"))
	if id != uuid.Nil || handle == 0 {
		in, err = l.Atlas.ByID(ctx, cmp.Or(id, g.Region))
	} else if in, err = l.Atlas.At(ctx, handle.Cell()); max(at[0], at[1]) < atlas.CellSize {
		at = at.Sub(handle.Cell().OffsetOf(in))
	}
	if errors.Is(err, atlas.ErrNotFound) {
		return nil, agent.Refusal("That place is not on this grid.")
	}
	return llsd.Map{"parcel_id": llsd.UUID(land.PlaceID(in, at))}, err
}

func (l Land) listAccess(ctx context.Context, g *Grant, _ llsd.Map) (llsd.Value, error) {
	current, err := l.Lands.Land(ctx, g.Region)
	if err != nil {
		return nil, err
	} else if !current.Manages(g.Agent.Identity) {
		return nil, land.ErrNotManager
	}
	var allowed, groups, banned, managers llsd.Array
	for _, id := range current.Estate.Groups {
		groups = append(groups, llsd.Map{"id": llsd.UUID(id)})
	}
	for _, id := range current.Estate.Allowed {
		allowed = append(allowed, llsd.Map{"id": llsd.UUID(id)})
	}
	for _, ban := range current.Estate.Banned {
		banned = append(banned, llsd.Map{
			"id": llsd.UUID(ban.Agent), "banning_id": llsd.UUID(ban.By), "ban_date": llsd.String(time.Unix(ban.At, 0).UTC().Format(time.DateTime)),
		})
	}
	for _, id := range current.Estate.Managers {
		managers = append(managers, llsd.Map{"agent_id": llsd.UUID(id)})
	}
	return llsd.Map{"AllowedAgents": allowed, "AllowedGroups": groups, "BannedAgents": banned, "Managers": managers}, nil
}
