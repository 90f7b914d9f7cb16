package main

import (
	"html"
	"regexp"
	"slices"
	"strings"
)

// startPages are those that no link leads to.
var startPages = []string{
	"/dashboard", "/blog", "/blog/feed.xml", "/blog/feed.atom", "/blog/sitemap.xml", "/blog/podcast.xml", "/blog/songbook", "/health",
	"/blog/discover.json", "/robots.txt",
	"/dashboard/files", // before a search leads to a seeded file, which has no bytes
	"/dashboard/nest/search?q=garden+plan", "/dashboard/memory?query=garden+plan", "/dashboard/nest/activity?client=http:nobody",
}

// crawl visits the start pages, and one of each kind of page that links lead to from there.
// A link is of a new kind if its path or a part of its query is new, numbers apart.
func crawl(visit func(path string) (page string)) []string {
	links := regexp.MustCompile(`<a [^>]*href="(/[^/"#][^"#]*)`)
	numbers, seen := regexp.MustCompile(`[0-9a-f-]{8,}|\d+`), map[string]bool{}
	isNew := func(link string) (found bool) {
		path, query, _ := strings.Cut(numbers.ReplaceAllString(link, "0"), "?")
		for part := range strings.SplitSeq(query, "&") {
			kind := path + "?" + part
			found, seen[kind] = found || !seen[kind], true
		}
		return found
	}
	paths := slices.DeleteFunc(slices.Clone(startPages), func(path string) bool { return !isNew(path) })
	for i := 0; i < len(paths); i++ {
		for _, match := range links.FindAllStringSubmatch(visit(paths[i]), -1) {
			if link := html.UnescapeString(match[1]); isNew(link) {
				paths = append(paths, link)
			}
		}
	}
	return paths
}
