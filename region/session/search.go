package session

import (
	"context"
	"slices"
	"strings"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/search"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/land"
)

// The bits of a search's QueryFlags.
const (
	findPeople, findGroups = 1 << 0, 1 << 4
	findGroupLand          = 1 << 8
	findByArea             = 1 << 21
	findGeneral            = 1 << 24 // then moderate, then adult
)

// Search handles the viewer's search windows, its people picker and its lists of land.
type Search struct {
	Service *search.Service
	// FindAbroad calls found, later, with whoever has a name on a grid, or with nobody.
	FindAbroad func(s *Session, name, grid string, found func([]agent.Identity))
}

// Route adds the handlers.
func (d Search) Route(r *Router) {
	Aside(r, d.find)
	Aside(r, d.pickPerson)
	Aside(r, d.findPlaces)
	Aside(r, d.findLand)
	Aside(r, d.listHoldings)
	atOnce(r, func(s *Session, m *msg.DirClassifiedQuery) {
		s.Send(&msg.DirClassifiedReply{
			AgentData: msg.DirClassifiedReplyAgentData{AgentID: s.Agent.ID}, QueryData: msg.DirClassifiedReplyQueryData{QueryID: m.QueryData.QueryID},
		})
	})
}

// queryOf takes a search that names no rating to be for general places.
func queryOf(text string, flags uint32, start int32) search.Query {
	q := search.Query{Text: text, Start: start}
	for i, rating := range []land.Maturity{land.General, land.Moderate, land.Adult} {
		if flags&(findGeneral<<i) != 0 {
			q.Ratings = append(q.Ratings, rating)
		}
	}
	if q.Ratings == nil {
		q.Ratings = []land.Maturity{land.General}
	}
	return q
}

// people takes "first.last@host:port" to name someone of another grid. Firestorm's search window sends
// each dot as a space.
func (d Search) people(ctx context.Context, s *Session, q search.Query, found func([]agent.Identity)) error {
	if name, grid, abroad := strings.Cut(q.Text, "@"); abroad {
		d.FindAbroad(s, name, strings.Join(strings.Fields(grid), "."), found)
		return nil
	}
	people, err := d.Service.People(ctx, q)
	found(people)
	return err
}

func (d Search) find(ctx context.Context, s *Session, m *msg.DirFindQuery) error {
	asked, to := m.QueryData, msg.DirPeopleReplyAgentData{AgentID: s.Agent.ID}
	q, id := queryOf(asked.QueryText, asked.QueryFlags, asked.QueryStart), msg.DirPeopleReplyQueryData{QueryID: asked.QueryID}
	switch {
	case asked.QueryFlags&findPeople != 0:
		return d.people(ctx, s, q, func(people []agent.Identity) {
			type row = msg.DirPeopleReplyQueryReplies
			SendRows(s, AsRows(people, func(who agent.Identity) row {
				first, last := who.ShownName()
				return row{AgentID: who.ID, FirstName: first, LastName: last}
			}), func(r row) int { return 27 + len(r.FirstName) + len(r.LastName) },
				func(rows []row) msg.Message {
					return &msg.DirPeopleReply{AgentData: to, QueryData: id, QueryReplies: rows}
				})
		})
	case asked.QueryFlags&findGroups != 0:
		type row = msg.DirGroupsReplyQueryReplies
		groups, err := d.Service.Groups(ctx, q)
		SendRows(s, AsRows(groups, func(g search.Group) row { return row{GroupID: g.ID, GroupName: g.Name, Members: g.Members} }),
			func(r row) int { return 26 + len(r.GroupName) }, func(rows []row) msg.Message {
				return &msg.DirGroupsReply{AgentData: msg.DirGroupsReplyAgentData(to), QueryData: msg.DirGroupsReplyQueryData(id), QueryReplies: rows}
			})
		return err
	}
	s.Send(&msg.DirEventsReply{AgentData: msg.DirEventsReplyAgentData(to), QueryData: msg.DirEventsReplyQueryData(id)})
	return nil
}

