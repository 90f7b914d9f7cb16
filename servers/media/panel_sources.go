package media

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

const sourcesPath = panelPath + "/sources"

// A sourcesPage is what sources.html shows.
type sourcesPage struct {
	Sources    crow.Page[library.Source]
	Categories []string
}

// sourcesView lists the failing sources first.
func (s server) sourcesView(v crow.Visit) error {
	all, err := s.library.Sources(v.Context())
	if err != nil {
		return err
	}
	slices.SortStableFunc(all, func(a, b library.Source) int { return cmp.Compare(min(b.Failures, 1), min(a.Failures, 1)) })
	return v.Render("Sources", "sources.html", sourcesPage{crow.PageOf(crow.Map(all, shown), v.Offset()), categoriesOf(all)})
}

func categoriesOf(sources []library.Source) []string {
	names := crow.Map(sources, func(source library.Source) string { return source.Category })
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func (s server) sourceView(v crow.Visit) error {
	source, err := s.library.Source(v.Context(), v.ID("id"))
	if err != nil {
		return err
	}
	return v.Render(source.Name, "source.html", shown(source))
}

// A choice is one option of a field.
type choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

func sourceKinds() []choice {
	return []choice{{"url", "A site, feed or podcast"}, {"youtube_channel", "A YouTube channel"}, {"query", "A news search"}}
}

// addSourceView takes one field for the tool's three, with a choice of what it holds.
func addSourceView(v crow.Visit) error {
	kind := v.Get("kind")
	if kind != "query" && kind != "youtube_channel" {
		kind = "url"
	}
	added, err := crow.Fetch[addedSource](v, "media_add_source", crow.Args{kind: v.Get("address"), "category": v.Get("category")})
	if err != nil {
		return err
	}
	return v.Redirect(fmt.Sprintf("%s?source=%d", panelPath, added.ID),
		crow.Textf("Following %s, with %s.", added.Name, crow.Count(added.Added, "new article", "new articles")))
}

func editSourceView(v crow.Visit) error {
	_, err := v.Call("media_edit_source", v.Args("media_edit_source"), crow.Args{"category": v.Get("category")})
	if err != nil {
		return err
	}
	return v.Redirect(sourcesPath, crow.Textf("Source saved."))
}

func refreshView(v crow.Visit) error {
	result, err := v.Call("media_refresh", v.Args("media_refresh"))
	if err != nil {
		return err
	}
	return v.Redirect("", crow.Result{Text: result.Text})
}

func (s server) exportView(v crow.Visit) error {
	file, err := s.exportOPML(v.Context(), func(source library.Source) library.Source { return source })
	if err != nil {
		return err
	}
	return v.Download("crow-subscriptions.opml", "text/x-opml; charset=utf-8", bytes.NewReader(file))
}

func (s server) importView(v crow.Visit) error {
	_, file, err := v.Upload("file")
	if err != nil {
		return err
	}
	result, err := s.importOPML(v.Context(), crow.ImportRequest{File: file})
	if err != nil {
		return err
	}
	return v.Redirect(sourcesPath, crow.Result{Text: crow.OneLine(result.Text)}) // a notice has one line
}
