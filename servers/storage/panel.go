package storage

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

const panelPath = "/dashboard/files"

func (s server) panel() crow.Panel {
	return crow.Panel{
		ID: "files", Title: "Files", Icon: "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5",
		Links: map[string]string{"file": panelPath + "/{id}"},
		Funcs: map[string]any{"size": formatSize, "preview": previewOf, "thumbnail": hasThumbnail, "extension": extensionOf},
		Views: []crow.View{
			{Pattern: "GET /", Serve: s.listView},
			{Pattern: "POST /upload", Serve: s.uploadView, MaxBody: -1},
			{Pattern: "GET /{id}", Serve: s.fileView},
			{Pattern: "GET /{id}/content", Serve: s.contentView},
			{Pattern: "POST /{id}/delete", Serve: s.deleteView},
		},
	}
}

// A shownFile is a file with the name of its project, which is "" if it has none or that was deleted.
type shownFile struct {
	File
	Project string
}

func (s server) withProjects(ctx context.Context, files ...File) ([]shownFile, error) {
	names, err := s.projects.Names(ctx, crow.Map(files, func(f File) crow.ID { return f.ProjectID })...)
	return crow.Map(files, func(f File) shownFile { return shownFile{f, names[f.ProjectID]} }), err
}

// A listPage is what list.html shows.
type listPage struct {
	Found crow.Page[File]
	// ByName are the files of Found. ByText are those whose text fits the search, where the name does not.
	ByName, ByText []shownFile
	Usage          usage
	TooLarge       string
}

func (s server) listView(v crow.Visit) error {
	ctx, query := v.Context(), Query{Name: strings.TrimSpace(v.Get("query")), MIME: v.Get("type"), Offset: v.Offset()}
	used, err := crow.Fetch[usage](v, "storage_stats")
	if err != nil {
		return err
	}
	page := listPage{Usage: used, TooLarge: "Not sent, because " + tooLarge(used.MaxUpload).Error() + "."}
	if page.Found, err = s.files().List(ctx, query); err != nil {
		return err
	}
	var byText []File
	if query.Name != "" && query.Offset == 0 {
		if byText, err = s.foundByText(ctx, query); err != nil {
			return err
		}
	}
	shown, err := s.withProjects(ctx, slices.Concat(page.Found.Items, byText)...)
	if err != nil {
		return err
	}
	page.ByName, page.ByText = shown[:len(page.Found.Items)], shown[len(page.Found.Items):]
	return v.Render("Files", "list.html", page)
}

func (s server) foundByText(ctx context.Context, q Query) ([]File, error) {
	hits, err := s.Search.Find(ctx, crow.Query{
		Table: table, Text: q.Name, Limit: crow.PageSize,
		Filter: crow.Filter{}.And(`original_name NOT LIKE '%' || ? || '%' ESCAPE '\'`, crow.EscapeLike(q.Name)).AndIf("instr(mime_type, ?) = 1", q.MIME),
	})
	if err != nil {
		return nil, err
	}
	return crow.All[File](ctx, s.DB,
		"SELECT "+columns+" FROM (SELECT key AS rank, value AS hit FROM json_each(?)) JOIN "+table+" ON id = hit ORDER BY rank", crow.JSONList(hits.IDs))
}

// uploadView stores each file of the form as it arrives. One that is refused does not stop the others.
func (s server) uploadView(v crow.Visit) error {
	var stored int
	var problems []string
	for {
		name, content, err := v.Upload("file")
		if err != nil && stored+len(problems) == 0 {
			return err
		} else if errors.Is(err, http.ErrMissingFile) {
			break
		} else if err != nil {
			problems = append(problems, err.Error())
			break
		}
		switch _, err := s.files().Put(v.Context(), Upload{Name: name}, content); crow.KindOf(err) {
		case "":
			stored++
		case crow.Internal:
			return err
		default:
			problems = append(problems, "“"+crow.Clip(name, 60)+"” was not stored: "+err.Error()+".")
		}
	}
	done := "Uploaded " + crow.Count(stored, "file", "files") + "."
	if len(problems) > 0 {
		return crow.Errorf(crow.Invalid, "%s%s", crow.FactIf(stored > 0, done+" "), strings.Join(problems, " "))
	}
	return v.Redirect(panelPath, crow.Result{Text: done})
}
