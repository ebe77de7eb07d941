package region

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/physics"
)

// Speeds in metres a second. Those on the level are Second Life's.
const (
	walkSpeed   = 3.2
	runSpeed    = 5.13
	crouchSpeed = 2
	flySpeed    = 16
	climbSpeed  = 10
	jumpSpeed   = 6
	// nudgeSpeed applies to a tap, so that one can step and hover precisely.
	nudgeSpeed = 2
)

// move advances one avatar by dt seconds.
func (tx *Tx) move(a *Avatar, dt float32) {
	if tx.sitStill(a) {
		return
	}
	if a.departing {
		a.body.Position = a.body.Position.Add(a.body.Velocity.Mul(dt))
		return
	}
	wasFlying := a.Flying()
	a.hear(tx.now)
	// As in viewers, whoever is in the air already may fly on.
	if a.Flying() && !wasFlying && !a.Puppet && !tx.Land().MayFly(a.Identity, a.Position()) {
		a.input.Controls &^= ControlFly
	}
	if tx.awaitsFloor(a) {
		return
	}
	var intent physics.Intent
	if !a.SitsOnGround() {
		a.pilot(tx.now)
		a.turn()
		intent = a.intent(tx.now)
		intent.Drive = tx.wornDrive(a)
	}
	fallSpeed := -a.body.Velocity[2]
	tx.physics.MoveCharacter(&a.body, intent, dt)
	tx.mindBorders(a)
	tx.setGait(a, a.nextGait(tx.now, fallSpeed))
}

// turn follows the viewer's rotation. Only a flier may lean.
func (a *Avatar) turn() {
	a.rotation = a.input.Rotation
	if leaning := a.rotation.V[0] != 0 || a.rotation.V[1] != 0; leaning && !a.Flying() {
		a.rotation = heading(a.Facing())
	}
}

func (a *Avatar) intent(now time.Time) physics.Intent {
	controls := a.input.Controls
	intent := physics.Intent{Flying: a.Flying()}
	if a.stride.takesOff(now, controls) {
		intent.JumpSpeed = jumpSpeed
	}
	if controls.Has(ControlStop) {
		return intent
	}
	held, nudged := controls&directions, controls>>nudgeShift&directions
	direction, speed := held.direction(), a.speed()*(1+a.reins.haste)
	if direction[0] == 0 && direction[1] == 0 {
		direction, speed = (held | nudged).direction(), nudgeSpeed
	}
	if level := (mgl32.Vec3{direction[0], direction[1], 0}); level != (mgl32.Vec3{}) {
		intent.Velocity = a.rotation.Rotate(level.Normalize().Mul(speed))
	}
	if held.Has(ControlUp | ControlDown) {
		intent.Velocity[2] += held.direction()[2] * climbSpeed
	} else {
		intent.Velocity[2] += nudged.direction()[2] * nudgeSpeed
	}
	return intent
}

func (a *Avatar) speed() float32 {
	switch {
	case a.Flying():
		return flySpeed
	case a.body.Grounded && a.input.Controls.Has(ControlDown):
		return crouchSpeed
	case a.input.AlwaysRun:
		return runSpeed
	}
	return walkSpeed
}

// direction has -1, 0 or 1 for each of forward, left and up.
func (c Controls) direction() (direction mgl32.Vec3) {
	for axis := range direction {
		direction[axis] = float32(c>>(2*axis)&1) - float32(c>>(2*axis+1)&1)
	}
	return direction
}
