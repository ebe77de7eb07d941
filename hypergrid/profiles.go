package hypergrid

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
)

const (
	jsonRPC        = "application/json-rpc"
	maxProfileCall = 32 << 10 // bytes

	errEditAbroad = agent.Refusal("A profile can be changed only on its home grid.")
)

// profileSubject holds the ids that any of the calls may have.
type profileSubject struct {
	User    wire.ID `json:"UserId"`
	Target  wire.ID `json:"TargetId"`
	Creator wire.ID `json:"CreatorId"`
	Pick    wire.ID `json:"PickId"`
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

// serveProfile answers anyone. Nothing on this wire says who is calling, so it changes nothing and
// tells nothing private.
func (s *Service) serveProfile(w http.ResponseWriter, r *http.Request) {
	call, err := readJSON[wire.ProfileCall[profileSubject]](w, r, maxProfileCall)
	var result any
	if err != nil {
		err = s.refuse("malformed", agent.Refusal("The request is not a readable JSON-RPC call of at most 32 KiB."))
	} else {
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

func (s *Service) readProfile(ctx context.Context, method string, of profileSubject) (any, error) {
	profiles := s.config.Profiles
	switch method {
	case wire.ReadProfile:
		c, err := profiles.Card(ctx, of.User.UUID())
		return wire.Profile{
			User: of.User, PublishProfile: c.Publish, PublishMature: c.Mature, WebURL: c.WebURL, DisplayName: c.DisplayName,
			Image: wire.ID(c.Picture), AboutText: c.About, FirstLifeImage: wire.ID(c.FirstLifeImage), FirstLifeText: c.FirstLifeAbout,
			WantToMask: int32(c.Interests.WantToMask), WantToText: c.Interests.WantToText,
			SkillsMask: int32(c.Interests.SkillsMask), SkillsText: c.Interests.SkillsText, Language: c.Interests.LanguagesText,
		}, err
	case wire.ReadPicks:
		picks, err := profiles.Picks(ctx, of.Creator.UUID())
		names := []wire.PickName{}
		for _, pick := range picks {
			names = append(names, wire.PickName{ID: wire.ID(pick.ID), Name: pick.Name})
		}
		return names, err
	case wire.ReadPick:
		p, err := profiles.Pick(ctx, of.Creator.UUID(), of.Pick.UUID())
		return wire.Pick{
			ID: of.Pick, Creator: of.Creator, Name: p.Name, OriginalName: p.ParcelName, Desc: p.Description,
			Parcel: wire.ID(p.Place), Snapshot: wire.ID(p.Picture), SimName: p.RegionName, Gatekeeper: string(s.config.Grid), Enabled: true,
			GlobalPos: fmt.Sprintf("<%.1f, %.1f, %.1f>", p.Position[0], p.Position[1], p.Position[2]),
		}, err
	case wire.ReadClassifieds:
		return []wire.PickName{}, nil
	case wire.ReadNotes, wire.ReadPreferences: // the caller keeps its blanks
		return of, nil
	}
	return nil, s.refuse("profile_change", errEditAbroad)
}

// orPublicPicture serves the pictures in published profiles to anyone, and leaves other assets to next.
func (s *Service) orPublicPicture(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, id := r.Context(), agent.ParseID(r.PathValue("id"))
		if public, _ := s.config.Profiles.IsPublic(ctx, id); public { // next meets a failure again, and reports it
			if document, err := s.document(ctx, id); err == nil {
				reply(w, "text/xml", document)
				return
			}
		}
		next(w, r)
	}
}
