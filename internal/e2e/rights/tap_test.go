package rights_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"sync"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A tap keeps all that someone is sent: each message after its name, and each answer over HTTP.
type tap struct {
	mu    sync.Mutex
	heard []byte
}

func (t *tap) note(heading string, body []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard = fmt.Appendf(t.heard, "\n%s %s", heading, body)
}

func (t *tap) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.heard = nil
}

// has reports whether all the signs have come. An id may be text or bytes.
func (t *tap) has(signs ...value) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return !slices.ContainsFunc(signs, func(sign value) bool {
		id, isID := sign.(uuid.UUID)
		return !bytes.Contains(t.heard, fmt.Append(nil, sign)) && (!isID || !bytes.Contains(t.heard, id[:]))
	})
}

func (t *tap) excerpt() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	words := regexp.MustCompile(`[ -~]{6,}`).FindAll(t.heard, -1)
	return fmt.Sprintf("they were sent: %.500s", bytes.Join(words, []byte("|")))
}

// attach is an edit of a viewer's options.
func (t *tap) attach(o *viewer.Options) {
	o.Wrap, o.Transport = t.socket, tappedTransport{o.Transport, t}
}

func (t *tap) socket(socket lludp.Socket) lludp.Socket { return tappedSocket{socket, t} }

type tappedSocket struct {
	lludp.Socket
	tap *tap
}

func (s tappedSocket) Read() ([]lludp.Datagram, bool, error) {
	datagrams, more, err := s.Socket.Read()
	for _, d := range datagrams {
		if p := new(lludp.Packet); p.Parse(d.Data) == nil && p.ID != msg.IDPacketAck {
			s.tap.note(p.ID.String(), p.Body)
		}
	}
	return datagrams, more, err
}

type tappedTransport struct {
	http.RoundTripper
	tap *tap
}

func (t tappedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	t.tap.note(fmt.Sprint(response.Status, " ", response.Header), body)
	return response, err
}
