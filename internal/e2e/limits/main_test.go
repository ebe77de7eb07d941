// Package limits tries the whole server with input that is arbitrary, or just past a limit.
package limits

import (
	"log/slog"
	"os"
	"sync/atomic"
	"testing"
)

// logged counts the server's errors and panics. Bad input must cause none: it gets a refusal.
var logged atomic.Int32

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{
		Level: slog.LevelError,
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if a.Key == slog.MessageKey {
				logged.Add(1)
			}
			return a
		},
	})))
	m.Run()
}
