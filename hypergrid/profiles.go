package hypergrid

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
)

const (
	jsonRPC        = "application/json-rpc"
	maxProfileCall = 32 << 10 // bytes

	errEditAbroad = agent.Refusal("A profile can be changed only on its home grid.")
	errClosedGrid = agent.Refusal("This grid is closed to visitors, and shows its profiles only to those that it allows.")
)

// profileSubject holds the ids that any of the calls may have.
type profileSubject struct {
	User    wire.ID `json:"UserId"`
	Target  wire.ID `json:"TargetId"`
	Creator wire.ID `json:"CreatorId"`
	Pick    wire.ID `json:"PickId"`
}

func (of profileSubject) person(method string) uuid.UUID {
	if method == wire.ReadProfile {
		return of.User.UUID()
	}
	return of.Creator.UUID()
}

// mayReadProfile refuses nobody unless the grid denies everyone. Then the caller must be at the
// address of a grid that a rule allows, or of the one that the resident is visiting.
func (c Caller) mayReadProfile(ctx context.Context, resident uuid.UUID) error {
	rules, err := Rules{c.service.config.DB}.List(ctx)
	if err != nil || !slices.Contains(rules, Rule{}) {
		return err
	}
	if visited, err := c.Hosts(ctx, resident); visited != "" || err != nil {
		return err
	}
	for _, rule := range rules {
		grid, err := ParseGrid("http://" + rule.Grid)
		if rule.Allow && (rule.Grid == "" || err == nil && c.Is(ctx, grid)) {
			return nil
		}
	}
	return c.service.refuse("denied", errClosedGrid)
}

// OrProfiles tells calls for profiles from those for next by their content type. Both come to the
// grid's bare address, since OpenSimulator drops the path of a profile service's URL.
func (s *Service) OrProfiles(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("Content-Type"), jsonRPC) {
			s.serveProfile(w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

// serveProfile changes nothing and tells nothing private, since nothing on this wire says who is calling.
func (s *Service) serveProfile(w http.ResponseWriter, r *http.Request) {
	call, err := readJSON[wire.ProfileCall[profileSubject]](w, r, maxProfileCall)
	var result any
	if err != nil {
		err = s.refuse("malformed", agent.Refusal("The request is not a readable JSON-RPC call of at most 32 KiB."))
	} else if err = s.CallerOf(r).mayReadProfile(r.Context(), call.Params.person(call.Method)); err == nil {
		result, err = s.readProfile(r.Context(), call.Method, call.Params)
	}
	answer := wire.ProfileAnswer[any]{Version: "2.0", ID: call.ID, Result: &result}
	if errors.Is(err, account.ErrNotFound) {
		err = agent.Refusal("This grid has no such resident.")
	}
	if err != nil {
		const serverError = -32000
		answer.Result, answer.Error = nil, &wire.ProfileError{Code: serverError, Message: explain(err)}
	}
	replyJSON(w, answer)
}

var profileReads = map[string]func(*Service, context.Context, profileSubject) (any, error){
	wire.ReadProfile: (*Service).readCard, wire.ReadPicks: (*Service).readPicks, wire.ReadPick: (*Service).readPick,
	wire.ReadClassifieds: func(*Service, context.Context, profileSubject) (any, error) { return []wire.PickName{}, nil },
	wire.ReadNotes:       keepBlanks, wire.ReadPreferences: keepBlanks,
}

func keepBlanks(_ *Service, _ context.Context, of profileSubject) (any, error) { return of, nil }

func (s *Service) readProfile(ctx context.Context, method string, of profileSubject) (any, error) {
	if read := profileReads[method]; read != nil {
		return read(s, ctx, of)
	}
	return nil, s.refuse("profile_change", errEditAbroad)
}

func (s *Service) readCard(ctx context.Context, of profileSubject) (any, error) {
	c, err := s.config.Profiles.Card(ctx, of.User.UUID())
	return wire.Profile{
		User: of.User, PublishProfile: c.Publish, PublishMature: c.Mature, WebURL: c.WebURL, DisplayName: c.DisplayName,
		Image: wire.ID(c.Picture), AboutText: c.About, FirstLifeImage: wire.ID(c.FirstLifeImage), FirstLifeText: c.FirstLifeAbout,
		WantToMask: int32(c.Interests.WantToMask), WantToText: c.Interests.WantToText,
		SkillsMask: int32(c.Interests.SkillsMask), SkillsText: c.Interests.SkillsText, Language: c.Interests.LanguagesText,
	}, err
}

func (s *Service) readPicks(ctx context.Context, of profileSubject) (any, error) {
	picks, err := s.config.Profiles.Picks(ctx, of.Creator.UUID())
	names := []wire.PickName{}
	for _, pick := range picks {
		names = append(names, wire.PickName{ID: wire.ID(pick.ID), Name: pick.Name})
	}
	return names, err
}

func (s *Service) readPick(ctx context.Context, of profileSubject) (any, error) {
	p, err := s.config.Profiles.Pick(ctx, of.Creator.UUID(), of.Pick.UUID())
	return wire.Pick{
		ID: of.Pick, Creator: of.Creator, Name: p.Name, OriginalName: p.ParcelName, Desc: p.Description,
		Parcel: wire.ID(p.Place), Snapshot: wire.ID(p.Picture), SimName: p.RegionName, Gatekeeper: string(s.config.Grid), Enabled: true,
		GlobalPos: fmt.Sprintf("<%.1f, %.1f, %.1f>", p.Position[0], p.Position[1], p.Position[2]),
	}, err
}

// orPublicPicture serves the pictures in published profiles to whoever may read all profiles, and leaves other assets to next.
func (s *Service) orPublicPicture(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, id := r.Context(), agent.ParseID(r.PathValue("id"))
		if public, _ := s.config.Profiles.IsPublic(ctx, id); public && s.CallerOf(r).mayReadProfile(ctx, uuid.Nil) == nil { // next meets a failure again, and reports it
			if document, err := s.document(ctx, id); err == nil {
				reply(w, "text/xml", document)
				return
			}
		}
		next(w, r)
	}
}
