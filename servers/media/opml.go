package media

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/feed"
	"github.com/crow-mcp/crow/servers/media/library"
)

// maxOPML is the size of the largest OPML file.
const maxOPML = 10 << 20

type opmlInput struct {
	Text string `json:"text,omitempty" max:"1000000"`
}

func (s server) opml(ctx context.Context, in opmlInput) (crow.Result, error) {
	if in.Text != "" {
		return s.importOPML(ctx, crow.ImportRequest{File: strings.NewReader(in.Text)})
	}
	file, err := s.exportOPML(ctx, shown)
	return crow.Result{Text: string(file), Whole: true}, err
}

// exportOPML lists every source, as view has it.
func (s server) exportOPML(ctx context.Context, view func(library.Source) library.Source) ([]byte, error) {
	sources, err := s.library.Sources(ctx)
	if err != nil {
		return nil, err
	}
	return feed.WriteOPML("Crow subscriptions", crow.Map(sources, func(source library.Source) feed.Subscription {
		return feed.Subscription{Title: source.Name, URL: view(source).URL, SiteURL: source.SiteURL, Category: source.Category}
	}))
}

func isOPML(name string, head []byte) bool {
	return filepath.Ext(name) == ".opml" || bytes.Contains(head, []byte("<opml"))
}

type opmlAccount struct {
	Added   int      `json:"added"`
	Known   int      `json:"known"`
	Skipped []string `json:"skipped"`
}

// importOPML adds a file's feeds without fetching them, so that one which is
// down today is not lost. They are due at once.
func (s server) importOPML(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
	data, err := io.ReadAll(io.LimitReader(req.File, maxOPML+1))
	if err != nil {
		return crow.Result{}, fmt.Errorf("read the OPML file: %w", err)
	} else if len(data) > maxOPML {
		return crow.Result{}, crow.Errorf(crow.Invalid, "the OPML file is larger than %d MB", maxOPML>>20)
	}
	listed, err := feed.ReadOPML(data)
	if err != nil {
		return crow.Result{}, err
	}
	sources, account := []library.Source{}, opmlAccount{Skipped: []string{}}
	for _, sub := range listed {
		if u, err := url.Parse(sub.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			account.Skipped = append(account.Skipped, crow.Clip(sub.URL, 100))
		} else {
			sources = append(sources, library.Source{URL: sub.URL, Name: cmp.Or(sub.Title, u.Hostname()), Category: sub.Category, SiteURL: sub.SiteURL})
		}
	}
	if account.Added, err = s.library.AddAll(ctx, sources, req.DryRun); err != nil {
		return crow.Result{}, err
	}
	account.Known = len(sources) - account.Added
	return crow.Result{Text: account.text(req.DryRun), Data: account}, nil
}

func (a opmlAccount) text(dryRun bool) string {
	text := fmt.Sprintf("%s %s; %d already followed.", cmp.Or(crow.FactIf(dryRun, "Would add"), "Added"), crow.Count(a.Added, "source", "sources"), a.Known)
	if len(a.Skipped) > 0 {
		text += fmt.Sprintf(" Skipped %d with no http or https address: %q.", len(a.Skipped), a.Skipped[:min(10, len(a.Skipped))])
	}
	return text + crow.FactIf(a.Added > 0 && !dryRun, " A running Crow fetches them in the background, and media_refresh does so now.")
}
