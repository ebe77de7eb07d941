package hypergrid

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
)

// giving is the stage of a visit that nobody is on: it stands for a grid that may leave gifts.
const giving = "giving"

// friendsAt joins residents to the friends, not blocked, whom they have on grids at the address $1.
const friendsAt = ` FROM grid_addresses JOIN foreigners ON home_url = grid JOIN friendships ON friend_id = foreigners.id
	JOIN accounts ON accounts.id = friendships.owner_id WHERE address = $1 AND expires_at > $2
	AND NOT EXISTS (SELECT 1 FROM mutes WHERE mutes.owner_id = accounts.id AND muted_id = friend_id AND allowed % 2 = 0)`

var errGiverSilent = errors.New("the grid that seems to give something cannot be asked about it")

// withGiving adds the right to leave gifts, for an address that has a pass, or at which some resident
// has a friend. It exposes nothing, and may bring as much in a day as a journey may. A new pass does
// not change the grid that it stands for, under which a gift's assets may just have come.
func (s *Service) withGiving(ctx context.Context, visits []visit, from netip.Addr) ([]visit, error) {
	grids, err := store.GetAll(ctx, s.config.DB, store.One[Grid], `SELECT grid FROM (SELECT grid, 0 AS turn`+friendsAt+`
		UNION ALL SELECT grid, expires_at FROM gift_passes WHERE address = $1 AND expires_at > $2) givers ORDER BY turn, grid LIMIT 1`, from.String(), until(0))
	if len(grids) == 0 {
		return visits, err
	}
	v := visit{key: from.String() + " " + time.Now().UTC().Format(time.DateOnly), stage: giving, grid: grids[0]}
	v.who.SessionID, v.who.ClientIP = uuid.NewSHA1(uuid.Nil, []byte(v.key)), from
	return append(visits, v), nil
}

// giversAt returns one friend of a resident's on each grid at an address that the visitor rules admit.
func (s *Service) giversAt(ctx context.Context, from netip.Addr, resident uuid.UUID) (givers []agent.Identity, _ error) {
	friends, err := store.GetAll(ctx, s.config.DB, func(row store.Row) (agent.Identity, error) {
		var who agent.Identity
		err := row.Scan(&who.ID, &who.First, &who.Last, &who.HomeURL)
		return who, err
	}, `SELECT friend_id, foreigners.first_name, foreigners.last_name, home_url`+friendsAt+` AND accounts.id = $3 ORDER BY home_url`, from.String(), until(0), resident)
	for _, who := range friends {
		if n := len(givers); n == maxGridsAt || n > 0 && givers[n-1].HomeURL == who.HomeURL {
			continue
		} else if admitted, err := s.rules.allow(ctx, who, uuid.Nil); err != nil {
			return nil, err
		} else if admitted {
			givers = append(givers, who)
		}
	}
	return givers, err
}

// takeGift shows the suitcase's top folder, and adds what is new. It reads and changes nothing else.
func (s *Service) takeGift(ctx context.Context, visits []visit, owner uuid.UUID, method string, form url.Values) ([]wire.Node, error) {
	giver := visits[len(visits)-1]
	if giver.stage != giving {
		return nil, errNoVisit
	}
	givers, err := s.giversAt(ctx, giver.who.ClientIP, owner)
	passes, passErr := s.passesAt(ctx, giver.who.ClientIP, owner)
	if err = errors.Join(err, passErr); err != nil {
		return nil, err
	} else if len(givers)+len(passes) == 0 {
		return nil, errNoVisit
	}
	suitcase, err := store.Get(ctx, s.config.DB, func(q store.Querier) (inventory.Folder, error) {
		return inventory.Read(q, owner).SystemFolder(ctx, inventory.Suitcase)
	})
	if err != nil || method == "GETROOTFOLDER" || method == "GETFOLDERFORTYPE" {
		return oneFolder(suitcase, err)
	}
	offer, parent, err := parcelIn(method, form)
	if err != nil {
		return nil, err
	}
	offer.RecipientID = owner
	var known, open bool
	if err := s.config.DB.Read(ctx, func(q store.Querier) (err error) {
		if known, err = inventory.Exists(ctx, q, offer.ID); err == nil && parent != suitcase.ID {
			open, err = inventory.Read(q, owner).IsArriving(ctx, parent)
		}
		return err
	}); err != nil {
		return nil, err
	}
	add := func() error { return s.repack(ctx, visits, owner, method, form) }
	switch {
	case parent != suitcase.ID && !open:
		err = errNotAllowed
	case known: // a second try
	case open:
		err = add()
	default:
		err = s.startGift(ctx, giver, passes[offer.ID], givers, offer, add)
	}
	return []wire.Node{wire.Text("RESULT", "True")}, err
}

// parcelIn reads what a request adds, and the folder that it goes into.
func parcelIn(method string, form url.Values) (_ inventory.Offer, parent uuid.UUID, _ error) {
	if folder, err := wire.ParseFolder(form); method == "ADDFOLDER" && err == nil && folder.ID != uuid.Nil {
		return inventory.Offer{ID: folder.ID, Name: folder.Name, Type: asset.Folder}, folder.ParentID, nil
	}
	if item, _, err := wire.ParseItem(form); method == "ADDITEM" && err == nil && item.ID != uuid.Nil && !item.AssetType.IsLink() {
		return inventory.Offer{ID: item.ID, Name: item.Name, Type: item.AssetType}, item.FolderID, nil
	}
	return inventory.Offer{}, uuid.Nil, errNotAllowed
}

// startGift records an offer before its thing is added, so that nothing comes unseen. It comes from
// the home that has a pass for it, or else from a friend's.
func (s *Service) startGift(ctx context.Context, giver visit, home Grid, friends []agent.Identity, offer inventory.Offer, add func() error) error {
	err := s.charge(giver, entryOverhead)
	if err == nil && home == "" {
		home, err = s.senderOf(ctx, Caller{service: s, Address: giver.who.ClientIP}, friends, offer)
	}
	if err != nil {
		return err
	}
	offer.GiverName = "Someone @" + home.Host()
	if err := s.config.DB.Write(ctx, func(tx store.Tx) error { return inventory.Edit(tx, offer.RecipientID).Expect(ctx, offer) }); err != nil {
		return err
	}
	if err = add(); err != nil {
		ctx := context.WithoutCancel(ctx)
		err = errors.Join(err, s.config.DB.Write(ctx, func(tx store.Tx) error {
			_, err := inventory.Edit(tx, offer.RecipientID).StopExpecting(ctx, offer.ID)
			return err
		}))
	}
	return err
}

// senderOf finds the friend's grid that a gift comes from. A Skerry must say that it is sending it.
// OpenSimulator cannot, and must be the caller.
func (s *Service) senderOf(ctx context.Context, from Caller, friends []agent.Identity, offer inventory.Offer) (Grid, error) {
	failure := error(errNotAllowed)
	for _, friend := range friends {
		answer, err := s.AskFriends(ctx, friend, giftCall("validate_gift", offer))
		home, said := Grid(friend.HomeURL), wire.ParseConfirmation(answer)
		if err != nil {
			failure = errGiverSilent // which is no refusal, so that a Skerry tries again
		} else if said == wire.Confirmed || said == wire.Unsaid && from.Is(ctx, home) {
			return home, nil
		}
	}
	return "", failure
}
