package storage

import (
	"cmp"
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/extract"
)

// pageLength leaves room in the budget for what is said around a page.
const pageLength = crow.Budget - 1500

type readInput struct {
	Key  string `json:"s3_key,omitempty" max:"500"`
	Name string `json:"file_name,omitempty" max:"500"`
	crow.Paging
}

// A textPage is a part of a file's text. Its numbers count characters.
type textPage struct {
	Text   string `json:"text"`
	Length int    `json:"length"`
	Offset int    `json:"offset"`
	Next   int    `json:"next_offset,omitempty"`
	Note   string `json:"note,omitempty"`
}

func (s server) read(ctx context.Context, in readInput) (crow.Result, error) {
	if in.Key+in.Name == "" {
		return crow.Result{}, crow.Errorf(crow.Invalid, "give s3_key or file_name")
	}
	r, err := s.named(ctx, cmp.Or(in.Key, in.Name))
	if err != nil {
		return crow.Result{}, err
	} else if !extract.Handles(r.Name, r.MIME) {
		return crow.Result{}, crow.Errorf(crow.Invalid, "%s is %s, and only text, Markdown, HTML and PDF can be read; get_file_url gives the file itself", r.Key, r.MIME)
	}
	p, err := s.textPage(ctx, r, in.Offset)
	switch {
	case err != nil:
		return crow.Result{}, err
	case p.Note != "":
		return crow.Result{}, crow.Errorf(crow.Invalid, "%s has no text to read: %s", r.Key, p.Note)
	case in.Offset > 0 && in.Offset >= p.Length:
		return crow.Result{}, crow.Errorf(crow.Invalid, "offset: the text has only %s", crow.Count(p.Length, "character", "characters"))
	}
	s.projects.AuditRead(ctx, r.ProjectID, r.ID)
	items := []crow.Item{{ID: r.ID, Time: r.CreatedAt, Facts: []string{crow.Clip(r.Name, 100)}, Body: p.Text}}
	for utf8.RuneCountInString(crow.Stored(items, s.Now().Location())) > crow.Budget-200 { // each line is indented
		letters := []rune(p.Text)
		p.Text = string(letters[:len(letters)*7/8])
		items[0].Body = p.Text
	}
	end := in.Offset + utf8.RuneCountInString(p.Text)
	heading := fmt.Sprintf("Characters %d to %d of %d.", in.Offset, end, p.Length) +
		crow.FactIf(p.Length > searchedLength, " Search covers only the first million.")
	if end < p.Length {
		p.Next, heading = end, fmt.Sprintf("%s Continue with offset=%d.", heading, end)
	}
	return crow.Result{Text: heading, Items: items, Whole: true, Data: p}, nil
}

// textPage returns the text from an offset on, and reads it first if the job has not yet.
func (s server) textPage(ctx context.Context, r record, offset int) (textPage, error) {
	waiting, err := crow.OneOr[bool](ctx, s.DB, noSuchFile(r.Key), "SELECT text_due IS NOT NULL FROM storage_files WHERE id = ?", r.ID)
	if err == nil && waiting {
		err = s.extract(ctx, r)
	}
	if err != nil {
		return textPage{}, err
	}
	return crow.OneOr[textPage](ctx, s.DB, noSuchFile(r.Key), `SELECT substr(text || text_rest, ?1 + 1, ?2) AS text,
		length(text) + length(text_rest) AS length, ?1 AS "offset", text_note AS note FROM storage_files WHERE id = ?3`, offset, pageLength, r.ID)
}
