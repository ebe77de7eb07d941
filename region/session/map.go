package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/worldmap"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

const (
	// askForGaps, in a request's flags, wants to be told that a cell is empty.
	askForGaps = 0x10000
	// askForTextures is the layer of pictures. On any other, a viewer draws a texture over the tile.
	askForTextures = 0
	// texturePatience is how long a reply may be held up for them.
	texturePatience = time.Second
	// noRegion, as a block's access, marks an empty cell and the end of a search.
	noRegion = 255
	// What fits in one datagram, unless the names are long.
	blocksPerReply, itemsPerReply = 12, 12
	// maxMapDots is how many places with people are shown in one region.
	maxMapDots = 120

	itemTelehub, itemPeople, itemLandForSale, itemAdultLandForSale = 1, 6, 7, 10
)

// WorldMap answers the viewer's map window, and its questions about where a region is.
type WorldMap struct {
	Map   *worldmap.Map
	Atlas *atlas.Directory
	// Items returns a region's Hub.MapItems, on whichever machine it runs. One that sleeps has none.
	Items func(ctx context.Context, regionID uuid.UUID, asker agent.Identity, kind uint32) []msg.MapItemReplyData
}

// Route adds the handlers.
func (w WorldMap) Route(r *Router) {
	Aside(r, w.sendArea)
	Aside(r, w.search)
	Aside(r, w.sendItems)
	Aside(r, w.locate)
	r.Ignore(msg.IDMapLayerRequest) // tiles have replaced layers
}

func (w WorldMap) sendArea(ctx context.Context, s *Session, m *msg.MapBlockRequest) error {
	area := m.PositionData
	low, high := atlas.Cell{X: uint32(area.MinX), Y: uint32(area.MinY)}, atlas.Cell{X: uint32(area.MaxX), Y: uint32(area.MaxY)}
	entries, err := w.Map.Within(ctx, low, high)
	if err == nil && len(entries) == 0 && low == high && m.AgentData.Flags&askForGaps != 0 {
		entries = []worldmap.Entry{{Cell: low, Maturity: noRegion}}
	}
	w.sendBlocks(ctx, s, m.AgentData.Flags&^askForGaps, entries) // a reply names the layer alone
	return err
}

func (w WorldMap) search(ctx context.Context, s *Session, m *msg.MapNameRequest) error {
	entries, err := w.Map.Search(ctx, s.Agent, m.NameData.Name)
	w.sendBlocks(ctx, s, m.AgentData.Flags, append(entries, worldmap.Entry{Maturity: noRegion}))
	return err
}

func (w WorldMap) sendBlocks(ctx context.Context, s *Session, flags uint32, entries []worldmap.Entry) {
	until := time.Now().Add(texturePatience)
	for some := range slices.Chunk(entries, blocksPerReply) {
		reply := &msg.MapBlockReply{AgentData: msg.MapBlockReplyAgentData{AgentID: s.Agent.ID, Flags: flags}}
		for _, e := range some {
			var texture uuid.UUID
			if patience := time.Until(until); flags == askForTextures && e.Region != uuid.Nil && patience > 0 {
				var err error
				if texture, err = w.Map.Texture(ctx, e.Region, patience); err != nil {
					slog.Error("a region has no texture for the map", "region", e.Name, "error", err)
				}
			}
			reply.Data = append(reply.Data, msg.MapBlockReplyData{
				X: uint16(e.Cell.X), Y: uint16(e.Cell.Y), Name: e.Name, Access: uint8(cmp.Or(e.Maturity, land.Moderate)), MapImageID: texture,
			})
			reply.Size = append(reply.Size, msg.MapBlockReplySize{SizeX: uint16(e.Size), SizeY: uint16(e.Size)})
		}
		if !s.sendPaced(ctx, lludp.Task, reply) {
			return
		}
	}
}

func (w WorldMap) sendItems(ctx context.Context, s *Session, m *msg.MapItemRequest) (err error) {
	kind, info := m.RequestData.ItemType, s.Region().Info()
	if handle := atlas.Handle(m.RequestData.RegionHandle); handle != 0 {
		if info, err = w.Atlas.At(ctx, handle.Cell()); err != nil {
			return unlessUnknownRegion(err)
		}
	}
	items := w.Items(ctx, info.ID, s.Agent.Identity, kind)
	if kind == itemPeople {
		// A viewer keeps its dots until it is sent one with another name. This one counts nobody.
		items = append(items, mapItemAt(info, 1, 1))
		batch := uuid.NewString()
		for i := range items {
			items[i].Name = batch
		}
	}
	for some := range slices.Chunk(items, itemsPerReply) {
		s.sendPaced(ctx, lludp.Task, &msg.MapItemReply{
			AgentData:   msg.MapItemReplyAgentData{AgentID: s.Agent.ID, Flags: m.AgentData.Flags},
			RequestData: msg.MapItemReplyRequestData{ItemType: kind}, Data: some,
		})
	}
	return nil
}

func mapItemAt(in atlas.Region, x, y float32) msg.MapItemReplyData {
	west, south := in.Handle().Metres()
	return msg.MapItemReplyData{X: west + uint32(x), Y: south + uint32(y)}
}

// MapItems returns the people, the telehub or the land for sale, if the region would admit the asker.
// Any goroutine but the region's may call it.
func (h *Hub) MapItems(ctx context.Context, asker agent.Identity, kind uint32) []msg.MapItemReplyData {
	items, _ := region.Ask(ctx, h.region, func(tx *region.Tx) ([]msg.MapItemReplyData, error) { // a region that has fallen asleep is empty
		if err := tx.Land().Admit(asker); err != nil {
			return nil, err
		}
		return mapItems(tx, asker.ID, kind), nil
	})
	return items
}

func mapItems(tx *region.Tx, asker uuid.UUID, kind uint32) (items []msg.MapItemReplyData) {
	switch l := tx.Land(); kind {
	case itemTelehub:
		if hub := tx.Telehub(); hub != nil {
			items = append(items, mapItemAt(l.Region, hub.Position[0], hub.Position[1]))
		}
	case itemPeople:
		for _, a := range tx.Avatars() {
			if a.ID == asker {
				continue
			}
			if len(items) < maxMapDots {
				at := tx.Confine(a.Position())
				items = append(items, mapItemAt(l.Region, at[0], at[1]))
			}
			items[len(items)-1].Extra++
		}
	case itemLandForSale, itemAdultLandForSale:
		for p := range l.Parcels() {
			if p.ForSaleTo(asker) && (l.Estate.Maturity == land.Adult) == (kind == itemAdultLandForSale) {
				at := l.Heart(p)
				item := mapItemAt(l.Region, at[0], at[1])
				item.ID, item.Name, item.Extra = land.PlaceID(l.Region, at), p.Name, p.Area
				items = append(items, item)
			}
		}
	}
	return items
}

// locate tells where the region of a landmark is.
func (w WorldMap) locate(ctx context.Context, s *Session, m *msg.RegionHandleRequest) error {
	found, err := w.Atlas.ByID(ctx, m.RequestBlock.RegionID)
	if err == nil {
		s.Send(&msg.RegionIDAndHandleReply{ReplyBlock: msg.RegionIDAndHandleReplyReplyBlock{RegionID: found.ID, RegionHandle: uint64(found.Handle())}})
	}
	return unlessUnknownRegion(err)
}

func unlessUnknownRegion(err error) error {
	if errors.Is(err, atlas.ErrNotFound) {
		return nil
	}
	return err
}
