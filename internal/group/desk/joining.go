package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/social"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/session"
)

// The dialogs of invitations.
const dialogInvitation, dialogAccept, dialogDecline = 3, 35, 36

func (d *Desk) routeJoining(r *session.Router) {
	session.Aside(r, d.leave)
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.JoinGroupRequest) error {
		err := d.Post.Offers.Spend(s.Agent.ID, 1) // since a visitor's joining is a call to their home
		if err == nil {
			err = d.Groups.Join(ctx, m.GroupData.GroupID, s.Agent.Identity)
		}
		return d.welcome(ctx, s, m.GroupData.GroupID, err)
	})
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.InviteGroupRequest) (refusal error) {
		for _, b := range m.InviteData {
			refusal = cmp.Or(refusal, d.Invite(ctx, m.GroupData.GroupID, s.Agent.Identity, b.InviteeID, b.RoleID))
		}
		return refusal
	})
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.EjectGroupMemberRequest) (refusal error) {
		for _, b := range m.EjectData {
			refusal = cmp.Or(refusal, d.Eject(ctx, m.GroupData.GroupID, s.Agent.ID, b.EjecteeID))
		}
		s.Send(&msg.EjectGroupMemberReply{
			AgentData: msg.EjectGroupMemberReplyAgentData{AgentID: s.Agent.ID}, GroupData: msg.EjectGroupMemberReplyGroupData(m.GroupData),
			EjectData: msg.EjectGroupMemberReplyEjectData{Success: refusal == nil},
		})
		return refusal
	})
	r.Dialog(dialogAccept, func(ctx context.Context, s *session.Session, m session.InstantMessage) error {
		id, err := d.Groups.Answer(ctx, m.ID, s.Agent.Identity, true)
		return d.welcome(ctx, s, id, err)
	})
	r.Dialog(dialogDecline, func(ctx context.Context, s *session.Session, m session.InstantMessage) error {
		if _, err := d.Groups.Answer(ctx, m.ID, s.Agent.Identity, false); !errors.Is(err, group.ErrNoInvitation) {
			return err
		}
		return nil
	})
}

// welcome tells someone how their joining went.
func (d *Desk) welcome(ctx context.Context, s *session.Session, id uuid.UUID, failure error) error {
	if errors.Is(failure, group.ErrMember) {
		return agent.Refusal("You are in that group already.")
	} else if errors.Is(failure, group.ErrBanned) {
		failure = agent.Refusal("You are banned from that group.")
	}
	err := failure
	if err == nil {
		err = errors.Join(d.Refresh(ctx, s.Agent.ID), d.tellOfJoining(ctx, s.Agent.Identity, id))
	}
	s.Send(&msg.JoinGroupReply{AgentData: msg.JoinGroupReplyAgentData{AgentID: s.Agent.ID}, GroupData: msg.JoinGroupReplyGroupData{GroupID: id, Success: failure == nil}})
	return err
}

func (d *Desk) leave(ctx context.Context, s *session.Session, m *msg.LeaveGroupRequest) error {
	was, failure := d.Groups.Leave(ctx, m.GroupData.GroupID, s.Agent.ID)
	err := errors.Join(failure, d.Refresh(ctx, s.Agent.ID))
	if failure == nil && was.Group.Home != "" {
		err = errors.Join(err, d.Post.QueueForKeeper(ctx, s.Agent.ID, was.Group.Home, d.Abroad.ResigningCall(s.Agent.Identity, was)))
	} else if failure == nil {
		err = errors.Join(err, d.tellOfParting(ctx, was))
	}
	s.Send(&msg.LeaveGroupReply{
		AgentData: msg.LeaveGroupReplyAgentData{AgentID: s.Agent.ID}, GroupData: msg.LeaveGroupReplyGroupData{GroupID: m.GroupData.GroupID, Success: failure == nil},
	})
	return err
}

