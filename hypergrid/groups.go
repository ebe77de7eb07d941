package hypergrid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
	mux.HandleFunc("POST /"+groupsPath, func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxGroupCall))
		form, unreadable := url.ParseQuery(strings.ReplaceAll(string(body), ";", "%3b"))
		var result wire.Node
		var origin string
		if err != nil || unreadable != nil {
			err = s.refuse("malformed", agent.Refusal("The request is not a readable form of at most 32 KiB."))
		} else if origin, err = desk.Hear(caller(r)); err == nil {
			result, err = s.answerGroups(r.Context(), desk, origin, form)
		}
		if err != nil {
			reply(w, "text/xml", wire.Answer(wire.Text("RESULT", "NULL"), wire.Text("REASON", explain(err))))
			return
		}
		reply(w, "text/xml", wire.Answer(result))
	})
}

func (s *Service) answerGroups(ctx context.Context, desk GroupDesk, origin string, form url.Values) (wire.Node, error) {
	done, groups, id := wire.Text("RESULT", "true"), s.config.Groups, agent.ParseID(form.Get("GroupID"))
	switch form.Get("METHOD") {
	case "POSTGROUP":
		return done, s.adoptGroup(ctx, desk, origin, form)
	case "ADDNOTICE":
		return done, s.relayNotice(ctx, desk, origin, form)
	case "VERIFYNOTICE":
		n, err := groups.Notice(ctx, agent.ParseID(form.Get("NoticeID")))
		return wire.Text("RESULT", strconv.FormatBool(n.Group == id)), err
	case "REMOVEAGENTFROMGROUP":
		in, err := s.provenMember(ctx, form, "AgentID")
		if err == nil {
			_, err = groups.Leave(ctx, id, in.Member.ID)
		}
		if err == nil {
			err = desk.Refresh(ctx, in.Member.ID)
		}
		return done, err
	}
	if in, err := s.provenMember(ctx, form, "RequestingAgentID"); err != nil || in.Group.Home != "" {
		return done, cmp.Or(err, error(errNoMembership))
	}
	return s.showGroup(ctx, form.Get("METHOD"), id)
}

// idOf reads the id of "id;home URL;First Last", or a bare one.
func idOf(universal string) uuid.UUID {
	id, _, _ := strings.Cut(universal, ";")
	return agent.ParseID(id)
}

func (s *Service) universal(who agent.Identity) string {
	return who.ID.String() + ";" + s.creatorData(who)
}

func (s *Service) provenMember(ctx context.Context, form url.Values, field string) (group.Membership, error) {
	in, err := s.config.Groups.Membership(ctx, agent.ParseID(form.Get("GroupID")), idOf(form.Get(field)))
	if errors.Is(err, group.ErrNotMember) || err == nil && !in.Member.Proves(form.Get("AccessToken")) {
		err = s.refuse("no_membership", errNoMembership)
	}
	return in, err
}

// showGroup gives the home of a member what that member could see here, but for who is online.
func (s *Service) showGroup(ctx context.Context, method string, id uuid.UUID) (wire.Node, error) {
	r, err := s.config.Groups.Roster(ctx, id)
	if err != nil {
		return wire.Node{}, err
	}
	ids := []uuid.UUID{r.Founder}
	for _, m := range r.Members {
		ids = append(ids, m.ID)
	}
	people, err := s.config.Accounts.Names(ctx, ids)
	names := map[uuid.UUID]string{}
	for _, who := range people {
		names[who.ID] = s.universal(who)
	}
	var rows []wire.Node
	add := func(prefix string, fields url.Values) {
		rows = append(rows, wire.Record(prefix+strconv.Itoa(len(rows)), fields))
	}
	switch method {
	case "GETGROUP":
		return wire.Record("RESULT", wire.GroupFields(r, names[r.Founder])), err
	case "GETGROUPMEMBERS":
		for _, m := range r.Members {
			add("m-", wire.MemberFields(r.Group, m, names[m.ID]))
		}
	case "GETGROUPROLES":
		for _, role := range r.Roles {
			add("r-", wire.RoleFields(role, len(r.Holders(role))))
		}
	case "GETROLEMEMBERS":
		for _, role := range r.Roles {
			for _, member := range r.Holders(role) {
				add("rm-", url.Values{"RoleID": {role.ID.String()}, "MemberID": {names[member]}})
			}
		}
	default:
		err = s.refuse("malformed", agent.Refusal("There is no such method."))
	}
	return wire.List("RESULT", rows...), err
}

// adoptGroup hears that a resident has joined a group abroad. Anyone can say so, so the group's grid
// must know the token, and the resident must then agree.
func (s *Service) adoptGroup(ctx context.Context, desk GroupDesk, origin string, form url.Values) error {
	home, err := ParseGrid(form.Get("Location"))
	resident, unknown := s.config.Accounts.ByID(ctx, idOf(form.Get("AgentID")))
	id, token := agent.ParseID(form.Get("GroupID")), form.Get("AccessToken")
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
	return desk.SendInvitation(ctx, made, origin, home.Host(),
		fmt.Sprintf("The grid %s says that you have joined its group %s. Accept to have that group, and its notices, on this grid too.", home.Host(), made.Group.Name))
}

// relayNotice takes a notice that the group's grid says that it has sent. The wire carries no attachment.
func (s *Service) relayNotice(ctx context.Context, desk GroupDesk, origin string, form url.Values) error {
	g, err := s.config.Groups.Group(ctx, agent.ParseID(form.Get("GroupID")))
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
	return desk.Circulate(ctx, n, origin)
}
