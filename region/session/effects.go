package session

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

const (
	// effectRange is how far an effect is passed on, in metres.
	effectRange = 32
	// maxEffects, with maxEffectData bytes each, fit a datagram. A viewer's largest effect has 57.
	maxEffects, maxEffectData = 10, 64
)

// effects are the beams and gazes of one tick. Each viewer sends up to four gazes a second, so in a
// crowd they must share datagrams.
type effects struct {
	shown []effect

	// Scratch space for the feeds. The message has no sender, whose session id is a secret.
	message msg.ViewerEffect
	body    []byte
}

type effect struct {
	msg.ViewerEffectEffect
	from mgl32.Vec3
}

// mayShow counts one effect or sound against the viewer's allowance.
func (s *Session) mayShow() bool {
	allowed := s.noise.effects.Allow()
	if !allowed {
		s.refuse("too_fast")
	}
	return allowed
}

func (v *View) notices(effectAt mgl32.Vec3) bool {
	return v.DistanceSquared(effectAt) < effectRange*effectRange
}

func passOnEffects(_ *region.Tx, s *Session, m *msg.ViewerEffect) error {
	all := &s.hub.effects
	for _, e := range m.Effect[:min(len(m.Effect), maxEffects)] {
		if e.AgentID == s.Agent.ID && len(e.TypeData) <= maxEffectData && s.mayShow() {
			all.shown = append(all.shown, effect{e, s.avatar.Position()})
		}
	}
	return nil
}

// passOnSound plays the sound of a gesture, from where its maker stands.
func passOnSound(tx *region.Tx, s *Session, m *msg.SoundTrigger) error {
	if !s.mayShow() {
		return nil
	}
	sound := &msg.SoundTrigger{SoundData: msg.SoundTriggerSoundData{
		SoundID: m.SoundData.SoundID, OwnerID: s.Agent.ID, ObjectID: s.Agent.ID, Handle: uint64(tx.Info().Handle()),
		Position: s.avatar.Position(), Gain: mgl32.Clamp(m.SoundData.Gain, 0, 1),
	}}
	for _, other := range s.hub.sessions {
		if other.greeting == greeted && other.view.notices(s.avatar.Position()) {
			other.sendPassing(sound)
		}
	}
	return nil
}

// effectFeed shows a viewer the effects of others nearby, and drops those that it has no room for. It
// has the share of the throttle that clouds once had, and what the other feeds have left.
type effectFeed struct{ session *Session }

func (f effectFeed) Fill(_ *region.Tx, out *Outlet) {
	s, all := f.session, &f.session.hub.effects
	for i := range all.shown {
		if e := &all.shown[i]; e.AgentID != s.Agent.ID && s.view.notices(e.from) {
			if all.message.Effect = append(all.message.Effect, e.ViewerEffectEffect); len(all.message.Effect) == maxEffects {
				all.flush(out)
			}
		}
	}
	all.flush(out)
}

func (all *effects) flush(out *Outlet) {
	if len(all.message.Effect) > 0 && out.Room(lludp.Cloud) > 0 {
		all.body = all.message.Append(all.body[:0])
		out.Send(lludp.Cloud, msg.IDViewerEffect, all.body, Receipt{})
	}
	all.message.Effect = all.message.Effect[:0]
}

// Settle does nothing, since an effect is not worth a second try.
func (effectFeed) Settle(*region.Tx, Receipt, bool) {}
