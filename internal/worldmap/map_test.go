package worldmap

import (
	"strings"
	"testing"
)

func FuzzOwnAddress(f *testing.F) {
	f.Add("hop://Grid.Example:8002/Far Away", true)
	f.Add("grid.example:9000:Home", false)
	f.Fuzz(func(t *testing.T, typed string, hasPort bool) {
		m := &Map{config: Config{URL: "http://grid.example"}}
		if hasPort {
			m.config.URL += ":8002"
		}
		if address, name, found := m.cutOwnAddress(typed); found && strings.TrimSuffix(address+name, ":") != strings.TrimSuffix(typed, ":") {
			t.Errorf("%q is cut into %q and %q", typed, address, name)
		}
	})
}
