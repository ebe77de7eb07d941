package world

import (
	"context"
	"log/slog"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// Grid is what scripts need from beyond their region. Its methods may wait for a disk, and any
// goroutine may call them.
type Grid interface {
	Revocations
	MailRoom
	Studio
	// Rez has place add the objects of an item in a prim, and uses the item up if it cannot be copied.
	Rez(ctx context.Context, r *region.Region, from Speaker, item uuid.UUID, place func(*region.Tx, []*prim.Object) error) error
	// Give delivers items of a prim to a person, in a new folder if that is named.
	Give(ctx context.Context, r *region.Region, from Speaker, items []uuid.UUID, to uuid.UUID, folder string) error
	// PutNew stores an asset, and puts an item for it into one of its creator's prims.
	PutNew(ctx context.Context, r *region.Region, primID uuid.UUID, made asset.Asset) error
	// Wear has an object's owner put it on. WearForNow puts it on anyone, and makes no item for it.
	Wear(ctx context.Context, r *region.Region, owner, primID uuid.UUID, point uint8) error
	WearForNow(ctx context.Context, r *region.Region, wearer, primID uuid.UUID, point uint8) error
	TakeOff(ctx context.Context, r *region.Region, owner, objectID uuid.UUID) error
	Drop(ctx context.Context, r *region.Region, owner, objectID uuid.UUID) error
	// WriteLooks and ReadLooks use the text of OpenSimulator's appearance notecards.
	WriteLooks(ctx context.Context, looks Looks) (string, error)
	ReadLooks(ctx context.Context, by Reader, text string) (Looks, error)
	// MayRead returns asset.ErrNotFound unless the key of a notecard or an object opens it to the reader.
	MayRead(ctx context.Context, by Reader, id uuid.UUID) error
	Return(ctx context.Context, r *region.Region, objects []uuid.UUID) error
	EditLand(ctx context.Context, r *region.Region, by agent.Identity, change func(land.Draft) error) error
	// Person finds someone by id or, if that is nil, by name. One who is not known has no id.
	Person(ctx context.Context, id uuid.UUID, name string) (Person, error)
	RegionNamed(ctx context.Context, name string) (atlas.Region, *land.Land, error)
	Teleport(ctx context.Context, agent uuid.UUID, to Destination) error
	// InviteToGroup and EjectFromGroup need the powers that someone would need in the group's window.
	InviteToGroup(ctx context.Context, group, by, invitee uuid.UUID) error
	EjectFromGroup(ctx context.Context, group, by, member uuid.UUID) error
	AreFriends(ctx context.Context, a, b uuid.UUID) (bool, error)
	// Hides reports whether someone keeps a friend from knowing when they are online.
	Hides(ctx context.Context, person, from uuid.UUID) bool
	Kick(ctx context.Context, agent uuid.UUID, reason string) error
	RegionAt(ctx context.Context, cell atlas.Cell) (atlas.Region, error)
	MapTexture(ctx context.Context, region uuid.UUID) (uuid.UUID, error)
	// Message reaches someone wherever on the grid they are.
	Message(ctx context.Context, from Speaker, in atlas.Region, to uuid.UUID, text string) error
}

// A Reader asks for an asset by its key alone.
type Reader struct {
	Owner uuid.UUID
	// Text is the asset of the script, or of the appearance notecard, that has the key.
	Text uuid.UUID
}

// A Person is a resident, or a visitor who has been here.
type Person struct {
	agent.Identity
	DisplayName string // empty unless they have chosen one
	Born        time.Time
	Online      bool
}

// A Destination is named by the first of Landmark, Region and Cell that is set. With none, it is home.
type Destination struct {
	Landmark         uuid.UUID
	Region           string
	Cell             atlas.Cell
	Position, LookAt mgl32.Vec3
	// Unasked means that only its being the traveller's own lets the object send them. That is not enough
	// for another grid, which would learn their address and could change their suitcase.
	Unasked bool
}

const errNoGrid = agent.Refusal("That needs a grid, and this region stands alone.")

// hold has the script wait, once the call under way returns, until an errand is done.
func (c call) hold(work errand) {
	in := c.instance
	in.script.Hold()
	in.apart(func(ctx context.Context) func() {
		finish := work(ctx)
		return func() {
			if !in.ended {
				finish()
				in.script.Wake()
			}
		}
	})
}

// ask holds the script while the grid works, and then uses the result or complains of the error.
func ask[T any](c call, work func(context.Context, Grid) (T, error), use func(*instance, T)) {
	in, g, function := c.instance, c.services.Grid, c.Function()
	if g == nil {
		c.report(errNoGrid)
		return
	}
	c.hold(func(ctx context.Context) func() {
		result, err := work(ctx, g)
		return func() {
			if in.reportFor(function, err) {
				use(in, result)
			}
		}
	})
}

// onGrid is ask for work that has no result.
func (c call) onGrid(work func(context.Context, Grid, *region.Region) error) {
	r := c.tx.Region()
	ask(c, func(ctx context.Context, g Grid) (none struct{}, _ error) { return none, work(ctx, g, r) }, func(*instance, struct{}) {})
}

// reckon is ask for the call's own result, which it has when the call is made again. The work may
// be done twice, if the script is saved meanwhile.
func (c call) reckon(l *limit, work func(context.Context, Grid, *region.Region) (lsl.Value, error)) lsl.Value {
	in, g, r, function := c.instance, c.services.Grid, c.tx.Region(), c.Function()
	switch {
	case c.reckoned != nil:
		return *c.reckoned
	case g == nil:
		c.report(errNoGrid)
	case c.paced(l):
		c.hold(func(ctx context.Context) func() {
			result, err := work(ctx, g, r)
			return func() {
				in.reckoned = &result
				in.reportFor(function, err)
			}
		})
		c.Again()
	}
	return lsl.Value{}
}

// report complains of an error, and reports whether there was none.
func (c call) report(err error) bool { return c.reportFor(c.Function(), err) }

func (in *instance) reportFor(f *lsl.Function, err error) bool {
	if err != nil {
		text, refused := agent.Explain(err)
		if !refused {
			slog.Error("a script's call failed", "function", f.Name, "error", err)
		}
		in.Complain(f.Name + ": " + text)
	}
	return err == nil
}

// lacks tells the owner, once, that a part of a function is not built.
func (c call) lacks(what string) { c.script.Lacks(what) }
