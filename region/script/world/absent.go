package world

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// retired are the functions that Second Life has retired, which do nothing there.
var retired = []string{
	"llCloud", "llCollisionSprite", "llMakeExplosion", "llMakeFire", "llMakeFountain", "llMakeSmoke", "llPointAt", "llRefreshPrimURL",
	"llReleaseCamera", "llRemoteDataSetRegion", "llRemoteLoadScript", "llSetPrimURL", "llStopPointAt", "llTakeCamera",
}

func defineRetired(l functions) {
	for _, name := range retired {
		switch name {
		case "llCloud":
			l.Float(name, func(call) float32 { return 0 })
		case "llRemoteLoadScript":
			l.Void(name, func(c call) { c.Complain("llRemoteLoadScript is retired. Use llRemoteLoadScriptPin.") })
		default:
			l.Void(name, func(call) {})
		}
	}
}

func defineExperienceErrors(l functions) {
	l.Text("llGetExperienceErrorMessage", func(c call) string {
		if code := c.Int(0); code >= 0 && int(code) < len(experienceErrors) {
			return experienceErrors[code]
		}
		return "unknown error id"
	})
}

// experienceErrors are what the XP_ERROR_ constants stand for.
var experienceErrors = []string{
	"no error", "exceeded throttle", "experiences are disabled", "invalid parameters", "operation not permitted",
	"script not associated with an experience", "not found", "invalid experience", "experience is disabled", "experience is suspended",
	"unknown error", "experience data quota exceeded", "key-value store is disabled", "key-value store communication failed",
	"key doesn't exist", "retry update", "experience content rating too high", "not allowed to run in current location",
	"experience permissions request timed out",
}

// defineUnavailable has the functions of systems that the grid lacks, and that can say so in a way
// which scripts already know.
func defineUnavailable(l functions) {
	defineNoExperience(l)
	defineNoPathfinding(l)
	defineNoMoney(l)
	l.Float("llGetHealth", func(c call) float32 { return 100 * float32(lsl.Truth(c.tx.Avatar(c.ID(0)) != nil)) })
	l.Float("osGetHealth", func(c call) float32 { return 101*float32(lsl.Truth(c.tx.Avatar(c.ID(0)) != nil)) - 1 })
}

// defineNoExperience answers as to a script that belongs to no experience.
func defineNoExperience(l functions) {
	const noExperience, notExperience = 5, -1
	l.Bool("llAgentInExperience", func(call) bool { return false })
	l.List("llGetExperienceDetails", func(call) lsl.List { return nil })
	l.Void("llRequestExperiencePermissions", func(c call) {
		c.post(script.NewEvent(lsl.ExperiencePermissionsDenied, lsl.Key(c.Text(0)), lsl.Integer(noExperience)))
	})
	for _, verb := range []string{"Create", "Read", "Update", "Delete", "DataSize", "KeyCount", "Keys"} {
		l.ID("ll"+verb+"KeyValue", func(c call) uuid.UUID { return c.answer(fmt.Sprint("0,", noExperience)) })
	}
	for _, name := range []string{"llSitOnLink", "llSetAgentEnvironment", "llReplaceAgentEnvironment"} {
		l.Int(name, func(call) int32 { return notExperience })
	}
}

// defineNoPathfinding answers as in a region that has pathfinding turned off, and no navigation mesh.
func defineNoPathfinding(l functions) {
	const noMesh, disabled = 9, 10
	for _, name := range []string{"llEvade", "llFleeFrom", "llNavigateTo", "llPatrolPoints", "llPursue", "llWanderWithin"} {
		l.Void(name, func(c call) { c.post(script.NewEvent(lsl.PathUpdate, lsl.Integer(disabled))) })
	}
	l.List("llGetClosestNavPoint", func(call) lsl.List { return nil })
	l.List("llGetStaticPath", func(call) lsl.List { return lsl.List{lsl.Integer(noMesh)} })
}

// defineNoMoney answers as for an owner whose balance is zero, as everyone's is.
func defineNoMoney(l functions) {
	l.Int("llGiveMoney", func(c call) int32 {
		c.lacks("llGiveMoney") // whose result is 0 even where it works
		return 0
	})
	l.ID("llTransferLindenDollars", func(c call) uuid.UUID {
		query, reason := uuid.New(), "LINDENDOLLAR_INSUFFICIENTFUNDS"
		switch {
		case !c.Grant.gives(c.owner(), mayDebit):
			reason = "MISSING_PERMISSION_DEBIT"
		case c.Int(1) <= 0:
			reason = "INVALID_AMOUNT"
		case c.ID(0) == uuid.Nil:
			reason = "INVALID_DESTINATION"
		}
		c.post(script.NewEvent(lsl.TransactionResult, lsl.ID(query), lsl.Bool(false), lsl.String(reason)))
		return query
	})
}
