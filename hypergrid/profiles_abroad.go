package hypergrid

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	maxPicture     = 4 << 20 // bytes
	maxPicksAbroad = 50
	pictureLimit   = 8 * time.Second
)

var stepProfile = step{"profile", "show that profile", 8 * time.Second}

// A FarProfile reads the profile of someone of another grid from their home. It serves one request.
type FarProfile struct {
	service *Service
	who     agent.Identity
	urls    map[string]string // of their home's services
}

// ProfileOf returns the source of the profile of someone of another grid.
func (s *Service) ProfileOf(who agent.Identity) *FarProfile { return &FarProfile{service: s, who: who} }

func askProfile[Result, Params any](ctx context.Context, f *FarProfile, method string, params Params) (result Result, err error) {
	c := f.service.Client
	if f.urls, err = c.ServicesOf(ctx, f.who); err != nil {
		return result, err
	}
	at := f.urls[wire.ProfileService]
	body, _ := json.Marshal(wire.ProfileCall[Params]{Version: "2.0", ID: uuid.NewString(), Method: method, Params: params}) // ids and text
	post := request{method: http.MethodPost, url: at, header: http.Header{"Content-Type": {jsonRPC}}, body: body}
	answer := wire.ProfileAnswer[Result]{Result: &result}
	err = c.do(ctx, stepProfile, f.who.HomeURL, func(ctx context.Context) error {
		if at == "" {
			return declined("it has no profile service")
		}
		err := c.exchange(ctx, post, func(body io.Reader) error { return json.NewDecoder(body).Decode(&answer) })
		if err == nil && answer.Error != nil {
			return declined(cmp.Or(answer.Error.Message, "it gave no reason"))
		}
		return err
	})
	return result, err
}

// DisplayName returns the name that a Skerry grid says the person has chosen, or "".
func (f *FarProfile) DisplayName(ctx context.Context) (string, error) {
	p, err := askProfile[wire.Profile](ctx, f, wire.ReadProfile, wire.Profile{User: wire.ID(f.who.ID)})
	return p.DisplayName, err
}

// Card fetches the profile and its pictures.
func (f *FarProfile) Card(ctx context.Context, person uuid.UUID) (card profile.Card, err error) {
	p, err := askProfile[wire.Profile](ctx, f, wire.ReadProfile, wire.Profile{User: wire.ID(person)})
	if err != nil {
		return card, err
	}
	card.Profile = profile.Profile{
		About: prim.Cut(p.AboutText, profile.MaxText), FirstLifeAbout: p.FirstLifeText, Publish: p.PublishProfile, Mature: p.PublishMature,
		Picture: f.picture(ctx, p.Image), FirstLifeImage: f.picture(ctx, p.FirstLifeImage),
		Interests: profile.Interests{
			WantToMask: uint32(p.WantToMask), WantToText: p.WantToText, SkillsMask: uint32(p.SkillsMask), SkillsText: p.SkillsText, LanguagesText: p.Language,
		},
	}
	if profile.IsWebAddress(p.WebURL) {
		card.WebURL = p.WebURL
	}
	info, _ := f.service.Call(ctx, f.who.HomeURL, "get_user_info", xmlrpc.Fields{"userID": person.String()}) // a grid may keep it back
	if born, _ := strconv.ParseInt(info["user_created"], 10, 32); born > 0 {
		card.Born = time.Unix(born, 0).UTC()
	}
	return card, nil
}

// Picks fetches the ids and names of the picks.
func (f *FarProfile) Picks(ctx context.Context, person uuid.UUID) (picks []profile.Pick, err error) {
	const longestName = 63
	names, err := askProfile[[]wire.PickName](ctx, f, wire.ReadPicks, wire.PicksQuery{Creator: wire.ID(person)})
	for _, pick := range names[:min(len(names), maxPicksAbroad)] {
		picks = append(picks, profile.Pick{ID: pick.ID.UUID(), Name: wire.Line(pick.Name, longestName)})
	}
	return picks, err
}

