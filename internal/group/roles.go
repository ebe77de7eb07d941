package group

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

const (
	maxRoles       = 10 // as in viewers
	maxRoleName    = 20 // characters of a name or a title
	maxDescription = 254

	// The powers that new roles have, as viewers suggest them: voice, accounts, and a few more.
	memberPowers  = agent.MayChat | agent.MayReadNotices | agent.MaySetHome | 1<<27 | 1<<40
	officerPowers = agent.AllPowers &^ (agent.MayCreateRoles | agent.MayDeleteRoles | agent.MayAssignRoles | agent.MayUnassignRoles |
		agent.MayChangePowers | agent.ShownToOutsiders)
)

// The refusals of roles.
const (
	ErrNoRole    = agent.Refusal("That role no longer exists.")
	ErrFixedRole = agent.Refusal("Every group has its Everyone and Owners roles, and its owners have every power.")
	ErrLastOwner = agent.Refusal("A group needs an owner. Make another member an owner first.")
	ErrOwner     = agent.Refusal("Only an owner can make an owner, and nobody else can remove one.")
)

// A RoleSet has a bit for each role of a group but Everyone.
type RoleSet int64

const ownersBit RoleSet = 1

// A Role gives its members powers, and a title that they may wear. Everyone has the nil id.
type Role struct {
	ID          uuid.UUID    `json:"id"`
	Bit         RoleSet      `json:"bit"`
	Name        string       `json:"name"`
	Title       string       `json:"title"`
	Description string       `json:"description"`
	Powers      agent.Powers `json:"powers"`
}

func firstRoles() []Role {
	return []Role{
		{Name: "Everyone", Title: "Member", Description: "Everyone in the group.", Powers: memberPowers},
		{ID: uuid.New(), Bit: ownersBit, Name: "Owners", Title: "Owner", Description: "They may do anything.", Powers: agent.AllPowers},
		{ID: uuid.New(), Bit: ownersBit << 1, Name: "Officers", Title: "Officer", Description: "They run the group from day to day.", Powers: officerPowers},
	}
}

// Owners returns the role of that name. Another grid's group has none here.
func (g Group) Owners() Role {
	if g.Home != "" {
		return Role{}
	}
	return g.Roles[1]
}

// Holds reports whether a member has a role.
func (m Member) Holds(r Role) bool { return m.Roles&r.Bit == r.Bit }

// IsOwner reports whether a member has the Owners role.
func (m Member) IsOwner() bool { return m.Roles&ownersBit != 0 }

// Powers are those of all a member's roles.
func (g Group) Powers(m Member) (powers agent.Powers) {
	for _, r := range g.Roles {
		if m.Holds(r) {
			powers |= r.Powers
		}
	}
	return powers
}

// Worn is the role whose title a member wears.
func (g Group) Worn(m Member) Role {
	if r, err := g.role(m.TitleRole); err == nil && m.Holds(*r) {
		return *r
	}
	return g.Roles[0]
}

func (g Group) role(id uuid.UUID) (*Role, error) {
	if i := slices.IndexFunc(g.Roles, func(r Role) bool { return r.ID == id }); i >= 0 {
		return &g.Roles[i], nil
	}
	return nil, ErrNoRole
}

// A RoleEdit is what a viewer does to a role, as it numbers that.
type RoleEdit uint8

// The edits. The first two are bits, and may come together.
const (
	DescribeRole RoleEdit = 1
	EmpowerRole  RoleEdit = 2
	CreateRole   RoleEdit = 4
	DeleteRole   RoleEdit = 5
)

// EditRole makes, changes or deletes the role with want's id.
func (s *Service) EditRole(ctx context.Context, id, by uuid.UUID, edit RoleEdit, want Role) error {
	const anyOfThem = agent.MayCreateRoles | agent.MayDeleteRoles | agent.MayDescribeRoles | agent.MayChangePowers
	want.Name, want.Title = fmt.Sprintf("%.*s", maxRoleName, line(want.Name)), fmt.Sprintf("%.*s", maxRoleName, line(want.Title))
	want.Description, want.Powers = fmt.Sprintf("%.*s", maxDescription, want.Description), want.Powers&agent.AllPowers
	return s.changeAs(ctx, id, by, anyOfThem, func(c *change) (err error) {
		switch edit {
		case CreateRole:
			err = c.createRole(want)
		case DeleteRole:
			err = c.deleteRole(want.ID)
		default:
			err = c.alterRole(edit, want)
		}
		if err != nil {
			return err
		}
		return c.save()
	})
}