// Invite asks someone into a role of a group, wherever they are.
func (d *Desk) Invite(ctx context.Context, id uuid.UUID, by agent.Identity, invitee, role uuid.UUID) error {
	if err := d.Post.Offers.Spend(by.ID, 1); err != nil {
		return err
	}
	made, err := d.Groups.Invite(ctx, id, by.ID, invitee, role)
	if err != nil {
		return err
	}
	if muted, err := d.Post.HasMuted(ctx, invitee, by.ID); muted || err != nil {
		return err
	}
	return d.SendInvitation(ctx, made, "", by.Name(),
		fmt.Sprintf("%s invites you to join the group %s, in the role %s. It costs nothing.", by.Name(), made.Group.Name, made.Role.Name))
}

// SendInvitation shows an invitation to its invitee, now or at their next login.
func (d *Desk) SendInvitation(ctx context.Context, i group.Invitation, origin, inviter, text string) error {
	const feeSize = 4
	_, err := d.Post.Send(ctx, social.Letter{From: i.Group.ID, Origin: origin, InstantMessage: session.InstantMessage{
		Dialog: dialogInvitation, ID: i.ID, ToAgentID: i.Invitee, FromGroup: true, FromAgentName: inviter, Message: text,
		BinaryBucket: append(make([]byte, feeSize), i.Role.ID[:]...),
	}})
	return err
}

// Eject puts a member out of a group, and tells them.
func (d *Desk) Eject(ctx context.Context, id, by, member uuid.UUID) error {
	was, err := d.Groups.Eject(ctx, id, by, member)
	if err != nil {
		return err
	}
	return d.dismiss(ctx, was)
}

func (d *Desk) dismiss(ctx context.Context, was group.Membership) error {
	return errors.Join(d.Refresh(ctx, was.Member.ID), d.tellOfParting(ctx, was),
		d.alert(ctx, was.Member.ID, "You have been put out of the group "+was.Group.Name+"."))
}

func (d *Desk) alert(ctx context.Context, person uuid.UUID, text string) error {
	return d.Post.Tell(ctx, &msg.AlertMessage{AlertData: msg.AlertMessageAlertData{Message: text}}, person)
}

// serveBans lists a group's bans, after a POST has changed them.
func (d *Desk) serveBans(w http.ResponseWriter, r *http.Request, g *caps.Grant) {
	id := llsd.AsUUID(llsd.String(r.URL.Query().Get("group_id")))
	caps.LLSD(func(ctx context.Context, g *caps.Grant, request llsd.Map) (llsd.Value, error) {
		if !g.Agent.HasPower(id, agent.MayBan) {
			return nil, group.ErrNoPower
		}
		if err := d.changeBans(ctx, id, g.Agent.ID, request); err != nil { // a viewer only logs a failed request
			text, _ := agent.Explain(err)
			return nil, errors.Join(err, d.alert(ctx, g.Agent.ID, text))
		}
		bans, err := d.Groups.Bans(ctx, id)
		list := llsd.Map{}
		for person, at := range bans {
			list[person.String()] = llsd.Map{"ban_date": llsd.DateOf(at)}
		}
		return llsd.Map{"group_id": llsd.UUID(id), "ban_list": list}, err
	})(w, r, g)
}

func (d *Desk) changeBans(ctx context.Context, id, by uuid.UUID, request llsd.Map) error {
	const ban, pardon, maxAtOnce = 1, 2, 500
	people := request.Array("ban_ids")
	if len(people) > maxAtOnce {
		return agent.Refusef("One request may name at most %d people.", maxAtOnce)
	}
	for _, value := range people {
		var err error
		var was *group.Membership
		switch person := llsd.AsUUID(value); request.Int("ban_action") {
		case ban:
			was, err = d.Groups.Ban(ctx, id, by, person)
		case pardon:
			err = d.Groups.Pardon(ctx, id, by, person)
		}
		if err == nil && was != nil {
			err = d.dismiss(ctx, *was)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
