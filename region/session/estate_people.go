package session

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	errNotPresent = agent.Refusal("That person is not in this region.")
	errOutranked  = agent.Refusal("Only the estate's owner may send a manager away, and nobody the owner.")
)

// accessChanges are the bits of an order to change the estate's lists.
var accessChanges = []struct {
	bit  uint32
	list land.EstateList
	on   bool
}{
	{1 << 2, land.Allowed, true}, {1 << 3, land.Allowed, false},
	{1 << 4, land.AllowedGroups, true}, {1 << 5, land.AllowedGroups, false},
	{1 << 6, land.Banned, true}, {1 << 7, land.Banned, false},
	{1 << 8, land.Managers, true}, {1 << 9, land.Managers, false},
}

func (e Estates) changeAccess(ctx context.Context, o order) error {
	const allEstates, noReply = 1<<0 | 1<<1, 1 << 10
	bits, who := o.params.bits(1), o.params.id(2)
	if who == uuid.Nil {
		return agent.Refusal("Only people and groups can be on an estate's lists.")
	}
	enrol := func(d land.Draft) (err error) {
		for _, change := range accessChanges {
			if bits&change.bit != 0 && err == nil {
				err = d.Enrol(change.list, who, change.on)
			}
		}
		return err
	}
	here, err := e.Store.Apply(ctx, o.Region(), o.Agent.Identity, enrol)
	if err == nil && bits&allEstates != 0 {
		err = e.changeOthers(ctx, o, here.Region, enrol)
	}
	if l, failed := o.Region().Land(ctx); bits&noReply == 0 && failed == nil {
		o.sendAccessLists(ctx, &l.Estate)
	}
	return err
}

// changeOthers changes those other regions of the same owner that the order's author manages. It goes
// on past a region that refuses. Those that are awake follow what is stored.
func (e Estates) changeOthers(ctx context.Context, o order, here atlas.Region, change func(land.Draft) error) error {
	regions, err := e.Atlas.List(ctx)
	if err != nil {
		return err
	}
	for _, other := range regions {
		if other.Owner != here.Owner || other.ID == here.ID {
			continue
		}
		l, err := e.Store.Land(ctx, other)
		if err == nil && l.Manages(o.Agent.Identity) {
			_, err = e.Store.Edit(ctx, l, o.Agent.Identity, change)
		}
		if err != nil {
			o.Alert(other.Name + " was not changed. " + o.Explain(err))
		}
	}
	return nil
}

// sendAccessLists is what makes a newer viewer fetch the lists by their capability.
func (o order) sendAccessLists(ctx context.Context, e *land.Estate) {
	const idsPerReply = 60
	var banned []uuid.UUID
	for _, ban := range e.Banned {
		banned = append(banned, ban.Agent)
	}
	for place, ids := range [4][]uuid.UUID{e.Allowed, e.Groups, banned, e.Managers} {
		for first := true; first || len(ids) > 0; first = false {
			some := ids[:min(len(ids), idsPerReply)]
			ids = ids[len(some):]
			words := [][]byte{numberWord(estateNumber), numberWord(1 << place), numberWord(0), numberWord(0), numberWord(0), numberWord(0)}
			words[2+place] = numberWord(int64(len(some)))
			for _, id := range some {
				words = append(words, id[:])
			}
			o.sendPaced(ctx, lludp.Task, o.reply("setaccess", words...))
		}
	}
}

// announce takes the text from the last word. The sender's name is not the viewer's to choose.
func announce(_ context.Context, o order) error {
	text := o.params.text(len(o.params) - 1)
	if text == "" {
		return agent.Refusal("That message is empty.")
	}
	o.hub.Announce(o.Agent.Name() + ": " + text)
	return nil
}

// subject finds someone whom the order's author may send away.
func (o order) subject(tx *region.Tx, id uuid.UUID) (*region.Avatar, error) {
	a, l := tx.Avatar(id), tx.Land()
	if a == nil {
		return nil, errNotPresent
	} else if l.Owns(a.Identity) || l.Manages(a.Identity) && !l.Owns(o.Agent.Identity) {
		return nil, errOutranked
	}
	return a, nil
}

func (o order) dismissal() error {
	return agent.Refusef("%s has sent you out of this region.", o.Agent.Name())
}

func sendHome(ctx context.Context, o order, id uuid.UUID) error {
	return o.Region().Call(ctx, func(tx *region.Tx) error {
		a, err := o.subject(tx, id)
		if err == nil {
			tx.Expel(a, o.dismissal())
		}
		return err
	})
}

func sendEveryoneHome(ctx context.Context, o order) error {
	return o.Region().Call(ctx, func(tx *region.Tx) error {
		for _, a := range tx.Avatars() {
			if !tx.Land().Manages(a.Identity) {
				tx.Expel(a, o.dismissal())
			}
		}
		return nil
	})
}

func (e Estates) kick(ctx context.Context, o order) error {
	return o.Region().Call(ctx, func(tx *region.Tx) error {
		a, err := o.subject(tx, o.params.id(0))
		if err == nil {
			logOut(e.Usher, a.ID, o.dismissal().Error())
		}
		return err
	})
}

// returnAll sends back one person's objects from all over the region.
func (e Estates) returnAll(ctx context.Context, s *Session, owner uuid.UUID, bits uint32) error {
	const onOthersLand, scripted = 1 << 0, 1 << 2
	hasScript := func(p *prim.Prim) bool {
		return slices.ContainsFunc(p.Contents, func(item prim.Item) bool { return asset.Type(item.AssetType) == asset.Script })
	}
	ids, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) (ids []uuid.UUID, err error) {
		if !tx.Land().Manages(s.Agent.Identity) {
			return nil, land.ErrNotManager
		}
		for o := range tx.Objects() {
			if o.Owner() == owner && (bits&onOthersLand == 0 || tx.Land().At(o.Position).Owner != owner) &&
				(bits&scripted == 0 || slices.ContainsFunc(o.Prims, hasScript)) {
				ids = append(ids, o.ID())
			}
		}
		return ids, nil
	})
	if err != nil {
		return err
	}
	return e.Return(ctx, s.Region(), ids)
}
