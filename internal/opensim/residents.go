package opensim

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// gridServices is the account in whose name OpenSimulator's services act. Nobody logs in to it.
var gridServices = uuid.MustParse("6571e388-6218-4574-87db-f9379718315e")

const godLevel = 200

// readPlaces lets someone's latest row win, as OpenSimulator does: they have one for each address
// that their grid has had.
func (im *importer) readPlaces(ctx context.Context) error {
	im.visitors, im.places = map[uuid.UUID]string{}, map[uuid.UUID]record{}
	rows, err := im.rows(ctx, "griduser", "")
	seen := func(r record) int64 { return max(r.integer("login"), r.integer("logout")) }
	slices.SortStableFunc(rows, func(a, b record) int { return cmp.Compare(seen(a), seen(b)) })
	for _, r := range rows {
		who := r.person("userid")
		im.places[who.ID], im.visitors[who.ID] = r, cmp.Or(creatorData(who), im.visitors[who.ID])
	}
	return err
}

// checkResidents refuses a source whose people could not log in, or would find nothing. A later run
// would not mend that.
func (im *importer) checkResidents(ctx context.Context) error {
	users, err := im.holders["useraccounts"].count(ctx, "useraccounts", "WHERE PrincipalID <> ?", gridServices)
	for _, needed := range [][2]string{{"auth", "auth.db"}, {"inventoryfolders", "inventory.db"}} {
		if users > 0 && im.holders[needed[0]].name == "" {
			return fmt.Errorf("the source has users but no table %s: name %s, or the database that has it, too", needed[0], needed[1])
		}
	}
	return err
}

func (im *importer) bringResidents(ctx context.Context) error {
	users, err := im.rows(ctx, "useraccounts", "ORDER BY Created, PrincipalID")
	if err != nil {
		return err
	}
	step, owned := im.Progress("Residents", len(users)), 0
	for _, user := range users {
		if err := im.bringResident(ctx, user); err != nil {
			return fmt.Errorf("%s %s: %w", user.text("firstname"), user.text("lastname"), err)
		}
		items, err := im.holders["inventoryitems"].count(ctx, "inventoryitems", "WHERE avatarID = ?", user.text("principalid"))
		if step(); err != nil {
			return err
		}
		owned += items
	}
	all, err := im.holders["inventoryitems"].count(ctx, "inventoryitems", "")
	if all > owned {
		im.note("Items whose owners have no account, which are left out", "%d", all-owned)
	}
	return err
}

// bringResident stores the account last. Until then nobody can use the inventory, and a later run
// begins it again.
func (im *importer) bringResident(ctx context.Context, user record) error {
	level := user.integer("userlevel")
	a := account.Account{
		Identity: agent.Identity{ID: user.id("principalid"), First: user.text("firstname"), Last: user.text("lastname"), Admin: level >= godLevel},
		Banned:   level < 0, Created: time.Unix(user.integer("created"), 0),
	}
	if wanted, err := im.wants(ctx, a.Identity); !wanted || err != nil {
		return err
	}
	if err := im.readPassword(ctx, &a, user.text("principalid")); err != nil {
		return err
	}
	things := &belongings{importer: im, owner: a.Identity, key: user.text("principalid")}
	if err := things.bring(ctx); err != nil {
		return err
	}
	var stored account.Account
	if err := im.write(ctx, func(tx store.Tx) (err error) {
		if stored, err = account.Adopt(ctx, tx, a); err != nil {
			return err
		}
		place := im.places[a.ID]
		if err := account.Settle(ctx, tx, a.ID, spotOf(place, "home"), spotOf(place, "last")); err != nil {
			return err
		} else if err := im.bringMutes(ctx, tx, a.Identity, things.key); err != nil {
			return err
		}
		return mark{"resident", a.ID}.set(ctx, tx)
	}); err != nil {
		return err
	}
	if im.report.Residents, im.report.Items = im.report.Residents+1, im.report.Items+things.items; stored.Identity != a.Identity {
		im.note("Residents whose names were taken or not allowed", "%q is now %s", a.First+" "+a.Last, stored.Name())
	}
	if a.Admin {
		im.note("Gods, who are now administrators", "%s", stored.Name())
	}
	return nil
}

func (im *importer) wants(ctx context.Context, who agent.Identity) (bool, error) {
	if who.ID == gridServices {
		return false, nil
	} else if done, err := im.has(ctx, mark{"resident", who.ID}); done || err != nil {
		im.report.Earlier++
		return false, err
	} else if who.ID == uuid.Nil {
		im.note("Users who are left out", "%q has no id", who.Name())
		return false, nil
	}
	switch here, err := im.grid.Accounts.ByID(ctx, who.ID); {
	case err == nil:
		im.note("Users who are left out", "%q has the id of %s", who.Name(), here.Name())
		return false, nil
	case !errors.Is(err, account.ErrNotFound):
		return false, err
	}
	visiting, err := store.GetOne[bool](ctx, im.grid.DB, `SELECT EXISTS (SELECT 1 FROM presence WHERE agent_id = $1)`, who.ID)
	if visiting {
		return false, errors.New("they are here as a visitor: import again when they have left")
	}
	return true, err
}

func (im *importer) readPassword(ctx context.Context, a *account.Account, key string) error {
	r, err := im.holders["auth"].one(ctx, "auth", "WHERE UUID = ?", key)
	if err != nil {
		return err
	}
	hash := account.DigestOf(rand.Text())
	if written, err := hex.DecodeString(r.text("passwordhash")); err == nil && len(written) == len(hash) {
		hash = account.Digest(written)
	} else {
		im.note("Residents who had no password, and need one from skerry user passwd", "%q", a.Name())
	}
	return a.SetOpenSimPassword(ctx, hash, r.text("passwordsalt"))
}

func spotOf(place record, kind string) atlas.Spot {
	var at, look archive.Vector
	if at.UnmarshalText(place.bytes(kind+"position")) != nil || look.UnmarshalText(place.bytes(kind+"lookat")) != nil ||
		!prim.Finite(at[:]...) || !prim.Finite(look[:]...) {
		return atlas.Spot{}
	}
	return atlas.Spot{Region: place.id(kind + "regionid"), Position: mgl32.Vec3(at), LookAt: mgl32.Vec3(look)}
}

// remember keeps an id for someone of another grid. It reports false if their home is unknown, or
// the id is another's.
func (im *importer) remember(ctx context.Context, id uuid.UUID, creatorData string) (bool, error) {
	who, named := hypergrid.ParseCreator(id, creatorData)
	if !named {
		return false, nil
	}
	err := im.grid.Accounts.Remember(ctx, who)
	if errors.Is(err, account.ErrIDTaken) {
		return false, nil
	}
	return true, err
}
