package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/crow-mcp/crow/e2e/harness"
)

// Hostile is text that leaves a mark on any page that takes it for markup.
const Hostile = `"'></textarea></title><b data-hostile>{{7*7}}</b>`

// The widths and colour schemes in which a page is seen.
const (
	desktop, phone = 1280, 390
	light, dark    = "light", "dark"
)

var axeScript = sync.OnceValues(func() ([]byte, error) { return os.ReadFile("clients/node_modules/axe-core/axe.min.js") })

// audited holds the shapes of the pages that axe-core has seen, in any test.
var audited sync.Map

// watch notes the faults that the browser reports. Those of the content
// security policy come as log entries.
func (b *Browser) watch(event any) {
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.fault("uncaught: %v", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
	case *runtime.EventConsoleAPICalled:
		for _, arg := range e.Args {
			if e.Type == "error" {
				b.fault("console error: %s %s", arg.Value, arg.Description)
			}
		}
	case *log.EventEntryAdded:
		// A page may rightly answer 4xx, which Chromium logs. Responses are judged below.
		if e.Entry.Level == "error" && !strings.Contains(e.Entry.Text, "responded with a status of") {
			b.fault("%s error: %s (%s)", e.Entry.Source, e.Entry.Text, e.Entry.URL)
		}
	case *network.EventResponseReceived:
		if status := e.Response.Status; status >= http.StatusInternalServerError || status >= http.StatusBadRequest && e.Type != "Document" {
			b.fault("%s answered %d", e.Response.URL, status)
		}
	case *network.EventRequestWillBeSent:
		if u, err := url.Parse(e.Request.URL); err == nil && u.Host != "" && u.Hostname() != "127.0.0.1" {
			b.fault("a request to another host: %s", u)
		}
	}
}

func (b *Browser) fault(format string, args ...any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.faults = append(b.faults, fmt.Sprintf(format, args...))
}

func (b *Browser) report() {
	b.t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, fault := range b.faults {
		b.t.Error(fault)
	}
	b.faults = nil
}

// check fails the test for each fault of the page that is shown. axe-core is
// slow, so it is spared a page whose every kind of element it has seen there.
func (b *Browser) check() {
	b.t.Helper()
	faults := script[[]string](b, "injected")
	b.view(phone, dark)
	faults = append(faults, script[[]string](b, "overflow")...)
	audit := !b.noScript && isNewShape(script[string](b, "shape"))
	if audit {
		axe, err := axeScript()
		harness.Must(b.t, err)
		Eval[bool](b, string(axe)+"\n;true")
		faults = append(faults, script[[]string](b, "audit", dark)...)
	}
	b.view(desktop, light)
	if audit {
		faults = append(faults, script[[]string](b, "audit", light)...)
	}
	for _, fault := range faults {
		b.fault("%s: %s", b.Path(), fault)
	}
	b.report()
}

func isNewShape(shape string) bool {
	_, seen := audited.LoadOrStore(shape, true)
	return !seen
}

func (b *Browser) view(width int64, scheme string) {
	b.t.Helper()
	run(b, chromedp.EmulateViewport(width, 860))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	harness.Must(b.t, err)
}

// Screenshot saves the whole page as NAME-WIDTH-SCHEME.png, at both widths and
// in both schemes, if CROW_SCREENSHOTS names a folder.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	folder := os.Getenv("CROW_SCREENSHOTS")
	if folder == "" {
		return
	}
	harness.Must(b.t, os.MkdirAll(folder, 0o755))
	for _, width := range []int64{phone, desktop} {
		for _, scheme := range []string{dark, light} {
			b.view(width, scheme)
			file := filepath.Join(folder, fmt.Sprintf("%s-%d-%s.png", name, width, scheme))
			harness.Must(b.t, os.WriteFile(file, run(b, chromedp.FullScreenshot(100)), 0o644))
		}
	}
}
