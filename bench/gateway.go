package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// A gateway is a running `crow serve`, with an MCP session and a signed-in owner.
type gateway struct {
	session
	url, token, sessionID string
	browser               http.Client
}

// serve starts the gateway of a home that has no password yet. The caller stops it.
func serve(h home) (_ *gateway, err error) {
	token, err := output(h.command("token", "create", "bench"))
	if err != nil {
		return nil, err
	}
	log, err := os.Create(filepath.Join(h.dir, "gateway.log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	g := &gateway{token: strings.TrimSpace(token)}
	g.server, g.exchange = h.command("serve", "--port", "0"), g.post
	g.server.Stdout, g.server.Stderr = log, log
	if err := g.server.Start(); err != nil {
		return nil, err
	}
	if err = g.signIn(log.Name()); err == nil {
		err = g.greet()
	}
	if err != nil {
		stop(g.server)
		return nil, err
	}
	return g, nil
}

// signIn follows the one-time link in the gateway's log, and sets a password.
func (g *gateway) signIn(log string) (err error) {
	if g.browser.Jar, err = cookiejar.New(nil); err != nil {
		return err
	}
	link := regexp.MustCompile(`(http://\S+)/dashboard/setup\?token=(\w+)\W`)
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(20 * time.Millisecond) {
		printed, err := os.ReadFile(log)
		if err != nil {
			return err
		}
		if m := link.FindStringSubmatch(string(printed)); m != nil {
			g.url = m[1]
			password := rand.Text()
			_, err := body(g.browser.PostForm(g.url+"/dashboard/setup", url.Values{"token": {m[2]}, "password": {password}, "confirm": {password}}))
			return err
		}
	}
	return fmt.Errorf("the gateway did not start: see %s", log)
}

func (g *gateway) post(message []byte, isRequest bool) (a answer, err error) {
	request, err := http.NewRequest(http.MethodPost, g.url+"/router/mcp", bytes.NewReader(message))
	if err != nil {
		return a, err
	}
	request.Header = http.Header{
		"Authorization": {"Bearer " + g.token}, "Mcp-Session-Id": {g.sessionID},
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := http.DefaultClient.Do(request)
	text, err := body(response, err)
	if err != nil || !isRequest {
		return a, err
	}
	if g.sessionID == "" {
		g.sessionID = response.Header.Get("Mcp-Session-Id")
	}
	if last := strings.LastIndex(text, "\ndata:"); last >= 0 { // a stream of events ends with the answer
		text = text[last+len("\ndata:"):]
	}
	err = json.Unmarshal([]byte(text), &a)
	return a, err
}

// get times a page.
func (g *gateway) get(path string) (string, cost, error) {
	return measure(g.server.Process.Pid, func() (string, error) { return body(g.browser.Get(g.url + path)) })
}

// body reads and closes a response, which must be a success.
func body(response *http.Response, err error) (string, error) {
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return "", fmt.Errorf("%s answered %s", response.Request.URL.Path, response.Status)
	}
	text, err := io.ReadAll(response.Body)
	return string(text), err
}
