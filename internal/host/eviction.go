package host

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/google/uuid"
)

const replaced = "You have logged in from somewhere else."

type eviction struct {
	Agent  uuid.UUID
	Reason string
}

// Evict ends an agent's login, if it has one on any machine, and returns once it is saved and gone.
func (h *Host) Evict(ctx context.Context, agentID uuid.UUID, reason string) error {
	_, err := h.machines.evict.CallOthers(ctx, eviction{agentID, reason})
	return errors.Join(err, h.evictHere(ctx, agentID, reason))
}

func (h *Host) evictHere(ctx context.Context, agentID uuid.UUID, reason string) error {
	g := h.guest(agentID)
	if g == nil {
		return nil
	}
	select {
	case <-g.end(kicked, reason):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// EvictReplaced logs out the avatars here whose accounts have logged in again since. Evict misses those
// when two machines take logins to one account at once, or when one cannot call another.
func (h *Host) EvictReplaced(ctx context.Context) error {
	h.mu.Lock()
	guests := slices.Collect(maps.Values(h.guests))
	h.mu.Unlock()
	// Only a guest that has arrived before the reading is sure to have been stored by then.
	if guests = slices.DeleteFunc(guests, func(g *guest) bool { return g.client.Main() == nil }); len(guests) == 0 {
		return nil
	}
	current, err := h.config.Presence.Sessions(ctx)
	if err != nil {
		return err
	}
	for _, g := range guests {
		if !current[g.client.Agent.SessionID] {
			g.end(kicked, replaced)
		}
	}
	return nil
}
