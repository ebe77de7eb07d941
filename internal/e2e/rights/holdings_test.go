package rights_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

// The owner's things are their avatar, and the stored rows that have the id of the owner, of their
// region or of a group that they are in, in one of these columns. So a new table is watched too.
var holderColumns = strings.Fields(`id owner_id account_id agent_id person_id member_id writer_id creator_id recipient_id to_id
	invitee_id group_id region_id`)

// These tables change by themselves, or only repeat what others hold.
var unwatchedTables = strings.Fields(`presence announced parcel_traffic editions scripted_regions map_pictures map_cells asset_blobs`)

// In these tables, a region is only where someone is going.
var travelTables = strings.Fields(`account_spots lures`)

// holdingsQuery reads the rows as text. It is for SQLite, which a simulated grid always has.
func holdingsQuery(t *testing.T, everything bool) string {
	var selects []string
	for _, table := range verify.Must(store.Tables())(t) {
		var values, conditions []string
		for _, column := range table.Columns {
			values = append(values, `quote("`+column.Name+`")`)
			if slices.Contains(holderColumns, column.Name) && (column.Name != "region_id" || !slices.Contains(travelTables, table.Name)) {
				conditions = append(conditions, column.Name+" IN holders")
			}
		}
		if everything {
			conditions = []string{"TRUE"}
		}
		if conditions != nil && !slices.Contains(unwatchedTables, table.Name) {
			selects = append(selects, fmt.Sprintf("SELECT concat_ws(' ', '%s', %s) FROM %[1]s WHERE %[3]s",
				table.Name, strings.Join(values, ", "), strings.Join(conditions, " OR ")))
		}
	}
	return "WITH holders AS (SELECT $1 UNION SELECT $2 UNION SELECT group_id FROM group_members WHERE member_id = $1) " +
		strings.Join(selects, " UNION ALL ")
}

func (s *scene) query(query string, args ...value) []string {
	return verify.Must(store.GetAll(s.t.Context(), s.grid.Grid.Grid.DB, store.One[string], query, args...))(s.t)
}

func (s *scene) readHoldings() []string {
	body := s.owner.Self()
	holdings := append(s.query(s.holdingsQuery, ownerID(s), regionID(s)),
		fmt.Sprintf("avatar %v at %.0f on %d, playing %v", s.owner.Err(), body.Position, body.ParentID, body.Animations))
	slices.Sort(holdings)
	return holdings
}

// alterationSince describes the first few changes to the owner's things. It is empty if there are none.
func (s *scene) alterationSince(before []string) string {
	s.holdings = s.readHoldings()
	var lines []string
	note := func(sign string, these, without []string) {
		for _, line := range these {
			if _, kept := slices.BinarySearch(without, line); !kept {
				lines = append(lines, fmt.Sprintf("%s %.300s", sign, line))
			}
		}
	}
	note("-", before, s.holdings)
	note("+", s.holdings, before)
	return strings.Join(lines[:min(len(lines), 6)], "\n")
}
