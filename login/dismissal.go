package login

import (
	"context"
	"errors"
	"time"
)

const (
	bannedMessage      = "This account is banned from the grid."
	newPasswordMessage = "Your password has been changed. Log in with the new one."
	// DismissInterval is how often to call Dismiss. It polls, because commands are other processes.
	DismissInterval = 5 * time.Second
)

// Dismiss logs out residents who have been banned, or whose password has changed, since they logged in.
func (s *Service) Dismiss(ctx context.Context) error {
	users, err := s.config.Accounts.Unwelcome(ctx)
	for _, user := range users {
		reason := newPasswordMessage
		if user.Banned {
			reason = bannedMessage
		}
		err = errors.Join(err, s.config.Evictor.Evict(ctx, user.ID, reason))
	}
	return err
}
