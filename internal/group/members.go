package group

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// A Member is one person's place in a group.
type Member struct {
	ID        uuid.UUID
	Roles     RoleSet
	TitleRole uuid.UUID
	// Notices and InProfile are the member's own choices.
	Notices, InProfile bool
	// Active means that they wear this group's title.
	Active bool
	// Token is the secret by which the group's grid and the member's home know the membership, if
	// those are two grids.
	Token string
	// Online means on this grid. Silenced members may not speak in the group's chat. Of sets neither.
	Online, Silenced bool
}

const memberColumns = `member_id, roles, title_role, notices, in_profile, active, token`

func (m *Member) columns() []any {
	return []any{&m.ID, &m.Roles, &m.TitleRole, &m.Notices, &m.InProfile, &m.Active, &m.Token}
}

func readMembers(ctx context.Context, q store.Querier, condition string, args ...any) ([]Member, error) {
	return store.All(ctx, q, func(row store.Row) (m Member, err error) {
		err = row.Scan(append(m.columns(), &m.Online, &m.Silenced)...)
		return m, err
	}, `SELECT `+memberColumns+`, agent_id IS NOT NULL, member_id IN (SELECT person_id FROM group_silences WHERE group_id = $1)
		FROM group_members LEFT JOIN presence ON agent_id = member_id WHERE group_id = $1 `+condition, args...)
}

func readMember(ctx context.Context, q store.Querier, group, id uuid.UUID) (Member, error) {
	found, err := readMembers(ctx, q, `AND member_id = $2`, group, id)
	if len(found) == 0 {
		return Member{}, cmp.Or(err, error(ErrNotMember))
	}
	return found[0], nil
}

func (c *change) member(id uuid.UUID) (Member, error) { return readMember(c.ctx, c.tx, c.ID, id) }

// other is member for someone else than the asker.
func (c *change) other(id uuid.UUID) (Member, error) {
	m, err := c.member(id)
	if errors.Is(err, ErrNotMember) {
		err = agent.Refusal("That person is not in the group.")
	}
	return m, err
}

