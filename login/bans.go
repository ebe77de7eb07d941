package login

import (
	"context"
	"errors"
	"time"
)

const (
	bannedMessage = "This account is banned from the grid."
	// BanInterval is how often to call EnforceBans. It polls, because bans come from other processes.
	BanInterval = 5 * time.Second
)

// EnforceBans logs out residents who are banned while online.
func (s *Service) EnforceBans(ctx context.Context) error {
	users, err := s.config.Accounts.BannedOnline(ctx)
	for _, user := range users {
		err = errors.Join(err, s.config.Evictor.Evict(ctx, user.ID, bannedMessage))
	}
	return err
}
