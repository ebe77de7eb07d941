package server

import (
	"context"
	"net"
	"sync/atomic"

	"github.com/skerry-grid/skerry/internal/doctor"
	"github.com/skerry-grid/skerry/internal/reach"
)

// reachability is what the server knows of whether others can get to it.
type reachability struct {
	probe   doctor.Probe
	mapping reach.Mapping
	mapped  atomic.Bool
}

// addReach follows the public address, and opens ports on the router if the operator has asked.
func (s *Server) addReach() {
	probe := &s.reachability.probe
	*probe = doctor.Probe{Address: s.sockets.address, Count: func(metric string) float64 { return s.counts()[metric] }}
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
		s.every(reach.RenewalInterval, "ports cannot be mapped (turn UPnP on in the router, or forward them there yourself)", s.mapPorts)
	}
}

func (s *Server) mapPorts(ctx context.Context) error {
	err := s.reachability.mapping.Renew(ctx)
	s.reachability.mapped.Store(err == nil)
	return err
}

func (s *Server) reachFindings(ctx context.Context) []doctor.Finding {
	findings := s.reachability.probe.Run(ctx)
	if s.reachability.mapped.Load() {
		findings = append(findings, doctor.Finding{Text: "The router passes the grid's ports on."})
	}
	return findings
}
