package world

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineParcels(l functions) {
	at := func(c call) *land.Parcel { return c.tx.Land().At(finitePoint(c.Vector(0))) }
	l.ID("llGetLandOwnerAt", func(c call) uuid.UUID { return at(c).Owner })
	l.Int("llGetParcelFlags", func(c call) int32 { return int32(at(c).Flags) })
	l.List("llGetParcelDetails", func(c call) lsl.List {
		return lsl.ListOf(c.List(1), func(code lsl.Value) lsl.Value { return c.parcelDetail(at(c), code.Int()) })
	})
	l.ID("osGetParcelID", func(c call) uuid.UUID { return c.parcelKey(c.parcel()) })
	l.List("osGetParcelIDs", func(c call) (keys lsl.List) {
		for p := range c.tx.Land().Parcels() {
			c.Burn(ruleFuel)
			keys = append(keys, lsl.ID(c.parcelKey(p)))
		}
		return keys
	})
	l.List("osGetParcelDetails", func(c call) lsl.List {
		for p := range c.tx.Land().Parcels() {
			if c.Burn(ruleFuel); c.parcelKey(p) == c.ID(0) {
				return lsl.ListOf(c.List(1), func(code lsl.Value) lsl.Value { return c.parcelDetail(p, code.Int()) })
			}
		}
		return nil
	})
	l.Int("llGetParcelMaxPrims", func(c call) int32 {
		if c.Bool(1) {
			return int32(c.tx.Land().Room(at(c).Owner))
		}
		return int32(float32(c.tx.Land().Share(at(c))) * c.tx.Land().Estate.PrimBonus)
	})
	l.Int("llGetParcelPrimCount", func(c call) (count int32) {
		const total, owners, groups, others = 0, 1, 2, 3
		for p := range c.tx.Land().Parcels() {
			if tally := c.tx.TallyOf(p); p == at(c) || c.Bool(2) && p.Owner == at(c).Owner {
				prims := c.tx.Standings(p)
				count += int32(map[int32]int{total: tally.Total, owners: prims[land.OfOwner], groups: prims[land.OfGroup], others: prims[land.OfOthers]}[c.Int(1)])
			}
		}
		return count
	})
	l.List("llGetParcelPrimOwners", func(c call) (owners lsl.List) {
		if c.governs(at(c)) {
			for owner, prims := range c.tx.TallyOf(at(c)).ByOwner {
				owners = append(owners, lsl.ID(owner), lsl.Integer(int32(prims)))
			}
		}
		return owners
	})
	l.Bool("llOverMyLand", func(c call) bool {
		if a := c.tx.Avatar(c.ID(0)); a != nil {
			return c.tx.Land().At(a.Position()).Owner == c.owner()
		}
		p := c.tx.Prim(c.ID(0))
		return p != nil && c.tx.Land().At(c.position(p)).Owner == c.owner()
	})
	l.Bool("llScriptDanger", func(c call) bool { return !c.tx.Land().RunsScripts(c.tx.OwnerOf(c.object()), finitePoint(c.Vector(0))) })
	l.Text("llGetParcelMusicURL", func(c call) string { return c.parcel().MusicURL })
	defineParcelEdits(l)
	defineEviction(l)
}

func finitePoint(point mgl32.Vec3) mgl32.Vec3 {
	if prim.Finite(point[:]...) {
		return point
	}
	return mgl32.Vec3{}
}

func (c call) parcel() *land.Parcel        { return c.tx.Land().At(c.rootPosition()) }
func (c call) governs(p *land.Parcel) bool { return c.tx.Land().Governs(c.tx.Identify(c.owner()), p) }

func (c call) parcelKey(p *land.Parcel) uuid.UUID {
	return uuid.NewSHA1(c.tx.Info().ID, strconv.AppendInt(nil, int64(p.ID), 10))
}

// trusted reports whether the script's owner manages the estate.
func (in *instance) trusted() bool { return in.tx.Land().Manages(in.tx.Identify(in.owner())) }

// parcelDetail answers one of the PARCEL_DETAILS_ constants.
func (c call) parcelDetail(p *land.Parcel, code int32) lsl.Value {
	_, room := c.tx.Holding(p.Owner)
	details := lsl.List{
		lsl.String(p.Name), lsl.String(p.Description), lsl.ID(p.Owner), lsl.ID(p.Group), lsl.Integer(p.Area),
		lsl.ID(c.parcelKey(p)), lsl.Bool(true),
		lsl.Integer(int32(room)), lsl.Integer(int32(c.tx.TallyOf(p).Total)), lsl.Vector(p.Point), lsl.Vector(p.LookAt),
		lsl.Integer(int32(p.Landing)), lsl.Integer(int32(p.Flags)),
	}
	if code < 0 || int(code) >= len(details) || !c.Afford(facesFuel) {
		return lsl.Integer(0)
	}
	return details[code]
}

