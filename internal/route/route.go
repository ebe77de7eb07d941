// Package route has an HTTP multiplexer that can list what it serves.
package route

import (
	"iter"
	"net/http"
)

// A Mux is an http.ServeMux that is filled before it serves. Its zero value is ready.
type Mux struct {
	// Patterns are those that have been added.
	Patterns []string
	// Methods are what the handlers of whole services choose among, each after its service's name.
	Methods []string

	mux http.ServeMux
}

// Handle is that of http.ServeMux.
func (m *Mux) Handle(pattern string, handler http.Handler) {
	m.mux.Handle(pattern, handler)
	m.Patterns = append(m.Patterns, pattern)
}

// HandleFunc is that of http.ServeMux.
func (m *Mux) HandleFunc(pattern string, handler http.HandlerFunc) { m.Handle(pattern, handler) }

// List adds a service's methods to Methods.
func (m *Mux) List(service string, methods iter.Seq[string]) {
	for method := range methods {
		m.Methods = append(m.Methods, service+" "+method)
	}
}

func (m *Mux) ServeHTTP(w http.ResponseWriter, r *http.Request) { m.mux.ServeHTTP(w, r) }
