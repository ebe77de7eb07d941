package login

import (
	"context"
	"errors"
	"html"
	"strings"
	"time"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/travel"
)

const (
	// abroadLimit is how long a login that asks for another grid waits for it.
	abroadLimit = 20 * time.Second
	// startUpLimit is how long the viewer then has to get there.
	startUpLimit = time.Minute
)

// placeAnywhere starts an agent on another grid if it asks for one, or if this grid has no place for
// it and knows one. Otherwise, and if the grid that it asked for fails, it starts here.
func (s *Service) placeAnywhere(ctx context.Context, session agent.Session, wanted string, reply *reply) error {
	failure := atlas.ErrNotFound
	if address, isAddress := strings.CutPrefix(wanted, "uri:"); isAddress {
		if wanted, failure = s.placeAbroad(ctx, session, html.UnescapeString(address), "url", reply); failure == nil && wanted == "" {
			return nil
		}
	}
	if failure = unlessNotFound(failure); failure != nil {
		reply.Message, _ = agent.Explain(failure)
	}
	err := s.place(ctx, session, wanted, reply)
	if !errors.Is(err, errNoStart) {
		return err
	} else if failure != nil {
		return failure
	}
	kind := wanted
	if kind != "home" && kind != "last" {
		kind = "safe"
	}
	if local, abroadErr := s.placeAbroad(ctx, session, s.config.StartAbroad, kind, reply); local == "" || unlessNotFound(abroadErr) != nil {
		return abroadErr
	}
	return err
}

// placeAbroad reads "address&x&y&z". Unless the agent is now expected on another grid, it returns
// what to look for on this one.
func (s *Service) placeAbroad(ctx context.Context, session agent.Session, address, kind string, reply *reply) (local string, err error) {
	name, coordinates, _ := strings.Cut(address, "&")
	if _, err := s.config.Atlas.ByName(ctx, name); !errors.Is(err, atlas.ErrNotFound) {
		return "uri:" + address, err
	}
	finding, cancel := context.WithTimeout(ctx, abroadLimit)
	defer cancel()
	goal, err := s.config.Abroad.Address(finding, session, name, position(coordinates, atlas.Region{}))
	if err != nil {
		return "uri:" + address, err
	} else if goal.Abroad == nil {
		return "uri:" + goal.Name + "&" + coordinates, nil
	}
	ticket, err := goal.Abroad.Expect(finding, travel.Arrival{Agent: session, Means: travel.ByLogin, Spot: goal.Spot})
	if err != nil {
		return "uri:" + address, err
	}
	reply.setStart(start{kind: kind, Spot: goal.Spot}, ticket)
	contain.Go(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), startUpLimit)
		defer cancel()
		_ = ticket.Await(ctx) // a viewer that does not get there says so itself
	})
	return "", nil
}
