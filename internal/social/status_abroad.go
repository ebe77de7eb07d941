package social

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// Skerry adds these members: to a status that answers another, and to an answer that covers every friend named.
const memberReply, memberWhole = "Reply", "Whole"

// A status is the news that a resident has come or gone.
type status struct {
	about         uuid.UUID
	online, reply bool
}

// tellAbroad tells each grid of a resident's friends, and does not wait. A status is not queued,
// since it would be stale.
func (f *Friends) tellAbroad(about agent.Identity, online bool, friends []friend) {
	byHome := map[string][]friend{}
	for _, one := range friends {
		if one.IsVisitor() && one.given&SeeOnline != 0 && !about.IsVisitor() {
			byHome[one.HomeURL] = append(byHome[one.HomeURL], one)
		}
	}
	for _, theirs := range byHome {
		f.relay(func(ctx context.Context) {
			for some := range slices.Chunk(f.tellHome(ctx, status{about: about.ID, online: online}, theirs), idsPerNotice) {
				_ = f.Tell(ctx, statusOf(true, some...), about.ID) // it fails only with the database
			}
		})
	}
}

// greetAbroad exchanges status with the home of a resident's new friend.
func (f *Friends) greetAbroad(ctx context.Context, resident, foreigner uuid.UUID) {
	if who, err := f.person(ctx, resident); err == nil && f.isHere(ctx, resident) {
		other, _ := f.friend(ctx, resident, foreigner) // or else the next login does it
		f.tellAbroad(who, true, []friend{other})
	}
}

// tellHome tells friends of one grid, and returns those who are said to be online. OpenSimulator tells
// only one of them in each call, and says which only after a login. So it is called again for the rest,
// and told of a logout singly for those who were last heard of as online.
func (f *Friends) tellHome(ctx context.Context, news status, friends []friend) (found []uuid.UUID) {
	for whole := false; len(friends) > 0; {
		named, singly := friends, false
		if i := slices.IndexFunc(friends, f.wasOnline); i >= 0 && !news.online && !whole {
			named, singly = []friend{friends[i]}, true
		}
		answer, err := f.config.Abroad.AskFriends(ctx, named[0].Identity, f.statusForm(news, named))
		if err != nil { // the client counts and logs it
			break
		}
		listed := map[uuid.UUID]bool{}
		for _, member := range answer.Children {
			listed[agent.ParseID(member.Text)] = news.online && strings.HasPrefix(member.Name, "friend_")
		}
		var untold []friend
		for _, one := range friends {
			if listed[one.ID] {
				found = append(found, one.ID)
				f.heardOnline.Store(one.ID, true)
			} else if !singly || one.ID != named[0].ID {
				untold = append(untold, one)
			}
		}
		if whole = answer.Child(memberWhole).Text != ""; !singly && (whole || len(untold) == len(friends)) {
			break
		}
		friends = untold
	}
	return found
}

func (f *Friends) wasOnline(one friend) bool {
	_, heard := f.heardOnline.Load(one.ID)
	return heard
}

func (f *Friends) statusForm(news status, friends []friend) url.Values {
	form := url.Values{"METHOD": {"statusnotification"}, "userID": {news.about.String()}, "online": {strconv.FormatBool(news.online)}}
	if news.reply {
		form.Set(memberReply, "True")
	}
	for i, one := range friends {
		form.Set("friend_"+strconv.Itoa(i), f.onWire(one.Identity, one.secret))
	}
	return form
}

// takeStatus believes the news with a friendship's secret, or from the address of the foreigner's home.
// It takes both to be answered with who is online, since a grid on which two travellers became friends
// knows their secret too. For the secret alone, that goes to the home.
func (f *Friends) takeStatus(ctx context.Context, caller hypergrid.Caller, form url.Values) ([]wire.Node, error) {
	online := strings.EqualFold(form.Get("online"), "true")
	foreigner, err := f.person(ctx, agent.ParseID(form.Get("userID")))
	if err != nil || !foreigner.IsVisitor() {
		return nil, cmp.Or[error](err, errUnknown)
	}
	friends, err := f.friendsOf(ctx, foreigner.ID, "")
	secrets := map[uuid.UUID]string{}
	for i := 0; form.Has("friend_" + strconv.Itoa(i)); i++ {
		claim := wire.ParseFriend(form.Get("friend_" + strconv.Itoa(i)))
		secrets[claim.ID] = claim.Secret
	}
	fromHome := sync.OnceValue(func() bool { return caller.Is(ctx, hypergrid.Grid(foreigner.HomeURL)) })
	var told []uuid.UUID
	var owed []friend
	answer := []wire.Node{wire.Text("RESULT", "NULL")}
	for _, one := range friends {
		secret, named := secrets[one.ID]
		proven := isSecret(secret, one)
		if proven || named && fromHome() {
			told = append(told, one.ID)
		}
		switch {
		case !named || !online || !one.online || one.IsVisitor() || one.has&SeeOnline == 0:
		case !proven:
			f.learnSecret(caller, one.ID, foreigner, secret)
		case fromHome():
			answer = append(answer, wire.Text("friend_"+strconv.Itoa(len(answer)-1), one.ID.String()))
		case !form.Has(memberReply):
			owed = append(owed, one)
		}
	}
	f.replyHome(foreigner, owed)
	if online {
		err = errors.Join(err, f.learnOfAcceptance(ctx, caller, foreigner, secrets))
	}
	if len(told) > 0 && online {
		f.heardOnline.Store(foreigner.ID, true)
	} else if len(told) > 0 {
		f.heardOnline.Delete(foreigner.ID)
	}
	return append(answer, wire.Text(memberWhole, "True")), errors.Join(err, f.notify(ctx, foreigner.ID, topicStatus, statusOf(online, foreigner.ID), told...))
}

// replyHome tells a foreigner's home that some of their friends are online.
func (f *Friends) replyHome(foreigner agent.Identity, residents []friend) {
	if len(residents) == 0 {
		return
	}
	f.relay(func(ctx context.Context) {
		time.Sleep(startUpPause) // OpenSimulator tells of a login before it has recorded it
		for _, one := range residents {
			f.tellHome(ctx, status{about: one.ID, online: true, reply: true}, []friend{{Identity: foreigner, secret: one.secret}})
		}
	})
}

// learnOfAcceptance follows up a status that names residents whose offers are still open here.
func (f *Friends) learnOfAcceptance(ctx context.Context, caller hypergrid.Caller, foreigner agent.Identity, secrets map[uuid.UUID]string) error {
	offerers, err := store.GetAll(ctx, f.config.DB, store.One[uuid.UUID],
		`SELECT from_id FROM friend_offers JOIN accounts ON accounts.id = from_id WHERE to_id = $1 AND secret = ''`, foreigner.ID)
	for _, resident := range offerers {
		f.learnSecret(caller, resident, foreigner, secrets[resident])
	}
	return err
}