func (c *change) createRole(r Role) error {
	switch _, unused := c.role(r.ID); {
	case !c.may(agent.MayCreateRoles):
		return ErrNoPower
	case unused == nil:
		return agent.Refusal("That role exists already.")
	case len(c.Roles) >= maxRoles:
		return agent.Refusef("A group has at most %d roles.", maxRoles)
	case !c.may(agent.MayChangePowers): // or they could give themselves any power
		r.Powers &= c.Powers(c.by)
	}
	for r.Bit = ownersBit; slices.ContainsFunc(c.Roles, func(other Role) bool { return other.Bit == r.Bit }); {
		r.Bit <<= 1
	}
	c.Roles = append(c.Roles, r)
	return nil
}

func (c *change) deleteRole(id uuid.UUID) error {
	r, err := c.role(id)
	switch {
	case err != nil:
		return err
	case !c.may(agent.MayDeleteRoles):
		return ErrNoPower
	case r.Bit <= ownersBit:
		return ErrFixedRole
	}
	bit := r.Bit
	c.Roles = slices.DeleteFunc(c.Roles, func(r Role) bool { return r.Bit == bit })
	return c.run(`UPDATE group_members SET roles = roles & $2 WHERE group_id = $1`, ^bit)
}

func (c *change) alterRole(edit RoleEdit, want Role) error {
	r, err := c.role(want.ID)
	if err != nil {
		return err
	}
	if edit&DescribeRole != 0 {
		if !c.may(agent.MayDescribeRoles) {
			return ErrNoPower
		}
		r.Name, r.Title, r.Description = want.Name, want.Title, want.Description
	}
	if edit&EmpowerRole != 0 && want.Powers != r.Powers {
		if !c.may(agent.MayChangePowers) {
			return ErrNoPower
		} else if r.Bit == ownersBit {
			return ErrFixedRole
		}
		r.Powers = want.Powers
	}
	return nil
}

// mayAssign refuses a role that the asker may not give anyone.
func (c *change) mayAssign(r Role) error {
	switch {
	case r.Bit == ownersBit && !c.by.IsOwner():
		return ErrOwner
	case r.Bit == 0 || c.may(agent.MayAssignRoles) || c.may(agent.MayAssignOwnRoles) && c.by.Holds(r):
		return nil
	}
	return ErrNoPower
}

// Assign gives a member a role, or takes it away.
func (s *Service) Assign(ctx context.Context, id, by, member, role uuid.UUID, on bool) error {
	return s.changeAs(ctx, id, by, agent.MayAssignRoles|agent.MayAssignOwnRoles|agent.MayUnassignRoles, func(c *change) error {
		r, err := c.role(role)
		if err != nil {
			return err
		}
		m, err := c.other(member)
		switch {
		case err != nil:
		case on:
			m.Roles, err = m.Roles|r.Bit, c.mayAssign(*r)
		case !c.may(agent.MayUnassignRoles):
			err = ErrNoPower
		case r.Bit == ownersBit && member != by:
			err = ErrOwner
		case r.Bit == ownersBit:
			m.Roles, err = m.Roles&^r.Bit, c.keepsAnOwner(member)
		default:
			m.Roles &^= r.Bit
		}
		if err != nil {
			return err
		}
		return c.saveMember(m)
	})
}

func (c *change) keepsAnOwner(without uuid.UUID) error {
	others, err := c.count(`group_members WHERE group_id = $1 AND member_id <> $2 AND roles & $3 <> 0`, without, ownersBit)
	if err == nil && others == 0 {
		return ErrLastOwner
	}
	return err
}
