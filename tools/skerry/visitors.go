package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/grid"
)

const everyRegion = "every region"

type visitorCommands struct {
	Allow   visitorsAllow   `cmd:"" help:"Let people of other grids in."`
	Deny    visitorsDeny    `cmd:"" help:"Keep people of other grids out."`
	Forget  visitorsForget  `cmd:"" help:"Remove a rule."`
	Rules   visitorsRules   `cmd:"" help:"List the rules, those that win first."`
	Storage visitorsStorage `cmd:"" help:"Show who has stored the most here, and the limits."`
	Limit   visitorsLimit   `cmd:"" help:"Change how much people of other grids may store here."`
}

type ruleArguments struct {
	Who    string `arg:"" help:"everyone, a grid such as grid.example:8002, or First.Last@grid.example:8002."`
	Region string `placeholder:"NAME" help:"The one region that the rule is for."`
}

func (a ruleArguments) change(ctx context.Context, c *console, done string, work func(hypergrid.Rules, hypergrid.Rule) error) error {
	who, err := hypergrid.ParseWho(a.Who)
	if err != nil {
		return err
	}
	in := func(g *grid.Grid, region atlas.Region) error {
		err := work(hypergrid.Rules{DB: g.DB}, hypergrid.Rule{Who: who, Region: region.ID})
		if err == nil {
			fmt.Fprintf(c.out, "%s %s in %s.\n", done, who, region.Name)
		}
		return err
	}
	if a.Region != "" {
		return c.withRegion(ctx, a.Region, in)
	}
	return c.withGrid(ctx, func(g *grid.Grid) error { return in(g, atlas.Region{Name: everyRegion}) })
}

type (
	visitorsAllow  struct{ ruleArguments }
	visitorsDeny   struct{ ruleArguments }
	visitorsForget struct{ ruleArguments }
	visitorsRules  struct{ listFlags }
)

func (v visitorsAllow) Run(ctx context.Context, c *console) error {
	return v.change(ctx, c, "Allowed", func(rules hypergrid.Rules, rule hypergrid.Rule) error {
		rule.Allow = true
		return rules.Set(ctx, rule)
	})
}

func (v visitorsDeny) Run(ctx context.Context, c *console) error {
	return v.change(ctx, c, "Denied", func(rules hypergrid.Rules, rule hypergrid.Rule) error { return rules.Set(ctx, rule) })
}

func (v visitorsForget) Run(ctx context.Context, c *console) error {
	return v.change(ctx, c, "Forgot the rule for", func(rules hypergrid.Rules, rule hypergrid.Rule) error {
		return rules.Forget(ctx, rule.Who, rule.Region)
	})
}

type listedRule struct {
	Rule   string `json:"rule"`
	Who    string `json:"who"`
	Region string `json:"region"`
}

func (v visitorsRules) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		rules, err := hypergrid.Rules{DB: g.DB}.List(ctx)
		if err != nil {
			return err
		}
		var rows []listedRule
		for _, rule := range rules {
			region := atlas.Region{Name: everyRegion}
			if rule.Region != uuid.Nil {
				if region, err = g.Atlas.ByID(ctx, rule.Region); errors.Is(err, atlas.ErrNotFound) {
					continue
				} else if err != nil {
					return err
				}
			}
			rows = append(rows, listedRule{map[bool]string{true: "allow", false: "deny"}[rule.Allow], rule.String(), region.Name})
		}
		return printList(c, v.listFlags, rows, "RULE\tWHO\tREGION", func(r listedRule) string { return r.Rule + "\t" + r.Who + "\t" + r.Region })
	})
}
