package session

import (
	"context"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
)

// maxHover is the end of the viewer's slider, in metres up or down.
const maxHover = 3

// SetHoverHeight raises or lowers the avatar as others see it, and returns once that is stored.
func (p Appearances) SetHoverHeight(ctx context.Context, s *Session, metres float32) error {
	if !(metres >= -maxHover && metres <= maxHover) {
		return agent.Refusef("A hover height is at most %d m up or down.", maxHover)
	}
	done := make(chan error, 1)
	queued := s.queueAside(func(ctx context.Context) {
		if s.Appearance().HoverHeight == metres { // viewers send it on every arrival
			done <- nil
			return
		}
		done <- p.Change(ctx, s, func(a *agent.Appearance) { a.HoverHeight = metres })
	})
	if !queued {
		return agent.Refusal("Your viewer has too many requests waiting.")
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// SetObjectDefaults takes the group, everyone and next owner masks that the viewer wants on what
// it builds. Viewers send them at every login.
func (c *Client) SetObjectDefaults(masks permission.Masks) { c.objectDefaults.Store(&masks) }

// NewPermissions are those of a prim that the client has just made.
func (c *Client) NewPermissions() permission.Set {
	set := permission.New(c.Agent.ID)
	if wanted := c.objectDefaults.Load(); wanted != nil {
		return set.GrantAll(wanted.Group, wanted.Everyone, wanted.Next)
	}
	return set
}

// SetLanguage takes the one that scripts may know of. Viewers send it at every login.
func (s *Session) SetLanguage(ctx context.Context, language string) error {
	s.language.Store(&language)
	return s.Region().Call(ctx, func(*region.Tx) error {
		s.shareLanguage()
		return nil
	})
}

func (s *Session) shareLanguage() {
	if language := s.language.Load(); language != nil && s.avatar != nil {
		s.avatar.Language = *language
	}
}
