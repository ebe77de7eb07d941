package archive

import (
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"math"
	"math/bits"
	"strconv"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/land"
)

// A Parcel has OpenSimulator's fields.
type Parcel struct {
	XMLName                                 xml.Name `xml:"LandData"`
	GlobalID, OwnerID, GroupID, AuthBuyerID uuid.UUID
	IsGroupOwned                            bool
	LocalID, Area, SalePrice                int32
	ClaimDate                               int64 // Unix seconds
	Bitmap                                  Bitmap
	Name, Description                       string
	Flags                                   land.ParcelFlags
	Category                                int8
	LandingType                             land.Landing
	UserLocation, UserLookAt                Vector
	SnapshotID, MediaID                     uuid.UUID
	MusicURL, MediaURL                      string
	MediaType, MediaDesc                    string
	MediaW, MediaH, MediaAutoScale          int32
	MediaLoop, ObscureMOAP                  bool
	Access                                  []Access `xml:"ParcelAccessList>ParcelAccessEntry"`
	OtherCleanTime                          int32    // minutes
	Environment                             string   `xml:",omitempty"` // LLSD

	// SkerryBlocked says that a blocked landing is meant. OpenSimulator blocks none, and old
	// versions gave every parcel that type.
	SkerryBlocked bool `xml:",omitempty"`
}

// An Access puts someone on a parcel's list.
type Access struct {
	AgentID    uuid.UUID
	Time       Expiry
	AccessList uint32
}

// The bits of an AccessList.
const (
	allowedList = 1
	bannedList  = 2
)

// An Expiry is in Unix seconds; 0 is never.
type Expiry int64

// UnmarshalText takes the date that old archives have here, which meant nothing, as never.
func (e *Expiry) UnmarshalText(text []byte) error {
	seconds, _ := strconv.ParseInt(string(text), 10, 64)
	*e = Expiry(seconds)
	return nil
}

// A Bitmap has a bit for each plot, by rows from the south-west, the lowest bit first.
type Bitmap []byte

// MarshalText writes base64.
func (b Bitmap) MarshalText() ([]byte, error) { return base64.StdEncoding.AppendEncode(nil, b), nil }

// UnmarshalText reads base64.
func (b *Bitmap) UnmarshalText(text []byte) (err error) {
	*b, err = base64.StdEncoding.AppendDecode(nil, text)
	return err
}

// A Frame says where a source's region lies in the one that receives it, in metres.
type Frame struct {
	Width, Depth int
	Offset       mgl32.Vec3
}

// LayParcels puts parcels over a region's land. Where two claim a plot, the later has it. The
// result has their IDs, with 0 for one that has no land in the region.
func LayParcels(d land.Draft, parcels []Parcel, f Frame, report *Report) ([]int32, error) {
	side := int(d.Region.Size) / land.PlotSize
	east, north := int(math.Round(float64(f.Offset[0]/land.PlotSize))), int(math.Round(float64(f.Offset[1]/land.PlotSize)))
	claims, owners := make([]int32, side*side), make([]uuid.UUID, len(parcels))
	for i, p := range parcels {
		owners[i] = cmp.Or(p.OwnerID, d.Region.Owner)
		columns := f.Width / land.PlotSize
		if plots := 8 * len(p.Bitmap); plots != columns*f.Depth/land.PlotSize { // it dates from before the region grew
			columns = int(math.Sqrt(float64(plots)))
		}
		for at, set := range p.Bitmap {
			for ; set != 0; set &= set - 1 {
				plot := 8*at + bits.TrailingZeros8(set)
				if x, y := plot%columns+east, plot/columns+north; min(x, y) >= 0 && max(x, y) < side {
					claims[y*side+x] = int32(i + 1)
				}
			}
		}
	}
	ids, err := d.Replot(owners, func(x, y int) int { return int(claims[y*side+x]) - 1 })
	for i, id := range ids {
		if id != 0 && err == nil {
			err = parcels[i].apply(d, id, f.Offset, report)
		}
	}
	return ids, err
}

func (p Parcel) apply(d land.Draft, id int32, offset mgl32.Vec3, report *Report) error {
	if err := p.setOptions(d, id, offset, report); err != nil {
		return err
	}
	changed, err := d.Change(id, 0)
	if err != nil {
		return err
	}
	changed.Claimed, changed.Group = p.ClaimDate, p.GroupID
	return errors.Join(
		d.SetAutoReturn(id, p.OtherCleanTime), setEnvironment(d, id, p.Environment, report),
		d.SetList(id, false, p.list(allowedList, report)), d.SetList(id, true, p.list(bannedList, report)),
	)
}

