package data

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/chart"
	"github.com/crow-mcp/crow/servers/storage"
)

// A picture is a figure as a stored file.
type picture struct {
	key, about string
	// earlier are the keys of the section's other drawings, which an undo may need again.
	earlier []string
}

// allFigures is figuresOf, but first draws those that are missing.
func (s server) allFigures(ctx context.Context, st study) (map[int]figure, error) {
	figures, err := s.figuresOf(ctx, st.ID)
	if err != nil {
		return nil, err
	}
	for i, sec := range st.Sections {
		if _, drawn := figures[i+1]; sec.Type == chartType && !drawn {
			if figures[i+1], err = s.draw(ctx, i+1, sec, ""); err != nil {
				return nil, err
			}
		}
	}
	return figures, nil
}

// storePictures returns the file of each figure, by its section's number. A
// file is named after what it shows, so no drawing is stored twice.
func (s server) storePictures(ctx context.Context, st study, figures map[int]figure) (map[int]picture, error) {
	kept, err := s.stored.List(ctx, storage.Query{ReferenceType: studyKind, ReferenceID: st.ID, Limit: crow.MaxID})
	if err != nil {
		return nil, err
	}
	pictures := map[int]picture{}
	for number, f := range figures {
		framed, err := chart.PictureOf(f.SVG)
		if err != nil {
			return nil, err
		}
		prefix := fmt.Sprintf("figure-%d-", number)
		name, p := fmt.Sprintf("%s%.12s.svg", prefix, f.Hash), picture{about: framed.About}
		for _, file := range kept.Items {
			if file.Name == name {
				p.key = file.Key
			} else if strings.HasPrefix(file.Name, prefix) {
				p.earlier = append(p.earlier, file.Key)
			}
		}
		if p.key == "" {
			upload := storage.Upload{Name: name, MIME: "image/svg+xml", ReferenceType: studyKind, ReferenceID: st.ID}
			file, err := s.stored.Put(ctx, upload, strings.NewReader(framed.SVG))
			if err != nil {
				return nil, err
			}
			p.key = file.Key
		}
		pictures[number] = p
	}
	return pictures, nil
}
