package opensim

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
)

// readEstate also settles the region's owner.
func (s *site) readEstate(ctx context.Context) (err error) {
	if s.settings, err = s.simulator.one(ctx, "regionsettings", "WHERE regionUUID = ?", s.key); err != nil {
		return err
	} else if s.sky, err = s.simulator.one(ctx, "regionenvironment", "WHERE region_id = ?", s.key); err != nil {
		return err
	} else if s.spawnPoints, err = s.simulator.all(ctx, "spawn_points", "WHERE RegionID = ?", s.key); err != nil {
		return err
	}
	link, err := s.estates.one(ctx, "estate_map", "WHERE RegionID = ?", s.key)
	if err != nil {
		return err
	} else if s.estate, err = s.estates.one(ctx, "estate_settings", "WHERE EstateID = ?", link.integer("estateid")); err != nil {
		return err
	}
	s.lists = map[land.EstateList][]uuid.UUID{}
	for list, table := range map[land.EstateList]string{land.Managers: "estate_managers", land.Allowed: "estate_users", land.Banned: "estateban"} {
		if err := s.estates.each(ctx, func(r record) error {
			if id := cmp.Or(r.id("uuid"), r.id("banneduuid")); id != uuid.Nil {
				s.lists[list], s.people[id] = append(s.lists[list], id), s.people[id] || list != land.Banned
			}
			return nil
		}, table, "WHERE EstateID = ?", link.integer("estateid")); err != nil {
			return err
		}
	}
	owner, err := s.grid.Accounts.ByID(ctx, s.estate.id("estateowner"))
	if errors.Is(err, account.ErrNotFound) {
		owner, err = s.grid.Accounts.Administrator(ctx)
		s.note("Regions whose owners are unknown", "%q now belongs to %s", s.info.Name, owner.Name())
	}
	s.info.Owner = owner.ID
	return err
}

func (s *site) readParcels(ctx context.Context) error {
	const allowedList = 1
	rows, err := s.simulator.all(ctx, "land", "WHERE RegionUUID = ? ORDER BY LocalLandID", s.key)
	if err != nil {
		return err
	}
	for i, r := range rows {
		p := parcelOf(r)
		if i >= land.MaxParcels-1 {
			s.note("Parcels beyond a region's limit, which are left out", "%q in %q", p.Name, s.info.Name)
			continue
		} else if r.flag("isgroupowned") {
			s.note("Parcels of groups, which now belong to their regions' owners", "%q in %q", p.Name, s.info.Name)
			p.OwnerID = s.info.Owner
		}
		s.people[p.OwnerID] = true
		if err := s.simulator.each(ctx, func(r record) error {
			a := archive.Access{AgentID: r.id("accessuuid"), Time: archive.Expiry(r.integer("expires")), AccessList: uint32(r.integer("flags"))}
			p.Access, s.people[a.AgentID] = append(p.Access, a), s.people[a.AgentID] || a.AccessList == allowedList
			return nil
		}, "landaccesslist", "WHERE LandUUID = ?", r.text("uuid")); err != nil {
			return err
		}
		s.parcels = append(s.parcels, p)
	}
	return nil
}

func parcelOf(r record) archive.Parcel {
	p := archive.Parcel{
		OwnerID: r.id("owneruuid"), GroupID: r.id("groupuuid"), AuthBuyerID: r.id("authbuyerid"), SalePrice: int32(r.integer("saleprice")),
		ClaimDate: r.integer("claimdate"), Bitmap: r.bytes("bitmap"), Name: r.text("name"),
		Description: cmp.Or(r.text("description"), r.text("desc")), Flags: land.ParcelFlags(r.integer("landflags")),
		Category: int8(r.integer("category")), LandingType: land.Landing(r.integer("landingtype")),
		UserLocation: r.vector("userlocation"), UserLookAt: r.vector("userlookat"), SnapshotID: r.id("snapshotuuid"),
		MediaID: r.id("mediatextureuuid"), MusicURL: r.text("musicurl"), MediaURL: r.text("mediaurl"), MediaType: r.text("mediatype"),
		MediaDesc: r.text("mediadescription"), MediaAutoScale: int32(r.integer("mediaautoscale")), MediaLoop: r.flag("medialoop"),
		ObscureMOAP:    r.flag("obscuremedia"),
		OtherCleanTime: int32(r.integer("othercleantime")), Environment: r.text("environment"),
	}
	_, _ = fmt.Sscanf(r.text("mediasize"), "%d,%d", &p.MediaW, &p.MediaH) // it is often empty
	return p
}

