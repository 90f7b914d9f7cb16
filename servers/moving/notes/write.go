package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/crow-mcp/crow"
)

// Write makes dir a folder that Obsidian opens, with a file for each memory and
// each research note. It appears only when it is whole. If dir exists and is not
// an empty folder, the error is [crow.Conflict].
func Write(ctx context.Context, env *crow.Env, dir string) (crow.Result, error) {
	dir = filepath.Clean(dir)
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return crow.Result{}, crow.Errorf(crow.Conflict, "%s exists already: name a new or an empty folder", dir)
	}
	w := writer{env: env, folders: map[string]bool{}, counts: map[string]int{}}
	if err := w.writeAll(ctx, dir); err != nil {
		return crow.Result{}, crow.Errorf(crow.Unavailable, "cannot write %s: %w", dir, err)
	}
	return crow.Textf("Wrote %s and %s to %s.", crow.Count(w.counts[memoriesTable], "memory", "memories"),
		crow.Count(w.counts[notesTable], "note", "notes"), dir).WithData(w.counts), nil
}

type writer struct {
	env      *crow.Env
	draft    string
	projects map[crow.ID]string
	folders  map[string]bool
	counts   map[string]int
}

func (w writer) writeAll(ctx context.Context, dir string) (err error) {
	if w.projects, err = projectNames(ctx, w.env); err != nil {
		return err
	} else if w.draft, err = os.MkdirTemp(filepath.Dir(dir), ".crow-markdown-"); err != nil {
		return err
	}
	defer os.RemoveAll(w.draft)
	err = w.env.DB.Read(ctx, func(q crow.Querier) error {
		for _, table := range []string{memoriesTable, notesTable} {
			if p, exists := w.env.Mover.Portable(table); exists {
				if err := p.Read(ctx, q, crow.Filter{}, func(r crow.Record) error { return w.write(table, r) }); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	} else if err := os.Remove(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(w.draft, dir)
}

func (w writer) write(table string, r crow.Record) error {
	project := w.projects[crow.ID(r.Int("project_id"))]
	folder, title := filepath.Join("Memories", fileName(r.Text("category"))), r.Text("content")
	if table == notesTable {
		folder, title = filepath.Join("Notes", fileName(cmp.Or(project, "No project"))), cmp.Or(r.Text("title"), title)
	} else if first, _, _ := strings.Cut(r.Text("context"), "\n"); r["source"] == noteSource && first != "" {
		title = path.Base(first) // the name that wikilinks know it by
	}
	if folder = filepath.Join(w.draft, folder); !w.folders[folder] {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		w.folders[folder] = true
	}
	name := filepath.Join(folder, fileName(title))
	file, err := create(name)
	for n := r.Int("id"); errors.Is(err, fs.ErrExist); n++ {
		file, err = create(fmt.Sprintf("%s (%d)", name, n))
	}
	if err != nil {
		return err
	}
	w.counts[table]++
	_, err = file.WriteString(markdown(table, r, project, w.env.Now().Location()))
	return errors.Join(err, file.Close())
}

func create(name string) (*os.File, error) {
	return os.OpenFile(name+".md", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// fileName returns the first words of a text as a name that every system and a wikilink can hold.
func fileName(text string) string {
	words := strings.FieldsFunc(fmt.Sprintf("%.200s", text), func(r rune) bool {
		return !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune(`<>:"/\|?*#^[]`, r)
	})
	name := strings.Join(words, " ")
	name = strings.Trim(strings.ToValidUTF8(name[:min(len(name), 100)], ""), ". ")
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	if slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt", "node_modules", "__macosx"}, strings.TrimRight(stem, "0123456789 ")) {
		name = "_" + name
	}
	return cmp.Or(strings.TrimSuffix(name, ".excalidraw"), "Untitled")
}

// markdown writes a record under its front matter. Go's quoted strings are YAML's too.
func markdown(table string, r crow.Record, project string, zone *time.Location) string {
	var b strings.Builder
	put := func(name, value string) {
		if value != "" {
			b.WriteString(name + ": " + strconv.Quote(value) + "\n")
		}
	}
	b.WriteString("---\n")
	put(ownPrefix+"uuid", r.Text("uuid"))
	put(ownPrefix+"kind", crow.FactIf(table == notesTable, "note"))
	put(ownPrefix+"project", project)
	put(ownPrefix+"instance", r.Text("instance_id"))
	for _, column := range []string{"title", "context", "source"} {
		put(ownPrefix+column, r.Text(column))
	}
	put("category", r.Text("category"))
	put("type", r.Text("note_type"))
	if tags := crow.Tags(r.Text("tags")).List(); len(tags) > 0 {
		respelled := crow.Map(tags, obsidianTag)
		put(ownPrefix+"tags", crow.FactIf(!slices.Equal(tags, respelled), r.Text("tags")))
		b.WriteString("tags: [" + strings.Join(crow.Map(respelled, strconv.Quote), ", ") + "]\n")
	}
	if table == memoriesTable {
		fmt.Fprintf(&b, "importance: %d\n", r.Int("importance"))
	}
	for _, name := range []string{"created", "updated"} {
		b.WriteString(name + ": " + crow.Time(r.Int(name+"_at")).In(zone).Format("2006-01-02T15:04:05.999Z07:00") + "\n")
	}
	return b.String() + "---\n" + r.Text("content") + "\n"
}