// Pick fetches a pick, and moves it to where this grid's map shows its region.
func (f *FarProfile) Pick(ctx context.Context, person, id uuid.UUID) (profile.Pick, error) {
	p, err := askProfile[wire.Pick](ctx, f, wire.ReadPick, wire.Pick{ID: wire.ID(id), Creator: wire.ID(person)})
	if err != nil {
		return profile.Pick{}, err
	}
	pick := profile.Pick{
		ID: id, Name: p.Name, Description: prim.Cut(p.Desc, profile.MaxText), Picture: f.picture(ctx, p.Snapshot),
		RegionName: cmp.Or(p.Gatekeeper, f.who.HomeURL) + " " + p.SimName, ParcelName: p.OriginalName,
	}
	if shown, err := f.service.Search(ctx, pick.RegionName); err == nil {
		_, at := land.ParsePlaceID(p.Parcel.UUID())
		if !shown.Holds(at) {
			at = shown.Centre().Position
		}
		west, south := shown.Handle().Metres()
		pick.Place, pick.Position = land.PlaceID(shown, at), mgl64.Vec3{float64(west) + float64(at[0]), float64(south) + float64(at[1]), float64(at[2])}
	}
	return pick, nil
}

// picture copies a texture, and returns its id here or nil. That id is made from the grid's address
// too, so that no grid can plant a texture under an id that another uses.
func (f *FarProfile) picture(ctx context.Context, id wire.ID) uuid.UUID {
	s, ours := f.service, uuid.NewSHA1(id.UUID(), []byte(f.who.HomeURL))
	if id.UUID() == uuid.Nil {
		return uuid.Nil
	}
	if here, _ := store.Get(ctx, s.config.DB, func(q store.Querier) (bool, error) { return asset.Exists(ctx, q, ours) }); here {
		return ours
	}
	ctx, cancel := context.WithTimeout(ctx, pictureLimit)
	defer cancel()
	service := strings.TrimSuffix(f.urls[wire.AssetService], "/") + "/"
	if st := s.stays.of(f.who.ID); st != nil && st.luggage != nil { // the visit opens more than a stranger gets
		service = st.serviceURL(wire.AssetService)
	}
	a, err := s.fetchAsset(ctx, service, id.UUID())
	keep := func(tx store.Tx) error { return quota.Payer{Person: f.who.ID, Grid: f.who.HomeURL}.Put(ctx, tx, a) }
	if a.ID = ours; err != nil || a.Type != asset.Texture || len(a.Data) > maxPicture || s.config.DB.Write(ctx, keep) != nil {
		return uuid.Nil
	}
	return ours
}

// FindPerson asks a grid who has a name there, and keeps the answer as it keeps a creator's name.
// It returns account.ErrNotFound if nobody has.
func (s *Service) FindPerson(ctx context.Context, name, grid string) (agent.Identity, error) {
	first, last := account.SplitName(name)
	home, err := ParseGrid(grid)
	if err != nil || !isNamePart(first) || !isNamePart(last) {
		return agent.Identity{}, account.ErrNotFound
	} else if home.Host() == s.config.Grid.Host() {
		resident, err := s.config.Accounts.ByName(ctx, first, last)
		return resident.Identity, err
	}
	answer, err := s.Call(ctx, string(home), "get_uuid", xmlrpc.Fields{"first": first, "last": last})
	who := agent.Identity{ID: agent.ParseID(answer["UUID"]), First: first, Last: last, HomeURL: string(home)}
	if err != nil || who.ID == uuid.Nil {
		return who, cmp.Or(err, account.ErrNotFound)
	}
	err = s.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		if err = account.Credit(ctx, tx, who); err == nil {
			who, err = account.Person(ctx, tx, who.ID)
		}
		return err
	})
	if err == nil && who.HomeURL != string(home) { // the grid has claimed someone else's id
		err = account.ErrNotFound
	}
	return who, err
}
