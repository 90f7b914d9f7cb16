package surface

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/catalog"
	"github.com/crow-mcp/crow/internal/catalog/shape"
	"github.com/crow-mcp/crow/internal/params"
	"github.com/crow-mcp/crow/internal/stdio"
)

const (
	// othersTool reaches the servers that have no tool of their own.
	othersTool = prefix + Tools

	envelopeStart = `{"type":"object","properties":{"action":{"type":"string","maxLength":200},` +
		`"params":{"type":"object","additionalProperties":true}`
	envelopeEnd    = `},"required":["action"]}`
	envelopeSchema = envelopeStart + envelopeEnd
	othersSchema   = envelopeStart + `,"instance_id":{"type":"string","maxLength":100}` + envelopeEnd
)

// router returns the mode with one tool for each category.
func (s *Set) router() (mode, error) {
	own, err := ownServer(s.discoverTool())
	if err != nil {
		return mode{}, err
	}
	var tools []*mcp.Tool
	categories := map[string]string{} // by the name of a tool, listed or not
	for _, server := range s.cat.Servers() {
		categories[prefix+server.Name] = server.Name
		for _, alias := range server.Aliases {
			categories[prefix+alias] = server.Name
		}
		if server.Category && len(server.Actions) > 0 {
			tools = append(tools, dispatchTool(prefix+server.Name, describe(server), envelopeSchema, effectsOf(server)))
		}
	}
	var more func(context.Context) ([]*mcp.Tool, error)
	if s.narrowed {
		more = s.othersIfAny
	} else {
		tools = append(tools, s.othersDefinition(crow.Changes|crow.Reaches))
	}
	tools = append(tools, toolsOf(own)...)

	call := func(ctx context.Context, req *mcp.CallToolRequest) catalog.Reply {
		name, args := req.Params.Name, req.Params.Arguments
		if category, ok := categories[name]; ok {
			return s.dispatch(ctx, category, args)
		}
		if name == othersTool {
			return s.dispatchOther(ctx, args)
		}
		if a := named(own, name); a != nil {
			return s.call(ctx, a, args)
		}
		if a, err := s.cat.Find(ctx, "", name); err == nil {
			return s.call(ctx, a, args)
		}
		if _, err := s.cat.Server(name); crow.KindOf(err) == crow.Unavailable { // a category that lacks a variable
			return catalog.Failure(err)
		}
		return unknownTool(name, tools, toolsOf(s.cat.Servers()...))
	}
	return mode{tools: tools, servers: s.cat.Servers(), call: call, more: more}, nil
}

// othersDefinition names the actions that are compiled in. Outside ones are left to crow_discover.
func (s *Set) othersDefinition(effects crow.Effect) *mcp.Tool {
	others := &catalog.Server{}
	others.Summary = "Run a tool of an integration, backend or add-on, as server/tool. crow_discover finds them."
	for _, server := range s.others() {
		others.Actions = append(others.Actions, server.Actions...)
	}
	return dispatchTool(othersTool, describe(others), othersSchema, effects)
}

// othersIfAny lists crow_tools for a caller with limits, if it reaches anything.
func (s *Set) othersIfAny(ctx context.Context) ([]*mcp.Tool, error) {
	servers, err := s.allOthers(ctx)
	if effects := effectsOf(servers...); effects != 0 {
		return []*mcp.Tool{s.othersDefinition(effects)}, err
	}
	return nil, err
}

func dispatchTool(name, description, schema string, effects crow.Effect) *mcp.Tool {
	return &mcp.Tool{Name: name, Description: description, InputSchema: json.RawMessage(schema), Annotations: annotations(effects)}
}

// describe names every action of a category, the common ones first and with
// their signatures. Spaces alone part them, as commas would cost a token each.
// If that is too long for clients it gives up the signatures, and then names.
func describe(server *catalog.Server) string {
	if len(server.Actions) == 0 {
		return server.Summary
	}
	var signatures, common, rest []string
	for _, a := range server.Actions {
		if a.Common {
			signatures = append(signatures, strings.ReplaceAll(a.Signature(), " ", ""))
			common = append(common, a.Short)
		} else {
			rest = append(rest, a.Short)
		}
	}
	var text string
	for _, first := range [][]string{signatures, common} {
		if text = server.Summary + " Actions: " + strings.Join(slices.Concat(first, rest), " "); len(text) < maxText {
			return text
		}
	}
	const more = " and more: see crow_discover"
	return text[:strings.LastIndexByte(text[:maxText-len(more)], ' ')+1] + more[1:]
}

// dispatchOther serves crow_tools, whose instance_id says where to run the action.
func (s *Set) dispatchOther(ctx context.Context, envelope []byte) catalog.Reply {
	args, err := params.Parse(envelope, "the input")
	if err != nil {
		return catalog.Failure(err)
	}
	instance, err := args.TakeText("instance_id")
	switch {
	case err != nil:
		return catalog.Failure(err)
	case instance != "":
		// The instances count as one server, since each goes by several names.
		return inTurn(ctx, &stdio.Write{Server: "instances", Reaches: true}, func() catalog.Reply {
			return s.cat.CallInstance(ctx, instance, shape.Object(args))
		})
	}
	a, args, err := s.cat.Open(ctx, Tools, shape.Object(args))
	if crow.KindOf(err) == crow.NotFound {
		err = crow.Errorf(crow.NotFound, "%w\n%s", err, s.sampleOthers(ctx))
	}
	if err != nil {
		return catalog.Failure(err)
	}
	return s.callWith(ctx, a, args)
}
