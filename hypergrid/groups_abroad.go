package hypergrid

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

var stepGroups = step{"groups", "take the news of a group", 15 * time.Second}

// groupCall completes the form of a call.
func groupCall(method string, id uuid.UUID, form url.Values) url.Values {
	form.Set("METHOD", method)
	form.Set("GroupID", id.String())
	return form
}

// askGroups calls another grid's groups service, and returns a result that is no refusal.
func (c *Client) askGroups(ctx context.Context, service string, form url.Values) (result wire.Node, err error) {
	post := formRequest(strings.TrimSuffix(service, "/")+"/"+groupsPath, form)
	err = c.do(ctx, stepGroups, service, func(ctx context.Context) error {
		var answer wire.Node
		const noService = declined("it has no groups service") // which trying again would not mend
		err := c.exchange(ctx, post, func(body io.Reader) error {
			if wire.Decode(body, &answer) != nil {
				return noService
			}
			return nil
		})
		if errors.Is(err, xmlrpc.StatusError(http.StatusNotFound)) {
			return noService
		}
		if result = answer.Child("RESULT"); err == nil && !strings.EqualFold(result.Text, "true") && len(result.Fields()) == 0 {
			return declined(cmp.Or(answer.Child("REASON").Text, "it gave no reason"))
		}
		return err
	})
	return result, err
}

// TellGroups makes a call to the groups service of a visitor's home, if that has one.
func (s *Service) TellGroups(ctx context.Context, visitor agent.Identity, call url.Values) error {
	urls, err := s.ServicesOf(ctx, visitor)
	if service := urls[groupsService]; service != "" {
		_, err = s.askGroups(ctx, service, call)
	}
	return err
}

// JoiningCall tells a visitor's home that they have joined a group of this grid.
func (s *Service) JoiningCall(visitor agent.Identity, in group.Membership) url.Values {
	return groupCall("POSTGROUP", in.Group.ID, url.Values{
		"RequestingAgentID": {s.universal(visitor)}, "AgentID": {visitor.ID.String()}, "AccessToken": {in.Member.Token},
		"Location": {string(s.config.Grid)}, "Name": {in.Group.Name},
	})
}

// PartingCall tells a visitor's home that their membership has ended.
func PartingCall(was group.Membership) url.Values {
	return groupCall("REMOVEAGENTFROMGROUP", was.Group.ID, url.Values{"AgentID": {was.Member.ID.String()}, "AccessToken": {was.Member.Token}})
}

// NoticeCall passes a notice on to the home of some of its group's members.
func NoticeCall(n group.Notice) url.Values {
	return groupCall("ADDNOTICE", n.Group, wire.NoticeFields(n))
}

// ResigningCall tells another grid that a resident has left its group.
func (s *Service) ResigningCall(resident agent.Identity, was group.Membership) url.Values {
	call := PartingCall(was)
	call.Set("AgentID", s.universal(resident))
	return call
}

// TellKeeper makes a call to the grid that keeps a group.
func (c *Client) TellKeeper(ctx context.Context, keeper Grid, call url.Values) error {
	_, err := c.askGroups(ctx, string(keeper), call)
	return err
}
