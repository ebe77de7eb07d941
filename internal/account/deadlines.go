package account

import "github.com/skerry-grid/skerry/internal/store"

// Deadlines are those that the package stores.
var Deadlines = []store.Deadline{
	SessionPass.deadline(), ResetPass.deadline(), InvitationPass.deadline(),
}

func (p Pass) deadline() store.Deadline {
	return store.Deadline{Table: "passes", Column: "expires_at", Longest: p.Life, Only: "kind = '" + p.kind + "'"}
}
