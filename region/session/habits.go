package session

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/permission"
)

// Habits are what a viewer says or is told only once, and so must follow its avatar to another machine.
type Habits struct {
	Chats          map[uuid.UUID]bool // those that are open or have been left
	ShownOnline    []uuid.UUID
	ObjectDefaults []permission.Masks // none or one: a gob would turn a pointer to zero masks into nil
	Language       string
	Angle, Aspect  float32
}

// Habits returns the client's as they are now.
func (c *Client) Habits() Habits {
	h := Habits{Chats: map[uuid.UUID]bool{}}
	for id, state := range c.Chats.Range {
		if open, answered := state.(bool); answered {
			h.Chats[id.(uuid.UUID)] = open
		}
	}
	for id := range c.ShownOnline.Range {
		h.ShownOnline = append(h.ShownOnline, id.(uuid.UUID))
	}
	if masks := c.objectDefaults.Load(); masks != nil {
		h.ObjectDefaults = append(h.ObjectDefaults, *masks)
	}
	if language := c.language.Load(); language != nil {
		h.Language = *language
	}
	c.viewpoint.mu.Lock()
	defer c.viewpoint.mu.Unlock()
	h.Angle, h.Aspect = c.viewpoint.angle, c.viewpoint.aspect
	return h
}

// SetHabits is for a client whose avatar is coming from another machine.
func (c *Client) SetHabits(h Habits) {
	c.Chats.Clear()
	for id, open := range h.Chats {
		c.Chats.Store(id, open)
	}
	c.ShownOnline.Clear()
	for _, id := range h.ShownOnline {
		c.ShownOnline.Store(id, true)
	}
	for _, masks := range h.ObjectDefaults {
		c.SetObjectDefaults(masks)
	}
	c.language.Store(&h.Language)
	c.viewpoint.mu.Lock()
	defer c.viewpoint.mu.Unlock()
	c.viewpoint.angle, c.viewpoint.aspect = h.Angle, h.Aspect
}
