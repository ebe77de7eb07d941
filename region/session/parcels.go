package session

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

const errNoEjection = agent.Refusal("You can eject or freeze only visitors to your own land.")

// Parcels handles the viewer's About Land window and its land tool.
type Parcels struct {
	Store *estate.Store
	Atlas *atlas.Directory
	// Return sends objects to their owners' inventories.
	Return func(ctx context.Context, r *region.Region, objects []uuid.UUID) error
}

// Route adds the handlers.
func (p Parcels) Route(r *Router) {
	r.OnGreeted = append(r.OnGreeted, startParcelFeed)
	InSight(r, describeSelection)
	InSight(r, describeByID)
	Aside(r, p.update)
	Aside(r, p.eject)
	InSight(r, freeze)
	Aside(r, func(ctx context.Context, s *Session, m *msg.ParcelDivide) error {
		return p.reshape(ctx, s, land.Draft.Divide, m.ParcelData)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ParcelJoin) error {
		return p.reshape(ctx, s, land.Draft.Join, msg.ParcelDivideParcelData(m.ParcelData))
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ParcelSetOtherCleanTime) error {
		id := m.ParcelData.LocalID
		return p.change(ctx, s, id, func(d land.Draft) error { return d.SetAutoReturn(id, m.ParcelData.OtherCleanTime) })
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ParcelBuy) error {
		if !m.Data.IsGroupOwned {
			m.Data.GroupID = uuid.Nil
		}
		return p.change(ctx, s, m.Data.LocalID, func(d land.Draft) error { return d.Buy(m.Data.LocalID, m.Data.GroupID) })
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ParcelDeedToGroup) error {
		return p.change(ctx, s, m.Data.LocalID, func(d land.Draft) error { return d.Deed(m.Data.LocalID, m.Data.GroupID) })
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ParcelRelease) error {
		return p.release(ctx, s, m.Data.LocalID)
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.ParcelReclaim) error {
		return p.release(ctx, s, m.Data.LocalID)
	})
	p.routeLists(r)
	p.routeObjects(r)
	p.routePlaces(r)
	routeTerraforming(r)
}

// change edits a parcel, and then has the viewer's window show it as it is, changed or not.
func (p Parcels) change(ctx context.Context, s *Session, id int32, change func(land.Draft) error) error {
	_, err := p.Store.Apply(ctx, s.Region(), s.Agent.Identity, change)
	s.Fail(err)
	return s.reselect(ctx, id)
}

func (s *Session) reselect(ctx context.Context, id int32) error {
	return s.Region().Call(ctx, func(tx *region.Tx) error {
		if parcel := tx.Land().Parcel(id); parcel != nil {
			s.describeParcel(tx, parcel, parcelQuery{sequence: selectedParcel, snap: true})
		}
		return nil
	})
}

// SetOptions lets edit alter a parcel's options on behalf of the session's agent.
func (p Parcels) SetOptions(ctx context.Context, s *Session, id int32, edit func(*land.Options)) error {
	return p.change(ctx, s, id, func(d land.Draft) error { return d.SetOptions(id, edit) })
}

// update is for clients that do not use the capability. It says less about media.
func (p Parcels) update(ctx context.Context, s *Session, m *msg.ParcelPropertiesUpdate) error {
	d := m.ParcelData
	return p.SetOptions(ctx, s, d.LocalID, func(o *land.Options) {
		o.Name, o.Description, o.Flags, o.Category, o.Snapshot = d.Name, d.Desc, land.ParcelFlags(d.ParcelFlags), d.Category, d.SnapshotID
		o.Price, o.Buyer, o.MusicURL, o.Group = d.SalePrice, d.AuthBuyerID, d.MusicURL, d.GroupID
		o.Media.URL, o.Media.Texture, o.Media.AutoScale = d.MediaURL, d.MediaID, d.MediaAutoScale != 0
		o.Landing, o.Point, o.LookAt = land.Landing(d.LandingType), d.UserLocation, d.UserLookAt
	})
}

func (p Parcels) release(ctx context.Context, s *Session, id int32) error {
	return p.change(ctx, s, id, func(d land.Draft) error { return d.Release(id) })
}

func (p Parcels) reshape(ctx context.Context, s *Session, how func(land.Draft, land.Rect) error, area msg.ParcelDivideParcelData) error {
	var selection land.Rect
	l, err := p.Store.Apply(ctx, s.Region(), s.Agent.Identity, func(d land.Draft) error {
		selection = d.Select(area.West, area.South, area.East, area.North)
		return how(d, selection)
	})
	if err != nil {
		return err
	}
	return s.reselect(ctx, l.Within(selection)[0].ID)
}

func (p Parcels) eject(ctx context.Context, s *Session, m *msg.EjectUser) error {
	const andBan = 1
	target := m.Data.TargetID
	parcel, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) (*land.Parcel, error) {
		a := s.guest(tx, target)
		if a == nil {
			return nil, errNoEjection
		}
		parcel := tx.Land().At(a.Position())
		tx.Eject(a, agent.Refusef("%s has ejected you from this land.", s.Agent.Name()))
		return parcel, nil
	})
	if err == nil && m.Data.Flags&andBan != 0 {
		_, err = p.Store.Apply(ctx, s.Region(), s.Agent.Identity, func(d land.Draft) error { return d.Ban(parcel.ID, target) })
	}
	return err
}

// guest returns an avatar that the agent may eject from where it stands, or nil.
func (s *Session) guest(tx *region.Tx, id uuid.UUID) *region.Avatar {
	a, l := tx.Avatar(id), tx.Land()
	if a == nil || !l.Empowers(s.Agent.Identity, l.At(a.Position()), agent.MayEjectFromLand) || l.Governs(a.Identity, l.At(a.Position())) {
		return nil
	}
	return a
}

func freeze(tx *region.Tx, s *Session, m *msg.FreezeUser) error {
	const thaw = 1
	a := s.guest(tx, m.Data.TargetID)
	if a == nil {
		return errNoEjection
	}
	span, news := 30*time.Second, " has frozen you for 30 seconds."
	if m.Data.Flags&thaw != 0 {
		span, news = 0, " has unfrozen you."
	}
	tx.Freeze(a, span)
	if frozen := s.hub.Session(a.ID); frozen != nil {
		frozen.Alert(s.Agent.Name() + news)
	}
	return nil
}
