package region

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region/land"
)

// expulsionRetry is how long the region waits for someone to be sent away before it asks again.
const expulsionRetry = 10 * time.Second

// A Trespass is an avatar's being where it may not.
type Trespass struct {
	Avatar *Avatar
	Parcel *land.Parcel
	Reason error
	// Again means that it was expelled a moment ago, and is still here.
	Again bool
}

// A walker is what the region remembers of an avatar to keep it off closed land.
type walker struct {
	allowed  mgl32.Vec3 // where it last was with leave
	admitted *land.Land // the land whose estate last let it stay
	expelled time.Time
}

func (tx *Tx) startWalker(a *Avatar) {
	for len(tx.grounds.walkers) <= a.Slot {
		tx.grounds.walkers = append(tx.grounds.walkers, walker{})
	}
	tx.grounds.walkers[a.Slot] = walker{allowed: a.Position()}
}

// MayStand refuses someone whom the parcel at a point keeps out.
func (tx *Tx) MayStand(who agent.Identity, at mgl32.Vec3) error {
	return tx.Land().MayEnter(who, tx.Land().At(at), at[2]-tx.terrain.Height(at[0], at[1]), tx.now)
}

// Refuge returns the nearest point to from, on any parcel but shunned, where someone may stand.
func (tx *Tx) Refuge(who agent.Identity, from mgl32.Vec3, shunned *land.Parcel) (mgl32.Vec3, bool) {
	return tx.Land().Nearest(from, func(p *land.Parcel) bool {
		return p != shunned && tx.Land().MayEnter(who, p, 0, tx.now) == nil
	})
}

func (tx *Tx) mindTrespass(time.Duration) {
	l := tx.Land()
	for _, a := range tx.Avatars() {
		w := &tx.grounds.walkers[a.Slot]
		if a.departing || tx.now.Sub(w.expelled) < expulsionRetry {
			continue
		}
		if w.admitted != l {
			if err := l.Admit(a.Identity); err != nil {
				tx.Expel(a, err)
				continue
			}
			w.admitted = l
		}
		if err := tx.MayStand(a.Identity, a.Position()); err == nil {
			w.allowed = a.Position()
		} else if back := w.allowed; l.At(back) != l.At(a.Position()) && tx.MayStand(a.Identity, back) == nil {
			tx.turnBack(a, back, err)
		} else {
			tx.Eject(a, err)
		}
	}
}

// Eject puts an avatar off the parcel that it is on, or expels it if no other will have it.
func (tx *Tx) Eject(a *Avatar, reason error) {
	if refuge, found := tx.Refuge(a.Identity, a.Position(), tx.Land().At(a.Position())); found {
		tx.turnBack(a, refuge, reason)
	} else {
		tx.Expel(a, reason)
	}
}

func (tx *Tx) turnBack(a *Avatar, to mgl32.Vec3, reason error) {
	trespass := Trespass{Avatar: a, Parcel: tx.Land().At(a.Position()), Reason: reason}
	tx.Put(a, to, mgl32.Vec3{})
	tx.events.TurnedBack.raise(tx, trespass)
}

// Freeze has an avatar ignore its keys for a while, from now. It may still teleport or log out.
func (tx *Tx) Freeze(a *Avatar, span time.Duration) { a.thaws = tx.now.Add(span) }

// Expel asks for an avatar to be sent out of the region.
func (tx *Tx) Expel(a *Avatar, reason error) {
	w := &tx.grounds.walkers[a.Slot]
	again := tx.now.Sub(w.expelled) < 2*expulsionRetry
	w.expelled = tx.now
	tx.events.Expelled.raise(tx, Trespass{a, tx.Land().At(a.Position()), reason, again})
}
