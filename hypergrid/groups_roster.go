package hypergrid

import (
	"cmp"
	"context"
	"net/url"
	"strconv"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/group"
)

// A roster is a group with the universal names of its founder and members.
type roster struct {
	group.Roster
	names map[uuid.UUID]string
}

// showing gives the home of a member what that member could see here, but for who is online.
func showing(part func(roster) wire.Node) groupMethod {
	return func(request groupRequest, ctx context.Context) (wire.Node, error) {
		if in, err := request.provenMember(ctx, "RequestingAgentID"); err != nil || in.Group.Home != "" {
			return wire.Node{}, cmp.Or(err, error(errNoMembership))
		}
		r, err := request.service.rosterOf(ctx, request.group())
		if err != nil {
			return wire.Node{}, err
		}
		return part(r), nil
	}
}

func (s *Service) rosterOf(ctx context.Context, id uuid.UUID) (r roster, err error) {
	if r.Roster, err = s.config.Groups.Roster(ctx, id); err != nil {
		return r, err
	}
	ids := []uuid.UUID{r.Founder}
	for _, m := range r.Members {
		ids = append(ids, m.ID)
	}
	people, err := s.config.Accounts.Names(ctx, ids)
	r.names = map[uuid.UUID]string{}
	for _, who := range people {
		r.names[who.ID] = s.universal(who)
	}
	return r, err
}

func withRow(rows []wire.Node, prefix string, fields url.Values) []wire.Node {
	return append(rows, wire.Record(prefix+strconv.Itoa(len(rows)), fields))
}

func (r roster) record() wire.Node {
	return wire.Record("RESULT", wire.GroupFields(r.Roster, r.names[r.Founder]))
}

func (r roster) members() wire.Node {
	var rows []wire.Node
	for _, m := range r.Members {
		rows = withRow(rows, "m-", wire.MemberFields(r.Group, m, r.names[m.ID]))
	}
	return wire.List("RESULT", rows...)
}

func (r roster) roles() wire.Node {
	var rows []wire.Node
	for _, role := range r.Roles {
		rows = withRow(rows, "r-", wire.RoleFields(role, len(r.Holders(role))))
	}
	return wire.List("RESULT", rows...)
}

func (r roster) holders() wire.Node {
	var rows []wire.Node
	for _, role := range r.Roles {
		for _, member := range r.Holders(role) {
			rows = withRow(rows, "rm-", url.Values{"RoleID": {role.ID.String()}, "MemberID": {r.names[member]}})
		}
	}
	return wire.List("RESULT", rows...)
}
