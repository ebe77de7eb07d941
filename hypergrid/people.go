package hypergrid

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// servicePrefix is on the name of each URL in the answer to get_server_urls.
const servicePrefix = "SRV_"

// userInfo has the integers that OpenSimulator casts its members to.
type userInfo struct {
	Result  string `xmlrpc:"result"`
	First   string `xmlrpc:"user_firstname"`
	Last    string `xmlrpc:"user_lastname"`
	Title   string `xmlrpc:"user_title"`
	Flags   int    `xmlrpc:"user_flags"`
	Created int    `xmlrpc:"user_created"`
}

// mountPeople adds what anyone may ask about a resident: it is what their creations' credits lead to.
func (s *Service) mountPeople(calls *xmlrpc.Server) {
	about := func(method, member string, answer func(account.Account) any) {
		calls.Handle(method, func(r *http.Request, call xmlrpc.Fields) any {
			resident, err := s.config.Accounts.ByID(r.Context(), agent.ParseID(call[member]))
			if errors.Is(err, account.ErrNotFound) {
				return xmlrpc.Fields{"result": "failure"}
			} else if err != nil {
				return refusalFields(err)
			}
			return answer(resident)
		})
	}
	about("get_user_info", "userID", func(a account.Account) any {
		return userInfo{Result: "success", First: a.First, Last: a.Last, Created: int(a.Created.Unix())}
	})
	about("get_uui", "targetUserID", func(a account.Account) any {
		return xmlrpc.Fields{"UUI": s.universal(a.Identity)}
	})
	about("get_server_urls", "userID", func(account.Account) any {
		urls := xmlrpc.Fields{}
		for name, url := range s.services() {
			urls[servicePrefix+name] = url
		}
		return urls
	})
	calls.Handle("get_uuid", func(r *http.Request, call xmlrpc.Fields) any {
		resident, err := s.config.Accounts.ByName(r.Context(), call["first"], call["last"])
		if err != nil && !errors.Is(err, account.ErrNotFound) {
			return refusalFields(err)
		}
		return xmlrpc.Fields{"UUID": resident.ID.String()}
	})
}

// creatorData is "home URL;First Last". With the id, it is all that is needed to find a profile.
func (s *Service) creatorData(who agent.Identity) string { return s.config.Grid.CreatorData(who) }

// CreatorData is how this grid names a maker to others.
func (g Grid) CreatorData(who agent.Identity) string {
	home := who.HomeURL
	if !who.IsVisitor() {
		home = string(g)
	}
	return home + ";" + who.First + " " + who.Last
}

// credited reads creator data. It reports false if that names nobody of another grid.
func (s *Service) credited(id uuid.UUID, data string) (who agent.Identity, ok bool) {
	who, ok = ParseCreator(id, data)
	return who, ok && Grid(who.HomeURL) != s.config.Grid
}

// ParseCreator undoes CreatorData, if it can.
func ParseCreator(id uuid.UUID, data string) (_ agent.Identity, ok bool) {
	home, name, _ := strings.Cut(data, ";")
	address, _ := ParseAddress(home) // a profile's URL may have a path
	first, last, _ := strings.Cut(name, " ")
	ok = id != uuid.Nil && address.Grid != "" && isNamePart(first) && isNamePart(last)
	return agent.Identity{ID: id, First: first, Last: last, HomeURL: string(address.Grid)}, ok
}

// ServicesOf asks the home of someone of another grid for their service URLs, by name: "IMServerURI",
// "FriendsServerURI", "ProfileServerURI" and so on.
func (c *Client) ServicesOf(ctx context.Context, who agent.Identity) (map[string]string, error) {
	answer, err := c.Call(ctx, who.HomeURL, "get_server_urls", xmlrpc.Fields{"userID": who.ID.String()})
	urls := map[string]string{}
	for member, url := range answer {
		if name, isService := strings.CutPrefix(member, servicePrefix); isService {
			urls[name] = url
		}
	}
	return urls, err
}
