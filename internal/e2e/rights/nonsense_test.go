package rights_test

import (
	"cmp"
	"hash/crc32"
	"math"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

var (
	nonsenseTexts = []string{
		"", "-1", "a\x00b", "\xff\xfe", "NaN", "1e39", "99999999999999999999", "4294967295", uuid.Nil.String(), ";;,;", "%_\\'", strings.Repeat("é", 1500),
	}
	nonsenseNumbers = []uint64{0, 1, math.MaxUint64, 1 << 31, 1<<31 - 1, 255, 128, 64, 7, 1 << 16, 1 << 63, 3}
	nonsenseFloats  = []float64{0, -1, math.MaxFloat32, -math.MaxFloat32, 1e-40, 256, 1e9, 4096.5}

	// A value is the first group of each.
	inForm   = regexp.MustCompile(`[/=]([^/?&]*)`)
	inXML    = regexp.MustCompile(`<(?:string|integer|int|real|uuid|boolean)>([^<]*)</`)
	inObject = regexp.MustCompile(`":("[^"]*"|[^"{\[,}]+)`)

	memberName = regexp.MustCompile(`<(name|key)>[^<]*`)
)

// A spoiler sends a request once for each of its fields, with nonsense in that one alone. The
// request is otherwise well formed, and so reaches code that arbitrary bytes do not.
type spoiler struct {
	*scene
	round, turn int
}

func next[T any](p *spoiler, from []T) T {
	p.turn++
	return from[p.turn%len(from)]
}

// pause keeps a caller below the limits on rates.
func (p *spoiler) pause() { time.Sleep(250 * time.Millisecond) }

func (p *spoiler) sendMessages(m msg.Message) {
	for field := range len(fieldsOf(reflect.ValueOf(m).Elem())) {
		spoilt := msg.New(m.MessageID())
		verify.OK(p.t, spoilt.Decode(m.Append(nil)))
		if fields := fieldsOf(reflect.ValueOf(spoilt).Elem()); field < len(fields) && p.actor.Err() == nil {
			p.spoil(fields[field])
			p.actor.Send(spoilt)
			p.pause()
		}
	}
}

func fieldsOf(v reflect.Value) (fields []reflect.Value) {
	switch v.Addr().Interface().(type) {
	case *uuid.UUID, *[]byte:
		return []reflect.Value{v}
	}
	switch v.Kind() {
	case reflect.Struct:
		for field, member := range v.Fields() {
			if field.IsExported() && field.Name != "SessionID" {
				fields = append(fields, fieldsOf(member)...)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			fields = append(fields, fieldsOf(v.Index(i))...)
		}
	default:
		fields = append(fields, v)
	}
	return fields
}

func (p *spoiler) spoil(field reflect.Value) {
	switch to := field.Addr().Interface().(type) {
	case *uuid.UUID:
		*to = next(p, []uuid.UUID{{}, {1}, ownerID(p.scene), regionID(p.scene), p.owner.Login.Folder(objectsFolder)})
	case *[]byte:
		text := next(p, nonsenseTexts)
		*to = []byte(text[:min(len(text), 255)])
	case *string:
		text := next(p, nonsenseTexts)
		*to = text[:min(len(text), 253)]
	case *bool:
		*to = !*to
	case *float32, *float64:
		field.SetFloat(next(p, nonsenseFloats))
	default:
		field.Set(reflect.ValueOf(next(p, nonsenseNumbers)).Convert(field.Type()))
	}
}

// variants are a document with one value replaced in each.
func (p *spoiler) variants(document string) (all []string) {
	values, write := inForm, url.QueryEscape
	if strings.HasPrefix(document, "<") {
		values, write = inXML, func(text string) string { return text }
	} else if strings.HasPrefix(document, "{") {
		values, write = inObject, strings.NewReplacer("\x00", `\u0000`, `\`, `\\`).Replace
	}
	for _, at := range values.FindAllStringSubmatchIndex(document, -1) {
		text := write(next(p, nonsenseTexts))
		if names := memberName.FindAllString(document[:at[0]], -1); names != nil { // a map's members come in any order
			text = nonsenseTexts[(int(crc32.ChecksumIEEE([]byte(names[len(names)-1]))>>1)+p.round)%len(nonsenseTexts)]
		}
		if strings.HasPrefix(document[at[2]:at[3]], `"`) {
			text = `"` + text + `"`
		}
		all = append(all, document[:at[2]]+text+document[at[3]:])
	}
	return all
}

func (p *spoiler) sendRequests(method, address string, header http.Header, body []byte) {
	send := func(address, body string) {
		if status, answer := p.exchange(method, address, header, []byte(body)); status >= http.StatusInternalServerError {
			p.t.Errorf("%s: %s %.500q\nis answered %.200q", p.door, address, body, answer)
		}
		p.pause()
	}
	to := verify.Must(url.Parse(address))(p.t)
	for _, spoilt := range p.variants(to.RequestURI()) {
		send("http://"+to.Host+spoilt, string(body))
	}
	if !strings.HasPrefix(header.Get("Content-Type"), "multipart/") {
		for _, spoilt := range p.variants(string(body)) {
			send(address, spoilt)
		}
	}
}

var loggedError = regexp.MustCompile(`level=ERROR.*`)

// It runs alone, so that what is logged is its own. Twelve rounds give each field each text.
func TestNonsenseInOneFieldOfEveryRequestBreaksNothing(t *testing.T) {
	rounds := verify.Must(strconv.Atoi(cmp.Or(os.Getenv("SKERRY_TEST_SPOILS"), "1")))(t)
	for round := range rounds {
		for subject, rows := range chosenRows() {
			t.Run(subject, func(t *testing.T) {
				database := storetest.Address(t)
				e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
					s := newScene(t, g, false)
					for _, r := range rows {
						s.spoilRow(r, round)
					}
					g.Restart() // all that was stored can be loaded
					g.Login(g.Admin)
					g.PassesCheck()
				}, openEverything, func(c *config.Config) { c.Database = database })
			})
		}
	}
}

func (s *scene) spoilRow(r row, round int) {
	if r.may&users == 0 {
		return
	}
	s.door = r.fullDoor()
	for _, u := range s.people { // the last has the most rights
		if r.may&u.role != 0 {
			s.actor = u
		}
	}
	attempt, before, failures := r.ask.prepare(s), len(logged()), s.grid.Grid.Grid.DB.Failures()
	s.spoiler = &spoiler{s, round, round}
	attempt()
	s.spoiler = nil
	s.settle()
	for _, line := range loggedError.FindAllString(logged()[before:], 3) {
		s.t.Errorf("%s: %.1500s", s.door, line)
	}
	if s.grid.Grid.Grid.DB.Failures() > failures {
		s.t.Errorf("%s: the database was sent what it could not take", s.door)
	}
	s.strikeProps()
}
