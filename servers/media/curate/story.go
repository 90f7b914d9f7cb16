package curate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

// storySpan is the most time between two reports of one story.
const storySpan = 48 * time.Hour

// A Story is one piece of news, as one or more sources tell it.
type Story struct {
	Title   string `json:"title"`
	Summary string `json:"summary"`
	// Reports come newest first. There is at least one.
	Reports []Report `json:"reports"`
}

// A Report is one source's article on a story. The article may be cleaned up since.
type Report struct {
	ArticleID   crow.ID   `json:"article_id"`
	Source      string    `json:"source"`
	Title       string    `json:"title"`
	URL         string    `json:"url"`
	PublishedAt crow.Time `json:"published_at"`
}

// Sources names the story's sources, each once.
func (s Story) Sources() (names []string) {
	for _, r := range s.Reports {
		if !slices.Contains(names, r.Source) {
			names = append(names, r.Source)
		}
	}
	return names
}

// An outlet tells publishers apart: it is a source, or the name that a news search gives.
type outlet struct {
	source crow.ID
	name   string
}

// An account is an article, prepared for comparing.
type account struct {
	Report
	summary string
	at      crow.Time
	outlet  outlet
	// headline holds the terms of the title, specifics its names and numbers, and lead those of the summary too.
	headline, specifics, lead terms
}

func accountOf(a library.Article) *account {
	acc := &account{Report: Report{a.ID, a.SourceName, a.Title, a.URL, a.PublishedAt}, at: a.Time(), summary: crow.Clip(crow.OneLine(a.Summary), 300)}
	acc.outlet = outlet{a.SourceID, a.SourceName}
	if i := strings.LastIndex(a.Title, " - "); i > 0 && strings.HasPrefix(a.URL, "https://news.google.com/") {
		acc.Title, acc.Source, acc.summary = a.Title[:i], a.Title[i+len(" - "):], "" // its summary only repeats headlines
		acc.outlet = outlet{name: acc.Source}
	}
	acc.headline, acc.specifics, acc.lead = termsOf(acc.Title), specificsOf(acc.Title), termsOf(acc.Title+" "+acc.summary)
	return acc
}

// sameStory errs towards no: a story told twice costs less than one that is hidden.
func sameStory(a, b *account) bool {
	if a.outlet == b.outlet || max(a.at, b.at) > min(a.at, b.at).Add(storySpan) {
		return false
	}
	shared := a.headline.shared(b.headline)
	switch {
	case shared > 0 && a.URL != "" && a.URL == b.URL:
		return true
	case shared < 2, !b.lead.covers(a.specifics) && !a.lead.covers(b.specifics): // each is about a place, person or number of its own
		return false
	}
	return shared >= 3 && a.headline.likeness(b.headline) >= 0.5 ||
		a.summary != "" && b.summary != "" && a.lead.shared(b.lead) >= 6 && a.lead.likeness(b.lead) >= 0.4
}

// storiesOf groups articles, which come newest first. Among the stories of the
// latest day, those with the most sources lead. The rest follow by time.
func storiesOf(articles []library.Article) []Story {
	var groups [][]*account
	for _, article := range articles {
		a := accountOf(article)
		i := slices.IndexFunc(groups, func(group []*account) bool {
			return slices.ContainsFunc(group, func(b *account) bool { return sameStory(a, b) }) &&
				!slices.ContainsFunc(group, func(b *account) bool { return a.outlet == b.outlet })
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], a)
	}
	weight := func(group []*account) int {
		if group[0].at < articles[0].Time().Add(-24*time.Hour) {
			return 1
		}
		return len(group)
	}
	slices.SortStableFunc(groups, func(a, b []*account) int { return cmp.Compare(weight(b), weight(a)) })
	return crow.Map(groups, func(group []*account) Story {
		return Story{
			Title:   group[0].Title,
			Summary: cmp.Or(crow.Map(group, func(a *account) string { return a.summary })...),
			Reports: crow.Map(group, func(a *account) Report { return a.Report }),
		}
	})
}
