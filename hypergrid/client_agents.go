package hypergrid

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// ask makes a call whose answer has a result, and declines with no unless that is true.
func (c *Client) ask(ctx context.Context, at Grid, method string, parameter xmlrpc.Fields, no string) (xmlrpc.Fields, error) {
	answer, err := c.call(ctx, string(at), method, parameter)
	switch {
	case err != nil:
		return nil, err
	case answer["result"] == "":
		return nil, errors.New("the answer has no result")
	case !answer.True("result"):
		return nil, declined(cmp.Or(answer["message"], no))
	}
	return answer, nil
}

// Confirm asks a gatekeeper for a region by name, or for its default region if the name is empty.
// The link's Gatekeeper is a Grid.
func (c *Client) Confirm(ctx context.Context, address Address) (link wire.Link, err error) {
	err = c.do(ctx, stepLink, string(address.Grid), func(ctx context.Context) error {
		answer, err := c.ask(ctx, address.Grid, "link_region", xmlrpc.Fields{"region_name": address.Region}, "it has none of that name")
		if err == nil {
			link, err = wire.ParseLink(answer)
		}
		return err
	})
	// A gatekeeper takes only keys made out to its own name for itself. One that is reached by
	// HTTPS cannot talk a traveller down to plain HTTP.
	own, ownErr := ParseGrid(link.Gatekeeper)
	if ownErr != nil || strings.HasPrefix(string(address.Grid), "https") && !strings.HasPrefix(string(own), "https") {
		own = address.Grid
	}
	link.Gatekeeper, link.Name = string(own), cmp.Or(link.Name, address.Region)
	return link, err
}

// A far region is one of another grid, checked and ready to go to.
type farRegion struct {
	wire.Region
	grid      Grid
	simulator netip.AddrPort
}

func (c *Client) readRegion(ctx context.Context, grid Grid, answer xmlrpc.Fields) (farRegion, error) {
	region, err := wire.ParseRegion(answer)
	if err != nil {
		return farRegion{}, err
	}
	server, err := ParseGrid(region.ServerURL)
	if err != nil {
		return farRegion{}, err
	}
	region.ServerURL = string(server)
	addresses, err := c.resolve(ctx, region.Host) // or a grid could aim viewers at their own network
	if err != nil {
		return farRegion{}, err
	}
	return farRegion{region, grid, netip.AddrPortFrom(addresses[0], region.Port)}, nil
}

func (c *Client) region(ctx context.Context, grid Grid, id, traveller uuid.UUID, home Grid) (region farRegion, err error) {
	err = c.do(ctx, stepRegion, string(grid), func(ctx context.Context) error {
		answer, err := c.ask(ctx, grid, "get_region", xmlrpc.Fields{
			"region_uuid": id.String(), "agent_id": traveller.String(), "agent_home_uri": string(home),
		}, "it no longer has it")
		if err == nil {
			region, err = c.readRegion(ctx, grid, answer)
		}
		return err
	})
	return region, err
}

func (c *Client) homeOf(ctx context.Context, visitor agent.Session) (region farRegion, position, lookAt mgl32.Vec3, err error) {
	home := Grid(visitor.HomeURL)
	err = c.do(ctx, stepHome, visitor.HomeURL, func(ctx context.Context) error {
		answer, err := c.ask(ctx, home, "get_home_region",
			xmlrpc.Fields{"userID": visitor.ID.String(), "sessionID": visitor.SessionID.String()}, "you have no home region")
		if err == nil {
			region, err = c.readRegion(ctx, home, answer)
			position, lookAt = mgl32.Vec3(wire.ParseVector(answer["position"])), mgl32.Vec3(wire.ParseVector(answer["lookAt"]))
		}
		return err
	})
	return region, position, lookAt, err
}

// verify has a home confirm a token: a service key, or a viewer's address.
func (c *Client) verify(ctx context.Context, s step, visitor agent.Session, token string) error {
	return c.do(ctx, s, visitor.HomeURL, func(ctx context.Context) error {
		_, err := c.ask(ctx, Grid(visitor.HomeURL), s.label,
			xmlrpc.Fields{"sessionID": visitor.SessionID.String(), "token": token}, "it knows of no such journey")
		return err
	})
}

func (c *Client) logOut(ctx context.Context, visitor agent.Session, serviceURL string) error {
	_, err := c.Call(ctx, serviceURL, "logout_agent", xmlrpc.Fields{"userID": visitor.ID.String(), "sessionID": visitor.SessionID.String()})
	return err
}

// send posts an agent to a gatekeeper's "foreignagent" or a home's "homeagent".
func (c *Client) send(ctx context.Context, s step, to Grid, path string, a wire.Agent) (verdict wire.Verdict, err error) {
	err = c.do(ctx, s, string(to), func(ctx context.Context) error {
		post := jsonRequest(http.MethodPost, string(to)+path+"/"+a.ID.UUID().String()+"/", a)
		err := c.exchange(ctx, post, func(body io.Reader) error { return json.NewDecoder(body).Decode(&verdict) })
		if err == nil && !verdict.Success {
			return declined(cmp.Or(verdict.Reason, "it gives no reason"))
		}
		return err
	})
	return verdict, err
}

// update sends an avatar's state, and returns once the region has the avatar.
func (c *Client) update(ctx context.Context, to farRegion, u wire.Update) error {
	return c.do(ctx, stepUpdate, string(to.grid), func(ctx context.Context) error {
		put := jsonRequest(http.MethodPut, to.ServerURL+"agent/"+u.AgentID.UUID().String()+"/", u)
		return c.exchange(ctx, put, func(body io.Reader) error {
			answer, err := io.ReadAll(body)
			if err == nil && !strings.EqualFold(strings.TrimSpace(string(answer)), "true") {
				return declined("the region turned it away, or it never came")
			}
			return err
		})
	})
}

// recall tells a region that an agent is not coming after all. With the visit's key, which only the
// home has, a Skerry also drops one that has come. OpenSimulator does so without.
func (c *Client) recall(ctx context.Context, from stop, who agent.Session, key string) error {
	query := url.Values{"auth": {who.SessionID.String()}, "key": {key}}
	return c.notify(ctx, http.MethodDelete, from.url+"agent/"+who.ID.String()+"/"+from.region.String()+"/?"+query.Encode())
}
