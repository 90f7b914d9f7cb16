package projects

import (
	"strings"

	"github.com/crow-mcp/crow"
)

func (s server) sourceViews() []crow.View {
	return []crow.View{
		{Pattern: "GET /{project}/sources/new", Serve: func(v crow.Visit) error {
			h, err := s.visitedHome(v)
			if err != nil {
				return err
			}
			return v.Render("Add a source", "source_new.html", h)
		}},
		{Pattern: "POST /{project}/sources/fetch", Serve: s.fetchSource},
		{Pattern: "GET /sources/{id}", Serve: func(v crow.Visit) error { return s.sourcePage(v, false) }},
		{Pattern: "GET /sources/{id}/edit", Serve: func(v crow.Visit) error { return s.sourcePage(v, true) }},
	}
}

func (s server) sourcesTab(v crow.Visit, p project) (any, error) {
	searching := strings.TrimSpace(v.Get("query")) != ""
	if p.ID == 0 && !searching {
		return s.pageOfSources(v.Context(), crow.Filter{}.And("ifnull(project_id, 0) = 0"), "recent", crow.PageSize, v.Offset())
	} else if p.ID == 0 {
		hits, err := s.unfiledItems(v, sourcesTable)
		if err != nil {
			return nil, err
		}
		found, err := s.sourcesByID(v.Context(), hits.IDs)
		return crow.Page[listedSource]{Items: found, Total: hits.Total, Offset: v.Offset()}, err
	}
	tool := "list_sources"
	if searching {
		tool = "search_sources"
	}
	return crow.Fetch[crow.Page[listedSource]](v, tool, v.Args(tool), crow.Args{"project_id": p.ID, "limit": crow.PageSize})
}

// fetchSource adds a source from one field, which holds a DOI or a page's address.
func (s server) fetchSource(v crow.Visit) error {
	h, err := s.visitedHome(v)
	if err != nil {
		return err
	}
	address := strings.TrimSpace(v.Get("address"))
	args := crow.Args{"url": address, "fetch": "page"}
	if !isWeb(address) || strings.Contains(address, "doi.org/") {
		args = crow.Args{"doi": address, "fetch": "doi"}
	}
	result, err := v.Call("add_source", args, crow.Args{"project_id": h.ID})
	if err != nil {
		return err
	}
	saved, _ := result.Data.(savedSource) // it always is
	if result.Text = "Source saved."; saved.Existing {
		result.Text = "That DOI is here already."
	}
	return v.Redirect(v.Link(sourceKind, saved.ID), result)
}

// An editableSource has a field for each parameter of update_source.
type editableSource struct {
	dossier
	Title     string `json:"title"`
	Container string `json:"container_title"`
	Volume    string `json:"volume"`
	Issue     string `json:"issue"`
	Pages     string `json:"pages"`
	Edition   string `json:"edition"`
	Publisher string `json:"publisher"`
	URL       string `json:"url"`
	DOI       string `json:"doi"`
	ISBN      string `json:"isbn"`
	Abstract  string `json:"abstract"`
}

func (s server) sourcePage(v crow.Visit, editing bool) error {
	d, err := crow.Fetch[dossier](v, "get_source", crow.Args{"id": v.ID("id")})
	if err != nil {
		return err
	}
	w := d.Work
	return s.renderItem(v, editing, sourceKind, w.Title, d.ProjectID,
		editableSource{d, w.Title, w.Container, w.Volume, w.Issue, w.Pages, w.Edition, w.Publisher, w.URL, w.DOI, w.ISBN, w.Abstract})
}
