package contain_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/internal/contain"
)

func TestEachPanicIsCountedAndEachSiteLoggedOnce(t *testing.T) {
	var written bytes.Buffer
	log.SetOutput(&written)
	defer log.SetOutput(os.Stderr)
	before := contain.Panics()
	synctest.Test(t, func(*testing.T) {
		var group contain.Group
		for range 10 {
			contain.Go(func() { panic("in a goroutine") })
			group.Go(func() { panic("in a group") })
			contain.AfterFunc(time.Second, func() { panic("in a timer") })
		}
		group.Wait()
		time.Sleep(2 * time.Second)
	})
	if counted, lines := contain.Panics()-before, strings.Count(written.String(), "\n"); counted != 30 || lines != 3 {
		t.Errorf("%d were counted, and the log has\n%s", counted, &written)
	}
}

func TestALoopOutlivesFailuresAndTellsOfEachTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		var round int
		var turns []error
		contain.Every(ctx, time.Hour, func(context.Context) error {
			switch round++; round {
			case 2, 3:
				panic("in a round")
			case 5, 6:
				return io.EOF
			case 8:
				stop()
			}
			return ctx.Err()
		}, func(err error) { turns = append(turns, err) })
		if want := []error{contain.ErrPanic, nil, io.EOF, nil}; !slices.EqualFunc(turns, want, errors.Is) {
			t.Errorf("got %v, want %v", turns, want)
		}
	})
}
