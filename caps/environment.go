package caps

import (
	"context"
	"net/http"
	"strconv"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region/environment"
	"github.com/skerry-grid/skerry/region/land"
)

const errNoSettings = agent.Refusal("That is not a sky, water or day setting.")

// Lands reads and changes the land of running regions.
type Lands interface {
	Land(ctx context.Context, region uuid.UUID) (*land.Land, error)
	Change(ctx context.Context, region uuid.UUID, by agent.Identity, change func(land.Draft) error) (*land.Land, error)
}

// Environments offers the day cycles of a region and its parcels.
type Environments struct {
	Lands  Lands
	Assets *asset.Store
}

// Offer adds ExtEnvironment.
func (e Environments) Offer(s *Server) { s.Offer("ExtEnvironment", e.serve) }

// serve answers a refused change with 200, since viewers show the message of no other reply.
func (e Environments) serve(w http.ResponseWriter, r *http.Request, g *Grant) {
	request, err := ReadLLSD(w, r)
	if err != nil {
		g.Fail(w, err)
		return
	}
	parcel, track := queryNumber(r, "parcelid", land.WholeRegion), int(queryNumber(r, "trackno", environment.AllTracks))
	set := func(change func(*environment.Environment) error) (*land.Land, error) {
		return e.Lands.Change(r.Context(), g.Region, g.Agent.Identity, func(d land.Draft) error { return d.SetEnvironment(parcel, change) })
	}
	var l *land.Land
	switch r.Method {
	case http.MethodPut, http.MethodPost:
		var settings llsd.Map
		if settings, err = e.settingsOf(r.Context(), request.Map("environment")); err == nil {
			if flags, sent := request.Map("environment")["flags"]; sent && len(settings) > 0 {
				settings["flags"] = flags // viewers send them beside the settings, and read them from within
			}
			l, err = set(func(env *environment.Environment) error {
				setClock(env, request.Map("environment"))
				return env.Apply(settings, track)
			})
		}
	case http.MethodDelete:
		l, err = set(func(env *environment.Environment) error { return env.Reset(track) })
	default:
		l, err = e.Lands.Land(r.Context(), g.Region)
	}
	if err != nil {
		Reply(w, llsd.Map{"success": llsd.Boolean(false), "message": llsd.String(g.count(err))})
		return
	}
	Reply(w, llsd.Map{"success": llsd.Boolean(true), "parcel_id": llsd.Integer(parcel), "environment": describeEnvironment(l, parcel)})
}

func queryNumber(r *http.Request, name string, absent int32) int32 {
	if number, err := strconv.ParseInt(r.URL.Query().Get(name), 10, 32); err == nil {
		return int32(number)
	}
	return absent
}

// settingsOf returns the sky, water or day that a request holds or names, or nil if it has none.
func (e Environments) settingsOf(ctx context.Context, request llsd.Map) (llsd.Map, error) {
	id := request.UUID("day_asset")
	if id == uuid.Nil {
		return request.Map("day_cycle"), nil
	}
	stored, err := e.Assets.GetPublic(ctx, id)
	if err != nil {
		return nil, err
	}
	value, err := llsd.Parse(stored.Data)
	settings := llsd.AsMap(value)
	if err != nil || stored.Type != asset.Settings || len(settings) == 0 {
		return nil, errNoSettings
	}
	if request.Has("day_name") {
		settings["name"] = llsd.String(request.Text("day_name"))
	}
	return settings, nil
}

func setClock(env *environment.Environment, request llsd.Map) {
	if request.Has("day_length") {
		env.Length = request.Int("day_length")
	}
	if request.Has("day_offset") {
		env.Offset = request.Int("day_offset")
	}
	if altitudes := request.Array("track_altitudes"); len(altitudes) == len(env.Altitudes) {
		env.Altitudes = altitudes.Vector()
	}
}

// describeEnvironment gives no day for a parcel that has its region's.
func describeEnvironment(l *land.Land, parcel int32) llsd.Map {
	env, playing := l.Estate.Environment, parcel == land.WholeRegion
	if p := l.Parcel(parcel); p != nil {
		env, playing = p.Environment, l.HasOwnSky(p)
	}
	reply := llsd.Map{
		"parcel_id": llsd.Integer(parcel), "region_id": llsd.UUID(l.Region.ID), "env_version": llsd.Integer(env.Version),
		"is_default": llsd.Boolean(!playing || env.Day == nil), "track_altitudes": llsd.Reals(l.Estate.Environment.Altitudes[:]...),
	}
	if playing {
		reply["day_cycle"], reply["day_length"], reply["day_offset"] = env.Cycle().Cycle(), llsd.Integer(env.Length), llsd.Integer(env.Offset)
	}
	return reply
}
