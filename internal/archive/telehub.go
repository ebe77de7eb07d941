package archive

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/land"
)

// A Telehub is an estate's, as OpenSimulator writes it.
type Telehub struct {
	TelehubObject uuid.UUID
	SpawnPoint    []string // each "yaw,pitch,distance" from the object, in radians and metres
}

func telehubOf(hub land.Telehub) *Telehub {
	if hub.Object == uuid.Nil {
		return nil
	}
	t := &Telehub{TelehubObject: hub.Object}
	for _, at := range hub.Spawns {
		yaw, pitch := math.Atan2(float64(at[1]), float64(at[0])), -math.Atan2(float64(at[2]), float64(at.Vec2().Len()))
		t.SpawnPoint = append(t.SpawnPoint, fmt.Sprintf("%.6f,%.6f,%.4f", yaw, pitch, at.Len()))
	}
	return t
}

// follow gives the telehub the id that a load gives its object.
func (t *Telehub) follow(p *plan, report *Report) {
	if t == nil || t.TelehubObject == uuid.Nil {
		return
	}
	if i := slices.IndexFunc(p.staged, func(o staged) bool { return o.archivedID == t.TelehubObject }); i >= 0 {
		t.TelehubObject = p.staged[i].id
	} else {
		report.note("The telehub of %s does nothing, since its object was not loaded.", p.to.Name)
	}
}

func (t *Telehub) inEstate(regionName string, report *Report) (hub land.Telehub) {
	const furthest = 10_000 // metres
	if t == nil || t.TelehubObject == uuid.Nil {
		return hub
	}
	hub.Object = t.TelehubObject
	for _, text := range t.SpawnPoint {
		var yaw, pitch, distance float64
		_, err := fmt.Sscanf(text, "%g,%g,%g", &yaw, &pitch, &distance)
		level := distance * math.Cos(pitch)
		at := mgl32.Vec3{float32(level * math.Cos(yaw)), float32(level * math.Sin(yaw)), float32(-distance * math.Sin(pitch))}
		if err == nil && strings.Count(text, ",") == 2 && at.Len() < furthest && len(hub.Spawns) < land.MaxSpawnPoints {
			hub.Spawns = append(hub.Spawns, at)
		}
	}
	if lost := len(t.SpawnPoint) - len(hub.Spawns); lost > 0 {
		report.note("The telehub of %s loses %s: each must be well formed, and there is room for %d.", regionName, english.Plural(lost, "spawn point", ""), land.MaxSpawnPoints)
	}
	return hub
}
