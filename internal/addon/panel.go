package addon

import (
	"embed"
	"path/filepath"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/integration"
	"github.com/crow-mcp/crow/internal/outside"
)

//go:embed pages
var files embed.FS

// Panel returns the Extensions page.
func (m *Manager) Panel() crow.Panel {
	return crow.Panel{
		ID: "extensions", Title: "Extensions", Icon: "M4 4h6v6H4zM4 14h6v6H4zM14 14h6v6h-6zM17 4v6M14 7h6",
		Files: files, Funcs: map[string]any{"readable": integration.Legible},
		Views: []crow.View{
			{Pattern: "GET /", Serve: m.listPage},
			{Pattern: "GET /{id}", Serve: m.onePage},
			{Pattern: "POST /install", Serve: m.installPage},
			{Pattern: "POST /remove", Serve: m.removePage},
			{Pattern: "POST /variables", Serve: m.saveVariables},
			{Pattern: "POST /start", Serve: m.startPage},
		},
	}
}

func (m *Manager) listPage(v crow.Visit) error {
	all, err := m.List(v.Context())
	if err != nil {
		return err
	}
	return v.Render("Extensions", "list.html", all)
}

// A field asks for a variable. It never holds a value.
type field struct{ Name, Help, Type string }

func (m *Manager) onePage(v crow.Visit) error {
	s, err := m.Find(v.Context(), v.Get("id"))
	if err != nil {
		return err
	}
	var fields []field
	if s.Manifest != nil {
		for _, variable := range s.Manifest.Variables() {
			f := field{variable.Name, "Optional.", "text"}
			if m.Value(s.ID, f.Name) != "" {
				f.Help = "It has a value; leave this empty to keep it."
			} else if variable.Required {
				f.Help = "Required."
			}
			if f.Help += " " + variable.Description; variable.Secret {
				f.Type = "password"
			}
			fields = append(fields, f)
		}
	}
	return v.Render(s.ID, "one.html", struct {
		Status
		Fields  []field
		NoPanel string
	}{s, fields, NoPanel})
}

// installPage shows what a source would run, and installs it once the form comes back with the digest of that.
func (m *Manager) installPage(v crow.Visit) error {
	source := strings.TrimSpace(v.Get("source"))
	if !filepath.IsAbs(source) && !strings.Contains(source, ":") {
		return invalid("source must be a git URL, or the whole path of a folder or an archive on Crow's machine")
	}
	staged, err := m.Stage(v.Context(), source)
	if err != nil {
		return err
	}
	defer staged.Close()
	p, err := m.Plan(v.Context(), staged, nil)
	switch {
	case err != nil:
		return err
	case v.Get("digest") == "":
		return v.Render("Review "+p.Manifest.ID, "install.html", p)
	case v.Get("digest") != p.Sheet.Digest:
		return crow.Errorf(crow.Conflict, "%s has changed since it was shown; look at it again", p.Manifest.ID)
	}
	if err := m.Install(v.Context(), p); err != nil {
		return err
	}
	return v.Redirect(outside.AddonPage+p.Manifest.ID, crow.Textf("Installed %s.", p.Manifest.ID))
}

func (m *Manager) removePage(v crow.Visit) error {
	s, err := m.Find(v.Context(), v.Get("id"))
	if err != nil {
		return err
	}
	deleteData, question := v.Get("data") == "delete", "Remove "+s.ID+"? It stops at once. Its data is kept."
	if deleteData {
		question = "Remove " + s.ID + " and delete its data and its values? This cannot be undone."
	}
	if err := v.Confirm(question); err != nil {
		return err
	}
	removal, err := m.Remove(v.Context(), s.ID, deleteData)
	if err != nil {
		return err
	}
	return v.Redirect(strings.TrimSuffix(outside.AddonPage, "/"), crow.Textf("%s", removal))
}

// saveVariables starts an add-on that lacks nothing any more.
func (m *Manager) saveVariables(v crow.Visit) error {
	s, err := m.Find(v.Context(), v.Get("id"))
	if err != nil || s.Manifest == nil {
		return err
	}
	given := map[string]string{}
	for _, variable := range s.Manifest.Variables() {
		if value := strings.TrimSpace(v.Get("value-" + variable.Name)); value != "" {
			given[variable.Name] = value
		}
	}
	if err := m.Integrations.Save(scoped(s.ID, given)); err != nil {
		return invalid("%w", err)
	}
	if len(unset(s.Manifest, m.values(s.Manifest, nil))) == 0 {
		if err := m.Start(v.Context(), s.ID); err != nil {
			return crow.Errorf(crow.Unavailable, "Saved, but it did not start: %w", err)
		}
	}
	return v.Redirect("", crow.Textf("Saved in .env."))
}

func (m *Manager) startPage(v crow.Visit) error {
	if err := m.Start(v.Context(), v.Get("id")); err != nil {
		return err
	}
	return v.Redirect("", crow.Textf("Started."))
}