// pickPerson answers in one message, since a viewer reads no second. The nil id says that nobody was found.
func (d Search) pickPerson(ctx context.Context, s *Session, m *msg.AvatarPickerRequest) error {
	return d.people(ctx, s, search.Query{Text: m.Data.Name}, func(people []agent.Identity) {
		reply, room := &msg.AvatarPickerReply{AgentData: msg.AvatarPickerReplyAgentData{AgentID: s.Agent.ID, QueryID: m.AgentData.QueryID}}, rowsRoom
		for _, who := range people {
			first, last := who.ShownName()
			if room -= 20 + len(first) + len(last); room >= 0 {
				reply.Data = append(reply.Data, msg.AvatarPickerReplyData{AvatarID: who.ID, FirstName: first, LastName: last})
			}
		}
		if reply.Data == nil {
			reply.Data = make([]msg.AvatarPickerReplyData, 1)
		}
		s.Send(reply)
	})
}

func (d Search) findPlaces(ctx context.Context, s *Session, m *msg.DirPlacesQuery) error {
	type row = msg.DirPlacesReplyQueryReplies
	asked := m.QueryData
	places, err := d.Service.Places(ctx, queryOf(asked.QueryText, asked.QueryFlags, asked.QueryStart), asked.Category)
	SendRows(s, AsRows(places, func(p search.Place) row {
		return row{ParcelID: land.PlaceID(p.Region, p.Position), Name: p.Name, ForSale: p.OnSale, Dwell: p.Traffic}
	}), func(r row) int { return 24 + len(r.Name) }, func(rows []row) msg.Message {
		return &msg.DirPlacesReply{
			AgentData: msg.DirPlacesReplyAgentData{AgentID: s.Agent.ID}, QueryData: []msg.DirPlacesReplyQueryData{{QueryID: asked.QueryID}}, QueryReplies: rows,
		}
	})
	return err
}

func (d Search) findLand(ctx context.Context, s *Session, m *msg.DirLandQuery) error {
	asked := m.QueryData
	if asked.QueryFlags&findByArea == 0 {
		asked.Area = 0
	}
	places, err := d.Service.LandOnSale(ctx, queryOf("", asked.QueryFlags, asked.QueryStart), asked.Area)
	s.Events.PostMessage(&msg.DirLandReply{
		AgentData: msg.DirLandReplyAgentData{AgentID: s.Agent.ID}, QueryData: msg.DirLandReplyQueryData{QueryID: asked.QueryID},
		QueryReplies: AsRows(places, func(p search.Place) msg.DirLandReplyQueryReplies {
			return msg.DirLandReplyQueryReplies{ParcelID: land.PlaceID(p.Region, p.Position), Name: p.Name, ForSale: true, ActualArea: p.Area}
		}),
	})
	return err
}

// listHoldings lists the asker's own land, or that of a group, which the query's id names.
func (d Search) listHoldings(ctx context.Context, s *Session, m *msg.PlacesQuery) error {
	owner, ofGroup := s.Agent.ID, m.QueryData.QueryFlags&findGroupLand != 0
	if ofGroup {
		owner = m.AgentData.QueryID
	}
	var places []search.Place
	var err error
	if !ofGroup || s.Agent.InGroup(owner) {
		places, err = d.Service.Holdings(ctx, owner)
	}
	rows := AsRows(places, func(p search.Place) msg.PlacesReplyQueryData {
		west, south := p.Region.Handle().Metres()
		return msg.PlacesReplyQueryData{
			OwnerID: p.Owner, Name: p.Name, ActualArea: p.Area, BillableArea: p.Area, SimName: p.Region.Name, Dwell: p.Traffic,
			GlobalX: float32(west) + p.Position[0], GlobalY: float32(south) + p.Position[1], GlobalZ: p.Position[2],
		}
	})
	if ofGroup { // a first row with no owner says how much land the group may hold: here, all that it has
		var allowance msg.PlacesReplyQueryData
		for _, p := range places {
			allowance.ActualArea += p.Area
		}
		rows = slices.Insert(rows, 0, allowance)
	}
	s.Events.PostMessage(&msg.PlacesReply{
		AgentData:       msg.PlacesReplyAgentData{AgentID: s.Agent.ID, QueryID: m.AgentData.QueryID},
		TransactionData: msg.PlacesReplyTransactionData(m.TransactionData), QueryData: rows,
	})
	return err
}
