package web_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/skerry-grid/skerry/internal/verify"
)

// A browser is one tab of a headless Chromium, which can reach nothing but loopback.
type browser struct {
	t   *testing.T
	ctx context.Context
}

// openBrowser fails the test for any complaint of the browser's that holds none of the expected words.
func openBrowser(t *testing.T, expected ...string) browser {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE 127.0.0.2"), chromedp.WSURLReadTimeout(2*time.Minute))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, giveUp := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	// The console has scripts' errors, files that are missing, and whatever the page's policy forbade.
	console, read := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range console {
			if err != nil {
				return
			}
			excused := slices.ContainsFunc(append(expected, "/favicon.ico"), func(words string) bool { return strings.Contains(message.URL+message.Text, words) })
			if !excused && (message.Type == chromedp.ConsoleException || message.Type == chromedp.ConsoleError) {
				t.Errorf("the browser complains of %s: %s", message.URL, message.Text)
			}
		}
	}()
	t.Cleanup(func() {
		closeTab()
		quit()
		giveUp()
		<-read
	})
	return browser{t, ctx}
}

func (b browser) resize(width, height int64) {
	b.t.Helper()
	verify.OK(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, height)))
}

func (b browser) open(url string) browser {
	b.t.Helper()
	verify.Must(chromedp.RunResponse(b.ctx, chromedp.Navigate(url)))(b.t)
	return b
}

// fill takes the fields as names and values in turn.
func (b browser) fill(fields ...string) browser {
	b.t.Helper()
	for i := 0; i < len(fields); i += 2 {
		verify.OK(b.t, chromedp.Do(b.ctx, chromedp.SendKeys(chromedp.CSS("[name="+fields[i]+"]"), fields[i+1])))
	}
	return b
}

func (b browser) click(selector string) browser {
	b.t.Helper()
	verify.OK(b.t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector))))
	return b
}

// follow clicks, and waits for the next page.
func (b browser) follow(selector string) browser {
	b.t.Helper()
	verify.Must(chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(selector))))(b.t)
	return b
}

func evaluate[T any](b browser, script string) T {
	b.t.Helper()
	return verify.Must(chromedp.Run(b.ctx, chromedp.Evaluate[T](script)))(b.t)
}

func (b browser) shows(words string) browser {
	b.t.Helper()
	if text := evaluate[string](b, "document.body.innerText"); !strings.Contains(text, words) {
		b.t.Fatalf("the page should show %q:\n%s", words, text)
	}
	return b
}

// picture keeps a screenshot, if SKERRY_SCREENSHOTS names a folder.
func (b browser) picture(name string) {
	b.t.Helper()
	if folder := os.Getenv("SKERRY_SCREENSHOTS"); folder != "" {
		png := verify.Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot()))(b.t)
		verify.OK(b.t, os.WriteFile(filepath.Join(folder, name+".png"), png, 0o644))
	}
}
