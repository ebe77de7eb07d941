package hypergrid

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// groupsService is the name of the URL under which a grid has groupsPath.
	groupsService, groupsPath = "GroupsServerURI", "hg-groups"
	maxGroupCall              = 32 << 10 // bytes

	errNoMembership = agent.Refusal("There is no such membership.")
)

// A GroupDesk tells residents what other grids' groups have for them.
type GroupDesk interface {
	// Hear refuses a caller who has sent too much. The origin gives its letters one grid's share of a box.
	Hear(caller netip.Addr) (origin string, err error)
	SendInvitation(ctx context.Context, i group.Invitation, origin, inviter, text string) error
	Circulate(ctx context.Context, n group.Notice, origin string) error
	Refresh(ctx context.Context, people ...uuid.UUID) error
}

// MountGroups adds the service by which a group's grid and its members' homes keep in step.
func (s *Service) MountGroups(mux *route.Mux, desk GroupDesk) {
	mux.List(groupsPath, maps.Keys(groupMethods))
	mux.HandleFunc("POST /"+groupsPath, func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxGroupCall))
		form, unreadable := url.ParseQuery(strings.ReplaceAll(string(body), ";", "%3b"))
		var result wire.Node
		var origin string
		if err != nil || unreadable != nil {
			err = s.refuse("malformed", agent.Refusal("The request is not a readable form of at most 32 KiB."))
		} else if origin, err = desk.Hear(caller(r)); err == nil {
			result, err = groupRequest{s, desk, origin, form}.answer(r.Context())
		}
		if err != nil {
			reply(w, "text/xml", wire.Answer(wire.Text("RESULT", "NULL"), wire.Text("REASON", explain(err))))
			return
		}
		reply(w, "text/xml", wire.Answer(result))
	})
}

type groupMethod func(groupRequest, context.Context) (wire.Node, error)

var groupMethods = map[string]groupMethod{
	"POSTGROUP":            doing(groupRequest.adopt),
	"ADDNOTICE":            doing(groupRequest.relayNotice),
	"REMOVEAGENTFROMGROUP": doing(groupRequest.leave),
	"VERIFYNOTICE":         groupRequest.verifyNotice,
	"GETGROUP":             showing(roster.record),
	"GETGROUPMEMBERS":      showing(roster.members),
	"GETGROUPROLES":        showing(roster.roles),
	"GETROLEMEMBERS":       showing(roster.holders),
}

// A groupRequest is one call from another grid.
type groupRequest struct {
	service *Service
	desk    GroupDesk
	origin  string
	form    url.Values
}

func doing(act func(groupRequest, context.Context) error) groupMethod {
	return func(r groupRequest, ctx context.Context) (wire.Node, error) {
		return wire.Text("RESULT", "true"), act(r, ctx)
	}
}

func (r groupRequest) group() uuid.UUID { return agent.ParseID(r.form.Get("GroupID")) }

func (r groupRequest) answer(ctx context.Context) (wire.Node, error) {
	if method := groupMethods[r.form.Get("METHOD")]; method != nil {
		return method(r, ctx)
	}
	return wire.Node{}, r.service.refuse("malformed", agent.Refusal("There is no such method."))
}

func (r groupRequest) verifyNotice(ctx context.Context) (wire.Node, error) {
	n, err := r.service.config.Groups.Notice(ctx, agent.ParseID(r.form.Get("NoticeID")))
	return wire.Text("RESULT", strconv.FormatBool(n.Group == r.group())), err
}

func (r groupRequest) leave(ctx context.Context) error {
	in, err := r.provenMember(ctx, "AgentID")
	if err == nil {
		_, err = r.service.config.Groups.Leave(ctx, r.group(), in.Member.ID)
	}
	if err == nil {
		err = r.desk.Refresh(ctx, in.Member.ID)
	}
	return err
}

// idOf reads the id of "id;home URL;First Last", or a bare one.
func idOf(universal string) uuid.UUID {
	id, _, _ := strings.Cut(universal, ";")
	return agent.ParseID(id)
}

func (s *Service) universal(who agent.Identity) string {
	return who.ID.String() + ";" + s.creatorData(who)
}

func (r groupRequest) provenMember(ctx context.Context, field string) (group.Membership, error) {
	in, err := r.service.config.Groups.Membership(ctx, r.group(), idOf(r.form.Get(field)))
	if errors.Is(err, group.ErrNotMember) || err == nil && !in.Member.Proves(r.form.Get("AccessToken")) {
		err = r.service.refuse("no_membership", errNoMembership)
	}
	return in, err
}

// adopt hears that a resident has joined a group abroad. Anyone can say so, so the group's grid
// must know the token, and the resident must then agree.
func (r groupRequest) adopt(ctx context.Context) error {
	s, form := r.service, r.form
	home, err := ParseGrid(form.Get("Location"))
	resident, unknown := s.config.Accounts.ByID(ctx, idOf(form.Get("AgentID")))
	id, token := r.group(), form.Get("AccessToken")
	const longestToken = 128
	if err != nil || unknown != nil || id == uuid.Nil || token == "" || token != wire.Line(token, longestToken) || home.Host() == s.config.Grid.Host() {
		return s.refuse("no_membership", errNoMembership)
	}
	record, err := s.askGroups(ctx, string(home), groupCall("GETGROUP", id, url.Values{"RequestingAgentID": {s.universal(resident.Identity)}, "AccessToken": {token}}))
	if err != nil {
		return err
	}
	const longestName = 70 // bytes
	g := group.Group{ID: id, Home: string(home), Name: wire.Line(record.Child("GroupName").Text, longestName) + " @ " + home.Host()}
	g.Charter = prim.Cut(record.Child("Charter").Text, maxGroupCall)
	made, err := s.config.Groups.Adopt(ctx, g, resident.ID, token)
	if err != nil {
		return err
	}
	return r.desk.SendInvitation(ctx, made, r.origin, home.Host(),
		fmt.Sprintf("The grid %s says that you have joined its group %s. Accept to have that group, and its notices, on this grid too.", home.Host(), made.Group.Name))
}

// relayNotice takes a notice that the group's grid says that it has sent. The wire carries no attachment.
func (r groupRequest) relayNotice(ctx context.Context) error {
	s, form := r.service, r.form
	g, err := s.config.Groups.Group(ctx, r.group())
	if err != nil || g.Home == "" {
		return s.refuse("no_membership", errNoMembership)
	}
	const longestName = 130
	n := group.Notice{
		ID: agent.ParseID(form.Get("NoticeID")), Group: g.ID, Sender: g.ID, SenderName: wire.Line(form.Get("FromName"), longestName) + " @ " + Grid(g.Home).Host(),
		Subject: prim.Cut(form.Get("Subject"), maxGroupCall), Body: prim.Cut(form.Get("Message"), maxGroupCall),
	}
	if strings.EqualFold(form.Get("HasAttachment"), "true") {
		n.Body += "\n\nIts attachment can be had on the group's own grid."
	}
	if _, err = s.askGroups(ctx, g.Home, groupCall("VERIFYNOTICE", g.ID, url.Values{"NoticeID": {n.ID.String()}})); err == nil {
		n, err = s.config.Groups.Relay(ctx, n)
	}
	if err != nil {
		return err
	}
	return r.desk.Circulate(ctx, n, r.origin)
}
