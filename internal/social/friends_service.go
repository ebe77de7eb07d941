package social

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/route"
)

const (
	maxForm    = 1 << 20 // bytes; a status for 5,000 friends has about 800 KB
	madeAbroad = "Please confirm this friendship, which was made on another grid."

	errNoSecret = agent.Refusal("There is no friendship with that secret.")
)

// A friendsMethod answers one call to the friends service. With no members, its answer is a yes.
type friendsMethod func(context.Context, hypergrid.Caller, url.Values) ([]wire.Node, error)

// Mount answers other grids' calls about friends.
func (f *Friends) Mount(mux *route.Mux) {
	methods := map[string]friendsMethod{
		"friendship_offered": f.takeFriendOffer, "validate_friendship_offered": f.validateOffer,
		"newfriendship": f.takeFriendship, "deletefriendship": f.takeEnding, "statusnotification": f.takeStatus,
		"validate_friendship": f.validateFriendship, "offer_gift": f.takeGiftOffer, "validate_gift": f.validateGift,
	}
	mux.List("hgfriends", maps.Keys(methods))
	mux.HandleFunc("POST /hgfriends", func(w http.ResponseWriter, r *http.Request) {
		caller := f.config.Abroad.CallerOf(r)
		r.Body = http.MaxBytesReader(w, r.Body, maxForm)
		var answer []wire.Node
		err := f.grids.Spend(account.NetworkOf(caller.Address), 1)
		if err == nil {
			if err = errUnreadable; r.ParseForm() == nil && methods[r.PostForm.Get("METHOD")] != nil {
				err = f.once(r.Context(), OriginOf(caller.Address), agent.ParseID(r.PostForm.Get(wire.Serial)), func(ctx context.Context) (err error) {
					answer, err = methods[r.PostForm.Get("METHOD")](ctx, caller, r.PostForm)
					return err
				})
			}
		}
		switch text, refused := agent.Explain(err); {
		case isForNow(err):
			http.Error(w, text, http.StatusTooManyRequests)
			return
		case refused:
			answer = []wire.Node{wire.Text("RESULT", "False"), wire.Text("Message", text)}
		case err != nil:
			slog.Error("another grid's call about friends failed", "error", err)
			http.Error(w, text, http.StatusInternalServerError)
			return
		case answer == nil:
			answer = []wire.Node{wire.Text("RESULT", "True"), wire.Text("Result", "True")} // OpenSimulator reads either
		}
		body := wire.Answer(answer...)
		w.Header().Set("Content-Type", "text/xml")
		w.Header().Set("Content-Length", strconv.Itoa(len(body))) // OpenSimulator reads nothing without it
		_, _ = w.Write(body)                                      // a caller who has gone needs no answer
	})
}

func (f *Friends) resident(ctx context.Context, id string) (agent.Identity, error) {
	who, err := f.person(ctx, agent.ParseID(id))
	if who.IsVisitor() {
		err = errUnknown
	}
	return who, err
}

func isYes(answer wire.Node) bool { return strings.EqualFold(answer.Child("RESULT").Text, "true") }

// recognise keeps a home that cannot confirm someone from counting as this server's failure.
func (f *Friends) recognise(ctx context.Context, id uuid.UUID, home string) (agent.Identity, error) {
	who, err := f.config.Abroad.Recognise(ctx, id, home)
	if err != nil {
		return who, errors.Join(err, agent.Refusal("Their home grid does not confirm that person."))
	}
	return who, nil
}

// takeFriendOffer believes an offer only once the offerer's home has confirmed it, or if it comes from
// that home's address: OpenSimulator 0.9.3 confirms none.
func (f *Friends) takeFriendOffer(ctx context.Context, caller hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	to, err := f.resident(ctx, form.Get("ToID"))
	if err = errors.Join(err, f.foreignOffers.Spend(account.NetworkOf(caller.Address), 1)); err != nil {
		return nil, err
	}
	_, named, _ := strings.Cut(form.Get("FromName"), "@")
	home, err := hypergrid.ParseGrid(cmp.Or(form.Get("FromHome"), named))
	if err != nil || home.Host() == f.config.Grid.Host() {
		return nil, errUnreadable
	}
	from := agent.Identity{ID: agent.ParseID(form.Get("FromID")), HomeURL: string(home)}
	answer, err := f.config.Abroad.AskFriends(ctx, from,
		url.Values{"METHOD": {"validate_friendship_offered"}, "PrincipalID": {from.ID.String()}, "Friend": {to.ID.String()}})
	if err != nil || !isYes(answer) && !caller.Is(ctx, home) {
		return nil, cmp.Or[error](err, errNoOffer)
	}
	if from, err = f.recognise(ctx, from.ID, from.HomeURL); err != nil {
		return nil, err
	}
	return nil, f.offer(ctx, from, to, foreignOffer(caller, from, to, form.Get("Message")), "")
}

