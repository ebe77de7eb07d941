package session

import (
	"context"
	"errors"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/land"
)

// The bits of a profile's Flags.
const profilePublished, profileMature, profileOnline = 1 << 0, 1 << 1, 1 << 4

// One viewer may have other grids asked so many questions a second, and in one burst. A profile
// window asks about each pick.
const abroadRate, abroadBurst = 1, 60

// MayAskAbroad counts one more such question, and reports whether it is within the limit.
func (c *Client) MayAskAbroad() bool { return c.abroad.Allow() }

// A ProfileSource gives the public parts of someone's profile.
type ProfileSource interface {
	Card(ctx context.Context, person uuid.UUID) (profile.Card, error)
	Picks(ctx context.Context, person uuid.UUID) ([]profile.Pick, error)
	Pick(ctx context.Context, person, id uuid.UUID) (profile.Pick, error)
}

// Profiles handles the viewer's profile window.
type Profiles struct {
	Service *profile.Service
	Atlas   *atlas.Directory
	Estates *estate.Store
	// Consult runs work on the source of someone's profile. For another grid's it returns at once,
	// so that a slow grid holds up nothing else of the viewer's.
	Consult func(ctx context.Context, s *Session, person uuid.UUID, work func(context.Context, ProfileSource) error) error
	// ListGroups sends the groups that someone shows.
	ListGroups func(ctx context.Context, s *Session, person uuid.UUID) error
	// SeesOnline reports whether someone is online, if the asker may know.
	SeesOnline func(ctx context.Context, asker, person uuid.UUID) (bool, error)
}

// Route adds the handlers.
func (p Profiles) Route(r *Router) {
	Aside(r, p.describe)
	p.routeByName(r)
	Aside(r, p.savePick)
	Aside(r, func(ctx context.Context, s *Session, m *msg.PickDelete) error {
		return p.Service.DeletePick(ctx, s.Agent.Identity, m.Data.PickID)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.AvatarPropertiesUpdate) error {
		return p.Service.Edit(ctx, s.Agent.Identity, func(own *profile.Profile) {
			d := m.PropertiesData
			own.About, own.Picture, own.FirstLifeAbout, own.FirstLifeImage = d.AboutText, d.ImageID, d.FLAboutText, d.FLImageID
			own.WebURL, own.Publish, own.Mature = d.ProfileURL, d.AllowPublish, d.MaturePublish
		})
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.AvatarInterestsUpdate) error {
		return p.Service.Edit(ctx, s.Agent.Identity, func(own *profile.Profile) { own.Interests = profile.Interests(m.PropertiesData) })
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.AvatarNotesUpdate) error {
		return p.Service.SetNote(ctx, s.Agent.ID, m.Data.TargetID, m.Data.Notes)
	})
	// The grid sends no mail, and shows only friends and groups who is online, which viewers call hidden.
	atOnce(r, func(s *Session, _ *msg.UserInfoRequest) {
		s.Send(&msg.UserInfoReply{AgentData: msg.UserInfoReplyAgentData{AgentID: s.Agent.ID}, UserData: msg.UserInfoReplyUserData{DirectoryVisibility: "hidden"}})
	})
	atOnce(r, func(s *Session, m *msg.UpdateUserInfo) {
		if m.UserData.IMViaEMail || m.UserData.DirectoryVisibility != "hidden" {
			s.Alert("This grid sends no email. It shows that you are online only to your friends and groups, but scripts can ask.")
		}
	})
	atOnce(r, func(s *Session, _ *msg.ClassifiedInfoUpdate) {
		s.Alert("This grid has no classified ads. You can add a pick, or show your land in search.")
	})
	// With no classified ads and no events, a viewer has none to ask about.
	r.Ignore(msg.IDClassifiedDelete, msg.IDClassifiedInfoRequest,
		msg.IDEventInfoRequest, msg.IDEventNotificationAddRequest, msg.IDEventNotificationRemoveRequest)
}

// describe answers even if the profile cannot be had, so that the window does not wait.
func (p Profiles) describe(ctx context.Context, s *Session, m *msg.AvatarPropertiesRequest) error {
	person := m.AgentData.AvatarID
	online, err := p.SeesOnline(ctx, s.Agent.ID, person)
	if err = errors.Join(err, p.ListGroups(ctx, s, person)); err != nil {
		return err
	}
	return p.Consult(ctx, s, person, func(ctx context.Context, source ProfileSource) error {
		card, err := source.Card(ctx, person)
		if err != nil && !errors.Is(err, account.ErrNotFound) {
			card.About = s.Explain(err)
		}
		data := msg.AvatarPropertiesReplyPropertiesData{
			ImageID: card.Picture, FLImageID: card.FirstLifeImage, AboutText: card.About, FLAboutText: card.FirstLifeAbout,
			ProfileURL: card.WebURL, CharterMember: []byte{0},
			Flags: uint32(profilePublished*byteOf(card.Publish) | profileMature*byteOf(card.Mature) | profileOnline*byteOf(online)),
		}
		if !card.Born.IsZero() {
			data.BornOn = card.Born.Format("01/02/2006")
		}
		about := msg.AvatarPropertiesReplyAgentData{AgentID: s.Agent.ID, AvatarID: person}
		s.Send(&msg.AvatarPropertiesReply{AgentData: about, PropertiesData: data})
		s.Send(&msg.AvatarInterestsReply{
			AgentData: msg.AvatarInterestsReplyAgentData(about), PropertiesData: msg.AvatarInterestsReplyPropertiesData(card.Interests),
		})
		return nil
	})
}

