// Package route has an HTTP multiplexer that can list what it serves.
package route

import "net/http"

// A Mux is an http.ServeMux that is filled before it serves. Its zero value is ready.
type Mux struct {
	// Patterns are those that have been added.
	Patterns []string

	mux http.ServeMux
}

// Handle is that of http.ServeMux.
func (m *Mux) Handle(pattern string, handler http.Handler) {
	m.mux.Handle(pattern, handler)
	m.Patterns = append(m.Patterns, pattern)
}

// HandleFunc is that of http.ServeMux.
func (m *Mux) HandleFunc(pattern string, handler http.HandlerFunc) { m.Handle(pattern, handler) }

func (m *Mux) ServeHTTP(w http.ResponseWriter, r *http.Request) { m.mux.ServeHTTP(w, r) }
