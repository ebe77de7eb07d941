package session

import (
	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// The sequence ids that tell a viewer why it is sent a parcel.
const (
	agentParcel    = 0
	selectedParcel = -10000
	bannedParcel   = -30000
	privateParcel  = -40000
	hoveredParcel  = -50000
)

// How many plots one viewer's questions about parcels may cover each second, and in one burst. The
// answer for a parcel of the largest region covers a million, and is a bitmap of 128 KiB.
const surveyRate, surveyBurst = 2 << 20, 16 << 20

// A parcelQuery is the occasion on which a parcel is described.
type parcelQuery struct {
	sequence int32
	snap     bool           // the viewer's selection grows to the whole parcel
	touched  []*land.Parcel // by the selection; nil for the parcel alone
}

func (s *Session) describeParcel(tx *region.Tx, p *land.Parcel, q parcelQuery) {
	l, tally, standings := tx.Land(), tx.TallyOf(p), tx.Standings(p)
	held, room := tx.Holding(p.Owner)
	data := msg.ParcelPropertiesParcelData{
		SequenceID: q.sequence, SnapSelection: q.snap, LocalID: p.ID, OwnerID: p.Owner, ClaimDate: int32(p.Claimed),
		AABBMin: mgl32.Vec3{float32(p.Bounds.West), float32(p.Bounds.South)},
		AABBMax: mgl32.Vec3{float32(p.Bounds.East), float32(p.Bounds.North)},
		Area:    p.Area, GroupID: p.Group, IsGroupOwned: p.GroupOwned(),

		SimWideMaxPrims: int32(room), SimWideTotalPrims: int32(held), MaxPrims: int32(l.Share(p)), ParcelPrimBonus: l.Estate.PrimBonus,
		TotalPrims: int32(tally.Total), OwnerPrims: int32(standings[land.OfOwner]),
		GroupPrims: int32(standings[land.OfGroup]), OtherPrims: int32(standings[land.OfOthers]),
		OtherCleanTime: p.AutoReturn,

		ParcelFlags: uint32(p.Flags), Name: p.Name, Desc: p.Description, Category: p.Category, AuthBuyerID: p.Buyer, SnapshotID: p.Snapshot,
		MusicURL: p.MusicURL, MediaURL: p.Media.URL, MediaID: p.Media.Texture, MediaAutoScale: byteOf(p.Media.AutoScale),
		UserLocation: p.Point, UserLookAt: p.LookAt, LandingType: uint8(p.Landing),
		RegionPushOverride: l.Estate.Flags&land.RestrictPushing != 0,
	}
	if q.sequence != hoveredParcel {
		data.Bitmap = l.Bitmap(p)
	}
	if q.touched == nil {
		q.touched = []*land.Parcel{p}
	}
	for _, touched := range q.touched {
		if touched.Owner == s.Agent.ID {
			data.SelfCount++
		} else {
			data.OtherCount++
		}
		if touched.Owner != p.Owner {
			data.RequestResult = 1 // several owners
		}
	}
	s.Events.PostMessage(&msg.ParcelProperties{
		ParcelData:             data,
		RegionAllowAccessBlock: msg.ParcelPropertiesRegionAllowAccessBlock{RegionAllowAccessOverride: l.Estate.Flags&land.AllowClosedParcels != 0},
		ParcelEnvironmentBlock: msg.ParcelPropertiesParcelEnvironmentBlock{
			ParcelEnvironmentVersion: p.Environment.Version, RegionAllowEnvironmentOverride: l.Estate.Flags&land.AllowParcelSkies != 0,
		},
		ParcelExtendedFlags: msg.ParcelPropertiesParcelExtendedFlags{Flags: uint32(byteOf(p.HidesMedia))},
		MediaData: msg.ParcelPropertiesMediaData{
			MediaDesc: p.Media.Description, MediaType: p.Media.Type, MediaWidth: p.Media.Width, MediaHeight: p.Media.Height, MediaLoop: byteOf(p.Media.Loop),
		},
	})
}

func byteOf(on bool) uint8 {
	if on {
		return 1
	}
	return 0
}

func describeSelection(tx *region.Tx, s *Session, m *msg.ParcelPropertiesRequest) error {
	d := m.ParcelData
	selection := tx.Land().Select(d.West, d.South, d.East, d.North)
	if d.SequenceID == hoveredParcel { // which comes at each move of the mouse, and needs one plot
		selection = tx.Land().Select(d.West, d.South, d.West, d.South)
	} else if !s.maySurvey(tx) {
		return nil
	}
	touched := tx.Land().Within(selection)
	s.describeParcel(tx, touched[0], parcelQuery{d.SequenceID, d.SnapSelection, touched})
	return nil
}

func describeByID(tx *region.Tx, s *Session, m *msg.ParcelPropertiesRequestByID) error {
	p := tx.Land().Parcel(m.ParcelData.LocalID)
	if p == nil {
		return land.ErrNoParcel
	}
	if s.maySurvey(tx) {
		s.describeParcel(tx, p, parcelQuery{sequence: m.ParcelData.SequenceID, snap: true})
	}
	return nil
}

func (s *Session) maySurvey(tx *region.Tx) bool {
	if s.surveys == nil {
		s.surveys = rate.NewLimiter(surveyRate, surveyBurst)
	}
	allowed := s.surveys.AllowN(tx.Now(), tx.Land().OverlayChunks()*land.OverlayChunk)
	if !allowed {
		s.refuse("too_fast")
	}
	return allowed
}