// setOptions drops what the land refuses, one thing at a time.
func (p Parcel) setOptions(d land.Draft, id int32, offset mgl32.Vec3, report *Report) error {
	o := land.Options{
		Name: p.Name, Description: p.Description, Flags: p.Flags, Category: uint8(p.Category), Snapshot: p.SnapshotID,
		Price: p.SalePrice, Buyer: p.AuthBuyerID, MusicURL: p.MusicURL, Landing: p.LandingType, LookAt: mgl32.Vec3(p.UserLookAt),
		HidesMedia: p.ObscureMOAP,
		Media: land.Media{
			URL: p.MediaURL, Type: cmp.Or(p.MediaType, "none/none"), Description: p.MediaDesc, Texture: p.MediaID,
			Width: p.MediaW, Height: p.MediaH, AutoScale: p.MediaAutoScale != 0, Loop: p.MediaLoop,
		},
	}
	if p.UserLocation != (Vector{}) {
		o.Point = mgl32.Vec3(p.UserLocation).Add(offset)
	}
	if o.Landing == land.LandingBlocked && !p.SkerryBlocked {
		o.Landing = land.LandingAnywhere
	}
	set := func(o land.Options) error { return d.SetOptions(id, func(now *land.Options) { *now = o }) }
	for {
		switch err := set(o); {
		case errors.Is(err, land.ErrAddress) && set(land.Options{MusicURL: o.MusicURL}) != nil:
			report.note("The parcel %q lost its music address %q, which viewers must not open.", p.Name, o.MusicURL)
			o.MusicURL = ""
		case errors.Is(err, land.ErrAddress):
			report.note("The parcel %q lost its media address %q, which viewers must not open.", p.Name, o.Media.URL)
			o.Media.URL = ""
		case errors.Is(err, land.ErrLandingPoint):
			report.note("The parcel %q lost its landing point, which lay outside it.", p.Name)
			o.Point, o.LookAt = mgl32.Vec3{}, mgl32.Vec3{}
		case errors.Is(err, land.ErrPrice):
			report.note("The parcel %q is no longer for sale, since this grid has no money.", p.Name)
			o.Flags &^= land.ForSale
		default:
			return err
		}
	}
}

func (p Parcel) list(which uint32, report *Report) (list []land.Entry) {
	for _, a := range p.Access {
		if a.AccessList&which != 0 {
			list = append(list, land.Entry{Agent: a.AgentID, Until: int64(a.Time)})
		}
	}
	if len(list) > land.MaxParcelList {
		report.note("A list of the parcel %q was cut to its first %d people.", p.Name, land.MaxParcelList)
	}
	return list[:min(len(list), land.MaxParcelList)]
}

func parcelOf(l *land.Land, p *land.Parcel) *Parcel {
	out := &Parcel{
		GlobalID: uuid.NewSHA1(l.Region.ID, []byte(strconv.Itoa(int(p.ID)))), OwnerID: p.Owner, AuthBuyerID: p.Buyer,
		GroupID: p.Group, IsGroupOwned: p.GroupOwned(),
		LocalID: p.ID, Area: p.Area, ClaimDate: p.Claimed, Name: p.Name, Description: p.Description, Flags: p.Flags,
		Category: int8(p.Category), LandingType: p.Landing, UserLocation: Vector(p.Point), UserLookAt: Vector(p.LookAt),
		SnapshotID: p.Snapshot, MediaID: p.Media.Texture, MusicURL: p.MusicURL, MediaURL: p.Media.URL, MediaType: p.Media.Type,
		MediaDesc: p.Media.Description, MediaW: p.Media.Width, MediaH: p.Media.Height, MediaLoop: p.Media.Loop, ObscureMOAP: p.HidesMedia,
		OtherCleanTime: p.AutoReturn, SkerryBlocked: p.Landing == land.LandingBlocked,
	}
	if p.Media.AutoScale {
		out.MediaAutoScale = 1
	}
	if p.Environment.Day != nil {
		out.Environment = environmentText(p.Environment)
	}
	for _, e := range p.Allowed {
		out.Access = append(out.Access, Access{e.Agent, Expiry(e.Until), allowedList})
	}
	for _, e := range p.Banned {
		out.Access = append(out.Access, Access{e.Agent, Expiry(e.Until), bannedList})
	}
	side := int(l.Region.Size) / land.PlotSize
	out.Bitmap = make(Bitmap, side*side/8)
	for y := p.Bounds.South; y < p.Bounds.North; y += land.PlotSize {
		for x := p.Bounds.West; x < p.Bounds.East; x += land.PlotSize {
			if plot := y/land.PlotSize*side + x/land.PlotSize; l.At(mgl32.Vec3{float32(x), float32(y)}).ID == p.ID {
				out.Bitmap[plot/8] |= 1 << (plot % 8)
			}
		}
	}
	return out
}
