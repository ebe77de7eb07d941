package desk

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/session"
)

// replyPatience bounds the wait for a viewer to acknowledge the news of its new group.
const replyPatience = 5 * time.Second

const errFee = agent.Refusal("This grid has no money, so a group cannot charge a fee.")

// routeEdits handles what changes a group, or a member's own choices.
func (d *Desk) routeEdits(r *session.Router) {
	session.Aside(r, d.create)
	session.Aside(r, d.update)
	session.Aside(r, d.editRoles)
	session.Aside(r, d.assign)
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.ActivateGroup) error {
		return errors.Join(d.Groups.Activate(ctx, m.AgentData.GroupID, s.Agent.ID), d.Refresh(ctx, s.Agent.ID))
	})
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.GroupTitleUpdate) error {
		return errors.Join(d.Groups.WearTitle(ctx, m.AgentData.GroupID, s.Agent.ID, m.AgentData.TitleRoleID), d.Refresh(ctx, s.Agent.ID))
	})
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.SetGroupAcceptNotices) error {
		return errors.Join(d.Groups.Prefer(ctx, m.Data.GroupID, s.Agent.ID, m.Data.AcceptNotices, m.NewData.ListInProfile), d.Refresh(ctx, s.Agent.ID))
	})
}

func (d *Desk) create(ctx context.Context, s *session.Session, m *msg.CreateGroupRequest) error {
	var id uuid.UUID
	want, err := m.GroupData, d.founding.Spend(s.Agent.ID, 1)
	if want.MembershipFee != 0 {
		err = errFee
	} else if err == nil {
		id, err = d.Groups.Create(ctx, s.Agent.Identity, want.Name, group.Settings{
			Charter: want.Charter, Insignia: want.InsigniaID, InSearch: want.ShowInList, Open: want.OpenEnrollment, Publish: want.AllowPublish, Mature: want.MaturePublish,
		})
	}
	reply := &msg.CreateGroupReply{AgentData: msg.CreateGroupReplyAgentData{AgentID: s.Agent.ID}}
	if err != nil {
		reply.ReplyData.Message = s.Explain(err)
		s.Send(reply)
		return nil
	}
	// On the reply a viewer lists the group under a stand-in name, for the next list to replace. A
	// list that overtook it, by the event queue, would leave the group there twice.
	err = d.apply(ctx, s.Client, false)
	reply.ReplyData = msg.CreateGroupReplyReplyData{GroupID: id, Success: true}
	select {
	case <-s.Circuit().SendWithReceipt(reply).Done():
	case <-time.After(replyPatience):
	}
	return errors.Join(err, d.Refresh(ctx, s.Agent.ID))
}

func (d *Desk) update(ctx context.Context, s *session.Session, m *msg.UpdateGroupInfo) error {
	want := m.GroupData
	if want.MembershipFee != 0 {
		s.Fail(errFee) // the rest is kept
	}
	err := d.Groups.Update(ctx, want.GroupID, s.Agent.ID, group.Settings{
		Charter: want.Charter, Insignia: want.InsigniaID, InSearch: want.ShowInList, Open: want.OpenEnrollment, Publish: want.AllowPublish, Mature: want.MaturePublish,
	})
	if err != nil {
		return err
	}
	return d.refreshAll(ctx, want.GroupID)
}

func (d *Desk) editRoles(ctx context.Context, s *session.Session, m *msg.GroupRoleUpdate) (refusal error) {
	changed := false
	for _, b := range m.RoleData {
		err := d.Groups.EditRole(ctx, m.AgentData.GroupID, s.Agent.ID, group.RoleEdit(b.UpdateType),
			group.Role{ID: b.RoleID, Name: b.Name, Title: b.Title, Description: b.Description, Powers: agent.Powers(b.Powers)})
		changed, refusal = changed || err == nil, cmp.Or(refusal, err)
	}
	if !changed {
		return refusal
	}
	return errors.Join(refusal, d.refreshAll(ctx, m.AgentData.GroupID))
}

func (d *Desk) assign(ctx context.Context, s *session.Session, m *msg.GroupRoleChanges) (refusal error) {
	const add, remove = 0, 1
	var changed []uuid.UUID
	for _, b := range m.RoleChange {
		if b.Change != add && b.Change != remove {
			continue
		}
		err := d.Groups.Assign(ctx, m.AgentData.GroupID, s.Agent.ID, b.MemberID, b.RoleID, b.Change == add)
		if refusal = cmp.Or(refusal, err); err == nil {
			changed = append(changed, b.MemberID)
		}
	}
	return errors.Join(refusal, d.Refresh(ctx, changed...))
}
