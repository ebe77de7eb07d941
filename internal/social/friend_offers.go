package social

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	maxFriends = 5000
	// maxOpenOffers may wait for one person's answer, each for offerLife.
	maxOpenOffers = 250
	offerLife     = 90 * 24 * time.Hour
	stillOpen     = `from_id = $1 AND to_id = $2 AND made_at >= $3`

	errNoOffer        = agent.Refusal("That offer of friendship is no longer open.")
	errFriendsAlready = agent.Refusal("You are friends already.")
)

// An offer's transaction id is the id of whoever made it, as on OpenSimulator.
func (f *Friends) routeOffers(r *session.Router) {
	r.Dialog(dialogFriendship, func(ctx context.Context, s *session.Session, m session.InstantMessage) error {
		l, err := letterOf(s, m)
		if err = errors.Join(err, f.Offers.Spend(s.Agent.ID, 1)); err != nil {
			return err
		}
		to, err := f.person(ctx, m.ToAgentID)
		if err != nil {
			return err
		}
		return f.offer(ctx, s.Agent.Identity, to, l, "")
	})
	session.Aside(r, func(ctx context.Context, s *session.Session, m *msg.AcceptFriendship) error {
		err := f.accept(ctx, s.Agent.Identity, m.TransactionBlock.TransactionID)
		if err != nil { // the viewer has added the friend already
			s.Send(termination(s.Agent.ID, m.TransactionBlock.TransactionID))
		}
		return err
	})
	session.Aside(r, f.decline)
}

// offer records an offer and shows it. It has a secret if a visited grid says that it was accepted there.
func (f *Friends) offer(ctx context.Context, from, to agent.Identity, l Letter, secret string) error {
	abroad := to.IsVisitor() && !f.isHere(ctx, to.ID)
	already, err := f.friend(ctx, from.ID, to.ID)
	switch {
	case err != nil:
		return err
	case from.ID == to.ID:
		return agent.Refusal("You cannot be your own friend.")
	case already.ID != uuid.Nil && (l.Origin == "" || already.secret == secret): // OpenSimulator ends friendships without a word
		return errFriendsAlready
	case abroad && from.IsVisitor():
		return agent.Refusal("You can offer them friendship when you are at home, or when they are here.")
	}
	if muted, err := f.mutes(ctx, l); muted || err != nil {
		return err
	} else if abroad {
		if err := f.config.Abroad.Tie(ctx, to); err != nil {
			return err
		}
	}
	if err := f.config.DB.Write(ctx, func(tx store.Tx) error {
		if err := recordOffer(ctx, tx, from.ID, to.ID, secret); err != nil || !abroad {
			return err
		}
		return queueCall(ctx, tx, from.ID, to, url.Values{
			"METHOD": {"friendship_offered"}, "FromID": {from.ID.String()}, "ToID": {to.ID.String()}, "Message": {l.Message},
			"FromName": {from.First + "." + from.Last + "@" + f.config.Grid.Host()}, "FromHome": {string(f.config.Grid)},
		})
	}); err != nil || abroad {
		f.posted.raise()
		return err
	}
	l.ID = from.ID
	_, err = f.Send(ctx, l)
	return err
}

func recordOffer(ctx context.Context, tx store.Tx, from, to uuid.UUID, secret string) error {
	now := time.Now()
	if _, err := tx.ExecContext(ctx, `DELETE FROM friend_offers WHERE to_id = $1 AND (from_id = $2 OR made_at < $3)`, to, from, now.Add(-offerLife).Unix()); err != nil {
		return err
	}
	var open int
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM friend_offers WHERE to_id = $1`, to).Scan(&open); err != nil {
		return err
	} else if open >= maxOpenOffers {
		return agent.Refusal("They have too many offers of friendship to answer.")
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO friend_offers (from_id, to_id, secret, made_at) VALUES ($1, $2, $3, $4)`, from, to, secret, now.Unix())
	return err
}

// openOffer returns the secret of an offer, or errNoOffer.
func (f *Friends) openOffer(ctx context.Context, from, to uuid.UUID) (secret string, err error) {
	found, err := store.GetAll(ctx, f.config.DB, store.One[string], `SELECT secret FROM friend_offers WHERE `+stillOpen, from, to, time.Now().Add(-offerLife).Unix())
	if len(found) == 0 {
		return "", cmp.Or[error](err, errNoOffer)
	}
	return found[0], nil
}

func (f *Friends) accept(ctx context.Context, by agent.Identity, offerer uuid.UUID) error {
	secret, err := f.openOffer(ctx, offerer, by.ID)
	if err != nil {
		if already, _ := f.friend(ctx, by.ID, offerer); already.ID != uuid.Nil { // two offers crossed
			return nil
		}
		return err
	}
	from, err := f.person(ctx, offerer)
	if err != nil {
		return err
	} else if secret != "" && !from.IsVisitor() { // only another grid says that this resident agreed
		return f.offer(ctx, by, from, newLetter(by, from.ID, dialogFriendship, madeAbroad), "")
	}
	return f.befriend(ctx, from, by, cmp.Or(secret, newSecret()), true)
}

