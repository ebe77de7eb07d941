package region

import (
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// Events are what a region announces, in its own terms. Listeners run on its goroutine.
type Events struct {
	// Stirring begins a tick. What is set at a helm by then counts in it.
	Stirring Signal[struct{}]
	// Tick follows the avatars' moves, and carries the time since the last one.
	Tick Signal[time.Duration]
	// Publish ends a tick. The tick's changes are complete, and are forgotten afterwards.
	Publish Signal[time.Time]
	// Worked follows each piece of queued work in a running region, and carries the time.
	Worked Signal[time.Time]

	Entered, Left Signal[*Avatar]
	// Crossing means that an avatar stepped over the border. It coasts until it leaves or stays.
	Crossing Signal[Crossing]
	Chat     Signal[Chat]

	// LandChanged carries the land as it was before.
	LandChanged Signal[*land.Land]
	// TurnedBack follows an avatar's being put off a parcel. Expelled asks for it to be sent away.
	TurnedBack, Expelled Signal[Trespass]
	// Overdue names objects that a parcel's auto-return wants gone, again and again until they are.
	Overdue Signal[[]uuid.UUID]

	// Worn objects are announced like any other.
	ObjectAdded, ObjectRemoved Signal[ObjectEvent]
	ObjectChanged              Signal[ObjectChange]
	// Detaching is the last moment of an attachment that is being taken off.
	Detaching Signal[*prim.Object]
	// Resting asks for all that is stored only now and then, since the region may be about to stop.
	// Stopped is the last event of a region that ran.
	Resting, Stopped Signal[struct{}]
	// These are the moments to write scripts' states into an object, which is about to be stored, or
	// else copied to go elsewhere.
	ObjectSaving, ObjectCopying Signal[*prim.Object]
	Touched                     Signal[Touch]

	// Sat and Stood follow the change, on objects only.
	Sat, Stood Signal[Seating]
	// RiderLost names an object that came over a border, but not with all of its riders.
	RiderLost      Signal[*prim.Object]
	ObjectCrossing Signal[ObjectCrossing]
	Collided       Signal[Collisions]
	// Frozen names an object that is no longer physical, because it took too much of a tick.
	Frozen Signal[*prim.Object]
}

// A Signal tells its listeners, in the order in which they began to listen.
type Signal[T any] struct{ listeners []func(*Tx, T) }

// Listen adds a listener for as long as the region runs.
func (s *Signal[T]) Listen(listener func(*Tx, T)) { s.listeners = append(s.listeners, listener) }

func (s *Signal[T]) raise(tx *Tx, event T) {
	for _, listener := range s.listeners {
		tx.apart(func() { listener(tx, event) })
	}
}
