package projects

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset"
)

type schemaInput struct {
	ID crow.ID `json:"id"`
	crow.Paging
}

// An offer is what a backend has to be queried, whatever the offset.
type offer struct {
	Tools  []crow.OutsideTool `json:"tools,omitempty"`
	Tables []dataset.Table    `json:"tables,omitempty"`
}

func (s server) backendSchema(ctx context.Context, in schemaInput) (crow.Result, error) {
	b, err := s.queryable(ctx, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	o, err := s.offerOf(ctx, b)
	if err != nil {
		return crow.Result{}, err
	}
	heading := fmt.Sprintf("Backend #%d has %s; query_backend takes %s SQL.", b.ID, crow.Count(len(o.Tables), "table", "tables"), b.Type)
	text := strings.Join(crow.Map(o.Tables, dataset.Table.String), "\n")
	if b.Type == mcpBackend {
		l, err := s.withStatus(ctx, b)
		if err != nil {
			return crow.Result{}, err
		}
		heading = fmt.Sprintf("Backend #%d has %s; query_backend takes tool and params.%s%s", b.ID, crow.Count(len(o.Tools), "tool", "tools"),
			crow.FactIf(l.Withheld > 0, fmt.Sprintf(" New or changed, and withheld until the owner has seen them: %d.", l.Withheld)),
			crow.FactIf(l.Status == crow.OutsideFailed, " It failed to start, and list_backends says why."))
		text = strings.Join(crow.Map(o.Tools, describeTool), "\n\n")
	}
	if text == "" {
		return crow.Result{Text: heading, Data: o}, nil
	}
	part, err := excerptOf(text, in.Offset)
	return part.result(heading, o), err
}

func (s server) offerOf(ctx context.Context, b backend) (o offer, err error) {
	if b.Type == mcpBackend {
		s.auditLater(ctx, "backend.read", target(backendKind, b.ID), b.ProjectID)
		if err = s.catchUp(ctx); err == nil {
			o.Tools, err = s.Outside.Tools(ctx, addressOf(b.ID))
		}
		return o, err
	}
	source, err := s.sourceOf(ctx, b)
	if err != nil {
		return o, err
	}
	o.Tables, err = dataset.Schema(ctx, source)
	s.report(b, err)
	return o, err
}

func describeTool(t crow.OutsideTool) string {
	var schema bytes.Buffer
	_ = json.Compact(&schema, t.InputSchema) // it is always JSON
	return crow.OneLine(t.Name+crow.FactIf(t.Description != "", ": "+t.Description)) + "\n  params: " + schema.String()
}
