// Package capstest lets a test use capabilities as a viewer does, over loopback.
package capstest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
)

// A Client holds one grant. Its methods fail the test on any error of transport.
type Client struct {
	Grant *caps.Grant
	t     testing.TB
	seed  string
}

// Connect serves s for as long as the test lasts, and grants its capabilities to someone.
func Connect(t testing.TB, s *caps.Server, who agent.Session, region uuid.UUID) *Client {
	listener := httptest.NewServer(s)
	t.Cleanup(listener.Close)
	grant := s.Grant(listener.URL, who, region)
	return &Client{Grant: grant, t: t, seed: grant.SeedURL()}
}

// URL asks the seed for a capability. It is empty if the server does not offer it.
func (c *Client) URL(name string) string {
	c.t.Helper()
	return c.Post(c.seed, llsd.AppendXML(nil, llsd.Array{llsd.String(name)})).Text(name)
}

// Call posts a request to a capability, which must answer 200.
func (c *Client) Call(name string, request llsd.Value) llsd.Map {
	c.t.Helper()
	return c.Post(c.URL(name), llsd.AppendXML(nil, request))
}

// Get fetches a capability, with a query such as "?id=1" or none. It must answer 200.
func (c *Client) Get(name, query string) llsd.Map {
	c.t.Helper()
	return c.parse(c.Do(http.MethodGet, c.URL(name)+query, nil, nil))
}

// Upload takes both steps of an upload, and returns the last reply.
func (c *Client) Upload(name string, request llsd.Value, data []byte) llsd.Map {
	c.t.Helper()
	reply := c.Call(name, request)
	if reply.Text("state") != "upload" {
		return reply
	}
	return c.Post(reply.Text("uploader"), data)
}

// Post sends bytes to a URL, which must answer 200.
func (c *Client) Post(url string, body []byte) llsd.Map {
	c.t.Helper()
	return c.parse(c.Do(http.MethodPost, url, nil, body))
}

// A Response is a whole HTTP answer.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do makes any request.
func (c *Client) Do(method, url string, header http.Header, body []byte) Response {
	c.t.Helper()
	request, err := http.NewRequestWithContext(c.t.Context(), method, url, bytes.NewReader(body))
	if err != nil {
		c.t.Fatal(err)
	}
	if header != nil {
		request.Header = header
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		c.t.Fatal(err)
	}
	return Response{response.StatusCode, response.Header, answer}
}

func (c *Client) parse(response Response) llsd.Map {
	c.t.Helper()
	reply, err := llsd.ParseXML(response.Body)
	if response.Status != http.StatusOK || err != nil {
		c.t.Fatalf("status %d, body %.200q, error %v", response.Status, response.Body, err)
	}
	return llsd.AsMap(reply)
}
