package cluster

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/contain"
)

// maxMessage is the most bytes in a request or a reply: four times the largest object or agent.
const maxMessage = 256 << 20

const errTooLarge = agent.Refusal("That is too large to pass between this grid's machines: the limit is 256 MiB.")

func decode[T any](body io.ReadCloser) (value T, err error) {
	err = gob.NewDecoder(http.MaxBytesReader(nil, body, maxMessage)).Decode(&value)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		err = errTooLarge
	}
	return value, err
}

// A Method is work that any machine can ask of any other. Requests and replies travel as gobs.
type Method[Request, Reply any] struct {
	cluster *Cluster
	name    string
	serve   func(context.Context, Request) (Reply, error)
}

// Define offers a method under a name that is the same on every machine. A refusal reaches the
// caller as one.
func Define[Request, Reply any](c *Cluster, name string, serve func(context.Context, Request) (Reply, error)) *Method[Request, Reply] {
	m := &Method[Request, Reply]{c, name, serve}
	c.Calls.HandleFunc("POST /"+name, m.serveHTTP)
	return m
}

func (m *Method[Request, Reply]) serveHTTP(w http.ResponseWriter, r *http.Request) {
	var reply Reply
	request, err := decode[Request](r.Body)
	if err == nil {
		reply, err = m.serve(r.Context(), request)
	}
	if err == nil {
		err = gob.NewEncoder(w).Encode(reply)
	}
	if refusal, refused := errors.AsType[agent.Refusal](err); refused {
		http.Error(w, string(refusal), http.StatusForbidden)
	} else if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

// Call runs the method on a machine, which may be this one.
func (m *Method[Request, Reply]) Call(ctx context.Context, on Machine, request Request) (reply Reply, err error) {
	if on == m.cluster.Self {
		return m.serve(ctx, request)
	}
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(request); err != nil {
		return reply, err
	} else if body.Len() > maxMessage {
		return reply, errTooLarge
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+on.Address+"/"+m.name, &body)
	if err != nil {
		return reply, err
	}
	response, err := m.cluster.client.Do(post)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return decode[Reply](response.Body)
	}
	const maxText = 64 << 10
	text, err := io.ReadAll(io.LimitReader(response.Body, maxText))
	if text = bytes.TrimSpace(text); err == nil && response.StatusCode == http.StatusForbidden {
		return reply, agent.Refusal(text)
	}
	return reply, errors.Join(fmt.Errorf("%s on the machine at %s: %s", m.name, on.Address, text), err)
}

// CallOthers runs the method on all the other machines at once, and returns the replies that came.
// A machine that fails is logged and passed over: if it has died, so has all that it held.
func (m *Method[Request, Reply]) CallOthers(ctx context.Context, request Request) (replies []Reply, err error) {
	others, err := m.cluster.Others(ctx)
	if len(others) == 0 {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lifeSpan)
	defer cancel()
	var calls contain.Group
	var mu sync.Mutex
	for _, other := range others {
		calls.Go(func() {
			reply, err := m.Call(ctx, other, request)
			if err != nil {
				if !errors.Is(ctx.Err(), context.Canceled) {
					slog.Warn("another machine did not answer", "method", m.name, "error", err)
				}
				return
			}
			mu.Lock()
			defer mu.Unlock()
			replies = append(replies, reply)
		})
	}
	calls.Wait()
	return replies, nil
}
