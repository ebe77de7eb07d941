package world

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	requestLimit = 30 * time.Second
	// The bytes of an answer that a script gets, unless it asks for more, and the most that it may ask for.
	usualBodyBytes, maxBodyBytes = 2048, 16384
	maxHeaders, maxHeaderBytes   = 16, 4096
	// maxRequestBytes bounds the address, options and body, which stay in memory until the answer comes.
	maxRequestBytes = 128 << 10
	// statusFailed stands for an answer that never came.
	statusFailed = 499
)

// ownHeaders are the server's to set, with all that start with X-Secondlife-.
var ownHeaders = []string{"Host", "Connection", "Content-Length", "Content-Type", "Transfer-Encoding", "Te", "Trailer", "Upgrade", "Via", "Expect"}

type webRequest struct {
	*http.Request
	limit int
}

func defineHTTPOut(l functions) {
	l.ID("llHTTPRequest", func(c call) uuid.UUID {
		request, err := c.readRequest()
		switch {
		case !c.report(err):
		case c.services.Web == nil:
			c.report(errNoGrid)
		case !c.within(requesting):
			c.services.Metrics.slowed.WithLabelValues(requesting.name).Inc()
			c.Complain("The script makes too many HTTP requests, and this one was not sent.")
		default:
			return c.send(request)
		}
		return uuid.Nil
	})
}

func (c call) readRequest() (webRequest, error) {
	const method, mimeType, bodyLength, customHeader, userAgent, accept = 0, 1, 2, 5, 7, 8
	if len(c.Text(0))+c.List(1).Size()+len(c.Text(2)) > maxRequestBytes {
		return webRequest{}, agent.Refusal("A request has at most 128 KiB.")
	}
	plain, err := http.NewRequest(http.MethodGet, strings.TrimSpace(c.Text(0)), strings.NewReader(c.Text(2)))
	if err != nil || plain.URL.Scheme != "http" && plain.URL.Scheme != "https" {
		return webRequest{}, agent.Refusal("That is not an http or https address.")
	}
	r := webRequest{plain, usualBodyBytes}
	r.Header.Set("Content-Type", "text/plain;charset=utf-8")
	for options := c.List(1); len(options) >= 2; options = options[2:] {
		switch value := options[1]; options[0].Int() {
		case method:
			r.Method = strings.ToUpper(value.String())
		case mimeType:
			r.Header.Set("Content-Type", value.String())
		case bodyLength:
			r.limit = min(max(int(value.Int()), 1), maxBodyBytes)
		case userAgent:
			r.Header.Set("User-Agent", "Skerry LSL "+value.String())
		case accept:
			r.Header.Add("Accept", value.String())
		case customHeader:
			name, text := http.CanonicalHeaderKey(value.String()), options.At(2).String()
			if len(options) < 3 || len(r.Header) > maxHeaders || len(name)+len(text) > maxHeaderBytes ||
				slices.Contains(ownHeaders, name) || strings.HasPrefix(name, "X-Secondlife-") {
				return r, agent.Refusef("The header %.40q cannot be set.", name)
			}
			r.Header.Set(name, text)
			options = options[1:]
		}
	}
	if !slices.Contains([]string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}, r.Method) {
		return r, agent.Refusef("There is no method %.20q.", r.Method)
	}
	c.introduce(r.Header)
	return r, nil
}

// introduce sets the headers by which servers know an object.
func (c call) introduce(header http.Header) {
	position, rotation := c.pose(c.prim)
	bare := strings.NewReplacer("<", "(", ">", ")")
	for name, value := range map[string]string{
		"Shard": "OpenSim", "Object-Name": c.prim.Name, "Object-Key": c.prim.ID.String(), "Owner-Key": c.owner().String(),
		"Region":         c.regionLabel(),
		"Local-Position": bare.Replace(lsl.Vector(position).String()), "Local-Rotation": bare.Replace(lsl.Rotation(rotation).String()),
		"Local-Velocity": bare.Replace(lsl.Vector(c.velocity(c.object())).String()),
	} {
		tag(header, name, value)
	}
	if header.Get("User-Agent") == "" {
		header.Set("User-Agent", "Skerry LSL")
	}
}

// tag keeps Second Life's spelling, since some servers mind the case.
func tag(header http.Header, name, value string) {
	header["X-SecondLife-"+name] = []string{strings.Map(printable, value)}
}

func printable(r rune) rune {
	if r < ' ' || r == 0x7f {
		return ' '
	}
	return r
}

// send has a goroutine of its own, so that a slow server delays nothing else.
func (c call) send(r webRequest) uuid.UUID {
	query, s, p, web, owner := uuid.New(), c.Scripts, c.prim, c.services.Web, c.owner()
	ownerName := c.nameOf(owner)
	s.apart(func(ctx context.Context) func() {
		ctx, cancel := context.WithTimeout(ctx, requestLimit)
		defer cancel()
		if g := s.services.Grid; g != nil && ownerName == "" {
			if person, err := g.Person(ctx, owner, ""); err == nil && person.ID != uuid.Nil {
				ownerName = person.Name()
			}
		}
		tag(r.Header, "Owner-Name", ownerName)
		status, body, cut := fetch(web, r.WithContext(ctx), r.limit)
		event := script.NewEvent(lsl.HTTPResponse, lsl.ID(query), lsl.Integer(int32(status)), lsl.String(body))
		if cut {
			const bodyTruncated = 0
			event.List = lsl.List{lsl.Integer(bodyTruncated), lsl.Integer(int32(r.limit))}
		}
		return func() { s.tell(event, p) }
	})
	return query
}

func fetch(web *http.Client, r *http.Request, limit int) (status int, body string, cut bool) {
	response, err := web.Do(r)
	if errors.Is(err, outbound.ErrForbidden) {
		return statusFailed, "Scripts may reach only public addresses.", false
	} else if err != nil {
		return statusFailed, "The server could not be reached.", false
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if err != nil {
		return statusFailed, "The answer broke off.", false
	}
	return response.StatusCode, prim.Cut(string(data), limit), len(data) > limit
}