func (s *site) layLand(ctx context.Context, tx store.Tx, d land.Draft, changes *archive.Report) error {
	has := func(id uuid.UUID) bool {
		exists, _ := asset.Exists(ctx, tx, id) // a failure of the database fails the commit
		return exists
	}
	if err := s.settingsFrom(d.Estate).Apply(d, has, changes); err != nil {
		return err
	} else if err := s.configure(d); err != nil {
		return err
	}
	ids, err := archive.LayParcels(d, s.parcels, s.frame(), changes)
	for i, id := range ids {
		if id == 0 {
			s.note("Parcels that had no land, and are left out", "%q in %q", s.parcels[i].Name, s.info.Name)
		} else {
			changes.Parcels++
		}
	}
	for _, o := range s.objects {
		if err == nil {
			err = archive.Spare(d, o.owner, o.position, changes)
		}
	}
	return err
}

func (s *site) settingsFrom(e land.Estate) *archive.Settings {
	out, r := archive.SettingsOf(e), s.settings
	g, ground, t := &out.General, &out.GroundTextures, &out.Terrain
	for column, on := range map[string]*bool{
		"allow_damage": &g.AllowDamage, "allow_land_resell": &g.AllowLandResell, "allow_land_join_divide": &g.AllowLandJoinDivide,
		"block_fly": &g.BlockFly, "block_terraform": &g.BlockTerraform, "restrict_pushing": &g.RestrictPushing,
		"disable_collisions": &g.DisableCollisions, "disable_physics": &g.DisablePhysics, "disable_scripts": &g.DisableScripts,
	} {
		*on = r.flag(column)
	}
	for column, number := range map[string]*archive.Number{
		"object_bonus": &g.ObjectBonus, "water_height": &t.WaterHeight,
		"terrain_raise_limit": &t.TerrainRaiseLimit, "terrain_lower_limit": &t.TerrainLowerLimit,
		"elevation_1_sw": &ground.ElevationLowSW, "elevation_1_nw": &ground.ElevationLowNW,
		"elevation_1_se": &ground.ElevationLowSE, "elevation_1_ne": &ground.ElevationLowNE,
		"elevation_2_sw": &ground.ElevationHighSW, "elevation_2_nw": &ground.ElevationHighNW,
		"elevation_2_se": &ground.ElevationHighSE, "elevation_2_ne": &ground.ElevationHighNE,
	} {
		*number = r.number(column)
	}
	for i, texture := range []*uuid.UUID{&ground.Texture1, &ground.Texture2, &ground.Texture3, &ground.Texture4} {
		*texture = r.id(fmt.Sprint("terrain_texture_", i+1))
	}
	g.MaturityRating, g.AgentLimit = int(r.integer("maturity")), int(r.integer("agent_limit"))
	out.Telehub = &archive.Telehub{TelehubObject: r.id("telehubobject")}
	for _, p := range s.spawnPoints {
		out.Telehub.SpawnPoint = append(out.Telehub.SpawnPoint, fmt.Sprintf("%g,%g,%g", p.number("yaw"), p.number("pitch"), p.number("distance")))
	}
	out.SetEnvironment(s.sky.text("llsd_settings"))
	return out
}

// configure sets what OpenSimulator keeps for a whole estate.
func (s *site) configure(d land.Draft) error {
	err := d.Configure(func(e *land.Estate) {
		e.Name = cmp.Or(s.estate.text("estatename"), e.Name)
		e.Covenant, e.CovenantTime = s.settings.id("covenant"), s.settings.integer("covenant_datetime")
		for column, flag := range map[string]land.RegionFlags{
			"publicaccess": land.Public, "allowdirectteleport": land.AllowDirectTeleport, "allowlandmark": land.AllowLandmarks,
			"allowsethome": land.AllowSetHome, "allowenviromentoverride": land.AllowParcelSkies, // so spelled there
		} {
			if s.estate.bytes(column) != nil {
				e.Flags.Set(flag, s.estate.flag(column))
			}
		}
		if s.estate.exists() { // OpenSimulator keeps the opposite in a column that had no use
			e.Flags.Set(land.AllowClosedParcels, !s.estate.flag("taxfree"))
		}
	})
	for _, list := range []land.EstateList{land.Managers, land.Allowed, land.Banned} {
		for _, id := range s.lists[list] {
			if err != nil {
				return err
			}
			err = d.Enrol(list, id, true)
			if refusal, refused := errors.AsType[agent.Refusal](err); refused {
				s.note("Entries of estates' lists that are left out", "%s in %q: %s", id, s.info.Name, refusal)
				err = d.Enrol(list, id, false) // a list that is full has taken it all the same
			}
		}
	}
	return err
}
