package memory

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// An edition says which crow.md is wanted.
type edition struct {
	Dynamic  bool   `json:"include_dynamic" default:"true"`
	Platform string `json:"platform,omitempty" max:"100"`
	scope
}

// document writes crow.md.
func (s server) document(ctx context.Context, e edition) (string, error) {
	parts := []string{"# crow.md"}
	err := s.DB.Read(ctx, func(q crow.Querier) error {
		sections, err := sectionsFor(ctx, q, e.scope)
		if err != nil {
			return err
		}
		for _, sec := range sections {
			parts = append(parts, sec.markdown())
			if hint := platformHint(e.Platform); hint != "" && sec.Key == "transparency_rules" {
				parts = append(parts, hint)
			}
		}
		if !e.Dynamic {
			return nil
		}
		dynamic, err := s.dynamicPart(ctx, q)
		parts = append(parts, dynamic...)
		return err
	})
	if e.Dynamic {
		for _, briefing := range s.Briefings(ctx) {
			parts = append(parts, "## "+briefing.Text, crow.Stored(briefing.Items, s.Now().Location()))
		}
	}
	return strings.Join(parts, "\n\n") + "\n\nGenerated " + s.Clock(s.Stamp()) + ".\n", err
}

func (sec section) markdown() string {
	return "## " + crow.OneLine(sec.Title) + "\n\n" + sec.text()
}

func platformHint(platform string) string {
	switch strings.ToLower(platform) {
	case "claude", "chatgpt", "gemini", "grok":
		return "In this chat, put each [crow: ...] note in italics, on a line of its own."
	case "cursor", "windsurf", "cline":
		return "In this editor, keep [crow: ...] notes as plain text in the chat, and out of code and files."
	}
	return ""
}

// dynamicPart returns the paragraphs that come from the memories as they are now.
func (s server) dynamicPart(ctx context.Context, q crow.Querier) ([]string, error) {
	if !mayRead(ctx) {
		return nil, nil
	}
	counts, err := countCategories(ctx, q)
	if err != nil || len(counts) == 0 {
		return nil, err
	}
	parts := []string{"## Memories by category", summarize(counts)}
	for _, highlight := range []struct {
		title string
		list  listInput
	}{
		{"Key preferences", listInput{selection: selection{Category: "preference", MinImportance: 8}, SortBy: "importance", Limit: 10}},
		{"Recent important memories", listInput{selection: selection{MinImportance: 8}, Limit: 5}},
	} {
		p, err := listMemories(ctx, q, highlight.list)
		if err != nil {
			return nil, err
		}
		if p.Total > 0 {
			items := crow.Map(p.Items, func(m memory) crow.Item { return m.glimpse(300) })
			parts = append(parts, "## "+highlight.title, crow.Stored(items, s.Now().Location()))
		}
	}
	return parts, nil
}

type getContextInput struct {
	edition
	crow.Paging
}

func (s server) getContext(ctx context.Context, in getContextInput) (crow.Result, error) {
	if in.DeviceID == "" {
		in.DeviceID = s.thisDevice().DeviceID
	}
	text, err := s.document(ctx, in.edition)
	return crow.Result{Text: text, Offset: in.Offset}, err
}

func (s server) contextResource(ctx context.Context) (string, error) {
	return s.document(ctx, edition{Dynamic: true})
}

func (s server) guide(ctx context.Context, args map[string]string) (string, error) {
	return s.document(ctx, edition{Platform: args["platform"], scope: s.thisDevice()})
}

func (s server) sessionStart(ctx context.Context, _ map[string]string) (string, error) {
	sections, err := sectionsFor(ctx, s.DB, s.thisDevice())
	sections = slices.DeleteFunc(sections, func(sec section) bool { return sec.Key != "memory_protocol" && sec.Key != "session_protocol" })
	parts := append([]string{"Start this conversation with Crow."}, crow.Map(sections, section.markdown)...)
	return strings.Join(parts, "\n\n"), err
}

func (s server) serveDocument(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	text, err := s.document(r.Context(), edition{
		Dynamic: query.Get("dynamic") != "false", Platform: query.Get("platform"), scope: s.thisDevice(),
	})
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/markdown; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	_, err = io.WriteString(w, text)
	return err
}
