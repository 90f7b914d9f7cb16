package consulting

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/crow-mcp/crow"
)

type prospectusInput struct {
	key
	Markdown string `json:"markdown" min:"200" max:"200000" also:"content"`
}

// A receipt says where a prospectus went.
type receipt struct {
	TeaID        string  `json:"tea_id"`
	Name         string  `json:"name"`
	MarkdownPath string  `json:"md_path"`
	PDFPath      string  `json:"expected_pdf_path"`
	Bytes        int     `json:"bytes"`
	Change       crow.ID `json:"change,omitempty"`
}

func (s server) folder() folder {
	return folder(filepath.Join(s.DataDir, prospectusFolder))
}

func (s server) writeProspectus(ctx context.Context, in prospectusInput) (crow.Result, error) {
	p, err := in.find(ctx, s.DB)
	if err != nil {
		return crow.Result{}, err
	}
	dir := s.folder()
	draft, err := dir.draft(in.Markdown)
	if err != nil {
		return crow.Result{}, err
	}
	defer os.Remove(draft)

	var file string
	change, err := s.Journal.Change(ctx, fmt.Sprintf("Saved a prospectus for prospect #%d", p.ID), func(tx crow.Edit) (err error) {
		if p, err = in.find(ctx, tx); err != nil {
			return err
		}
		// Writes take turns in all processes, so no other can pick the same name.
		stem := slug(p.TeaID, "id") + "-" + slug(p.Name, "prospect") + "-" + s.Now().Format(time.DateOnly)
		if file, err = dir.publish(draft, stem, in.Markdown); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			UPDATE prospects SET last_pipeline_action = 'prospectus_generated', last_action_at = ?, prospectus_file = ?, updated_at = ?
			WHERE id = ?`, s.Stamp(), file, s.stampAfter(p), p.ID)
		return err
	})
	if err != nil {
		return crow.Result{}, err
	}
	markdown, pdf := dir.paths(file)
	result, err := crow.JSON(receipt{p.TeaID, p.Name, markdown, pdf, len(in.Markdown), change})
	result.Act.Change = change
	return result, err
}

func (s server) readProspectus(p prospect) (crow.Result, error) {
	if p.ProspectusFile == "" {
		return crow.Result{}, crow.Errorf(crow.NotFound, "prospect %q has no prospectus yet; consulting_write_prospectus saves one", p.TeaID)
	}
	path, _ := s.folder().paths(p.ProspectusFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return crow.Result{}, crow.Errorf(crow.Unavailable, "cannot read the prospectus: %w", err)
	}
	item := p.item()
	item.Time, item.Body = p.LastActionAt, string(text)
	return crow.Result{Text: "The latest prospectus.", Items: []crow.Item{item}, Whole: true}, nil
}
