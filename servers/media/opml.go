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
	var sources []library.Source
	account := crow.Account{DryRun: req.DryRun}
	for _, sub := range listed {
		if u, err := url.Parse(sub.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			account.Skip(shown(library.Source{URL: sub.URL}).URL, "not an http or https address")
		} else {
			sources = append(sources, library.Source{URL: sub.URL, Name: cmp.Or(sub.Title, u.Hostname()), Category: sub.Category, SiteURL: sub.SiteURL})
		}
	}
	added, err := s.library.AddAll(ctx, sources, req.DryRun)
	account.Add("feeds", added)
	account.Present("feeds", len(sources)-added)
	if added > 0 && !req.DryRun {
		account.Notes = []string{"A running Crow fetches them in the background, and media_refresh does so now."}
	}
	return account.Result(), err
}
