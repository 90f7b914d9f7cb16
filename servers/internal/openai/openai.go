// Package openai calls a service that speaks OpenAI's HTTP API, at an address
// that the owner has set.
//
//	service, err := openai.Configured(env, "CROW_IMAGE") // CROW_IMAGE_URL, _MODEL and _KEY
//	image, err := service.Image(ctx, openai.ImageRequest{Prompt: "A rookery at dusk"})
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	timeout   = 3 * time.Minute
	maxAnswer = 48 << 20
)

// A Service is one model at one address. Its errors are [crow.Invalid] if it
// blames the request and otherwise [crow.Unavailable], and never hold its key.
type Service struct {
	Model string

	base     *url.URL
	key      string
	settings string // what the names of its settings start with
	web      crow.Web
}

// Configured reads the settings PREFIX_URL, PREFIX_MODEL and, which may be unset,
// PREFIX_KEY. The [crow.Unavailable] error names the one that is missing or wrong.
func Configured(env *crow.Env, prefix string) (*Service, error) {
	get := func(name string) string { return strings.TrimSpace(env.Getenv(prefix + name)) }
	if get("_URL") == "" {
		return nil, crow.Errorf(crow.Unavailable, "no service is set up for this: in Crow's .env, set %[1]s_URL to an OpenAI-compatible "+
			"address such as https://api.openai.com/v1, %[1]s_MODEL to a model there and, if it needs one, %[1]s_KEY", prefix)
	}
	base, err := url.Parse(get("_URL"))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, crow.Errorf(crow.Unavailable, "%s_URL is not an address such as https://api.openai.com/v1", prefix)
	}
	if get("_MODEL") == "" {
		return nil, crow.Errorf(crow.Unavailable, "set %s_MODEL to the name of a model at %s", prefix, base.Host)
	}
	base.Path = cmp.Or(strings.TrimRight(base.Path, "/"), "/v1")
	return &Service{Model: get("_MODEL"), base: base, key: get("_KEY"), settings: prefix, web: env.Web}, nil
}

// Post sends body as JSON to a path such as "/audio/speech", and returns the
// answer's bytes. The owner's address may end in that path already.
func (s *Service) Post(ctx context.Context, path string, body any) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, fmt.Errorf("encode the request for %s: %w", path, err)
	}
	to := *s.base
	to.Path = strings.TrimSuffix(to.Path, path) + path
	return s.send(ctx, http.MethodPost, &to, encoded)
}

func (s *Service) send(ctx context.Context, method string, to *url.URL, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer in %v", timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, to.String(), bytes.NewReader(body))
	if err != nil {
		return nil, s.unreachable(err)
	}
	request.Header.Set("Content-Type", "application/json")
	if s.key != "" {
		request.Header.Set("Authorization", "Bearer "+s.key)
	}
	// A redirect would lead where the owner has not said that Crow may go.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, s.unreachable(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	switch {
	case err != nil:
		return nil, s.unreachable(err)
	case len(answer) > maxAnswer:
		return nil, s.faultf("answered with more than %d MiB", maxAnswer>>20)
	case response.StatusCode != http.StatusOK:
		return nil, s.refusal(response, answer)
	}
	return answer, nil
}

func (s *Service) unreachable(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // the address may hold a secret
	}
	return s.faultf("cannot be reached (%v)", err)
}

func (s *Service) refusal(response *http.Response, body []byte) error {
	var answer struct{ Error struct{ Message string } }
	_ = json.Unmarshal(body, &answer) // if it has another form, it is shown as it is
	message := cmp.Or(answer.Error.Message, strings.TrimSpace(string(body)))
	password, _ := s.base.User.Password()
	for _, secret := range []string{s.key, password, s.base.RawQuery} {
		if secret != "" {
			message = strings.ReplaceAll(message, secret, "…")
		}
	}
	switch response.StatusCode {
	case http.StatusUnauthorized: // the message may quote part of the key
		return crow.Errorf(crow.Unavailable, "%s does not accept the key in %s_KEY", s.base.Host, s.settings)
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return crow.Errorf(crow.Invalid, "%s refused the request: %.300q", s.base.Host, message)
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return crow.Errorf(crow.Unavailable, "%s cannot do this now, so try again later: %.300q", s.base.Host, message)
	}
	return s.faultf("answered %s: %.300q", response.Status, message)
}

func (s *Service) faultf(format string, args ...any) error {
	return crow.Errorf(crow.Unavailable, "%s %s: check that service, %[3]s_URL and %[3]s_MODEL", s.base.Host, fmt.Sprintf(format, args...), s.settings)
}
