package media

import (
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
)

// A folderPage is what folders.html and folder.html show.
type folderPage struct {
	// Folder is the one that is open, or zero, and Found is what it holds.
	curate.Folder
	Found crow.Page[library.Article]
	// Topics are those of the folder's query, as they are typed.
	Topics     string
	Folders    []curate.Folder
	Sources    []choice
	Categories []string
}

func (s server) newFolderPage(v crow.Visit) (folderPage, error) {
	sources, err := s.library.Sources(v.Context())
	return folderPage{
		Categories: categoriesOf(sources),
		Sources:    crow.Map(sources, func(source library.Source) choice { return choice{fmt.Sprint(source.ID), source.Name} }),
	}, err
}

func (s server) foldersView(v crow.Visit) error {
	page, err := s.newFolderPage(v)
	if err != nil {
		return err
	}
	if page.Folders, err = crow.All[curate.Folder](v.Context(), s.DB, "SELECT id, name, description FROM media_folders ORDER BY name COLLATE NOCASE, id"); err != nil {
		return err
	}
	return v.Render("Folders", "folders.html", page)
}

func (s server) folderView(v crow.Visit) error {
	ctx := v.Context()
	page, err := s.newFolderPage(v)
	if err != nil {
		return err
	}
	if page.Folder, err = curate.FolderByID(ctx, s.DB, v.ID("id")); err != nil {
		return err
	}
	query, err := page.Query.Articles(ctx, s.Env)
	if err != nil {
		return err
	}
	query.Offset, page.Topics = v.Offset(), strings.Join(page.Query.Topics, ", ")
	if page.Found, err = s.library.List(ctx, query); err != nil {
		return err
	}
	return v.Render(page.Name, "folder.html", page)
}

// saveFolderView makes a folder or, given an id, changes it.
func saveFolderView(v crow.Visit) error {
	query := curate.Conditions{Category: v.Get("category"), SourceID: v.ID("source"), Text: v.Get("words"), Unread: v.Get("unread") != ""}
	for topic := range strings.SplitSeq(v.Get("topics"), ",") {
		if topic = crow.OneLine(topic); topic != "" {
			query.Topics = append(query.Topics, topic)
		}
	}
	args := crow.Args{"action": "create", "name": v.Get("name"), "query": query}
	if id := v.ID("id"); id != 0 {
		args["action"], args["id"] = "update", id
	}
	result, err := v.Call("media_smart_folders", args)
	if err != nil {
		return err
	}
	result.Text = "Folder saved."
	return v.Redirect(v.Link(curate.FolderKind, max(v.ID("id"), result.Act.Added.ID)), result)
}