func defineParcelEdits(l functions) {
	for _, name := range []string{"llSetParcelMusicURL", "osSetParcelMusicURL"} {
		l.Void(name, func(c call) {
			address := strings.TrimSpace(c.Text(0))
			c.editOptions(func(o *land.Options) { o.MusicURL = address })
		})
	}
	l.Void("osSetParcelMediaURL", func(c call) {
		address := strings.TrimSpace(c.Text(0))
		c.editOptions(func(o *land.Options) { o.Media.URL = address })
	})
	for list, bans := range map[string]bool{"LandBanList": true, "LandPassList": false} {
		l.Void("llReset"+list, func(c call) { c.editList(bans, func([]land.Entry) []land.Entry { return nil }) })
		for _, verb := range []string{"llAddTo", "llRemoveFrom"} {
			l.Void(verb+list, func(c call) {
				who, added := c.ID(0), []land.Entry(nil)
				if c.Count() > 1 {
					added = []land.Entry{{Agent: who}}
					if span := script.Seconds(c.Float(1) * 3600); span > 0 {
						added[0].Until = c.engine.Now().Add(span).Unix()
					}
				}
				c.editList(bans, func(entries []land.Entry) []land.Entry {
					return append(slices.DeleteFunc(entries, func(e land.Entry) bool { return e.Agent == who }), added...)
				})
			})
		}
	}
	l.Bool("llManageEstateAccess", func(c call) bool {
		const allow, disallow, allowGroup, disallowGroup, ban, unban = 4, 8, 16, 32, 64, 128
		action, who := c.Int(0), c.ID(1)
		list, known := map[int32]land.EstateList{
			allow: land.Allowed, disallow: land.Allowed, allowGroup: land.AllowedGroups, disallowGroup: land.AllowedGroups, ban: land.Banned, unban: land.Banned,
		}[action]
		if known {
			c.editLand(func(d land.Draft) error {
				return d.Enrol(list, who, action == allow || action == allowGroup || action == ban)
			})
		}
		return known
	})
}

// editLand makes a change as the script's owner, off the region's goroutine.
func (c call) editLand(change func(land.Draft) error) {
	if by := c.tx.Identify(c.owner()); c.paced(writing) {
		c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error { return g.EditLand(ctx, r, by, change) })
	}
}

func (c call) editParcel(change func(land.Draft, *land.Parcel) error) {
	id := c.parcel().ID
	c.editLand(func(d land.Draft) error {
		if p := d.Parcel(id); p != nil {
			return change(d, p)
		}
		return land.ErrNoParcel
	})
}

func (c call) editOptions(edit func(*land.Options)) {
	c.editParcel(func(d land.Draft, p *land.Parcel) error { return d.SetOptions(p.ID, edit) })
}

func (c call) editList(bans bool, edit func([]land.Entry) []land.Entry) {
	c.editParcel(func(d land.Draft, p *land.Parcel) error {
		entries := p.Allowed
		if bans {
			entries = p.Banned
		}
		return d.SetList(p.ID, bans, edit(slices.Clone(entries)))
	})
}

// guest returns an avatar that is on land which the script's owner governs and it does not, or nil.
func (c call) guest(id uuid.UUID) *region.Avatar {
	a := c.tx.Avatar(id)
	if a == nil || !c.tx.Manages(c.owner(), a.Position()) || id != c.owner() && c.tx.Land().Manages(a.Identity) {
		return nil
	}
	return a
}

func defineEviction(l functions) {
	l.Void("llEjectFromLand", func(c call) {
		if a := c.guest(c.ID(0)); a != nil && c.paced(teleporting) {
			c.tx.Eject(a, agent.Refusal("You have been ejected from this land."))
		}
	})
	l.Int("llReturnObjectsByID", func(c call) int32 {
		var objects []*prim.Object
		for _, id := range c.List(0) {
			if p := c.tx.Prim(lsl.ParseKey(id.String())); p != nil {
				objects = append(objects, p.Object)
			}
		}
		return c.returnObjects(objects)
	})
	l.Int("llReturnObjectsByOwner", func(c call) int32 {
		const onParcel, onOwnersLand = 1, 2
		owner, scope, here := c.ID(0), c.Int(1), c.parcel()
		c.Burn(20 * c.tx.ObjectCount())
		return c.returnObjects(slices.DeleteFunc(slices.Collect(c.tx.Objects()), func(o *prim.Object) bool {
			there := c.tx.Land().At(o.Position)
			return o.Owner() != owner || scope == onParcel && there != here || scope == onOwnersLand && there.Owner != c.owner()
		}))
	})
}

// returnObjects sends back those that belong to guests on the owner's land, and counts them.
func (c call) returnObjects(objects []*prim.Object) int32 {
	const errPermission = -4
	if !c.permittedByOwner(mayReturnObjects) || !c.paced(writing) {
		return errPermission
	}
	var ids []uuid.UUID
	for _, o := range objects {
		if !o.Attachment.Worn && c.tx.Manages(c.owner(), o.Position) && !c.tx.Manages(o.Owner(), o.Position) {
			ids = append(ids, o.ID())
		}
	}
	c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error { return g.Return(ctx, r, ids) })
	return int32(len(ids))
}
