package social

import (
	"context"
	"net/netip"
	"net/url"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// QueueForGroups stores a call about a group for the groups service of a visitor's home.
func (p *Post) QueueForGroups(ctx context.Context, group uuid.UUID, visitor agent.Identity, form url.Values) error {
	return p.queueForm(ctx, errandGroups, group, visitor, form)
}

// QueueForKeeper stores a resident's call for the grid that keeps a group.
func (p *Post) QueueForKeeper(ctx context.Context, resident uuid.UUID, keeper string, form url.Values) error {
	return p.queueForm(ctx, errandKeeper, resident, agent.Identity{HomeURL: keeper}, form)
}

func (p *Post) queueForm(ctx context.Context, errand uint8, from uuid.UUID, about agent.Identity, form url.Values) error {
	var l Letter
	l.Dialog, l.BinaryBucket = errand, []byte(form.Encode())
	defer p.posted.raise()
	return p.config.DB.Write(ctx, func(tx store.Tx) error { return queue(ctx, tx, from, about, l) })
}

// HasMuted is for a letter that someone sends in a group's name, of which Send knows only the group.
func (p *Post) HasMuted(ctx context.Context, recipient, sender uuid.UUID) (bool, error) {
	listening, err := p.listeners(ctx, []uuid.UUID{recipient}, sender)
	return len(listening) == 0, err
}

// OriginOf is the Origin of a letter that another grid sends from an address.
func OriginOf(address netip.Addr) string { return account.NetworkOf(address).String() }
