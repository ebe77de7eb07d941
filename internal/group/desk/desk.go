// Package desk answers the viewer's group windows, and keeps members who are online up to date.
package desk

import (
	"context"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/social"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// Config is what a Desk works with.
type Config struct {
	Groups    *group.Service
	Accounts  *account.Service
	Inventory *inventory.Service
	Post      *social.Post
	Cluster   *cluster.Cluster
	// Client returns someone's login on this machine, which may only look in from another, or nil.
	Client func(agentID uuid.UUID) *session.Client
	Abroad *hypergrid.Service
}

// A Desk is safe for concurrent use.
type Desk struct {
	Config
	// notices limits how often one person may write to a whole group, and founding how often they found one.
	notices, founding *allowance.Limiter[uuid.UUID]
	callers           *allowance.Limiter[string]
	// rosters limits the rows of member lists that one person may have read.
	rosters    *allowance.Limiter[uuid.UUID]
	refreshing *cluster.Method[[]uuid.UUID, bool]
	// turns keep an older reading of someone's groups from being shown after a newer one.
	turns [64]sync.Mutex
}

// New returns a desk, which answers once it is routed.
func New(config Config) *Desk {
	d := &Desk{
		Config:   config,
		notices:  allowance.New[uuid.UUID](rate.Every(time.Minute), 20, agent.Refusal("You are sending notices too fast, so that one was not sent.")),
		founding: allowance.New[uuid.UUID](rate.Every(time.Minute), 20, agent.Refusal("You are founding groups too fast. Wait a minute and try again.")),
		callers:  allowance.New[string](2, 200, agent.Refusal("Your grid is asking too fast.")),
		rosters:  allowance.New[uuid.UUID](2000, 200_000, agent.Refusal("You are asking for lists of members too fast. Wait a minute and try again.")),
	}
	d.refreshing = cluster.Define(config.Cluster, "groups", func(ctx context.Context, people []uuid.UUID) (_ bool, err error) {
		for _, id := range people {
			if client := d.Client(id); client != nil {
				err = errors.Join(err, d.show(ctx, client))
			}
		}
		return true, err
	})
	return d
}

// Route adds the handlers, the capability and the groups' chats.
func (d *Desk) Route(r *session.Router, capabilities *caps.Server, chats *social.Chats) {
	r.OnArrive = append(r.OnArrive, func(_ *region.Tx, s *session.Session, _ travel.Arrival) {
		s.Later(func(ctx context.Context) error { return d.show(ctx, s.Client) })
	})
	session.Aside(r, func(ctx context.Context, s *session.Session, _ *msg.AgentDataUpdateRequest) error {
		s.SendAgentData()
		return d.show(ctx, s.Client)
	})
	d.routeWindow(r)
	d.routeEdits(r)
	d.routeJoining(r)
	d.routeNotices(r)
	routeAccounts(r)
	capabilities.Offer("GroupAPIv1", d.serveBans)
	capabilities.Offer("GroupMemberData", caps.LLSD(d.serveMembers))
	chats.Rooms, chats.Methods["mute update"] = append(chats.Rooms, d.room), d.moderate
}

// Hear refuses another grid that has sent too much about groups. It returns the origin of that grid's letters.
func (d *Desk) Hear(caller netip.Addr) (origin string, err error) {
	origin = social.OriginOf(caller)
	return origin, d.callers.Spend(origin, 1)
}

// Refresh puts a change to some people's groups in force, on every machine.
func (d *Desk) Refresh(ctx context.Context, people ...uuid.UUID) error {
	_, err := d.refreshing.Call(ctx, d.Cluster.Self, people)
	_, afar := d.refreshing.CallOthers(ctx, people)
	return errors.Join(err, afar)
}

// refreshAll is Refresh for a whole group.
func (d *Desk) refreshAll(ctx context.Context, id uuid.UUID) error {
	online, err := d.Groups.Online(ctx, id)
	if err != nil {
		return err
	}
	return d.Refresh(ctx, session.AsRows(online.Members, func(m group.Member) uuid.UUID { return m.ID })...)
}

// show reads a client's groups, and tells its regions and its viewer.
func (d *Desk) show(ctx context.Context, client *session.Client) error {
	return d.apply(ctx, client, true)
}

// apply is show, with or without the viewer's list.
func (d *Desk) apply(ctx context.Context, client *session.Client, withList bool) error {
	who := client.Agent.Identity
	turn := &d.turns[int(who.ID[0])%len(d.turns)]
	turn.Lock()
	defer turn.Unlock()
	all, err := d.Groups.Of(ctx, who.ID)
	if err != nil {
		return err
	}
	was, now := who.Affiliation(), all.Affiliation()
	who.SetAffiliation(now)
	s := client.Main()
	if s == nil {
		return nil
	}
	for _, id := range slices.Concat(slices.Collect(maps.Keys(was.Powers)), was.Foreign) {
		if !who.InGroup(id) && !slices.Contains(now.Foreign, id) {
			s.Events.PostMessage(&msg.AgentDropGroup{AgentData: msg.AgentDropGroupAgentData{AgentID: who.ID, GroupID: id}})
		}
	}
	if withList && len(all) > 0 {
		s.Events.Post("AgentGroupDataUpdate", groupList(who.ID, all))
	}
	s.ShowAffiliation(was)
	return nil
}

func groupList(person uuid.UUID, all group.Memberships) llsd.Map {
	list := caps.MessageBody(&msg.AgentGroupDataUpdate{
		AgentData: msg.AgentGroupDataUpdateAgentData{AgentID: person},
		GroupData: session.AsRows(all, func(in group.Membership) msg.AgentGroupDataUpdateGroupData {
			return msg.AgentGroupDataUpdateGroupData{
				GroupID: in.Group.ID, GroupName: in.Group.Name, GroupInsigniaID: in.Group.Insignia,
				GroupPowers: uint64(in.Group.Powers(in.Member)), AcceptNotices: in.Member.Notices,
			}
		}),
	})
	list["NewGroupData"] = llsd.Array(session.AsRows(all, func(in group.Membership) llsd.Value {
		return llsd.Map{"ListInProfile": llsd.Boolean(in.Member.InProfile)}
	}))
	return list
}

// ListInProfile sends the groups that someone shows in their profile.
func (d *Desk) ListInProfile(ctx context.Context, s *session.Session, person uuid.UUID) error {
	type row = msg.AvatarGroupsReplyGroupData
	all, err := d.Groups.Of(ctx, person)
	shown := slices.DeleteFunc(all, func(in group.Membership) bool { return !in.Member.InProfile && person != s.Agent.ID })
	session.SendRows(s, session.AsRows(shown, func(in group.Membership) row {
		return row{GroupID: in.Group.ID, GroupName: in.Group.Name, GroupInsigniaID: in.Group.Insignia, GroupTitle: in.Group.Worn(in.Member).Title}
	}), func(r row) int { return 45 + len(r.GroupName) + len(r.GroupTitle) }, func(rows []row) msg.Message {
		return &msg.AvatarGroupsReply{AgentData: msg.AvatarGroupsReplyAgentData{AgentID: s.Agent.ID, AvatarID: person}, GroupData: rows}
	})
	return err
}
