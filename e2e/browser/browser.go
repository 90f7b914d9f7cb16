// Package browser drives headless Chromium through the Nest, as its owner would.
//
//	b := browser.Open(t, harness.NewHome(t)) // serves, sets the password, and is signed in
//	b.Go("/dashboard/memory")
//	b.Fill("Search", "bees")
//	b.Press("Search")
//	b.Row("Bees swarm").Press("Delete")
//	b.Expect("in the trash")
//
// Every page that loads fails the test if it logs an error, breaks its content
// security policy, asks another host for anything, is wider than a phone, has a
// serious axe-core finding in light or dark, or takes [Hostile] text for markup.
//
// If CROW_SCREENSHOTS names a folder, [Browser.Screenshot] saves pictures there.
package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/crow-mcp/crow/e2e/harness"
)

// Password is the one that [Open] sets.
const Password = "a tin box of shiny things"

//go:embed page.js
var pageScript string

// A Browser is one Chromium with one tab, and the gateway that it visits.
type Browser struct {
	Scope
	Gateway *harness.Gateway
	// Status is the HTTP status of the page that is shown.
	Status int

	t        testing.TB
	ctx      context.Context
	noScript bool

	mu     sync.Mutex
	faults []string
}

// Open starts `crow serve`, follows its one-time link and sets [Password].
func Open(t testing.TB, home *harness.Home) *Browser {
	t.Helper()
	b := New(t, home.Serve())
	b.Go(b.SetupLink())
	b.SetPassword()
	return b
}

// New starts a browser that is not signed in.
func New(t testing.TB, gateway *harness.Gateway) *Browser {
	t.Helper()
	program, err := exec.LookPath("chromium")
	harness.Must(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.StartTimeout(harness.Patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it does not start as root otherwise
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)

	b := &Browser{Gateway: gateway, t: t, ctx: ctx}
	b.Scope = Scope{b: b}
	harness.Must(t, chromedp.Listen(ctx, b.watch))
	t.Cleanup(b.report)
	b.view(desktop, light)
	return b
}

// SetupLink returns the one-time link that the gateway printed.
func (b *Browser) SetupLink() string {
	b.t.Helper()
	const link = "/dashboard/setup"
	harness.Await(b.t, "the one-time link", func() bool { return strings.Contains(b.Gateway.Log(), link) })
	return harness.Match(b.t, b.Gateway.Log(), `http://\S+`+link+`\S*`)
}

// SetPassword types [Password] into each password field of the page, and sends the form.
func (b *Browser) SetPassword() {
	b.t.Helper()
	for _, label := range script[[]string](b, "passwordLabels") {
		b.Fill(label, Password)
	}
	b.Enter()
}

// Go loads a path of the gateway, or a whole URL.
func (b *Browser) Go(path string) {
	b.t.Helper()
	if strings.HasPrefix(path, "/") {
		path = b.Gateway.URL + path
	}
	b.load(chromedp.Navigate(path))
}

// Fetch gets a path of the gateway as the signed-in owner, without showing it.
// It is the way to a download.
func (b *Browser) Fetch(path string) harness.Response {
	b.t.Helper()
	return b.Gateway.Do(http.MethodGet, path, "", map[string]string{"Cookie": b.Cookies()})
}

// Cookies returns the Cookie header that the browser sends to the Nest.
func (b *Browser) Cookies() string {
	b.t.Helper()
	jar, err := chromedp.Call(b.ctx, network.GetCookies, network.GetCookiesParams{URLs: []string{b.Gateway.URL + "/dashboard/"}})
	harness.Must(b.t, err)
	var cookies []string
	for _, cookie := range jar.Cookies {
		cookies = append(cookies, cookie.Name+"="+cookie.Value)
	}
	return strings.Join(cookies, "; ")
}

// Path returns the path and query of the page that is shown.
func (b *Browser) Path() string {
	b.t.Helper()
	return strings.TrimPrefix(Eval[string](b, "location.href"), b.Gateway.URL)
}

// WithoutJavaScript switches scripts off for the pages that load from now on.
// axe-core cannot run on those.
func (b *Browser) WithoutJavaScript() {
	b.t.Helper()
	b.noScript = true
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	harness.Must(b.t, err)
}

// Eval returns the value of a JavaScript expression, or of its promise.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return run(b, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// script calls a function of page.js.
func script[T any](b *Browser, function string, args ...any) T {
	b.t.Helper()
	encoded, err := json.Marshal(append([]any{}, args...))
	harness.Must(b.t, err)
	return Eval[T](b, fmt.Sprintf("%s\ncrowTest.%s(...%s)", pageScript, function, encoded))
}

func run[T any](b *Browser, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	harness.Must(b.t, err)
	return value
}

// load does a step that leads to another page, and checks that page.
func (b *Browser) load(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, harness.Patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, step)
	if err != nil || response == nil {
		b.t.Fatalf("no page loaded: %v", err)
	}
	b.Status = int(response.Status)
	b.check()
}
