package media

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/feed"
	"github.com/crow-mcp/crow/servers/media/library"
)

const (
	// fetchTime is how long one feed may take.
	fetchTime = 20 * time.Second
	// longestWait bounds a Retry-After, so that a wrong one cannot end a subscription.
	longestWait = 48 * time.Hour
	// An item with wholeText characters is taken for the whole article, not a teaser.
	wholeText = 1500
)

// fetch asks for one source's feed, if it has changed. Whatever goes wrong is the Failure.
func (s server) fetch(ctx context.Context, target library.Target) (f library.Fetch) {
	defer func() { // It runs in a goroutine of its own, where a parser's panic would end Crow at every start.
		if fault := recover(); fault != nil {
			s.Log.ErrorContext(ctx, "reading a feed panicked", "source", target.ID, "panic", fault)
			f = library.Fetch{SourceID: target.ID, Failure: "Crow failed to read the feed; its log has the details"}
		}
	}()
	request := feed.Request(target.URL)
	request.Timeout = fetchTime
	for name, value := range map[string]string{"If-None-Match": target.ETag, "If-Modified-Since": target.LastModified} {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	res, err := s.Web.Get(ctx, request)
	if err != nil {
		return library.Fetch{SourceID: target.ID, Failure: err.Error()}
	}
	f = library.Fetch{SourceID: target.ID, MovedTo: res.MovedTo, Version: versionOf(res)}
	switch {
	case res.Status == http.StatusNotModified:
		f.Version.ETag, f.Version.LastModified = cmp.Or(f.Version.ETag, target.ETag), cmp.Or(f.Version.LastModified, target.LastModified)
		f.Version.Digest = target.Digest
	case res.Status != http.StatusOK || f.Version.Digest != target.Digest:
		read, err := feed.Parse(res, s.Now())
		if err != nil {
			f.Failure, f.RetryAt = crow.Clip(err.Error(), 300), retryAt(res.Header.Get("Retry-After"), s.Stamp())
		}
		f.Type, f.SiteURL, f.Entries = string(read.Kind), read.SiteURL, crow.Map(read.Items, entryOf)
	}
	return f
}

func versionOf(res crow.WebResponse) library.Version {
	return library.Version{
		ETag: res.Header.Get("ETag"), LastModified: res.Header.Get("Last-Modified"), Digest: strconv.FormatUint(xxhash.Sum64(res.Body), 16),
	}
}

// retryAt reads a Retry-After header, in seconds or as a date. It returns zero for anything else.
func retryAt(header string, now crow.Time) crow.Time {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return now.Add(min(time.Duration(seconds)*time.Second, longestWait))
	}
	date, _ := http.ParseTime(header) // zero if it is none
	return min(crow.TimeOf(date), now.Add(longestWait))
}

func entryOf(item feed.Item) library.Entry {
	return library.Entry{GUID: item.ID, Article: library.Article{
		URL: item.URL, Title: item.Title, Author: item.Author, Topics: crow.JoinTags(item.Categories...), PublishedAt: crow.TimeOf(item.Published),
		Summary: item.Summary, Text: item.Text, HTML: item.HTML, FullText: utf8.RuneCountInString(item.Text) >= wholeText,
		AudioURL: item.Enclosure.URL, Duration: int(item.Enclosure.Duration.Seconds()),
	}}
}
