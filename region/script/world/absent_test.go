package world_test

import (
	"testing"

	"github.com/skerry-grid/skerry/region"
)

func TestAbsentSystemsAnswerWithTheirFailures(t *testing.T) {
	r := newRig(t)
	a, o := r.enter(r.Owner, 128), r.build(`key query; default {
		state_entry() { llRequestExperiencePermissions(llGetOwner(), ""); }
		experience_permissions_denied(key who, integer why) {
			llOwnerSay(llList2CSV([who == llGetOwner(), why == XP_ERROR_NO_EXPERIENCE]));
			query = llReadKeyValue("k");
		}
		dataserver(key id, string data) { llOwnerSay(llList2CSV([id == query, data])); llNavigateTo(<1, 1, 1>, []); }
		path_update(integer type, list more) {
			llOwnerSay((string)(type == PU_FAILURE_DYNAMIC_PATHFINDING_DISABLED));
			query = llTransferLindenDollars(llGetOwner(), 1);
			llRequestPermissions(llGetOwner(), PERMISSION_DEBIT);
		}
		run_time_permissions(integer given) { query = llTransferLindenDollars(llGetOwner(), 1); }
		transaction_result(key id, integer success, string why) { llOwnerSay(llList2CSV([id == query, success, why])); }
	}`)
	r.do(func(tx *region.Tx) { r.Scripts.Answer(tx, a, o.Root(), o.Root().ItemNamed("a").ID, -1) })
	r.expect("1, 1", "1, 0,5", "1", "1, 0, MISSING_PERMISSION_DEBIT", "1, 0, LINDENDOLLAR_INSUFFICIENTFUNDS")
}
