package sharedmap

import (
	"encoding/binary"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// progressive is a grey JPEG, 8 pixels high, whose scans all say that nothing more is to be seen.
func progressive(width uint16, scans int) string {
	return "\xff\xd8\xff\xc2\x00\x0b\x08\x00\x08" + string(binary.BigEndian.AppendUint16(nil, width)) + "\x01\x01\x11\x00" +
		"\xff\xc4\x00\x14\x10\x01" + strings.Repeat("\x00", 15) + "\xe0" +
		strings.Repeat("\xff\xda\x00\x08\x01\x01\x00\x01\x3f\x00\x00\x00", scans) + "\xff\xd9"
}

func TestAPicturePastALimitIsLeftOut(t *testing.T) {
	small := progressive(8, 1)
	padded := func(size int) string { return small[:2] + strings.Repeat("\xff", size-len(small)) + small[2:] }
	for i, c := range []struct {
		picture string
		kept    bool
	}{
		{progressive(2048, 64), true}, {progressive(2049, 1), false}, {progressive(8, 65), false},
		{padded(2 << 20), true}, {padded(2<<20 + 1), false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, c.picture) }))
		if kept := newInquirer(onLoopback).picture(t.Context(), server.URL) != nil; kept != c.kept {
			t.Errorf("picture %d: kept is %v", i, kept)
		}
		server.Close()
	}
}
