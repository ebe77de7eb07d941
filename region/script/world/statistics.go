package world

import (
	"fmt"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineStatistics(l functions) {
	l.Float("llGetSimStats", func(c call) float32 {
		const physicsRate, scriptTime, agents, scripts = 1, 9, 10, 12
		value, measured := map[int32]float32{
			physicsRate: c.dilation * region.TickRate, scriptTime: float32(c.busy.Seconds() * 1000),
			agents: float32(len(c.tx.Avatars()) - len(c.npcs)), scripts: c.countRunning(),
		}[c.Int(0)]
		if !measured {
			c.lacks(fmt.Sprint("Statistic ", c.Int(0), " of llGetSimStats"))
		}
		return value
	})
	l.List("osGetRegionStats", func(c call) lsl.List {
		const dilation, rate, physicsRate, agents, prims, scripts, scriptTime, npcs = 0, 1, 2, 4, 6, 19, 37, 47
		stats := [...]float32{
			dilation: c.dilation, rate: c.dilation * region.TickRate, physicsRate: c.dilation * region.TickRate,
			agents: float32(len(c.tx.Avatars()) - len(c.npcs)), scripts: c.countRunning(), scriptTime: float32(c.busy.Seconds() * 1000),
			npcs: float32(len(c.npcs)),
		}
		for p := range c.tx.Land().Parcels() {
			c.Burn(ruleFuel)
			stats[prims] += float32(c.tx.TallyOf(p).Total)
		}
		return lsl.ListOf(stats[:], lsl.Float)
	})
}

func (c call) countRunning() (count float32) {
	c.Burn(30 * len(c.parts))
	for _, part := range c.parts {
		for _, in := range part.instances {
			count += float32(lsl.Truth(in.running()))
		}
	}
	return count
}
