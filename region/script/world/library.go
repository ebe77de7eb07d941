package world

import (
	"slices"
	"sync"

	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// A call gives a library function its arguments, its script, the script's prim and the region's tx.
type call struct {
	*vm.Call
	*instance
}

type functions = *vm.Library[call]

// managersOnly are the functions that work only for those who manage the estate.
var managersOnly = []string{
	"osAgentSaveAppearance", "osForceAttachToAvatar", "osForceOtherSit", "osNpcCreate", "osNpcLoadAppearance", "osNpcSaveAppearance",
	"osOwnerSaveAppearance", "osRegionNotice", "llManageEstateAccess",
	"osForceAttachToAvatarFromInventory", "osForceAttachToOtherAvatarFromInventory", "osForceDropAttachment", "osForceDropAttachmentAt",
	"osKickAvatar", "osParcelJoin", "osParcelSubdivide", "osSetRegionWaterHeight", "osSetTerrainHeight", "osTerrainSetHeight",
	"osSetTerrainTexture", "osSetTerrainTextureHeight", "llSetGroundTexture",
}

var built struct {
	once        sync.Once
	library     vm.Library[call]
	unavailable vm.Library[call]
	restricted  []bool // by a function's Index
}

// library returns the functions that need a world.
func library() functions {
	built.once.Do(func() {
		for _, define := range []func(functions){
			defineChat, defineDialogs, defineSensors, defineLinks, defineParams, definePlace, defineFaces, defineProperties, defineParticles,
			defineSounds, defineLinkData, defineContents, defineNotecards, defineGiving, defineRezzing, defineScripts, definePermissions,
			defineAnimations, defineControls, defineSitting, defineAttachments, defineAvatars, defineDetails, defineSurroundings,
			defineParcels, defineTeleports, defineHTTPOut, defineHTTPIn, defineNPCs, defineAnimesh, defineMedia,
			defineForces, defineStatus, defineVehicles, defineKeyframes, defineRays, defineTargets, defineCollisions,
			defineRetired, defineExperienceErrors, defineMail, defineFaceMedia, definePBR, defineSkies, defineEstate, defineStatistics, defineDrawing,
		} {
			define(&built.library)
		}
		defineUnavailable(&built.unavailable)
		for _, f := range lsl.Functions() {
			built.restricted = append(built.restricted, slices.Contains(managersOnly, f.Name))
		}
	})
	return &built.library
}

// A Standing says what a function does on this grid.
type Standing uint8

// The standings. Up to Retired, a function does all that it does elsewhere.
const (
	Works Standing = iota
	ForManagers
	Retired     // it does nothing in Second Life either
	Unavailable // its system is absent, and it answers as Second Life does where that is so
	Missing
)

// StandingOf returns a function's standing.
func StandingOf(f *lsl.Function) Standing {
	switch has := library().Has(f) || script.Has(f); {
	case built.restricted[f.Index]:
		return ForManagers
	case slices.Contains(retired, f.Name):
		return Retired
	case has:
		return Works
	case built.unavailable.Has(f):
		return Unavailable
	}
	return Missing
}

// Invoke is part of script.Host.
func (in *instance) Invoke(c *vm.Call) bool {
	all := library()
	if built.restricted[c.Function().Index] && !in.trusted() {
		in.Complain(c.Function().Name + " works only for this estate's owner and managers.")
		c.ReturnNothing()
		return true
	}
	found := all.Invoke(call{c, in}, c) || built.unavailable.Invoke(call{c, in}, c)
	if in.reckoned != nil && !c.Repeats() {
		in.reckoned = nil
	}
	return found
}
