package hypergrid

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	everyone  = "everyone"
	errDenied = agent.Refusal("The grid's rules do not let you visit there.")
)

// ErrNoRule says that there is no rule to forget.
var ErrNoRule = errors.New("there is no such rule")

// Who says whom a rule is about. Its zero value is everyone.
type Who struct {
	Grid   string // "host:port", or "host" for any port
	Person string // "first.last" in lower case, or an id
}

// ParseWho reads "everyone", a grid's address, or "First.Last@grid" with a name or an id.
func ParseWho(text string) (who Who, err error) {
	text = strings.ToLower(strings.TrimSpace(text))
	if text == everyone {
		return Who{}, nil
	}
	if person, grid, found := strings.Cut(text, "@"); found {
		who.Person, text = strings.Join(strings.Fields(person), "."), strings.TrimSpace(grid)
		if id, err := uuid.Parse(who.Person); err == nil {
			who.Person = id.String()
		} else if !strings.Contains(who.Person, ".") {
			return Who{}, fmt.Errorf("%q is neither First.Last nor an id", person)
		}
	}
	grid, err := ParseGrid(text)
	if who.Grid = grid.Host(); !strings.Contains(text, grid.Host()) {
		who.Grid = grid.hostname()
	}
	return who, err
}

// String is a form that ParseWho reads, since a rule is forgotten by it.
func (w Who) String() string {
	if w.Grid == "" {
		return everyone
	}
	grid := w.Grid
	if _, isAddress := ParseAddress(grid); !isAddress { // a lone word
		grid = "http://" + grid
	}
	if w.Person != "" {
		return w.Person + "@" + grid
	}
	return grid
}

// A Rule lets visitors in or keeps them out. Where none applies they are let in.
type Rule struct {
	Who
	Region uuid.UUID // nil for every region
	Allow  bool
}

// Rules are read from the database each time, so a change by another process counts at once.
type Rules struct{ DB *store.DB }

// Set adds a rule, in place of any about the same people and region.
func (r Rules) Set(ctx context.Context, rule Rule) error {
	return commit(ctx, r.DB, do(`INSERT INTO visitor_rules (grid, person, region_id, allow) VALUES ($1, $2, $3, $4)
		ON CONFLICT (grid, person, region_id) DO UPDATE SET allow = $4`, rule.Grid, rule.Person, rule.Region, rule.Allow))
}

// Forget removes the rule about some people and a region.
func (r Rules) Forget(ctx context.Context, who Who, region uuid.UUID) error {
	return r.DB.Write(ctx, func(tx store.Tx) error {
		gone, err := store.All(ctx, tx, scanRule,
			`DELETE FROM visitor_rules WHERE grid = $1 AND person = $2 AND region_id = $3 RETURNING `+ruleColumns, who.Grid, who.Person, region)
		if err == nil && len(gone) == 0 {
			return ErrNoRule
		}
		return err
	})
}

// List returns the rules, those that win first.
func (r Rules) List(ctx context.Context) ([]Rule, error) { return r.where(ctx, "TRUE") }

const ruleColumns = `grid, person, region_id, allow`

func scanRule(row store.Row) (rule Rule, err error) {
	err = row.Scan(&rule.Grid, &rule.Person, &rule.Region, &rule.Allow)
	return rule, err
}

// where puts a person before a grid before everyone, then one region before all, then a refusal first.
func (r Rules) where(ctx context.Context, condition string, args ...any) ([]Rule, error) {
	return store.GetAll(ctx, r.DB, scanRule, `SELECT `+ruleColumns+` FROM visitor_rules WHERE `+condition+`
		ORDER BY person = '', grid = '', region_id = '`+uuid.Nil.String()+`', allow, grid, person`, args...)
}

func (r Rules) allow(ctx context.Context, visitor agent.Identity, region uuid.UUID) (bool, error) {
	home := Grid(visitor.HomeURL)
	rules, err := r.where(ctx, `grid IN ('', $1, $2) AND person IN ('', $3, $4) AND region_id IN ($5, $6)`,
		home.Host(), home.hostname(), strings.ToLower(visitor.First+"."+visitor.Last), visitor.ID, uuid.Nil, region)
	return len(rules) == 0 || rules[0].Allow, err
}
