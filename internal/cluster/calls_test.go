package cluster

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"testing"
)

func TestLargeMessages(t *testing.T) {
	if os.Getenv("SKERRY_TEST_LARGE") == "" {
		t.Skip("SKERRY_TEST_LARGE is not set")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(10)) // gob leaves several times a message as garbage
	const limit, framing = 256 << 20, 12
	for size, want := range map[int]error{limit: nil, limit + 1: errTooLarge} {
		var message bytes.Buffer
		if err := gob.NewEncoder(&message).Encode(make([]byte, size-framing)); err != nil || message.Len() != size {
			t.Fatal(message.Len(), err)
		}
		if _, err := decode[[]byte](io.NopCloser(&message)); !errors.Is(err, want) {
			t.Errorf("%d bytes: %v, want %v", size, err, want)
		}
	}
}
