package session

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// Estates handles the viewer's Region/Estate window.
type Estates struct {
	Store     *estate.Store
	Atlas     *atlas.Directory
	Inventory *inventory.Service
	Usher     Usher
	// Return sends objects to their owners' inventories.
	Return func(ctx context.Context, r *region.Region, objects []uuid.UUID) error
	// Keep saves a region whose ground is about to be replaced, and returns the file's name, if any.
	Keep func(context.Context, atlas.Region) (string, error)
}

// An order is one EstateOwnerMessage from someone who manages the estate.
type order struct {
	*Session
	invoice uuid.UUID // a viewer heeds only replies that repeat it
	params  params
}

// Route adds the handlers.
func (e Estates) Route(r *Router) {
	r.estateMethods = map[string]func(context.Context, order) error{
		"getinfo":                e.describe,
		"setregioninfo":          e.configure(setRegionOptions),
		"setregiondebug":         e.configure(setDebugOptions),
		"setregionterrain":       e.configure(setWaterAndLimits),
		"texturedetail":          e.configure(setGroundTextures),
		"textureheights":         e.configure(setTextureBands),
		"texturecommit":          func(context.Context, order) error { return nil }, // both are in force already
		"estatechangeinfo":       e.setEstateOptions,
		"estatechangecovenantid": e.setCovenant,
		"estateaccessdelta":      e.changeAccess,
		"estateobjectreturn": func(ctx context.Context, o order) error {
			return e.returnAll(ctx, o.Session, o.params.id(1), o.params.bits(0))
		},
		"simulatormessage":     announce,
		"instantmessage":       announce,
		"teleporthomeuser":     func(ctx context.Context, o order) error { return sendHome(ctx, o, o.params.id(1)) },
		"teleporthomeallusers": sendEveryoneHome,
		"kickestate":           e.kick,
		"scripts":              askForTopObjects(r, 0),
		"colliders":            askForTopObjects(r, 1),
		"telehub":              e.manageTelehub,
		"terrain":              e.changeTerrain,
	}
	Aside(r, func(ctx context.Context, s *Session, m *msg.EstateOwnerMessage) error {
		l, err := s.Region().Land(ctx)
		method := m.MethodData.Method
		switch {
		case err != nil:
			return err
		case method != "getinfo" && !l.Manages(s.Agent.Identity):
			return land.ErrNotManager
		case r.estateMethods[method] == nil:
			return agent.Refusef("This grid does not have the estate tool %q.", method)
		}
		o := order{Session: s, invoice: m.MethodData.Invoice}
		for _, b := range m.ParamList {
			o.params = append(o.params, msg.Text(b.Parameter))
		}
		return r.estateMethods[method](ctx, o)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.SimWideDeletes) error {
		return e.returnAll(ctx, s, m.DataBlock.TargetID, m.DataBlock.Flags)
	})
	InSight(r, func(tx *region.Tx, s *Session, _ *msg.RequestRegionInfo) error {
		s.sendRegionInfo(tx.Land())
		return nil
	})
	InSight(r, func(tx *region.Tx, s *Session, _ *msg.EstateCovenantRequest) error {
		s.sendCovenant(tx.Land())
		return nil
	})
	r.OnRegion = append(r.OnRegion, func(tx *region.Tx, h *Hub) { tx.Events().LandChanged.Listen(h.showEstate) })
}

// askForTopObjects makes the order that opens a report the same as the request that refreshes it.
func askForTopObjects(r *Router, report uint32) func(context.Context, order) error {
	return func(_ context.Context, o order) error {
		r.routes[msg.IDLandStatRequest](o.Session, &msg.LandStatRequest{RequestData: msg.LandStatRequestRequestData{ReportType: report}})
		return nil
	}
}

// params are an order's words. One that is absent is empty.
type params []string

func (p params) text(i int) string {
	if i < 0 || i >= len(p) {
		return ""
	}
	return strings.TrimSpace(p[i])
}

func (p params) yes(i int) bool {
	return strings.EqualFold(p.text(i), "Y") || strings.EqualFold(p.text(i), "true") || p.text(i) == "1"
}

// number is NaN, which no setting accepts, for what is no number.
func (p params) number(i int) float32 {
	number, err := strconv.ParseFloat(p.text(i), 32)
	if err != nil {
		return float32(math.NaN())
	}
	return float32(number)
}

// whole is -1 for what is no number from 0 to limit.
func (p params) whole(i, limit int) int {
	if number := p.number(i); number >= 0 && number <= float32(limit) {
		return int(number)
	}
	return -1
}

func (p params) bits(i int) uint32 {
	bits, _ := strconv.ParseInt(p.text(i), 10, 64) // none are set in what is no number
	return uint32(bits)
}

func (p params) id(i int) uuid.UUID {
	id, err := uuid.Parse(p.text(i))
	if err != nil {
		return uuid.Nil
	}
	return id
}

func (o order) reply(method string, words ...[]byte) *msg.EstateOwnerMessage {
	m := &msg.EstateOwnerMessage{
		AgentData:  msg.EstateOwnerMessageAgentData{AgentID: o.Agent.ID, SessionID: o.Agent.SessionID},
		MethodData: msg.EstateOwnerMessageMethodData{Method: method, Invoice: o.invoice},
	}
	for _, word := range words {
		m.ParamList = append(m.ParamList, msg.EstateOwnerMessageParamList{Parameter: word})
	}
	return m
}

func numberWord(number int64) []byte { return msg.TextBytes(strconv.FormatInt(number, 10)) }
