package session

import (
	"fmt"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// Surface lists all that a viewer can have done, by kind and name: "message ObjectName", "dialog 4".
// Messages that are ignored are left out.
func (r *Router) Surface() []string {
	surface := []string{"message " + msg.IDAgentUpdate.String()}
	for id, route := range r.routes {
		if route != nil {
			surface = append(surface, "message "+id.String())
		}
	}
	for dialog, handle := range r.messaging.dialogs {
		if handle != nil {
			surface = append(surface, fmt.Sprint("dialog ", dialog))
		}
	}
	for method, handle := range r.messaging.generics {
		if handle != nil {
			surface = append(surface, "generic "+method)
		}
	}
	for method := range r.estateMethods {
		surface = append(surface, "estate "+method)
	}
	return surface
}
