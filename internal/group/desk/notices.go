package desk

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/social"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/session"
)

// The dialogs of notices.
const dialogNotice, dialogTakeAttachment, dialogLeaveAttachment, dialogOldNotice = 32, 33, 34, 37

func (d *Desk) routeNotices(r *session.Router) {
	r.Dialog(dialogNotice, d.postNotice)
	r.Dialog(dialogTakeAttachment, d.takeAttachment)
	r.Dialog(dialogLeaveAttachment, nil)
	session.Aside(r, d.listNotices)
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.GroupNoticeRequest) error {
		n, err := d.readNotice(ctx, s, m.Data.GroupNoticeID)
		if err == nil {
			s.SendInstantMessage(n.Sender, noticeMessage(n, dialogOldNotice))
		}
		return err
	})
}

func (d *Desk) postNotice(ctx context.Context, s *session.Session, m session.InstantMessage) error {
	var attachment uuid.UUID
	if bucket := bytes.TrimRight(m.BinaryBucket, "\x00"); len(bucket) > 0 {
		named, err := llsd.Parse(bucket)
		if attachment = llsd.AsMap(named).UUID("item_id"); err != nil {
			return group.ErrAttachment
		}
	}
	err := d.notices.Spend(s.Agent.ID, 1)
	if err == nil && attachment != uuid.Nil {
		err = d.Inventory.SecureGift(ctx, s.Agent.Identity, attachment, false)
	}
	if err != nil {
		return err
	}
	subject, body, _ := strings.Cut(m.Message, "|")
	n, err := d.Groups.Post(ctx, m.ToAgentID, s.Agent.Identity, subject, body, attachment)
	if err != nil {
		return err
	}
	return d.Circulate(ctx, n, "")
}

// Circulate sends a notice to the members who want it. A resident who is away finds it waiting,
// and the home of a visitor who is away is sent it.
func (d *Desk) Circulate(ctx context.Context, n group.Notice, origin string) error {
	r, err := d.Groups.Roster(ctx, n.Group)
	if err != nil {
		return err
	}
	var here, abroad []uuid.UUID
	for _, m := range r.Members {
		switch {
		case !m.Notices || r.Powers(m)&agent.MayReadNotices == 0:
		case r.Home == "" && m.Token != "" && !m.Online:
			abroad = append(abroad, m.ID)
		default:
			here = append(here, m.ID)
		}
	}
	return errors.Join(d.Post.SendToAll(ctx, social.Letter{From: n.Sender, Origin: origin, InstantMessage: noticeMessage(n, dialogNotice)}, here),
		d.tellHomes(ctx, n.Group, hypergrid.NoticeCall(n), abroad...))
}

// noticeMessage swaps each bar for a broken one, since a viewer cuts the text at a bar.
func noticeMessage(n group.Notice, dialog uint8) session.InstantMessage {
	bucket := append([]byte{0, 0}, n.Group[:]...)
	if item := n.Attachment; item != nil {
		bucket[0], bucket[1] = 1, byte(item.AssetType)
		bucket = append(bucket, item.Name...)
	}
	return session.InstantMessage{
		Dialog: dialog, ID: n.ID, FromGroup: true, FromAgentName: n.SenderName, Timestamp: uint32(n.Sent.Unix()),
		Message: strings.ReplaceAll(n.Subject, "|", "¦") + "|" + strings.ReplaceAll(n.Body, "|", "¦"), BinaryBucket: append(bucket, 0),
	}
}

func mayRead(s *session.Session, id uuid.UUID) bool {
	return s.Agent.HasPower(id, agent.MayReadNotices) || slices.Contains(s.Agent.Affiliation().Foreign, id)
}

func (d *Desk) readNotice(ctx context.Context, s *session.Session, id uuid.UUID) (group.Notice, error) {
	n, err := d.Groups.Notice(ctx, id)
	if err == nil && !mayRead(s, n.Group) {
		return group.Notice{}, group.ErrNoPower
	}
	return n, err
}

// takeAttachment reads the folder that the viewer wants from the bucket.
func (d *Desk) takeAttachment(ctx context.Context, s *session.Session, m session.InstantMessage) error {
	n, err := d.readNotice(ctx, s, m.ID)
	if err = cmp.Or(err, d.Post.Offers.Spend(s.Agent.ID, 1)); err != nil {
		return err
	}
	folder, _ := uuid.FromBytes(m.BinaryBucket) // none is the folder for its type
	item, err := d.Groups.TakeAttachment(ctx, n, s.Agent.ID, folder)
	if err == nil {
		s.SendItem(item, 0)
	}
	return err
}

// listNotices sends one blank row if there are none, which is how a viewer learns that.
func (d *Desk) listNotices(ctx context.Context, s *session.Session, m *msg.GroupNoticesListRequest) (err error) {
	type row = msg.GroupNoticesListReplyData
	var notices []group.Notice
	if mayRead(s, m.Data.GroupID) {
		notices, err = d.Groups.Notices(ctx, m.Data.GroupID)
	}
	all := session.AsRows(notices, func(n group.Notice) row {
		r := row{NoticeID: n.ID, Timestamp: uint32(n.Sent.Unix()), FromName: n.SenderName, Subject: n.Subject, HasAttachment: n.Attachment != nil}
		if r.HasAttachment {
			r.AssetType = uint8(n.Attachment.AssetType)
		}
		return r
	})
	if len(all) == 0 {
		all = []row{{}}
	}
	session.SendRows(s, all, func(r row) int { return 28 + len(r.FromName) + len(r.Subject) }, func(rows []row) msg.Message {
		return &msg.GroupNoticesListReply{AgentData: msg.GroupNoticesListReplyAgentData{AgentID: s.Agent.ID, GroupID: m.Data.GroupID}, Data: rows}
	})
	return err
}