func (c *change) saveMember(m Member) error {
	return c.run(`INSERT INTO group_members (group_id, `+memberColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (group_id, member_id) DO UPDATE SET roles = $3, title_role = $4, notices = $5, in_profile = $6`, m.columns()...)
}

// A Roster is a group with some of its members.
type Roster struct {
	Group
	Members []Member
}

// Member returns one of them.
func (r Roster) Member(id uuid.UUID) (_ Member, found bool) {
	if i := slices.IndexFunc(r.Members, func(m Member) bool { return m.ID == id }); i >= 0 {
		return r.Members[i], true
	}
	return Member{}, false
}

// Having returns the members who have a power.
func (r Roster) Having(power agent.Powers) (ids []uuid.UUID) {
	for _, m := range r.Members {
		if r.Powers(m)&power != 0 {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// Holders returns the members who have a role.
func (r Roster) Holders(role Role) (ids []uuid.UUID) {
	for _, m := range r.Members {
		if m.Holds(role) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// Roster returns a group with all its members.
func (s *Service) Roster(ctx context.Context, id uuid.UUID) (Roster, error) {
	return s.roster(ctx, id, "")
}

// Online returns a group with the members who are on this grid.
func (s *Service) Online(ctx context.Context, id uuid.UUID) (Roster, error) {
	return s.roster(ctx, id, "AND agent_id IS NOT NULL")
}

// Overview returns a group with one person, if they are a member, and how many members it has.
func (s *Service) Overview(ctx context.Context, id, person uuid.UUID) (r Roster, size int32, err error) {
	if r, err = s.roster(ctx, id, "AND member_id = $2", person); err == nil {
		size, err = store.GetOne[int32](ctx, s.db, `SELECT count(*) FROM group_members WHERE group_id = $1`, id)
	}
	return r, size, err
}

func (s *Service) roster(ctx context.Context, id uuid.UUID, condition string, args ...any) (Roster, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (r Roster, err error) {
		if r.Group, err = readGroup(ctx, q, id); err == nil {
			r.Members, err = readMembers(ctx, q, condition, append([]any{id}, args...)...)
		}
		return r, err
	})
}

// A Membership is one of someone's groups.
type Membership struct {
	Group  Group
	Member Member
}

// Membership returns someone's place in a group, or ErrNotMember.
func (s *Service) Membership(ctx context.Context, id, person uuid.UUID) (Membership, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (in Membership, err error) {
		if in.Member, err = readMember(ctx, q, id, person); err == nil {
			in.Group, err = readGroup(ctx, q, id)
		}
		return in, err
	})
}

// Memberships are all of someone's groups.
type Memberships []Membership

// Of returns someone's groups, by name.
func (s *Service) Of(ctx context.Context, person uuid.UUID) (Memberships, error) {
	return store.GetAll(ctx, s.db, func(row store.Row) (in Membership, err error) {
		var settings []byte
		if err = row.Scan(append(in.Member.columns(), &in.Group.ID, &in.Group.Name, &in.Group.Home, &settings)...); err == nil {
			err = json.Unmarshal(settings, &in.Group)
		}
		return in, err
	}, `SELECT `+memberColumns+`, id, name, home_url, settings FROM group_members JOIN user_groups ON id = group_id
		WHERE member_id = $1 ORDER BY name_key`, person)
}

// Affiliation is what regions need to know of them.
func (all Memberships) Affiliation() agent.Affiliation {
	a := agent.Affiliation{Powers: map[uuid.UUID]agent.Powers{}}
	for _, in := range all {
		if in.Group.Home == "" {
			a.Powers[in.Group.ID] = in.Group.Powers(in.Member)
		} else {
			a.Foreign = append(a.Foreign, in.Group.ID)
		}
		if in.Member.Active {
			a.Active, a.ActiveName, a.Title = in.Group.ID, in.Group.Name, in.Group.Worn(in.Member).Title
		}
	}
	return a
}

// Affiliation returns that of someone's groups.
func (s *Service) Affiliation(ctx context.Context, person uuid.UUID) (agent.Affiliation, error) {
	all, err := s.Of(ctx, person)
	return all.Affiliation(), err
}

// Activate makes one of someone's groups their active one. Any other id, such as nil, makes it none.
func (s *Service) Activate(ctx context.Context, id, member uuid.UUID) error {
	return s.db.Write(ctx, func(tx store.Tx) error { return activate(ctx, tx, member, id) })
}

func activate(ctx context.Context, tx store.Tx, member, group uuid.UUID) error {
	_, err := tx.ExecContext(ctx, `UPDATE group_members SET active = (group_id = $2) WHERE member_id = $1`, member, group)
	return err
}

// WearTitle chooses the role whose title a member wears. It counts while they hold that role.
func (s *Service) WearTitle(ctx context.Context, id, member, role uuid.UUID) error {
	return s.changeAs(ctx, id, member, 0, func(c *change) error {
		c.by.TitleRole = role
		return c.saveMember(c.by)
	})
}

// Prefer sets whether a member is sent the group's notices, and shows it in their profile.
func (s *Service) Prefer(ctx context.Context, id, member uuid.UUID, notices, inProfile bool) error {
	return s.changeAs(ctx, id, member, 0, func(c *change) error {
		c.by.Notices, c.by.InProfile = notices, inProfile
		return c.saveMember(c.by)
	})
}

// Silence keeps a member from speaking in the group's chat, or lets them again.
func (s *Service) Silence(ctx context.Context, id, by, member uuid.UUID, on bool) error {
	return s.changeAs(ctx, id, by, agent.MayModerate, func(c *change) error {
		switch m, err := c.other(member); {
		case err != nil:
			return err
		case !on:
			return c.run(`DELETE FROM group_silences WHERE group_id = $1 AND person_id = $2`, member)
		case m.IsOwner():
			return agent.Refusal("An owner cannot be silenced.")
		}
		return c.run(`INSERT INTO group_silences (group_id, person_id) VALUES ($1, $2) ON CONFLICT DO NOTHING`, member)
	})
}
