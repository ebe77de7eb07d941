package server

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/skerry-grid/skerry/internal/doctor"
	"github.com/skerry-grid/skerry/internal/reach"
)

// reachability is what the server knows of whether others can get to it.
type reachability struct {
	probe   doctor.Probe
	mapping reach.Mapping
	router  atomic.Pointer[doctor.Finding] // nil until it has been asked to map ports
}

// addReach follows the public address, and opens ports on the router if the operator has asked.
func (s *Server) addReach() {
	probe := &s.reachability.probe
	*probe = doctor.Probe{Address: s.sockets.address, Count: s.count}
	probe.Mount(s.mux)
	ports := []reach.Port{{Protocol: "TCP", Number: uint16(s.sockets.web.Addr().(*net.TCPAddr).Port)}}
	for _, socket := range s.sockets.viewers {
		probe.Ports = append(probe.Ports, socket.Addr().Port())
		ports = append(ports, reach.Port{Protocol: "UDP", Number: socket.Addr().Port()})
	}
	if port := s.solipsisAddress().Port(); port != 0 {
		ports = append(ports, reach.Port{Protocol: "UDP", Number: port})
	}
	s.every(reach.LookupInterval, "the public host cannot be looked up, so its address stays as it was", s.sockets.address.LookUp)
	if s.config.MapPorts {
		s.reachability.mapping.Ports = ports
		s.every(reach.RenewalInterval, "ports cannot be mapped", s.mapPorts)
	}
}

func (s *Server) mapPorts(ctx context.Context) error {
	err := s.reachability.mapping.Renew(ctx)
	finding := doctor.Finding{Text: "The router passes the grid's ports on."}
	if err != nil {
		finding = doctor.Finding{Text: "Ports could not be mapped: " + err.Error() + ".", Mend: "Turn UPnP on in the router, or forward the ports there yourself."}
	}
	s.reachability.router.Store(&finding)
	return err
}

// count sums the samples of a counter.
func (s *Server) count(name string) (sum float64) {
	families, _ := s.registry.Gather() // which returns all that it could gather
	for _, family := range families {
		if family.GetName() == name {
			for _, sample := range family.GetMetric() {
				sum += sample.GetCounter().GetValue()
			}
		}
	}
	return sum
}

// Diagnose makes every check of "skerry doctor".
func (s *Server) Diagnose(ctx context.Context) []doctor.Finding {
	findings := append(doctor.Examine(ctx, s.config, s.Grid.Atlas), s.reachability.probe.Run(ctx)...)
	if router := s.reachability.router.Load(); router != nil {
		findings = append(findings, *router)
	}
	return findings
}

func (s *Server) serveDiagnosis(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.Diagnose(r.Context())) // a caller that has gone needs no answer
}
