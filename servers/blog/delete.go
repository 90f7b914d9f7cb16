package blog

import (
	"context"
	"fmt"

	"github.com/crow-mcp/crow"
)

func (s server) previewDelete(ctx context.Context, in crow.ByID) (string, error) {
	p, err := s.store.Get(ctx, in.ID)
	return fmt.Sprintf("Delete post #%d, %q? %sIt stays in the trash for 30 days.",
		p.ID, p.Title, crow.FactIf(p.Live(), "It leaves the site, and links to it stop working. ")), err
}

func (s server) delete(ctx context.Context, in crow.ByID) (crow.Result, error) {
	change, err := s.store.Delete(ctx, in.ID)
	return crow.Done(in.ID, "Deleted post #%d. It is in the trash.", in.ID).WithChange(change), err
}
