package presence

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// An Occupant is someone who is on the grid.
type Occupant struct {
	agent.Identity
	Region     uuid.UUID
	RegionName string
}

// Roll returns everyone who is on the grid, by region and name.
func (s *Service) Roll(ctx context.Context) ([]Occupant, error) {
	return store.GetAll(ctx, s.db, func(row store.Row) (o Occupant, err error) {
		err = row.Scan(&o.ID, &o.First, &o.Last, &o.HomeURL, &o.Region, &o.RegionName)
		return o, err
	}, `SELECT p.agent_id, COALESCE(a.first_name, f.first_name, ''), COALESCE(a.last_name, f.last_name, ''), p.home_url, r.id, r.name
		FROM presence p JOIN regions r ON r.id = p.region_id
		LEFT JOIN accounts a ON a.id = p.agent_id LEFT JOIN foreigners f ON f.id = p.agent_id ORDER BY r.name_key, 2, 3`)
}