func foreignOffer(caller hypergrid.Caller, from, to agent.Identity, text string) Letter {
	l := newLetter(from, to.ID, dialogFriendship, inventory.CleanText(text))
	l.Origin = OriginOf(caller.Address)
	return l
}

func (f *Friends) validateOffer(ctx context.Context, _ hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	from, fromErr := f.resident(ctx, form.Get("PrincipalID"))
	to, toErr := f.person(ctx, agent.ParseID(form.Get("Friend")))
	if secret, err := f.openOffer(ctx, from.ID, to.ID); errors.Join(fromErr, toErr, err) != nil || secret != "" || !to.IsVisitor() {
		return nil, errNoOffer
	}
	return nil, nil
}

// takeFriendship completes a resident's own offer. From the grid that they are visiting it takes any
// friendship, but only as an offer, which they confirm at home.
func (f *Friends) takeFriendship(ctx context.Context, caller hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	resident, err := f.resident(ctx, form.Get("PrincipalID"))
	if err = errors.Join(err, f.foreignOffers.Spend(account.NetworkOf(caller.Address), 1)); err != nil {
		return nil, err
	}
	claim := wire.ParseFriend(form.Get("Friend"))
	home, err := hypergrid.ParseGrid(claim.Home)
	if err != nil || !isWellFormed(claim.Secret) {
		return nil, errUnreadable
	}
	other, _ := f.person(ctx, claim.ID)
	if secret, err := f.openOffer(ctx, resident.ID, claim.ID); err == nil && secret == "" && other.HomeURL == string(home) {
		if err := f.takeAcceptance(ctx, caller, resident, other, claim.Secret); !errors.Is(err, errNoOffer) {
			return nil, err
		}
	}
	if visited, err := caller.Hosts(ctx, resident.ID); visited == "" {
		return nil, cmp.Or[error](err, errNoOffer)
	}
	if home.Host() == f.config.Grid.Host() {
		other, err = f.resident(ctx, claim.ID.String())
	} else {
		other, err = f.recognise(ctx, claim.ID, string(home))
	}
	if err != nil {
		return nil, err
	}
	return nil, f.offer(ctx, other, resident, foreignOffer(caller, other, resident, madeAbroad), claim.Secret)
}

// takeAcceptance takes only a secret that the friend's home confirms. If that cannot say, its address
// shows that the offer was accepted, and learnSecret finds the secret later.
func (f *Friends) takeAcceptance(ctx context.Context, caller hypergrid.Caller, resident, other agent.Identity, secret string) error {
	said, err := f.confirmSecret(ctx, resident.ID, other, secret)
	switch {
	case err != nil:
		return err
	case said == wire.Unsaid && caller.Is(ctx, hypergrid.Grid(other.HomeURL)):
		secret = newSecret()
	case said != wire.Confirmed:
		return errNoOffer
	}
	if other, err = f.recognise(ctx, other.ID, other.HomeURL); err == nil {
		err = f.befriend(ctx, resident, other, secret, false)
	}
	if err != nil {
		return err
	} else if said == wire.Unsaid { // their home would not answer, but has said this at their click
		return f.notify(ctx, other.ID, topicStatus, statusOf(true, other.ID), resident.ID)
	}
	f.greetAbroad(ctx, resident.ID, other.ID)
	return nil
}

func (f *Friends) takeEnding(ctx context.Context, _ hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	resident, foreigner := agent.ParseID(form.Get("PrincipalID")), wire.ParseFriend(form.Get("Friend")).ID
	if found, err := f.friend(ctx, resident, foreigner); !found.IsVisitor() || !isSecret(form.Get("SECRET"), found) {
		return nil, cmp.Or[error](err, errNoSecret)
	}
	return nil, f.end(ctx, foreigner, resident, false)
}
