package world

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/prim"
)

// A Trust is what one person has let one owner's copies of one script do.
type Trust struct{ Granter, Owner, Source uuid.UUID }

// Revocations outlast every copy of a script's state. Their methods may wait for a disk, and their
// times are in microseconds since 1970.
type Revocations interface {
	Revoke(ctx context.Context, of Trust, permissions int32, at int64) error
	// RevokedSince returns the permissions that were taken back at a time or after it.
	RevokedSince(ctx context.Context, of Trust, since int64) (int32, error)
}

func (s *Services) seal(source, owner uuid.UUID, g grant) []byte {
	if g.By == uuid.Nil {
		return nil
	}
	mac := hmac.New(sha256.New, s.Secret)
	fmt.Fprint(mac, source, owner, g.By, g.Permissions)
	if g.At != 0 {
		fmt.Fprint(mac, " ", g.At)
	}
	return mac.Sum(nil)
}

// vouch returns the permissions in a state that this grid saw given, and has not seen taken back.
func (s *Services) vouch(ctx context.Context, state *saved) int32 {
	g := state.World.Grant
	if g.By == uuid.Nil || !hmac.Equal(g.Seal, s.seal(state.Source, state.Owner, g)) {
		return 0
	} else if s.Grid == nil {
		return g.Permissions
	}
	revoked, err := s.Grid.RevokedSince(ctx, Trust{g.By, state.Owner, state.Source}, g.At)
	if err != nil {
		slog.Error("a script's permissions cannot be checked", "error", err)
		return 0
	}
	return g.Permissions &^ revoked
}

// restoreGrant keeps what is vouched for, and what the script would be given unasked.
func (in *instance) restoreGrant(g grant, vouched int32) {
	implied := in.implied(in.tx.Avatar(g.By))
	if g.Permissions &= vouched | implied; g.Permissions|implied == 0 {
		return
	}
	if g.Seal = nil; vouched == 0 { // or a time of the sender's choosing would be sealed
		g.At = in.engine.Now().UnixMicro()
	}
	in.Grant = g
}

// disown records that the granter takes permissions back, so that no older state brings them again.
func (in *instance) disown(permissions int32) {
	if permissions&mayOverride != 0 {
		in.resetOverrides()
	}
	of, at, g := Trust{in.Grant.By, in.owner(), in.source}, max(in.engine.Now().UnixMicro(), in.Grant.At), in.services.Grid
	if permissions &= in.Grant.Permissions; permissions == 0 || g == nil {
		return
	}
	in.aside(func(ctx context.Context) func() {
		if err := g.Revoke(ctx, of, permissions, at); err != nil {
			slog.Error("a revocation cannot be stored", "error", err)
		}
		return func() {}
	})
}

// unsealed is a state without its seal. A grid that a state has been to may send back any that it has seen.
func unsealed(item *prim.Item) string {
	state, _ := readOwnState(item) // one that cannot be read starts its script afresh
	if state == nil || state.World.Grant.Seal == nil {
		return item.State
	}
	state.World.Grant.Seal = nil
	text, _ := json.Marshal(state) // it has just been read from JSON
	return string(text)
}
