package server

import (
	"maps"
	"slices"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// Surface lists all that the server answers, by kind and name: "message ObjectName", "http GET /{tile}".
// The test of rights tries each.
func (s *Server) Surface() []string {
	surface := slices.Concat(s.router.Surface(), s.mux.Methods, []string{"message " + msg.IDUseCircuitCode.String()})
	for kind, names := range map[string][]string{
		"capability": s.caps.Names(), "chat": slices.Collect(maps.Keys(s.chats.Methods)), "http": s.mux.Patterns, "page": s.site.Pages(),
		"xmlrpc": s.calls.Names(), "cluster": s.cluster.Calls.Patterns, "monitoring": s.monitoring().Patterns,
	} {
		for _, name := range names {
			surface = append(surface, kind+" "+name)
		}
	}
	slices.Sort(surface)
	return surface
}
