package session

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

const (
	// What one viewer may send each second, and in one burst. Effects are beams, gazes and sounds.
	chatRate, chatBurst     = 10, 100
	effectRate, effectBurst = 20, 60
	// effectRange is how far an effect is passed on, in metres.
	effectRange = 32

	sourceAgent, sourceObject = 1, 2
	fullyAudible              = 1
)

func routeChat(r *Router) {
	InWorld(r, speak)
	InWorld(r, passOnEffects)
	InWorld(r, passOnSound)
}

func speak(tx *region.Tx, s *Session, m *msg.ChatFromViewer) error {
	kind := region.ChatKind(m.ChatData.Type)
	switch kind {
	case region.Whisper, region.Say, region.Shout, region.StartTyping, region.StopTyping:
	default: // only objects speak to their owner or to the whole region
		kind = region.Say
	}
	return s.say(tx, kind, m.ChatData.Channel, m.ChatData.Message)
}

func (s *Session) say(tx *region.Tx, kind region.ChatKind, channel int32, text string) error {
	a := s.avatar
	if !s.noise.chat.Allow() {
		return agent.Refusal("You are chatting too fast, and that line was not heard.")
	}
	tx.Speak(region.Chat{
		Kind: kind, Channel: channel, Text: text,
		Name: a.Name(), Source: a.ID, Owner: a.ID, Position: a.Position(),
	})
	return nil
}

func (h *Hub) passOnChat(_ *region.Tx, chat region.Chat) {
	if chat.Channel != 0 {
		return
	}
	m := ChatMessage(chat)
	for _, s := range h.sessions {
		if position, present := s.position(); present && chat.Reaches(position) {
			s.SendIn(lludp.Task, m)
		}
	}
}

// ChatMessage is a line of chat as a viewer receives it.
func ChatMessage(chat region.Chat) *msg.ChatFromSimulator {
	m := &msg.ChatFromSimulator{ChatData: msg.ChatFromSimulatorChatData{
		FromName: chat.Name, SourceID: chat.Source, OwnerID: chat.Owner, SourceType: sourceAgent,
		ChatType: uint8(chat.Kind), Audible: fullyAudible, Position: chat.Position, Message: chat.Text,
	}}
	if chat.FromObject {
		m.ChatData.SourceType = sourceObject
	}
	return m
}

// position is where the session's avatar is, here or next door.
func (s *Session) position() (position mgl32.Vec3, known bool) {
	if s.avatar != nil {
		return s.avatar.Position(), true
	}
	return s.view.Position, s.greeting == greeted
}

// showAround sends a passing message to the viewers near the session's avatar, its own too if asked.
func (s *Session) showAround(m msg.Message, own bool) {
	if !s.noise.effects.Allow() {
		s.refuse("too_fast")
		return
	}
	for _, other := range s.hub.sessions {
		near := other.greeting == greeted && other.view.DistanceSquared(s.avatar.Position()) < effectRange*effectRange
		if near && (own || other != s) {
			other.sendPassing(m)
		}
	}
}

func passOnEffects(_ *region.Tx, s *Session, m *msg.ViewerEffect) error {
	shown := &msg.ViewerEffect{}         // without the sender's session id
	const mostEffects, mostBytes = 8, 64 // a datagram's worth; a viewer's largest effect has 57 bytes
	for _, effect := range m.Effect {
		if effect.AgentID == s.Agent.ID && len(effect.TypeData) <= mostBytes && len(shown.Effect) < mostEffects {
			shown.Effect = append(shown.Effect, effect)
		}
	}
	if len(shown.Effect) > 0 {
		s.showAround(shown, false)
	}
	return nil
}

// passOnSound plays the sound of a gesture, from where its maker stands.
func passOnSound(tx *region.Tx, s *Session, m *msg.SoundTrigger) error {
	s.showAround(&msg.SoundTrigger{SoundData: msg.SoundTriggerSoundData{
		SoundID: m.SoundData.SoundID, OwnerID: s.Agent.ID, ObjectID: s.Agent.ID, Handle: uint64(tx.Info().Handle()),
		Position: s.avatar.Position(), Gain: mgl32.Clamp(m.SoundData.Gain, 0, 1),
	}}, true)
	return nil
}