// routeByName serves the requests that have no message of their own. Each names a person first.
func (p Profiles) routeByName(r *Router) {
	route := func(method string, answer func(ctx context.Context, s *Session, person, pick uuid.UUID) error) {
		r.Generic(method, func(ctx context.Context, s *Session, parameters []string) error {
			var ids [2]uuid.UUID
			for i, text := range parameters[:min(len(parameters), len(ids))] {
				ids[i] = agent.ParseID(text) // the nil id is nobody's
			}
			return answer(ctx, s, ids[0], ids[1])
		})
	}
	route("avatarnotesrequest", func(ctx context.Context, s *Session, person, _ uuid.UUID) error {
		note, err := p.Service.Note(ctx, s.Agent.ID, person)
		if err == nil { // a viewer would save an empty note over the real one
			s.Send(&msg.AvatarNotesReply{AgentData: msg.AvatarNotesReplyAgentData{AgentID: s.Agent.ID}, Data: msg.AvatarNotesReplyData{TargetID: person, Notes: note}})
		}
		return err
	})
	route("avatargroupsrequest", func(ctx context.Context, s *Session, person, _ uuid.UUID) error { return p.ListGroups(ctx, s, person) })
	route("avatarclassifiedsrequest", func(_ context.Context, s *Session, person, _ uuid.UUID) error {
		s.Send(&msg.AvatarClassifiedReply{AgentData: msg.AvatarClassifiedReplyAgentData{AgentID: s.Agent.ID, TargetID: person}})
		return nil
	})
	route("avatarpicksrequest", func(ctx context.Context, s *Session, person, _ uuid.UUID) error {
		return p.Consult(ctx, s, person, func(ctx context.Context, source ProfileSource) error {
			picks, err := source.Picks(ctx, person)
			s.sendPicks(person, picks)
			return err
		})
	})
	route("pickinforequest", func(ctx context.Context, s *Session, person, id uuid.UUID) error {
		return p.Consult(ctx, s, person, func(ctx context.Context, source ProfileSource) error {
			pick, err := source.Pick(ctx, person, id)
			if err == nil {
				s.sendPick(person, pick)
			}
			return err
		})
	})
}

// sendPicks takes one message, since a viewer replaces its list with each.
func (s *Session) sendPicks(person uuid.UUID, picks []profile.Pick) {
	s.Send(&msg.AvatarPicksReply{
		AgentData: msg.AvatarPicksReplyAgentData{AgentID: s.Agent.ID, TargetID: person},
		Data: AsRows(picks, func(pick profile.Pick) msg.AvatarPicksReplyData {
			return msg.AvatarPicksReplyData{PickID: pick.ID, PickName: pick.Name}
		}),
	})
}

func (s *Session) sendPick(person uuid.UUID, pick profile.Pick) {
	s.Send(&msg.PickInfoReply{AgentData: msg.PickInfoReplyAgentData{AgentID: s.Agent.ID}, Data: msg.PickInfoReplyData{
		PickID: pick.ID, CreatorID: person, ParcelID: pick.Place, Name: pick.Name, Desc: pick.Description, SnapshotID: pick.Picture,
		OriginalName: pick.ParcelName, SimName: pick.RegionName, PosGlobal: pick.Position, Enabled: true,
	}})
}

// savePick names the place by its position, and takes the viewer's word for nothing else about it.
func (p Profiles) savePick(ctx context.Context, s *Session, m *msg.PickInfoUpdate) error {
	d := m.Data
	pick := profile.Pick{ID: d.PickID, Name: d.Name, Description: d.Desc, Picture: d.SnapshotID, Position: d.PosGlobal}
	info, err := p.Atlas.At(ctx, atlas.Cell{X: uint32(d.PosGlobal[0] / atlas.CellSize), Y: uint32(d.PosGlobal[1] / atlas.CellSize)})
	if err == nil {
		var l *land.Land
		if l, err = p.Estates.Land(ctx, info); err == nil {
			west, south := info.Handle().Metres()
			at := mgl32.Vec3{float32(d.PosGlobal[0] - float64(west)), float32(d.PosGlobal[1] - float64(south)), float32(d.PosGlobal[2])}
			pick.Place, pick.RegionName, pick.ParcelName = land.PlaceID(info, at), info.Name, l.At(at).Name
		}
	}
	if err = unlessUnknownRegion(err); err != nil {
		return err
	}
	return p.Service.SavePick(ctx, s.Agent.Identity, pick)
}
