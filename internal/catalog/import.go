package catalog

import (
	"context"
	"slices"

	"github.com/crow-mcp/crow"
)

// Importers returns the importers of every server, in the order in which they
// are asked. Each runs by the path that a call takes, and is recorded as one.
func (c *Catalog) Importers() []crow.Importer {
	var first, last []crow.Importer
	for _, s := range c.servers {
		for _, importer := range s.Importers {
			importer.Import = c.watched(s, importer.Import)
			if importer.Last {
				last = append(last, importer)
			} else {
				first = append(first, importer)
			}
		}
	}
	return slices.Concat(first, last)
}

type importFunc = func(context.Context, crow.ImportRequest) (crow.Result, error)

func (c *Catalog) watched(s *Server, run importFunc) importFunc {
	return func(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
		a := &Action{Tool: crow.Tool{Name: "import", Effect: crow.Adds}, Server: s, Short: "import"}
		reply := c.run(ctx, a, func(ctx context.Context) (crow.Result, *Question, error) {
			result, err := run(ctx, req)
			result.Whole = true
			return result, nil, err
		})
		return crow.Result{Text: reply.Text, Data: reply.Data, Act: reply.Act, Whole: true}, reply.Err
	}
}
