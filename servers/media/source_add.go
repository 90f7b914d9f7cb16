package media

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/feed"
	"github.com/crow-mcp/crow/servers/media/library"
)

type addSourceInput struct {
	URL      string `json:"url,omitempty" max:"2000"`
	Query    string `json:"query,omitempty" max:"500"`
	Channel  string `json:"youtube_channel,omitempty" max:"500"`
	Name     string `json:"name,omitempty" max:"500"`
	Category string `json:"category,omitempty" max:"200"`
	Interval int    `json:"fetch_interval_min,omitempty" min:"5" max:"1440"`
}

type addedSource struct {
	library.Source
	Added int `json:"added"`
}

func (s server) addSource(ctx context.Context, in addSourceInput) (crow.Result, error) {
	found, err := s.findFeed(ctx, in)
	if err != nil {
		return crow.Result{}, err
	}
	id, added, err := s.library.Subscribe(ctx, library.Source{
		URL: cmp.Or(found.Response.MovedTo, found.Address), Type: string(found.Kind), SiteURL: found.SiteURL,
		Name: cmp.Or(crow.OneLine(in.Name), crow.OneLine(in.Query), found.Title), Category: crow.OneLine(in.Category), Interval: in.Interval,
	}, library.Fetch{Version: versionOf(found.Response), Entries: crow.Map(found.Items, entryOf)})
	if err != nil {
		return crow.Result{}, err
	}
	source, err := s.library.Source(ctx, id)
	item := s.sourceItem(source)
	item.Notes = append(item.Notes, crow.Fact("the site's other feeds", strings.Join(found.Others, " ")))
	result := crow.Textf("Source added (id: %d), with %s.", id, crow.Count(added, "new article", "new articles"))
	result.Items = []crow.Item{item}
	return result.WithData(addedSource{shown(source), added}), err
}

// findFeed fetches the feed that the input names, within [fetchTime] in all.
func (s server) findFeed(ctx context.Context, in addSourceInput) (found feed.Found, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	address, err := s.addressOf(ctx, in)
	if err == nil {
		err = s.library.Unfollowed(ctx, address)
	}
	if err == nil {
		found, err = feed.Find(ctx, s.Web, address, s.Now())
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = crow.Errorf(crow.Unavailable, "the site gave no feed within %s", fetchTime)
	}
	return found, err
}

func (s server) addressOf(ctx context.Context, in addSourceInput) (string, error) {
	switch url, query, channel := crow.OneLine(in.URL), crow.OneLine(in.Query), crow.OneLine(in.Channel); {
	case url != "" && query+channel == "":
		return feed.Address(url), nil
	case query != "" && url+channel == "":
		return feed.NewsURL(query), nil
	case channel != "" && url+query == "":
		return feed.YouTubeURL(ctx, s.Web, channel)
	}
	return "", crow.Errorf(crow.Invalid, "give exactly one of url, query and youtube_channel")
}
