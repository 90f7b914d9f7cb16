package media

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
)

const braveSearch = "https://api.search.brave.com/res/v1/web/search?"

// A site is a place on the web that may have a feed.
type site struct {
	Title string `json:"title"`
	URL   string `json:"url"`
}

// discover asks Brave Search for a few sites with feeds about a subject.
func (s server) discover(ctx context.Context, subject string) ([]site, error) {
	key := strings.TrimSpace(s.Getenv("BRAVE_API_KEY"))
	if key == "" {
		return nil, errors.New("BRAVE_API_KEY is not set")
	} else if crow.CallerOf(ctx).ReadOnly {
		return nil, errors.New("this token is read-only")
	}
	res, err := s.Web.Get(ctx, crow.WebRequest{
		URL:    braveSearch + url.Values{"q": {subject + " RSS feed"}, "count": {"5"}}.Encode(),
		Header: http.Header{"Accept": {"application/json"}, "X-Subscription-Token": {key}}, Timeout: pageTime,
	})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Web struct {
			Results []site `json:"results"`
		} `json:"web"`
	}
	if res.Status != http.StatusOK || json.Unmarshal(res.Body, &answer) != nil {
		return nil, fmt.Errorf("there is no usable answer from Brave Search (status %d); check BRAVE_API_KEY", res.Status)
	}
	return answer.Web.Results, nil
}
