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
