package world

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/terrain"
)

func defineSurroundings(l functions) {
	l.Text("llGetRegionName", func(c call) string { return c.tx.Info().Name })
	l.Vector("llGetRegionCorner", func(c call) mgl32.Vec3 { return cornerOf(c.tx.Info().Cell) })
	l.Vector("osGetRegionSize", func(c call) mgl32.Vec3 {
		return mgl32.Vec3{float32(c.tx.Info().Size), float32(c.tx.Info().Size), region.Ceiling}
	})
	l.Int("llGetRegionFlags", func(c call) int32 { return int32(c.tx.Land().Estate.Flags) })
	l.Float("llGetRegionTimeDilation", func(c call) float32 { return c.dilation })
	l.Float("llGetRegionFPS", func(c call) float32 { return c.dilation * region.TickRate })
	l.Text("llGetEnv", func(c call) string { return c.setting(strings.ToLower(c.Text(0))) })
	l.Text("llGetSimulatorHostname", func(c call) string { return c.setting("simulator_hostname") })
	for name, setting := range map[string]string{
		"osGetGridName": "grid", "osGetGridNick": "grid", "osGetSimulatorVersion": "sim_channel", "osGetScriptEngineName": "sim_channel",
	} {
		l.Text(name, func(c call) string { return c.setting(setting) })
	}
	for _, name := range []string{"osGetGridLoginURI", "osGetGridHomeURI", "osGetGridGatekeeperURI"} {
		l.Text(name, func(c call) string { return c.services.GridURL + "/" })
	}
	l.Int("llEdgeOfWorld", call.edgeOfWorld)
	for _, name := range []string{"osGetMapTexture", "osGetRegionMapTexture"} {
		l.ID(name, call.mapTexture)
	}
	l.ID("llRequestSimulatorData", call.requestRegionData)
	l.ID("llRequestInventoryData", call.requestLandmarkData)
	defineGround(l)
}

func cornerOf(cell atlas.Cell) mgl32.Vec3 {
	return mgl32.Vec3{float32(cell.X) * atlas.CellSize, float32(cell.Y) * atlas.CellSize, 0}
}

func (c call) setting(name string) string {
	switch l := c.tx.Land(); name {
	case "sim_channel", "region_product_name":
		return "Skerry"
	case "grid":
		return c.services.GridName
	case "simulator_hostname":
		if address, err := url.Parse(c.services.MachineURL); err == nil {
			return address.Hostname()
		}
	case "estate_name":
		return l.Estate.Name
	case "agent_limit":
		return strconv.Itoa(int(l.Estate.AgentLimit))
	case "region_max_prims":
		return strconv.Itoa(l.Capacity())
	case "region_start_time":
		return strconv.FormatInt(c.began.Unix(), 10)
	case "region_up_time":
		return strconv.Itoa(int(c.engine.Now().Sub(c.began).Seconds()))
	case "region_object_bonus":
		return strconv.FormatFloat(float64(l.Estate.PrimBonus), 'f', -1, 32)
	case "region_cpu_ratio":
		return "1"
	case "region_idle":
		return "0"
	case "frame_number":
		return strconv.Itoa(c.ticks)
	case "dynamic_pathfinding":
		return "disabled"
	case "whisper_range":
		return strconv.Itoa(region.WhisperRange)
	case "chat_range":
		return strconv.Itoa(region.SayRange)
	case "shout_range":
		return strconv.Itoa(region.ShoutRange)
	}
	return ""
}

// edgeOfWorld follows a direction from a position to the border, and looks for no region beyond it.
func (c call) edgeOfWorld() int32 {
	here, from, way := c.tx.Info(), c.tx.Confine(finitePoint(c.Vector(0))), atMost(finitePoint(c.Vector(1)), 1)
	reach := float32(math.Inf(1))
	for axis, step := range way.Vec2() {
		if step != 0 {
			beyond := float32(lsl.Truth(step > 0))*float32(here.Size+2) - 1
			reach = min(reach, (beyond-from[axis])/step)
		}
	}
	if !prim.Finite(reach) {
		return 1
	}
	cell := here.CellAt(from.Add(way.Mul(reach)))
	return c.reckon(inquiring, func(ctx context.Context, g Grid, _ *region.Region) (lsl.Value, error) {
		_, err := g.RegionAt(ctx, cell)
		if errors.Is(err, atlas.ErrNotFound) {
			return lsl.Bool(true), nil
		}
		return lsl.Bool(false), err
	}).Int()
}

