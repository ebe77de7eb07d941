package session

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// The filters of the Top Objects window, and how many rows it gets.
const (
	topByOwner, topByName, topByParcel = 0x2, 0x4, 0x8
	maxTopScripts                      = 100
)

type topRow struct {
	owner        uuid.UUID
	parcel       string
	name         string
	report, more llsd.Map
}

// reportTopScripts fills the estate tools' list. A score is in milliseconds a tick.
func (sc Scripting) reportTopScripts(ctx context.Context, s *Session, m *msg.LandStatRequest) error {
	const topScripts = 0
	request := m.RequestData
	rows, err := region.Ask(ctx, s.Region(), func(tx *region.Tx) ([]topRow, error) {
		if !tx.Land().Manages(s.Agent.Identity) {
			return nil, land.ErrNotManager
		} else if request.ReportType != topScripts {
			s.Alert("This grid does not count objects' collisions.")
			return nil, nil
		}
		return s.hub.topRows(tx), nil
	})
	if err != nil {
		return err
	}
	owners := map[uuid.UUID]bool{}
	for _, row := range rows {
		owners[row.owner] = true
	}
	names, err := sc.names(ctx, slices.Collect(maps.Keys(owners))...)
	var reports, extended llsd.Array
	for _, row := range rows {
		subject, filtered := map[uint32]string{topByOwner: names[row.owner], topByName: row.name, topByParcel: row.parcel}[request.RequestFlags&^1]
		if len(reports) < maxTopScripts && (!filtered || strings.Contains(strings.ToLower(subject), strings.ToLower(request.Filter))) {
			row.report["OwnerName"] = llsd.String(names[row.owner])
			reports, extended = append(reports, row.report), append(extended, row.more)
		}
	}
	s.Events.Post("LandStatReply", llsd.Map{
		"RequestData": llsd.Array{llsd.Map{
			"ReportType": llsd.U32(request.ReportType), "RequestFlags": llsd.U32(request.RequestFlags), "TotalObjectCount": llsd.U32(uint32(len(rows))),
		}},
		"ReportData": reports, "DataExtended": extended,
	})
	return err
}

func (h *Hub) topRows(tx *region.Tx) (rows []topRow) {
	for _, load := range h.scripts.Loads(tx) {
		o, at := load.Object, h.scripts.Position(tx, load.Object)
		row := topRow{owner: o.Owner(), parcel: tx.Land().At(at).Name, name: o.Root().Name}
		row.report = llsd.Map{
			"TaskLocalID": llsd.U32(o.Root().LocalID), "TaskID": llsd.UUID(o.ID()), "TaskName": llsd.String(row.name),
			"LocationX": llsd.Real(at[0]), "LocationY": llsd.Real(at[1]), "LocationZ": llsd.Real(at[2]), "Score": llsd.Real(load.PerTick.Seconds() * 1000),
		}
		row.more = llsd.Map{
			"TimeStamp": llsd.U32(uint32(o.PlacedAt)), "MonoScore": llsd.Real(0), "PublicURLs": llsd.Integer(load.URLs),
			"ParcelName": llsd.String(row.parcel), "Size": llsd.Real(load.Bytes), "OwnerID": llsd.UUID(row.owner),
		}
		rows = append(rows, row)
	}
	return rows
}
