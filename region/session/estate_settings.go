package session

import (
	"context"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// estateNumber stands for each region's estate. Viewers keep the lowest numbers for the mainland.
const estateNumber = 100

// maxShownAgents is the highest agent limit that viewers read. They send it back with each Apply.
const maxShownAgents = 255

// configure makes the handler of an order that changes settings. Its window is told how they stand.
func (e Estates) configure(set func(*land.Estate, params)) func(context.Context, order) error {
	return func(ctx context.Context, o order) error {
		_, err := e.Store.Apply(ctx, o.Region(), o.Agent.Identity, func(d land.Draft) error {
			return d.Configure(func(settings *land.Estate) { set(settings, o.params) })
		})
		if l, failed := o.Region().Land(ctx); err != nil && failed == nil {
			o.sendRegionInfo(l) // after a change, everyone is sent it
		}
		return err
	}
}

func setRegionOptions(e *land.Estate, p params) {
	e.Flags.Set(land.BlockTerraform, p.yes(0))
	e.Flags.Set(land.BlockFly, p.yes(1))
	e.Flags.Set(land.AllowDamage, p.yes(2))
	e.Flags.Set(land.BlockResale, !p.yes(3))
	if limit := int32(p.whole(4, land.MaxAgents)); limit != min(e.AgentLimit, maxShownAgents) {
		e.AgentLimit = limit
	}
	e.PrimBonus, e.Maturity = p.number(5), land.Maturity(p.whole(6, int(land.Adult)))
	e.Flags.Set(land.RestrictPushing, p.yes(7))
	e.Flags.Set(land.AllowParcelChanges, p.yes(8))
}

func setDebugOptions(e *land.Estate, p params) {
	e.Flags.Set(land.SkipScripts, p.yes(0))
	e.Flags.Set(land.SkipCollisions, p.yes(1))
	e.Flags.Set(land.SkipPhysics, p.yes(2))
}

func setWaterAndLimits(e *land.Estate, p params) {
	e.WaterHeight, e.RaiseLimit, e.LowerLimit = p.number(0), p.number(1), p.number(2)
}

func setGroundTextures(e *land.Estate, p params) {
	for _, line := range p {
		words := params(strings.Fields(line))
		if i := words.whole(0, len(e.Textures)-1); i >= 0 && words.id(1) != uuid.Nil {
			e.Textures[i] = words.id(1)
		}
	}
}

func setTextureBands(e *land.Estate, p params) {
	for _, line := range p {
		words := params(strings.Fields(line))
		if corner := words.whole(0, len(e.Bands)-1); corner >= 0 {
			e.Bands[corner] = land.Band{Start: words.number(1), Range: words.number(2)}
		}
	}
}

func (e Estates) setEstateOptions(ctx context.Context, o order) error {
	const settable = land.Public | land.AllowDirectTeleport | land.AllowClosedParcels | land.AllowParcelSkies
	o.Fail(e.configure(func(settings *land.Estate, p params) {
		settings.Flags = settings.Flags&^settable | land.RegionFlags(p.bits(1))&settable
	})(ctx, o))
	const vetVisitors, allowVoice = 1<<23 | 1<<30 | 1<<31, 1 << 28
	if o.params.bits(1)&vetVisitors != 0 {
		o.Fail(land.ErrVetting)
	}
	if o.params.bits(1)&allowVoice != 0 {
		o.Alert("This grid has no voice.")
	}
	return e.describe(ctx, o)
}

// setCovenant publishes a notecard, so it takes only one that the manager may read.
func (e Estates) setCovenant(ctx context.Context, o order) error {
	notecard := o.params.id(0)
	if notecard != uuid.Nil {
		if err := e.Inventory.MayRead(ctx, o.Agent.ID, notecard, asset.Notecard); err != nil {
			return err
		}
	}
	l, err := e.Store.Apply(ctx, o.Region(), o.Agent.Identity, func(d land.Draft) error {
		return d.Configure(func(settings *land.Estate) { settings.Covenant, settings.CovenantTime = notecard, time.Now().Unix() })
	})
	if err == nil {
		o.sendCovenant(l)
	}
	return err
}

func (s *Session) sendCovenant(l *land.Land) {
	s.Send(&msg.EstateCovenantReply{Data: msg.EstateCovenantReplyData{
		CovenantID: l.Estate.Covenant, CovenantTimestamp: uint32(l.Estate.CovenantTime), EstateName: l.Estate.Name, EstateOwnerID: l.Region.Owner,
	}})
}

// describe tells anyone of the estate, and its managers of its lists too.
func (Estates) describe(ctx context.Context, o order) error {
	l, err := o.Region().Land(ctx)
	if err != nil {
		return err
	}
	e := &l.Estate
	o.Send(o.reply("estateupdateinfo",
		msg.TextBytes(e.Name), msg.TextBytes(l.Region.Owner.String()), numberWord(estateNumber), numberWord(int64(e.Flags)),
		numberWord(0), numberWord(estateNumber), msg.TextBytes(e.Covenant.String()), numberWord(e.CovenantTime), numberWord(1), msg.TextBytes("")))
	if l.Manages(o.Agent.Identity) {
		o.sendAccessLists(ctx, e)
	}
	return nil
}

func (s *Session) sendRegionInfo(l *land.Land) {
	e := &l.Estate
	s.Send(&msg.RegionInfo{
		AgentData: msg.RegionInfoAgentData{AgentID: s.Agent.ID, SessionID: s.Agent.SessionID},
		RegionInfo: msg.RegionInfoRegionInfo{
			SimName: l.Region.Name, EstateID: estateNumber, ParentEstateID: estateNumber, RegionFlags: uint32(e.Flags), SimAccess: uint8(e.Maturity),
			MaxAgents: uint8(min(e.AgentLimit, maxShownAgents)), ObjectBonusFactor: e.PrimBonus,
			WaterHeight: e.WaterHeight, TerrainRaiseLimit: e.RaiseLimit, TerrainLowerLimit: e.LowerLimit, UseEstateSun: true,
		},
		RegionInfo2: msg.RegionInfoRegionInfo2{
			ProductName: productName, MaxAgents32: uint32(e.AgentLimit), HardMaxAgents: land.MaxAgents, HardMaxObjects: uint32(l.Capacity()),
		},
		RegionInfo3: []msg.RegionInfoRegionInfo3{{RegionFlagsExtended: uint64(e.Flags)}},
	})
}

// showEstate tells viewers of changed settings. RegionInfo also has them fetch the environment again.
func (h *Hub) showEstate(tx *region.Tx, before *land.Land) {
	l := tx.Land()
	now, was := &l.Estate, &before.Estate
	shakeAgain := now.Ground() != was.Ground() || now.Flags != was.Flags || now.Maturity != was.Maturity
	inform := shakeAgain || now.AgentLimit != was.AgentLimit || now.PrimBonus != was.PrimBonus ||
		now.RaiseLimit != was.RaiseLimit || now.LowerLimit != was.LowerLimit || now.Environment.Version != was.Environment.Version
	for _, s := range h.sessions {
		if s.greeting != ungreeted && (shakeAgain || l.Manages(s.Agent.Identity) != before.Manages(s.Agent.Identity)) {
			s.Send(s.handshake(tx))
		}
		if s.avatar != nil && inform {
			s.sendRegionInfo(l)
		}
	}
}
