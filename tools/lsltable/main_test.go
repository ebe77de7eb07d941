package main

import (
	"os"
	"slices"
	"testing"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

func TestTheDocsTableIsCurrent(t *testing.T) {
	if page, err := os.ReadFile("../../docs/script-functions.md"); err != nil || string(page) != table() {
		t.Error("run go generate ./tools/lsltable", err)
	}
	var names []string
	for _, f := range lsl.Functions() {
		names = append(names, f.Name)
	}
	for event := range lsl.EventCount {
		names = append(names, event.String())
	}
	for _, n := range notes() {
		if !slices.ContainsFunc(names, n.names.MatchString) {
			t.Errorf("nothing is called %v", n.names)
		}
	}
}
