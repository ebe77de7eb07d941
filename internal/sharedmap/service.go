package sharedmap

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/outbound"
)

// How often the service looks at the store and the overlay: while it takes part, and while not.
const activeTick, idleTick = time.Second, 3 * time.Second

const tidyInterval = 10 * time.Minute

// Config is what a Service works with.
type Config struct {
	Store      Store
	Atlas      *atlas.Directory
	Rules      hypergrid.Rules // a grid that they keep out is not shown
	Gatekeeper hypergrid.Grid  // this grid's
	Machine    string          // this machine's URL, which on a grid of one is the gatekeeper's
	Listen     netip.AddrPort  // UDP; open only while something is published
	Guard      outbound.Guard
	Inquirer   Inquirer
}

// A Service is a grid's part in the shared map. Other goroutines read only what Run last put out.
type Service struct {
	config  Config
	roster  atomic.Pointer[roster]
	shown   atomic.Pointer[[]Region]
	reading atomic.Pointer[reading]

	// Run's own.
	presence  *presence // nil while nothing is published
	checker   *checker
	places    places
	tidied    time.Time
	contested map[Sighting]string // our region's name, for each that the operator has been warned of
	complaint string              // the last that was logged
}

// NewService returns a service that does nothing until Run.
func NewService(config Config) *Service {
	s := &Service{config: config, checker: newChecker(config.Inquirer)}
	s.showNothing()
	return s
}

// Run follows the operator's choices until ctx ends, and then leaves the overlay.
func (s *Service) Run(ctx context.Context) {
	s.complain(s.config.Store.clearSightings(context.WithoutCancel(ctx)))
	for next := time.NewTimer(0); ; {
		select {
		case <-ctx.Done():
			s.complain(s.withdraw(context.WithoutCancel(ctx)))
			s.checker.inquiries.Wait()
			return
		case f := <-s.checker.findings:
			s.checker.record(time.Now(), f)
		case <-next.C:
			if err := s.step(ctx, time.Now()); ctx.Err() == nil {
				s.complain(err)
			}
			if next.Reset(idleTick); s.presence != nil {
				next.Reset(activeTick)
			}
		}
	}
}

func (s *Service) complain(err error) {
	if err == nil {
		s.complaint = ""
	} else if err.Error() != s.complaint {
		s.complaint = err.Error()
		slog.Warn("the shared map has a problem", "error", err)
	}
}

func (s *Service) withdraw(ctx context.Context) error {
	if s.presence == nil {
		return nil
	}
	s.presence.close()
	s.presence, s.places, s.contested = nil, nil, nil
	clear(s.checker.verdicts)
	s.showNothing()
	return s.config.Store.clearSightings(ctx)
}

func (s *Service) showNothing() {
	s.roster.Store(&roster{Regions: []rosterEntry{}})
	s.shown.Store(new([]Region))
	s.reading.Store(new(reading))
}

func (s *Service) step(ctx context.Context, now time.Time) error {
	choices, err := s.config.Store.Choices(ctx)
	if err != nil {
		return err
	}
	if choices.IsEmpty() {
		return s.withdraw(ctx)
	}
	if s.presence == nil {
		if err := s.loadPlaces(ctx); err != nil {
			return err
		}
		if s.presence, err = openPresence(ctx, s.config); err != nil {
			return err
		}
		s.checker.own, s.tidied = s.presence.node.Fingerprint(), now
	}
	claims, standIns, err := s.declare(ctx, choices)
	if err != nil {
		return err
	}
	p := s.presence
	trouble := errors.Join(p.represent(claims), p.enter(ctx, now), p.checkAnswers(now))

	met, err := s.listen(ctx, now, standIns)
	if err != nil {
		return err
	}
	return errors.Join(trouble, p.remember(ctx, now, met), s.draw(ctx, now, choices), s.holdPlaces(ctx, s.places.lacks), s.tidy(ctx, now))
}

// tidy first runs well after the start, when those who are still there have been seen again.
func (s *Service) tidy(ctx context.Context, now time.Time) error {
	if now.Sub(s.tidied) < tidyInterval {
		return nil
	}
	s.tidied = now
	if err := s.holdPlaces(ctx, s.places.has); err != nil {
		return err
	}
	return errors.Join(s.config.Store.tidy(ctx, s.config.Machine), s.loadPlaces(ctx))
}

// declare publishes the roster. It returns the claims to make, and our own word for each stand-in.
func (s *Service) declare(ctx context.Context, choices Choices) (claims []Claim, words []word, err error) {
	own := &roster{Peer: s.presence.address, Regions: []rosterEntry{}}
	if own.Nodes, err = s.config.Store.fingerprints(ctx); err != nil {
		return nil, nil, err
	}
	for _, published := range choices.Published {
		published.Gatekeeper = s.config.Gatekeeper
		claims = append(claims, published.Claim)
		own.Regions = append(own.Regions, rosterEntry{published.Name, published.X, published.Y, published.Size, published.Since})
	}
	for _, claim := range choices.StandIns {
		if words = append(words, word{claim, s.checker.own}); s.checker.isConfirmed(word{claim, s.checker.own}) {
			claims = append(claims, claim)
		}
	}
	s.roster.Store(own) // before anyone hears a claim and comes to check it
	return claims, words, nil
}

// listen has the neighbours' claims checked along with our own words, and returns the peers that told the truth.
func (s *Service) listen(ctx context.Context, now time.Time, words []word) (met []netip.AddrPort, err error) {
	rules, err := s.config.Rules.List(ctx)
	if err != nil {
		return nil, err
	}
	heard, speakers := s.presence.survey()
	heard = slices.DeleteFunc(heard, func(w word) bool { return keepsOut(rules, w.Gatekeeper) })
	s.checker.hear(now, append(words, heard...))
	s.checker.inquire(ctx, now)
	for _, w := range heard {
		if s.checker.isConfirmed(w) {
			met = append(met, speakers[w.node])
		}
	}
	return met, nil
}

// keepsOut reports whether the operator has barred a grid by name from every region.
func keepsOut(rules []hypergrid.Rule, grid hypergrid.Grid) bool {
	host, _, _ := net.SplitHostPort(grid.Host())
	at := slices.IndexFunc(rules, func(r hypergrid.Rule) bool {
		return r.Person == "" && r.Region == uuid.Nil && (r.Grid == host || r.Grid == grid.Host())
	})
	return at >= 0 && !rules[at].Allow
}
