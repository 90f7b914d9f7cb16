package storage

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

type uploadInput struct {
	Name          string  `json:"file_name" max:"500"`
	MIME          string  `json:"mime_type,omitempty" max:"200"`
	Data          string  `json:"data_base64,omitempty" max:"1500000"`
	Bucket        string  `json:"bucket,omitempty" max:"100"`
	ReferenceType string  `json:"reference_type,omitempty" max:"100"`
	ReferenceID   crow.ID `json:"reference_id,omitempty"`
	ProjectID     crow.ID `json:"project_id,omitempty"`
}

func (s server) upload(ctx context.Context, in uploadInput) (crow.Result, error) {
	u := Upload{Name: in.Name, MIME: in.MIME, Project: in.ProjectID, ReferenceType: in.ReferenceType, ReferenceID: in.ReferenceID, Bucket: in.Bucket}
	if err := mayAttach(ctx, u); err != nil {
		return crow.Result{}, err
	} else if in.Data == "" {
		return s.offerLink(ctx, u)
	}
	data, err := decodeBase64(in.Data)
	if err != nil {
		return crow.Result{}, crow.Errorf(crow.Invalid, "data_base64 is not base64: %w", err)
	} else if len(data) > mebibyte {
		return crow.Result{}, crow.Errorf(crow.Invalid, "data_base64 is too large: it takes up to 1 MB; leave it out to get an upload link")
	}
	u.Size = int64(len(data))
	file, err := s.files().Put(ctx, u, bytes.NewReader(data))
	if err != nil {
		return crow.Result{}, err
	}
	a := s.firstAccess(ctx, file)
	return crow.Result{
		Text: fmt.Sprintf("Stored %s of %s (id: %d).\nKey: %s", formatSize(file.Size), file.MIME, file.ID, file.Key) +
			crow.FactIf(a != access{}, "\n"+s.describe(a)),
		Data: struct {
			File
			access
		}{file, a},
	}, nil
}

// mayAttach keeps a caller who may not edit the blog from publishing a file on it.
func mayAttach(ctx context.Context, u Upload) error {
	c := crow.CallerOf(ctx)
	if u.ReferenceType == "blog_post" && (c.Contact != 0 || !c.Reaches(0) || !c.Granted("blog/edit_post")) {
		return crow.Errorf(crow.Denied, "reference_type blog_post shows a file on the blog, which you may not edit")
	}
	return nil
}

// decodeBase64 takes either alphabet, with or without padding, line breaks and the start of a data URL.
func decodeBase64(text string) ([]byte, error) {
	if head, data, ok := strings.Cut(text, ";base64,"); ok && strings.HasPrefix(head, "data:") {
		text = data
	}
	return base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimRight(text, "= \r\n")))
}

type listInput struct {
	Bucket        string  `json:"bucket,omitempty" max:"100"`
	MIME          string  `json:"mime_type,omitempty" max:"200"`
	Name          string  `json:"name,omitempty" max:"500"`
	ReferenceType string  `json:"reference_type,omitempty" max:"100"`
	ReferenceID   crow.ID `json:"reference_id,omitempty"`
	ProjectID     crow.ID `json:"project_id,omitempty"`
	Limit         int     `json:"limit" min:"1" max:"100" default:"50"`
	crow.Paging
}

func (s server) list(ctx context.Context, in listInput) (crow.Result, error) {
	p, err := s.files().List(ctx, Query{
		MIME: in.MIME, Name: in.Name, Bucket: in.Bucket, Project: in.ProjectID,
		ReferenceType: in.ReferenceType, ReferenceID: in.ReferenceID, Limit: in.Limit, Offset: in.Offset,
	})
	return p.Result(crow.Count(p.Total, "file", "files")+".", File.item), err
}

// item has the key in its body, where nothing is cut short.
func (f File) item() crow.Item {
	return crow.Item{ID: f.ID, Time: f.CreatedAt, Body: "Key: " + f.Key, Facts: []string{
		f.Name, formatSize(f.Size), f.MIME, crow.Fact("project", f.ProjectID),
		f.ReferenceType + crow.FactIf(f.ReferenceID != 0, fmt.Sprintf(" #%d", f.ReferenceID)),
	}}
}
