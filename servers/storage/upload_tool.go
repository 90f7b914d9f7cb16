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
	Text          string  `json:"content,omitempty" max:"1048576"`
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
	} else if in.Data == "" && in.Text == "" {
		return s.offerLink(ctx, u)
	}
	data, err := in.bytes()
	if err != nil {
		return crow.Result{}, err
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

// bytes returns the file that came with the call.
func (in uploadInput) bytes() (data []byte, err error) {
	if in.Text != "" && in.Data != "" {
		return nil, crow.Errorf(crow.Invalid, "give content or data_base64, not both")
	} else if in.Text != "" {
		data = []byte(in.Text)
	} else if data, err = decodeBase64(in.Data); err != nil {
		return nil, crow.Errorf(crow.Invalid, "data_base64 is not base64 (%w); send plain text as content", err)
	}
	if len(data) > mebibyte {
		return nil, crow.Errorf(crow.Invalid, "the file is too large: a call takes up to 1 MB; leave the data out to get an upload link")
	}
	return data, nil
}

// mayAttach keeps a caller who may not edit the blog from adding files to its posts.
func mayAttach(ctx context.Context, u Upload) error {
	c := crow.CallerOf(ctx)
	if u.ReferenceType == "blog_post" && (c.Contact != 0 || !c.Reaches(0) || !c.Granted("blog/edit_post")) {
		return crow.Errorf(crow.Denied, "reference_type blog_post attaches the file to the blog, which you may not edit")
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
