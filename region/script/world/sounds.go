package world

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The flags of a sound that a prim plays, with the viewer's values.
const (
	soundLoops  = 0x01
	soundMaster = 0x02
	soundSlave  = 0x04
	soundQueued = 0x10
	soundStops  = 0x20
)

// soundRange is how far a passing sound is sent, in metres.
const soundRange = 64

func defineSounds(l functions) {
	for name, flags := range map[string]uint8{
		"PlaySound": 0, "PlaySoundSlave": soundSlave,
		"LoopSound": soundLoops, "LoopSoundMaster": soundLoops | soundMaster, "LoopSoundSlave": soundLoops | soundSlave,
	} {
		defineLinked(l, "ll"+name, []string{"os" + name}, func(c call, p *prim.Prim, args lsl.List) { c.play(p, args, flags) })
	}
	defineLinked(l, "", []string{"llLinkPlaySound"}, func(c call, p *prim.Prim, args lsl.List) {
		const loop, trigger, sync = 1, 2, 4
		if how := args.At(2).Int(); how&trigger != 0 {
			c.trigger(p, args)
		} else {
			c.play(p, args, uint8(how)&(loop|sync))
		}
	})
	l.Void("llSound", func(c call) {
		c.play(c.prim, c.Values(0), uint8(lsl.Truth(c.Bool(2))*soundQueued|lsl.Truth(c.Bool(3))*soundLoops))
	})
	defineLinked(l, "llTriggerSound", []string{"osTriggerSound"}, call.trigger)
	defineLinked(l, "llTriggerSoundLimited", []string{"osTriggerSoundLimited"}, call.trigger)
	preload := func(c call, p *prim.Prim, args lsl.List) {
		c.sound(p, Sound{How: Preloaded, ID: c.assetNamed(args[0].String(), asset.Sound)}, nil)
	}
	defineLinked(l, "llPreloadSound", []string{"osPreloadSound"}, preload)
	defineLinked(l, "llSoundPreload", nil, preload)
	defineLinked(l, "llStopSound", []string{"llLinkStopSound", "osStopSound"}, func(c call, p *prim.Prim, _ lsl.List) {
		c.editDetails(p, region.PrimLook, func(d *prim.Details) { d.Sound.ID, d.Sound.Gain, d.Sound.Flags = uuid.Nil, 0, 0 })
		c.sound(p, Sound{How: Played, Flags: soundStops}, nil)
	})
	defineLinked(l, "llAdjustSoundVolume", []string{"llLinkAdjustSoundVolume", "osAdjustSoundVolume"}, func(c call, p *prim.Prim, args lsl.List) {
		if p.Details().Sound.ID != uuid.Nil {
			c.editDetails(p, region.PrimLook, func(d *prim.Details) { d.Sound.Gain = gain(args[0]) })
		}
		c.sound(p, Sound{How: Adjusted, Gain: gain(args[0])}, nil)
	})
	defineLinked(l, "llSetSoundRadius", []string{"llLinkSetSoundRadius", "osSetSoundRadius"}, func(c call, p *prim.Prim, args lsl.List) {
		c.editDetails(p, region.PrimLook, func(d *prim.Details) { d.Sound.Radius = float32(scaled(args[0].Float(), 0, 1024, 100)) / 100 })
	})
	defineLinked(l, "llSetSoundQueueing", []string{"llLinkSetSoundQueueing"}, func(c call, p *prim.Prim, args lsl.List) {
		c.editDetails(p, region.PrimState, func(d *prim.Details) { d.Sound.Queueing = args[0].Int() != 0 })
	})
}

// defineLinked defines a function for the script's own prim, unless its name is blank, and its
// twins that take a link first.
func defineLinked(l functions, own string, linked []string, apply func(c call, p *prim.Prim, args lsl.List)) {
	if own != "" {
		l.Void(own, func(c call) { apply(c, c.prim, c.Values(0)) })
	}
	for _, name := range linked {
		l.Void(name, func(c call) {
			args := c.Values(1)
			for _, p := range c.links(c.Int(0)) {
				if c.Afford(applyingFuel(args)) {
					apply(c, p, args)
				}
			}
		})
	}
}

func gain(volume lsl.Value) float32 { return float32(level(volume.Float())) / 255 }

func (c call) play(p *prim.Prim, args lsl.List, flags uint8) {
	id := c.assetNamed(args[0].String(), asset.Sound)
	if id == uuid.Nil {
		return
	}
	if p.Details().Sound.Queueing {
		flags |= soundQueued
	}
	c.editDetails(p, region.PrimLook, func(d *prim.Details) {
		if d.Sound.ID, d.Sound.Gain, d.Sound.Flags = uuid.Nil, 0, 0; flags&soundLoops != 0 {
			d.Sound.ID, d.Sound.Gain, d.Sound.Flags = id, gain(args[1]), flags
		}
	})
	if flags&soundLoops == 0 {
		c.sound(p, Sound{How: Played, ID: id, Gain: gain(args[1]), Flags: flags}, nil)
	}
}

// trigger takes a sound, a volume and perhaps two corners of the box in which it is heard.
func (c call) trigger(p *prim.Prim, args lsl.List) {
	var box *prim.Bounds
	if len(args) == 4 {
		box = &prim.Bounds{Max: args[2].Vector(), Min: args[3].Vector()}
	}
	if id := c.assetNamed(args[0].String(), asset.Sound); id != uuid.Nil {
		c.sound(p, Sound{How: Triggered, ID: id, Gain: gain(args[1])}, box)
	}
}

// sound reaches those in earshot. One that is past the limit is dropped, since it would be late.
func (c call) sound(p *prim.Prim, sound Sound, box *prim.Bounds) {
	c.Burn(ruleFuel * c.emit(p, sound, box))
}

func (in *instance) emit(p *prim.Prim, sound Sound, box *prim.Bounds) (hearers int) {
	if !in.within(sounding) {
		return 0
	}
	sound.From = in.speaker(p)
	reach := float32(soundRange)
	if radius := p.Details().Sound.Radius; radius > 0 && sound.How != Preloaded {
		reach = min(radius, reach)
	}
	for _, a := range in.tx.Avatars() {
		heard := a.Position().Sub(sound.From.Position).Len() <= reach && (box == nil || box.Distance(a.Position()) == 0)
		if heard && (!p.Object.Attachment.IsHUD() || sound.How == Triggered || a.ID == in.owner()) {
			hearers++
			in.show(a.ID, sound)
		}
	}
	return hearers
}
