package main

import (
	"slices"
	"testing"
)

func TestVisitorRules(t *testing.T) {
	s := newShell(t)
	s.succeeds("", "visitors", "deny", "Everyone")
	s.succeeds("", "visitors", "deny", "http://Friends.Example:8002/")
	s.succeeds("", "visitors", "allow", "friends.example:8002")
	s.succeeds("", "visitors", "deny", "Ann Ash @friends.example", "--region", "home")
	s.succeeds("", "visitors", "allow", "gone.example")
	s.succeeds("", "visitors", "forget", "gone.example")
	s.fails("no such rule", "visitors", "forget", "gone.example")
	s.fails("not a grid's address", "visitors", "deny", "Ann Ash")
	s.fails("neither First.Last nor an id", "visitors", "deny", "ann@friends.example")
	s.fails("no such region", "visitors", "deny", "everyone", "--region", "Nowhere")
	want := []listedRule{{"deny", "ann.ash@friends.example", "Home"}, {"allow", "friends.example:8002", everyRegion}, {"deny", "everyone", everyRegion}}
	if got := listed[listedRule](s, "visitors", "rules"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheLastRegionCanBeRemoved(t *testing.T) {
	s := newShell(t)
	s.succeeds("", "region", "list")
	s.fails("--yes", "region", "remove", "Home")
	s.succeeds("", "region", "remove", "home", "--yes")
	if left := listed[listedRegion](s, "region", "list"); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}

func TestVisitorsStorage(t *testing.T) {
	s := newShell(t)
	s.succeeds("", "visitors", "limit", "grid", "100")
	s.fails("visitor", "visitors", "limit", "region", "100")
	want := []listedUse{{Scope: "all", Limit: 64 << 30}, {Scope: "grid", Limit: 100 << 20}, {Scope: "visitor", Limit: 2 << 30}}
	if got := listed[listedUse](s, "visitors", "storage"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestItemsThatWereSpentAbroad(t *testing.T) {
	s := newShell(t)
	s.succeeds("secret-password\n", "user", "add", "Ann", "Ash")
	if spent := listed[listedForfeit](s, "user", "spent", "Ann", "Ash"); len(spent) > 0 {
		t.Errorf("a new resident has spent %v", spent)
	}
	s.fails("No item with the id", "user", "give-back", "6ba7b810-9dad-11d1-80b4-00c04fd430c8")
}
