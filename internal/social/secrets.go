package social

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/inventory"
)

const minSecret, maxSecret = 8, 64

// madeSecret matches what OpenSimulator and Skerry make. OpenSimulator answers to any ending of its
// record of a friend, such as a name, so its answer proves nothing about any other text.
var madeSecret = regexp.MustCompile(`^([0-9a-f]{8}|[a-z2-7]{26})$`)

// newSecret is longer than OpenSimulator's, which takes one of any length.
func newSecret() string { return strings.ToLower(rand.Text()) }

func isWellFormed(secret string) bool {
	return len(secret) >= minSecret && len(secret) <= maxSecret && secret == inventory.CleanText(secret)
}

func isSecret(claimed string, of friend) bool {
	return claimed != "" && subtle.ConstantTimeCompare([]byte(claimed), []byte(of.secret)) == 1
}

// confirmSecret asks a foreigner's home whether it keeps a friendship under a secret. A Skerry says so.
// OpenSimulator shows it only by answering a status, which takes both friends to be online.
func (f *Friends) confirmSecret(ctx context.Context, resident uuid.UUID, foreigner agent.Identity, secret string) (wire.Confirmation, error) {
	answer, err := f.config.Abroad.AskFriends(ctx, foreigner, url.Values{
		"METHOD": {"validate_friendship"}, "PrincipalID": {foreigner.ID.String()}, "Friend": {resident.String()}, "SECRET": {secret},
	})
	if err != nil {
		return wire.Denied, errNotYet
	}
	said := wire.ParseConfirmation(answer)
	if said == wire.Unsaid && madeSecret.MatchString(secret) && f.isHere(ctx, resident) &&
		len(f.tellHome(ctx, status{about: resident, online: true}, []friend{{Identity: foreigner, secret: secret}})) > 0 {
		said = wire.Confirmed
	}
	return said, nil
}

func (f *Friends) validateFriendship(ctx context.Context, _ hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	found, err := f.friend(ctx, agent.ParseID(form.Get("PrincipalID")), agent.ParseID(form.Get("Friend")))
	return wire.Confirm(found.IsVisitor() && isSecret(form.Get("SECRET"), found)), err
}

// learnSecret takes the secret of a status if the foreigner's home confirms it. When its user accepts an
// offer, OpenSimulator sends one secret and keeps another, and may do so from any region's address.
func (f *Friends) learnSecret(caller hypergrid.Caller, resident uuid.UUID, foreigner agent.Identity, secret string) {
	if !madeSecret.MatchString(secret) || f.foreignOffers.Spend(account.NetworkOf(caller.Address), 1) != nil {
		return
	}
	f.relay(func(ctx context.Context) {
		time.Sleep(startUpPause) // OpenSimulator tells of a login before it has recorded it
		if said, _ := f.confirmSecret(ctx, resident, foreigner, secret); said != wire.Confirmed {
			return
		}
		errand("store a friendship's secret", func(ctx context.Context) error {
			offerer, err := f.person(ctx, resident)
			if err == nil {
				err = f.befriend(ctx, offerer, foreigner, secret, false)
			}
			if errors.Is(err, errNoOffer) {
				err = f.config.DB.Exec(ctx, `UPDATE friendships SET secret = $3 WHERE owner_id IN ($1, $2) AND friend_id IN ($1, $2)`, resident, foreigner.ID, secret)
			} else if err == nil {
				err = f.Tell(ctx, statusOf(true, foreigner.ID), resident)
			}
			return err
		})
	})
}
