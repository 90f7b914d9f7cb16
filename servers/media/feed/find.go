package feed

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// maxLinks is how many of the feeds that a page names are tried.
const maxLinks = 5

// A Found is a feed that [Find] has fetched.
type Found struct {
	Feed
	// Address is the one to subscribe to: that which was asked for, before any redirects.
	Address string
	// Response is the answer that the feed was read from.
	Response crow.WebResponse
	// Others are further feeds that the page names, such as one of comments.
	Others []string
}

// Find fetches the feed at an address or, given a site's page, the first that
// works of those it names and those at well-known paths. The address may lack
// its scheme, or be a YouTube channel's. Besides those of [crow.Web] and
// [Parse], the error is [crow.NotFound] for a page with no feed.
func Find(ctx context.Context, web crow.Web, address string, now time.Time) (Found, error) {
	address = Address(address)
	if u, err := url.Parse(address); err == nil && isYouTube(u) {
		if address, err = YouTubeURL(ctx, web, address); err != nil {
			return Found{}, err
		}
	}
	page, err := fetch(ctx, web, address, now)
	if crow.KindOf(err) != crow.Invalid || !isPage(page.Response) {
		return page, err
	}
	named := Links(page.Response)
	for _, candidate := range slices.Concat(named, wellKnown(page.Response.URL)) {
		found, failure := fetch(ctx, web, candidate, now)
		switch {
		case failure == nil:
			found.Others = slices.DeleteFunc(named, func(link string) bool { return link == candidate })
			return found, nil
		case ctx.Err() != nil:
			return Found{}, failure
		case len(named) > 0 && candidate == named[0]:
			err = crow.Errorf(crow.KindOf(failure), "the page names the feed %.100q, but %w", candidate, failure)
		}
	}
	if len(named) > 0 {
		return Found{}, err
	}
	return Found{}, crow.Errorf(crow.NotFound, "%w, and the site has none in the usual places", err)
}

// Address returns a URL for what a person typed or copied, such as example.org or feed://example.org/rss.
func Address(typed string) string {
	address := strings.TrimSpace(typed)
	for _, scheme := range []string{"feed:", "itpc:", "pcast:", "podcast:"} {
		address = strings.TrimPrefix(address, scheme)
	}
	if before, _, _ := strings.Cut(address, "?"); address != "" && !strings.Contains(before, "://") {
		return "https://" + strings.TrimPrefix(address, "//")
	}
	return address
}

func fetch(ctx context.Context, web crow.Web, address string, now time.Time) (found Found, err error) {
	found.Address = address
	if found.Response, err = web.Get(ctx, Request(address)); err == nil {
		found.Feed, err = Parse(found.Response, now)
	}
	return found, err
}

func isPage(res crow.WebResponse) bool {
	for tag := range tags(res.Body) {
		return !slices.Contains([]string{"rss", "feed", "rdf:rdf", "opml"}, tag.Data)
	}
	return false
}

// Links returns the first few feeds that a page names in its link tags.
func Links(page crow.WebResponse) (links []string) {
	base, err := url.Parse(page.URL)
	if err != nil {
		return nil
	}
	for tag := range tags(page.Body) {
		link := absolute(base, attr(tag, "href"))
		switch {
		case link == "":
		case tag.Data == "base":
			if moved, err := url.Parse(link); err == nil {
				base = moved
			}
		case tag.Data == "link" && namesFeed(attr(tag, "type"), link) && !slices.Contains(links, link) && len(links) < maxLinks:
			links = append(links, link)
		}
	}
	return links
}

func namesFeed(mediaType, link string) bool {
	switch mediaType, _, _ = strings.Cut(strings.ToLower(mediaType), ";"); mediaType {
	case "application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json":
		return true
	case "application/json": // as JSON Feed 1.0 had it, and as WordPress names its API
		return strings.Contains(link, "feed")
	}
	return false
}

// wellKnown returns where site generators put a feed: beside the page, then at the site's root.
func wellKnown(page string) (links []string) {
	u, err := url.Parse(page)
	if err != nil {
		return nil
	}
	folder := u.EscapedPath()
	if last := folder[strings.LastIndex(folder, "/")+1:]; strings.Contains(last, ".") {
		folder = strings.TrimSuffix(folder, last)
	}
	for _, folder := range slices.Compact([]string{strings.TrimRight(folder, "/"), ""}) {
		for name := range strings.FieldsSeq("feed feed.xml rss.xml atom.xml index.xml rss index.rss feed.atom feed.json") {
			links = append(links, (&url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}).String()+folder+"/"+name)
		}
	}
	return links
}
