// Package scripting joins the scripts of regions to the rest of a grid: its people, inventories,
// storage and web port. It also wakes the regions that their timers and URLs need.
package scripting

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/group/desk"
	"github.com/skerry-grid/skerry/internal/host"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/social"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/internal/worldmap"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
	"github.com/skerry-grid/skerry/region/session"
)

// Grid is world.Grid.
type Grid struct {
	*grid.Grid
	Building *building.Service
	Host     *host.Host
	Post     *social.Post
	Guide    *travel.Guide
	Desk     *desk.Desk
	Friends  *social.Friends
	Map      *worldmap.Map
	Easel    *drawing.Easel
	// Made counts the materials and drawings of each owner's scripts, apart from that person's uploads.
	Made   *upload.Allowance
	Secret []byte
	// Abroad finds a region by a name that has another grid's address in it.
	Abroad func(ctx context.Context, typed string) (atlas.Region, error)
}

// Secret returns the key that seals permissions, which it makes on first use.
func Secret(ctx context.Context, db *store.DB) (secret []byte, err error) {
	err = db.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO script_secret (id, secret) VALUES (1, $1) ON CONFLICT (id) DO NOTHING`, []byte(rand.Text())); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `SELECT secret FROM script_secret`).Scan(&secret)
	})
	return secret, err
}

func (g Grid) Rez(ctx context.Context, r *region.Region, from world.Speaker, item uuid.UUID, place func(*region.Tx, []*prim.Object) error) error {
	return g.Building.RezContents(ctx, r, from.Owner, from.ID, item, place)
}

func (g Grid) Give(ctx context.Context, r *region.Region, from world.Speaker, items []uuid.UUID, to uuid.UUID, folder string) error {
	if err := g.Post.Expect(ctx, from.Owner, session.ObjectMessage(from, r.Info(), to, "")); err != nil {
		return err
	}
	offer, err := g.Building.Offer(ctx, r, inventory.Offer{RecipientID: to, GiverID: from.Owner, GiverName: from.Name}, from.ID, items, folder)
	if recipient := g.Host.Session(to); err == nil && recipient != nil {
		recipient.SendObjectOffer(g.Inventory, from, r.Info(), offer)
	} else if err == nil {
		g.Post.ShowGift(ctx, session.GiftNotice{Gift: inventory.Gift{Offer: offer}, Dialog: session.DialogGift})
	}
	return err
}

func (g Grid) PutNew(ctx context.Context, r *region.Region, primID uuid.UUID, made asset.Asset) error {
	if _, err := g.Uploads.Draft(made.CreatorID, made.ID, made.Type, made.Data); err != nil { // which counts against their allowance
		return err
	}
	item := inventory.NewItem(made.CreatorID, made.Type, made.ID, inventory.CleanText(made.Name))
	item.Permissions = item.Permissions.Grant(permission.ToNext, permission.Full)
	return g.Building.PutNew(ctx, r, primID, item, made.Data, false)
}

func (g Grid) Wear(ctx context.Context, r *region.Region, owner, primID uuid.UUID, point uint8) error {
	return g.Building.PickUp(ctx, r, owner, primID, building.Beside(point))
}

func (g Grid) WearForNow(ctx context.Context, r *region.Region, wearer, primID uuid.UUID, point uint8) error {
	return r.Call(ctx, func(tx *region.Tx) error { return building.WearForNow(tx, wearer, primID, point) })
}

func (g Grid) TakeOff(ctx context.Context, r *region.Region, owner, objectID uuid.UUID) error {
	return g.Building.TakeOff(ctx, r, owner, func(o *prim.Object) bool { return o.ID() == objectID })
}

func (g Grid) Drop(ctx context.Context, r *region.Region, owner, objectID uuid.UUID) error {
	return g.Building.Drop(ctx, r, owner, objectID)
}

func (g Grid) Return(ctx context.Context, r *region.Region, objects []uuid.UUID) error {
	return g.Building.Return(ctx, r, objects)
}

func (g Grid) EditLand(ctx context.Context, r *region.Region, by agent.Identity, change func(land.Draft) error) error {
	_, err := g.Estates.Apply(ctx, r, by, change)
	return err
}

func (g Grid) Person(ctx context.Context, id uuid.UUID, name string) (world.Person, error) {
	resident, err := g.Accounts.ByID(ctx, id)
	if id == uuid.Nil {
		first, last := account.SplitName(strings.Replace(name, ".", " ", 1))
		resident, err = g.Accounts.ByName(ctx, first, last)
	}
	found := world.Person{Identity: resident.Identity, Born: resident.Created}
	if errors.Is(err, account.ErrNotFound) {
		var visitors []agent.Identity
		if visitors, err = g.Accounts.Names(ctx, []uuid.UUID{id}); len(visitors) > 0 {
			found.Identity = visitors[0]
		}
	}
	_, offline := g.Presence.Of(ctx, found.ID)
	chosen, unnamed := g.Profiles.DisplayNames(ctx, found.ID)
	found.Online, found.DisplayName = offline == nil, chosen[found.ID]
	return found, errors.Join(err, unnamed)
}

func (g Grid) AreFriends(ctx context.Context, a, b uuid.UUID) (bool, error) {
	return g.Friends.AreFriends(ctx, a, b)
}

func (g Grid) Hides(ctx context.Context, person, from uuid.UUID) bool {
	return g.Post.Hides(ctx, person, from)
}

func (g Grid) Kick(ctx context.Context, agentID uuid.UUID, reason string) error {
	return g.Host.Evict(ctx, agentID, reason)
}

func (g Grid) RegionAt(ctx context.Context, cell atlas.Cell) (atlas.Region, error) {
	return g.Atlas.At(ctx, cell)
}

func (g Grid) MapTexture(ctx context.Context, regionID uuid.UUID) (uuid.UUID, error) {
	const patience = 20 * time.Second
	return g.Map.Texture(ctx, regionID, patience)
}

func (g Grid) InviteToGroup(ctx context.Context, group, by, invitee uuid.UUID) error {
	inviter, err := g.Person(ctx, by, "")
	if inviter.ID = by; err != nil {
		return err
	}
	return g.Desk.Invite(ctx, group, inviter.Identity, invitee, uuid.Nil)
}

func (g Grid) EjectFromGroup(ctx context.Context, group, by, member uuid.UUID) error {
	return g.Desk.Eject(ctx, group, by, member)
}

func (g Grid) RegionNamed(ctx context.Context, name string) (atlas.Region, *land.Land, error) {
	found, err := g.Atlas.ByName(ctx, name)
	if err != nil {
		return found, nil, err
	}
	l, err := g.Estates.Land(ctx, found)
	return found, l, err
}

func (g Grid) Teleport(ctx context.Context, agentID uuid.UUID, to world.Destination) error {
	const errUnasked = agent.Refusal("An object of yours tried to send you to another grid, without having asked for permission to teleport you.")
	wary := func(find travel.Finder) travel.Finder {
		return func(ctx context.Context, who agent.Session) (travel.Goal, error) {
			goal, err := find(ctx, who)
			if err == nil && goal.Abroad != nil && to.Unasked {
				return travel.Goal{}, errUnasked
			}
			return goal, err
		}
	}
	switch {
	case to.Landmark != uuid.Nil:
		g.Host.Teleport(agentID, session.ViaLandmark, wary(g.Guide.Landmark(to.Landmark)))
		return nil
	case to.Region != "":
		found, err := g.Atlas.ByName(ctx, to.Region)
		if errors.Is(err, atlas.ErrNotFound) {
			found, err = g.Abroad(ctx, to.Region)
		}
		if errors.Is(err, atlas.ErrNotFound) {
			return agent.Refusef("There is no region called %.80q.", to.Region)
		} else if err != nil {
			return err
		}
		to.Cell = found.Cell
	case to.Cell == atlas.Cell{}:
		g.Host.Teleport(agentID, session.ViaHome|session.Forced, g.Guide.Home)
		return nil
	}
	g.Host.Teleport(agentID, session.ViaLocation, wary(g.Guide.Location(to.Cell.Handle(), to.Position, to.LookAt)))
	return nil
}

func (g Grid) Message(ctx context.Context, from world.Speaker, in atlas.Region, to uuid.UUID, text string) error {
	g.Post.SendFromObject(ctx, from.Owner, session.ObjectMessage(from, in, to, text))
	return nil
}
