package projects

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

// What of a project holds an id where no column does, and so changes when an import gives other ids.

var (
	// numberedName finds the id that ends a slug, or is the name of a project's folder of databases.
	numberedName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*-|)(\d{1,9})$`) })
	// mention finds what [target] writes, and "contact #7".
	mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b([a-z_]+)(:| #)(\d{1,9})\b`) })
)

func movedSlug(slug string, to crow.Moves) string {
	found := numberedName().FindStringSubmatch(slug)
	if found == nil {
		return slug
	}
	id, _ := strconv.Atoi(found[2]) // the pattern admits only a number
	return fmt.Sprint(found[1], to.ID(projectsTable, crow.ID(id)))
}

// movedPath returns where a file of projects/SLUG or projects/ID belongs.
func movedPath(path string, to crow.Moves) string {
	parts := strings.SplitN(path, "/", 3)
	if len(parts) == 3 && parts[0] == "projects" {
		parts[1] = movedSlug(parts[1], to)
	}
	return strings.Join(parts, "/")
}

func relinkProject(r crow.Record, to crow.Moves) { r["slug"] = movedSlug(r.Text("slug"), to) }

// relinkMentions returns a [crow.Portable.Relink] for columns that name items as in "source:12".
func relinkMentions(columns ...string) func(crow.Record, crow.Moves) {
	tables := map[string]string{
		projectKind: projectsTable, sourceKind: sourcesTable, noteKind: notesTable, backendKind: backendsTable, string(queryBackend): backendsTable,
		contactKind: contactsTable, fileKind: filesTable, "saved_query": "data_saved", "case_study": "data_case_studies",
	}
	return func(r crow.Record, to crow.Moves) {
		for _, column := range columns {
			r[column] = mention().ReplaceAllStringFunc(r.Text(column), func(text string) string {
				found := mention().FindStringSubmatch(text)
				id, _ := strconv.Atoi(found[3])
				if table, known := tables[found[1]]; known {
					return fmt.Sprint(found[1], found[2], to.ID(table, crow.ID(id)))
				}
				return text
			})
		}
	}
}

// backendLeaves has a dataset's path start at the data folder, which is elsewhere in another home.
func (s server) backendLeaves(r crow.Record) {
	resolved, _ := filepath.EvalSymlinks(s.DataDir) // if that fails, no path starts with it
	for _, dir := range []string{resolved, s.DataDir} {
		if path, err := filepath.Rel(dir, r.Text("connection")); r["backend_type"] == fileBackend && err == nil && filepath.IsLocal(path) {
			r["connection"] = filepath.ToSlash(path)
			return
		}
	}
}

func (s server) relinkBackend(r crow.Record, to crow.Moves) {
	path := r.Text("connection")
	if r["backend_type"] != fileBackend || !filepath.IsLocal(path) {
		return
	}
	place := to.File(path)
	if place == path { // which is also the answer for a file that did not come along
		place = movedPath(path, to)
	}
	r["connection"] = filepath.Join(s.DataDir, filepath.FromSlash(place))
}
