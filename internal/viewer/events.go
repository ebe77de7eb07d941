package viewer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"reflect"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const owedEnd = "the end of its circuit, since its event queue answered 404"

// shortestHold is the least time for which a server may hold an empty poll.
const shortestHold = 10 * time.Second

func (r *Region) poll(ctx context.Context, url string) {
	v := r.viewer
	var ack llsd.Value
	for ctx.Err() == nil {
		began := time.Now()
		reply, err := v.Exchange(ctx, http.MethodPost, url, llsd.Map{"ack": ack, "done": llsd.Boolean(false)})
		var refusal *StatusError
		switch batch := llsd.AsMap(reply); {
		case batch.Has("events") && batch.Has("id"):
			ack = batch["id"]
			v.change(func() {
				for _, event := range batch.Array("events") {
					r.receiveEvent(llsd.AsMap(event).Text("message"), llsd.AsMap(event).Map("body"))
				}
			})
		case errors.As(err, &refusal) && refusal.Status == http.StatusNotFound:
			// A queue may end just before the datagram that says why.
			v.change(func() { r.owe(HeldPoll, owedEnd, uuid.Nil) })
			return
		case time.Since(began) < shortestHold:
			if err == nil || refusal != nil {
				v.change(func() { v.violate(HeldPoll, "an empty poll was answered within %v", shortestHold) })
			}
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
			}
		}
	}
}

var messageIDs = sync.OnceValue(func() map[string]msg.ID {
	ids := map[string]msg.ID{}
	for id := range msg.IDs() {
		ids[id.String()] = id
	}
	return ids
})

func (r *Region) receiveEvent(name string, body llsd.Map) {
	v := r.viewer
	if id, isMessage := messageIDs()[name]; isMessage {
		m := msg.New(id)
		if err := readMessage(m, body); err != nil {
			v.violate(BinaryFields, "event %s: %v", name, err)
		}
		r.receive(m, 0)
		return
	}
	v.inbox.add(name, letter{event: body})
	if name == "EstablishAgentCommunication" {
		addr, _ := netip.ParseAddrPort(body.Text("sim-ip-and-port"))
		if neighbour := v.regions[addr]; neighbour != nil {
			neighbour.setSeed(body.Text("seed-capability"))
		}
	}
}

// readMessage fills a message from its form on the event queue. What is absent stays zero.
func readMessage(m msg.Message, body llsd.Map) (err error) {
	for name, block := range reflect.ValueOf(m).Elem().Fields() {
		instances := body.Array(name.Name)
		switch block.Kind() {
		case reflect.Struct:
			err = errors.Join(err, readBlock(block, instances.At(0)))
			continue
		case reflect.Slice:
			block.Set(reflect.MakeSlice(block.Type(), len(instances), len(instances)))
		}
		for i := range block.Len() {
			err = errors.Join(err, readBlock(block.Index(i), instances.At(i)))
		}
	}
	return err
}

func readBlock(block reflect.Value, from llsd.Value) (err error) {
	for name, field := range block.Fields() {
		if value := llsd.AsMap(from)[name.Name]; value != nil && !readField(field, value) {
			err = errors.Join(err, fmt.Errorf("%s is %T, which a viewer reads as zero", name.Name, value))
		}
	}
	return err
}

func readField(field reflect.Value, value llsd.Value) (ok bool) {
	binary, isBinary := value.(llsd.Binary)
	parts := llsd.AsArray(value)
	switch to := field.Addr().Interface().(type) {
	case *uint32:
		*to = llsd.AsU32(binary)
		return isBinary || llsd.AsReal(value) == 0
	case *uint64:
		*to = llsd.AsU64(binary)
		return isBinary
	case *netip.Addr:
		*to, ok = netip.AddrFromSlice(binary)
		return ok
	case *[]byte:
		*to = binary
	case *[4]byte:
		copy(to[:], binary)
	case *bool:
		*to = llsd.AsBool(value)
	case *string:
		*to = llsd.AsString(value)
	case *uuid.UUID:
		*to = llsd.AsUUID(value)
	case *mgl32.Quat:
		*to = mgl32.Quat{V: parts.Vector(), W: parts.Float(3)}
	default:
		readNumbers(field, value)
	}
	return true
}

func readNumbers(field reflect.Value, value llsd.Value) {
	switch {
	case field.CanInt():
		field.SetInt(int64(llsd.AsInt(value)))
	case field.CanUint():
		field.SetUint(uint64(llsd.AsInt(value)))
	case field.CanFloat():
		field.SetFloat(llsd.AsReal(value))
	default: // a vector
		for i := range field.Len() {
			readNumbers(field.Index(i), llsd.AsArray(value).At(i))
		}
	}
}
