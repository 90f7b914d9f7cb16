package media

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

type editSourceInput struct {
	ID       crow.ID `json:"id"`
	Name     string  `json:"name,omitempty" max:"500"`
	Category *string `json:"category,omitempty" max:"200"`
	Interval *int    `json:"fetch_interval_min,omitempty" min:"5" max:"1440"`
	Enabled  *bool   `json:"enabled,omitempty"`
}

func (s server) editSource(ctx context.Context, in editSourceInput) (crow.Result, error) {
	if in == (editSourceInput{ID: in.ID}) {
		return crow.Result{}, crow.NothingToChange("name, category, fetch_interval_min and enabled")
	} else if err := crow.NotBlank("name", in.Name); err != nil {
		return crow.Result{}, err
	}
	change := library.Change{Interval: in.Interval, Enabled: in.Enabled}
	if in.Name != "" {
		change.Name = new(crow.OneLine(in.Name))
	}
	if in.Category != nil {
		change.Category = new(crow.OneLine(*in.Category))
	}
	return crow.Done(in.ID, "Source #%d updated.", in.ID), s.library.Edit(ctx, in.ID, change)
}

type removeSourceInput struct {
	ID             crow.ID `json:"id"`
	DeleteArticles bool    `json:"delete_articles,omitempty"`
}

func (s server) previewRemove(ctx context.Context, in removeSourceInput) (string, error) {
	source, err := s.library.Source(ctx, in.ID)
	if err != nil {
		return "", err
	}
	stock, err := s.library.Stock(ctx, in.ID, s.held())
	fate := "Crow keeps its " + crow.Count(stock.All, "article", "articles") + ", until the usual clean-up of old ones."
	if in.DeleteArticles {
		fate = fmt.Sprintf("This deletes %s for good, and keeps %d starred, saved or in a playlist.",
			crow.Count(stock.Expendable, "article", "articles"), stock.All-stock.Expendable)
	}
	return fmt.Sprintf("Remove source #%d, %.60q? %s", in.ID, source.Name, fate), err
}

func (s server) removeSource(ctx context.Context, in removeSourceInput) (crow.Result, error) {
	deleted, kept, err := s.library.Remove(ctx, in.ID, in.DeleteArticles, s.held())
	return crow.Done(in.ID, "Removed source #%d. Deleted %s and kept %d.", in.ID, crow.Count(deleted, "article", "articles"), kept), err
}