// mapTexture takes the name of a region, or means this one.
func (c call) mapTexture() uuid.UUID {
	name := cmp.Or(c.Values(0).At(0).String(), c.tx.Info().Name)
	return lsl.ParseKey(c.reckon(writing, func(ctx context.Context, g Grid, _ *region.Region) (lsl.Value, error) {
		found, _, err := g.RegionNamed(ctx, name)
		if errors.Is(err, atlas.ErrNotFound) {
			return lsl.Value{}, nil
		} else if err != nil {
			return lsl.Value{}, err
		}
		id, err := g.MapTexture(ctx, found.ID)
		return lsl.ID(id), err
	}).String())
}

func (c call) requestRegionData() uuid.UUID {
	const corner, status, rating = 5, 6, 7
	query, name, asked := uuid.New(), c.Text(0), c.Int(1)
	ask(c, func(ctx context.Context, g Grid) (string, error) {
		found, l, err := g.RegionNamed(ctx, name)
		switch {
		case errors.Is(err, atlas.ErrNotFound):
			return map[int32]string{corner: lsl.Vector(mgl32.Vec3{}).String(), status: "unknown", rating: "UNKNOWN"}[asked], nil
		case err != nil:
			return "", err
		}
		ratings := map[land.Maturity]string{land.General: "PG", land.Moderate: "MATURE", land.Adult: "ADULT"}
		return map[int32]string{corner: lsl.Vector(cornerOf(found.Cell)).String(), status: "up", rating: ratings[l.Estate.Maturity]}[asked], nil
	}, func(in *instance, answer string) { in.tell(dataEvent(query, answer), in.prim) })
	return query
}

// requestLandmarkData answers with a landmark's place, measured from this region's corner.
func (c call) requestLandmarkData() uuid.UUID {
	item := c.itemNamed(c.Text(0), asset.Landmark)
	if item == nil {
		return uuid.Nil
	}
	query, id, services, r := uuid.New(), item.AssetID, c.services, c.tx.Region()
	ask(c, func(ctx context.Context, _ Grid) (atlas.Landmark, error) {
		data, err := services.read(ctx, r, id, asset.Landmark)
		if err != nil {
			return atlas.Landmark{}, err
		}
		return atlas.ParseLandmark(data)
	}, func(in *instance, found atlas.Landmark) {
		place := found.Position.Add(r.Info().OffsetOf(atlas.Region{Cell: found.Handle.Cell()}))
		in.tell(dataEvent(query, lsl.Vector(place).String()), in.prim)
	})
	return query
}

// near returns the point of the region at the offset in the first argument from the script's prim.
func (c call) near() mgl32.Vec3 { return c.tx.Confine(c.position(c.prim).Add(nearOffset(c.Vector(0)))) }

func defineGround(l functions) {
	normal := func(c call) mgl32.Vec3 { return c.tx.Terrain().Normal(c.near()[0], c.near()[1]) }
	slope := func(c call) mgl32.Vec3 {
		n := normal(c)
		return mgl32.Vec3{n[0], n[1], -(n[0]*n[0] + n[1]*n[1]) / n[2]}
	}
	l.Float("llGround", func(c call) float32 { return c.tx.Terrain().Height(c.near()[0], c.near()[1]) })
	l.Vector("llGroundNormal", normal)
	l.Vector("llGroundSlope", slope)
	l.Vector("llGroundContour", func(c call) mgl32.Vec3 { return mgl32.Vec3{-slope(c)[1], slope(c)[0], 0} })
	for _, name := range []string{"osGetTerrainHeight", "osTerrainGetHeight"} {
		l.Float(name, func(c call) float32 {
			at := c.tx.Confine(mgl32.Vec3{float32(c.Int(0)), float32(c.Int(1)), 0})
			return c.tx.Terrain().At(int(at[0]), int(at[1]))
		})
	}
	l.Void("llModifyLand", func(c call) {
		action, at := c.Int(0), c.rootPosition()
		if action >= 0 && action <= int32(terrain.Revert) && c.paced(digging) {
			c.report(c.tx.Terraform(c.tx.Identify(c.owner()), terrain.Brush{
				Action: terrain.Action(action), West: at[0], South: at[1], Height: at[2], Strength: 0.25,
				Radius: float32(int(1) << min(max(c.Int(1), 0), 3)),
			}, nil))
		}
	})
	l.Float("llWater", func(c call) float32 { return c.tx.Land().Estate.WaterHeight })
}
