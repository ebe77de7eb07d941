package arrival

import (
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A babbler makes well-formed messages of arbitrary content, which often names things that exist.
type babbler struct {
	*rand.Rand
	ids      []uuid.UUID
	localIDs []uint64
}

func pick[T any](b *babbler, from ...T) T { return from[b.IntN(len(from))] }

func (b *babbler) look(u *e2e.User, outfit *msg.AgentWearablesUpdate) {
	b.ids, b.localIDs = []uuid.UUID{{}, {1}, u.Login.Folder(6), u.Login.Folder(14), u.Login.Folder(46)}, []uint64{0}
	for _, o := range slices.Concat(u.Region().Prims(), u.Region().Avatars()) {
		b.ids, b.localIDs = append(b.ids, o.FullID), append(b.localIDs, uint64(o.ID))
	}
	for _, worn := range outfit.WearableData {
		b.ids = append(b.ids, worn.ItemID)
	}
}

func (b *babbler) fill(v reflect.Value) {
	switch to := v.Addr().Interface().(type) {
	case *uuid.UUID:
		*to = pick(b, b.ids...)
	case *string:
		*to = pick(b, "", "0", "-1", "Home", pick(b, b.ids...).String(), "a\nb|\t'<", strings.Repeat("é", 200))
	case *[]byte:
		*to = make([]byte, pick(b, 0, 1, 4, 12, 16, 17, 24, 36, 60, 250))
		for i := range *to {
			(*to)[i] = byte(pick(b, 0, 0xff, b.Uint32()))
		}
	case *bool:
		*to = b.IntN(2) == 0
	default:
		b.fillOther(v)
	}
}

func (b *babbler) fillOther(v reflect.Value) {
	number := pick(b, 0, 1, b.Uint64N(8), b.Uint64N(64), math.MaxUint64, 1<<31, b.Uint64(), pick(b, b.localIDs...), pick(b, b.localIDs...))
	switch {
	case !v.CanSet():
	case v.CanInt():
		v.SetInt(int64(number))
	case v.CanUint():
		v.SetUint(number)
	case v.CanFloat():
		v.SetFloat(pick(b, 0, 1, -1, 128, 128, 128, b.Float64()*300, 1e-40, math.MaxFloat32, -math.MaxFloat32, math.NaN()))
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				b.fill(field)
			}
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 3, 3).Slice(0, b.IntN(4)))
		fallthrough
	default:
		for i := range v.Len() {
			b.fill(v.Index(i))
		}
	}
}

func (b *babbler) message(id msg.ID) msg.Message {
	m := msg.New(id)
	blocks := reflect.ValueOf(m).Elem()
	b.fill(blocks)
	for _, name := range []string{"AgentID", "SessionID"} { // left for Send to fill in
		if blocks.NumField() > 0 && blocks.Field(0).Kind() == reflect.Struct && blocks.Field(0).FieldByName(name).IsValid() {
			blocks.Field(0).FieldByName(name).SetZero()
		}
	}
	return m
}

// The sender owns the region, so that few messages stop at a check of rights.
func TestNonsenseInEveryMessageBreaksNothing(t *testing.T) {
	t.Parallel()
	rounds, err := strconv.Atoi(os.Getenv("SKERRY_TEST_NONSENSE"))
	if err != nil {
		rounds = 10
	}
	ending := []msg.ID{msg.IDLogoutRequest, msg.IDCloseCircuit, msg.IDUseCircuitCode, msg.IDPacketAck, msg.IDAgentThrottle}
	for round := range uint64(rounds) {
		e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
			b := &babbler{Rand: rand.New(rand.NewPCG(round, 0))}
			g.Join("Bob Birch")
			u := g.Login(g.Admin)
			outfit := e2e.Ask[*msg.AgentWearablesUpdate](u, &msg.AgentWearablesRequest{}, nil)
			for range 5 {
				u.Send(e2e.NewCube(mgl32.Vec3{130, 128, 30}))
				time.Sleep(time.Second)
				b.look(u, outfit)
				for id := range msg.IDs() {
					if !slices.Contains(ending, id) {
						u.Send(b.message(id))
					}
				}
				time.Sleep(time.Second)
				if u.Err() != nil { // it may have kicked itself
					break
				}
			}
			wantCount(t, g, "skerry_region_panics_total", 0)
			wantCount(t, g, "skerry_store_errors_total", 0)
			g.Restart() // all that was stored can be loaded
			g.Login(g.Admin)
		})
	}
}

func TestEveryCapabilityTakesAnEmptyRequest(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	u := g.Login(g.Admin)
	for name, url := range u.Region().Capabilities() {
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
			for _, body := range []string{"", "<llsd><map/></llsd>", "<llsd><array><undef/></array></llsd>"} {
				if name == "EventQueueGet" {
					continue
				}
				if response, err := u.Do(u.Ctx(), method, url, nil, []byte(body)); response.Status == 0 || response.Status >= 500 {
					t.Errorf("%s %s with %q: %v", method, name, body, err)
				}
			}
		}
	}
}
