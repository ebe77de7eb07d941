package xmlrpc

import (
	"encoding/xml"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// maxCallBytes bounds a call. A viewer's login, the largest, is about 5 KB.
const maxCallBytes = 64 << 10

// The fault codes that XML-RPC servers agree on.
const (
	faultUnreadable    = -32700
	faultUnknownMethod = -32601
)

// A Method answers one kind of call with Fields or a tagged struct.
type Method func(r *http.Request, parameter Fields) any

// A Server is the http.Handler for the calls that are posted to one URL.
type Server struct {
	methods map[string]Method
	refused *prometheus.CounterVec
}

// NewServer returns a server with no methods.
func NewServer(registerer prometheus.Registerer) *Server {
	return &Server{
		methods: map[string]Method{},
		refused: promauto.With(registerer).NewCounterVec(prometheus.CounterOpts{
			Name: "skerry_xmlrpc_refused_total", Help: "XML-RPC calls that reached no method, by reason.",
		}, []string{"reason"}),
	}
}

// Handle adds a method. It must not be called once the server is serving.
func (s *Server) Handle(name string, method Method) { s.methods[name] = method }

// Names lists the methods.
func (s *Server) Names() []string { return slices.Collect(maps.Keys(s.methods)) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, parameter, err := DecodeCall(http.MaxBytesReader(w, r.Body, maxCallBytes))
	if _, oversized := errors.AsType[*http.MaxBytesError](err); oversized {
		s.refuse(w, "oversized", Fault{Code: faultUnreadable, String: "the call is over 64 KiB"})
	} else if err != nil {
		s.refuse(w, "malformed", Fault{Code: faultUnreadable, String: err.Error()})
	} else if method := s.methods[name]; method == nil {
		s.refuse(w, "unknown_method", Fault{Code: faultUnknownMethod, String: "no such method"})
	} else {
		respond(w, "<params><param>", method(r, parameter), "</param></params>")
	}
}

func (s *Server) refuse(w http.ResponseWriter, reason string, fault Fault) {
	s.refused.WithLabelValues(reason).Inc()
	respond(w, "<fault>", fault, "</fault>")
}

func respond(w http.ResponseWriter, before string, result any, after string) {
	value, err := encodeValue(result)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	before, after = xml.Header+"<methodResponse>"+before, after+"</methodResponse>"
	w.Header().Set("Content-Type", "text/xml")
	w.Header().Set("Content-Length", strconv.Itoa(len(before)+len(value)+len(after)))
	for _, part := range [][]byte{[]byte(before), value, []byte(after)} {
		_, _ = w.Write(part) // a caller who has gone needs no answer
	}
}
