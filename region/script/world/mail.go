package world

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// maxMailBytes bounds a mail's address, subject and body together.
const maxMailBytes = 4096

// A Mail waits for a prim of this grid.
type Mail struct {
	To                  uuid.UUID
	From, Subject, Body string
	Sent                time.Time
}

// A MailRoom keeps mail for a day. Its methods may wait for a disk.
type MailRoom interface {
	SendMail(ctx context.Context, owner uuid.UUID, m Mail) error
	// TakeMail removes the oldest of a prim's mails that has the From and the Subject, where those
	// are not blank. It counts those that fit, that one among them.
	TakeMail(ctx context.Context, like Mail) (m Mail, fitting int, err error)
}

func defineMail(l functions) {
	l.Void("llEmail", call.sendMail)
	l.Void("llGetNextEmail", func(c call) {
		type taken struct {
			Mail
			fitting int
		}
		if like := (Mail{To: c.prim.ID, From: c.Text(0), Subject: c.Text(1)}); c.handles(c.prim, lsl.Email) && c.paced(inquiring) {
			ask(c, func(ctx context.Context, g Grid) (t taken, err error) {
				t.Mail, t.fitting, err = g.TakeMail(ctx, like)
				return t, err
			}, func(in *instance, t taken) {
				if t.fitting > 0 {
					in.tell(script.NewEvent(lsl.Email, lsl.String(strconv.FormatInt(t.Sent.Unix(), 10)), lsl.String(t.From),
						lsl.String(t.Subject), lsl.String(t.Body), lsl.Integer(int32(t.fitting-1))), in.prim)
				}
			})
		}
	})
}

// sendMail writes from the domain that it writes to, since that is the one which the scripts expect.
func (c call) sendMail() {
	name, domain, _ := strings.Cut(strings.ToLower(strings.TrimSpace(c.Text(0))), "@")
	to, domains := lsl.ParseKey(name), []string{"lsl.secondlife.com", "lsl.opensim.local"}
	if home, err := url.Parse(c.services.GridURL); err == nil {
		domains = append(domains, strings.ToLower(home.Hostname()))
	}
	if to == uuid.Nil || !slices.Contains(domains, domain) {
		c.Complain("llEmail reaches only this grid's objects, as KEY@lsl.secondlife.com. The mail was not sent.")
		return
	}
	if !c.paced(mailing) {
		return
	}
	owner, at := c.owner(), c.position(c.prim)
	m := Mail{To: to, From: c.prim.ID.String() + "@" + domain, Subject: prim.Cut(c.Text(1), maxChatBytes), Sent: c.engine.Now()}
	m.Body = prim.Cut(fmt.Sprintf("Object-Name: %s\nRegion: %s\nLocal-Position: (%d, %d, %d)\n\n%s",
		strings.Map(printable, c.prim.Name), c.regionLabel(), int(at[0]), int(at[1]), int(at[2]), c.Text(2)), maxMailBytes-len(m.From)-len(m.Subject))
	c.onGrid(func(ctx context.Context, g Grid, _ *region.Region) error { return g.SendMail(ctx, owner, m) })
}

// regionLabel is how mail and HTTP requests name the region.
func (c call) regionLabel() string {
	corner := cornerOf(c.tx.Info().Cell)
	return fmt.Sprintf("%s (%.0f, %.0f)", c.tx.Info().Name, corner[0], corner[1])
}
