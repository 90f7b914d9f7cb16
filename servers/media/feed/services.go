package feed

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

const (
	newsHost     = "news.google.com"
	youTube      = "https://www.youtube.com"
	youTubeFeeds = "/feeds/videos.xml"
)

// NewsURL returns the feed of a Google News search.
func NewsURL(query string) string {
	return "https://" + newsHost + "/rss/search?q=" + url.QueryEscape(strings.TrimSpace(query)) + "&hl=en-US&gl=US&ceid=US:en"
}

var (
	// channelID finds an id on its own, or in the address of a channel or its feed.
	channelID = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:^|/channel/|[?&]channel_id=)(UC[\w-]{22})(?:$|[/?&#])`)
	})
	// videoOwner finds the channel in the data of a video's page.
	videoOwner = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:externalId|externalChannelId)":"(UC[\w-]{22})"`)
	})
)

func isYouTube(u *url.URL) bool {
	return slices.Contains([]string{"youtube.com", "www.youtube.com", "m.youtube.com", "music.youtube.com", "youtu.be"}, strings.ToLower(u.Hostname()))
}

// YouTubeURL returns the feed of a channel, given its id, its handle, or the URL
// of the channel or one of its videos. A playlist's URL gives the playlist's
// feed. It fetches a page only when the text holds no id. Besides those of
// [crow.Web], the errors are [crow.Invalid] and [crow.NotFound].
func YouTubeURL(ctx context.Context, web crow.Web, channel string) (string, error) {
	channel = strings.TrimSpace(channel)
	if m := channelID().FindStringSubmatch(channel); m != nil {
		return channelFeed(m[1]), nil
	}
	handle := strings.TrimPrefix(channel, "@")
	address := youTube + "/@" + url.PathEscape(handle)
	if strings.Contains(channel, "/") {
		address = Address(channel)
	}
	u, err := url.Parse(address)
	switch {
	case err != nil || !isYouTube(u) || handle == "" || strings.Contains(handle, " "):
		return "", crow.Errorf(crow.Invalid, "%.60q is not a YouTube channel's id, @handle or URL", channel)
	case u.Path == youTubeFeeds:
		return address, nil
	case u.Path == "/playlist" && u.Query().Has("list"):
		return youTube + youTubeFeeds + "?playlist_id=" + url.QueryEscape(u.Query().Get("list")), nil
	}
	// Without the cookie, visitors from Europe get a consent form instead of the page.
	res, err := web.Get(ctx, crow.WebRequest{URL: address, Header: http.Header{"Cookie": {"SOCS=CAI"}}})
	if err != nil {
		return "", err
	}
	if err := statusError(res); err != nil && res.Status != http.StatusNotFound {
		return "", err
	}
	if id := channelOf(res.Body); id != "" {
		return channelFeed(id), nil
	}
	return "", crow.Errorf(crow.NotFound, "found no YouTube channel at %.100q; give its id, which starts with UC", address)
}

func channelFeed(id string) string { return youTube + youTubeFeeds + "?channel_id=" + id }

// channelOf returns the channel that a page belongs to, not one that it recommends.
func channelOf(page []byte) string {
	for tag := range tags(page) {
		if m := channelID().FindStringSubmatch(attr(tag, "href")); m != nil && tag.Data == "link" {
			return m[1]
		}
	}
	if m := videoOwner().FindSubmatch(page); m != nil {
		return string(m[1])
	}
	return ""
}