// befriend closes an offer, or returns errNoOffer. The homes of those who are of other grids are told in the same commit.
func (f *Friends) befriend(ctx context.Context, offerer, accepter agent.Identity, secret string, tellHomes bool) error {
	pair := [2]agent.Identity{offerer, accepter}
	var calls [2]url.Values
	for i, who := range pair {
		if who.IsVisitor() && tellHomes {
			calls[i] = f.newFriendship(ctx, who, pair[1-i], secret)
		}
	}
	if err := f.config.DB.Write(ctx, func(tx store.Tx) error {
		secrets, err := store.All(ctx, tx, store.One[string], `DELETE FROM friend_offers WHERE `+stillOpen+` RETURNING secret`,
			offerer.ID, accepter.ID, time.Now().Add(-offerLife).Unix())
		if len(secrets) == 0 || secrets[0] != "" && !offerer.IsVisitor() { // only another grid says that this resident agreed
			return cmp.Or[error](err, errNoOffer)
		}
		for i, who := range pair {
			if err = addFriend(ctx, tx, who.ID, pair[1-i].ID, secret); err == nil && calls[i] != nil {
				err = queueCall(ctx, tx, pair[1-i].ID, who, calls[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		return err
	}
	f.posted.raise()
	news := newLetter(accepter, offerer.ID, dialogFriendshipAccepted, "")
	// Whoever is not online finds the friend in their next login's list.
	return errors.Join(f.notify(ctx, accepter.ID, topicFriendship, news.message(), offerer.ID),
		f.exchangeStatus(ctx, accepter, offerer.ID), f.exchangeStatus(ctx, offerer, accepter.ID))
}

func addFriend(ctx context.Context, tx store.Tx, owner, other uuid.UUID, secret string) error {
	var count int
	if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM friendships WHERE owner_id = $1`, owner).Scan(&count); err != nil {
		return err
	} else if count >= maxFriends {
		return agent.Refusef("A list of friends is full: it holds %d people.", maxFriends)
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM friend_offers WHERE from_id = $1 AND to_id = $2`, owner, other)
	if err == nil {
		_, err = tx.ExecContext(ctx, `INSERT INTO friendships (owner_id, friend_id, rights, secret) VALUES ($1, $2, $3, $4)
			ON CONFLICT (owner_id, friend_id) DO UPDATE SET secret = $4`,
			owner, other, SeeOnline, secret)
	}
	return err
}

// newFriendship is the call to a foreigner's home. For a visitor it shows that they are here, and the
// home then asks them to confirm.
func (f *Friends) newFriendship(ctx context.Context, foreigner, other agent.Identity, secret string) url.Values {
	form := url.Values{"METHOD": {"newfriendship"}, "PrincipalID": {foreigner.ID.String()}, "Friend": {f.onWire(other, secret)}}
	if here, err := f.config.Presence.Of(ctx, foreigner.ID); err == nil {
		form.Set("SESSIONID", here.SessionID.String())
		form.Set("KEY", f.config.Abroad.ServiceKey(ctx, foreigner.ID))
	}
	return form
}

func (f *Friends) onWire(who agent.Identity, secret string) string {
	home := cmp.Or(hypergrid.Grid(who.HomeURL), f.config.Grid)
	return wire.Friend{ID: who.ID, Home: string(home), Name: who.First + " " + who.Last, Secret: secret}.String()
}

func (f *Friends) decline(ctx context.Context, s *session.Session, m *msg.DeclineFriendship) error {
	offerer := m.TransactionBlock.TransactionID
	secret, err := f.openOffer(ctx, offerer, s.Agent.ID)
	if errors.Is(err, errNoOffer) {
		return nil
	} else if err != nil {
		return err
	}
	from, err := f.person(ctx, offerer)
	if err != nil {
		return err
	}
	defer f.posted.raise()
	if err := f.config.DB.Write(ctx, func(tx store.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM friend_offers WHERE from_id = $1 AND to_id = $2`, offerer, s.Agent.ID)
		if err == nil && secret != "" && from.IsVisitor() { // their home has the friendship already
			err = queueEnding(ctx, tx, s.Agent.ID, from, secret)
		}
		return err
	}); err != nil {
		return err
	}
	return f.Tell(ctx, newLetter(s.Agent.Identity, offerer, dialogFriendshipDeclined, "").message(), offerer)
}

func queueEnding(ctx context.Context, tx store.Tx, other uuid.UUID, foreigner agent.Identity, secret string) error {
	return queueCall(ctx, tx, other, foreigner,
		url.Values{"METHOD": {"deletefriendship"}, "PrincipalID": {foreigner.ID.String()}, "Friend": {other.String()}, "SECRET": {secret}})
}

func termination(to, other uuid.UUID) *msg.TerminateFriendship {
	return &msg.TerminateFriendship{AgentData: msg.TerminateFriendshipAgentData{AgentID: to}, ExBlock: msg.TerminateFriendshipExBlock{OtherID: other}}
}

// end ends a friendship, if there is one.
func (f *Friends) end(ctx context.Context, by, other uuid.UUID, tellHomes bool) error {
	first, err := f.friend(ctx, other, by)
	second, secondErr := f.friend(ctx, by, other)
	if err = errors.Join(err, secondErr); err != nil || second.ID == uuid.Nil {
		return err
	}
	pair := [2]friend{first, second}
	if err := f.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		for i, who := range pair {
			_, err = tx.ExecContext(ctx, `DELETE FROM friendships WHERE owner_id = $1 AND friend_id = $2`, who.ID, pair[1-i].ID)
			if err == nil && who.IsVisitor() && tellHomes {
				err = queueEnding(ctx, tx, pair[1-i].ID, who.Identity, who.secret)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}); err != nil {
		return err
	}
	f.posted.raise()
	for i, who := range pair {
		_, grantErr := everywhere(ctx, f.config.Cluster, f.regranting, who.ID)
		err = errors.Join(err, grantErr, f.notify(ctx, pair[1-i].ID, topicFriendship, termination(who.ID, pair[1-i].ID), who.ID))
		if tellHomes { // OpenSimulator takes no ending, and would go on showing them as online
			f.tellAbroad(pair[1-i].Identity, false, []friend{who})
		}
	}
	return err
}
