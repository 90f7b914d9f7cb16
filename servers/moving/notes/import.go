// Package notes imports a folder of Markdown notes, as Obsidian and basic-memory
// keep them, and writes memories and research notes as such a folder.
package notes

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// Importer reads a folder, a zip archive or one file. Each note becomes a
// memory, or several if it is long. What [Write] wrote comes back as it was.
func Importer(env *crow.Env) crow.Importer {
	return crow.Importer{
		Name: "a folder of Markdown notes", As: "notes", Last: true, AcceptsFolder: hasNotes,
		Accepts: func(name string, _ []byte) bool { return isNote(name) },
		Import: func(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
			v := vault{Run: intake.Start(env, req), env: env, name: req.Name, sinks: map[string]*intake.Sink{}}
			if whole, err := filepath.Abs(req.Path); err == nil && filepath.Base(whole) == req.Name {
				v.name = whole // two folders of one name are two vaults
			}
			names, err := projectNames(ctx, env)
			if err != nil {
				return crow.Result{}, err
			}
			v.projects = map[string]crow.ID{}
			for id, name := range names {
				v.projects[name] = max(id, v.projects[name])
			}
			if req.Folder == nil {
				return v.Finish(ctx, v.read(ctx, req.Name, req.File, time.Time{}))
			}
			return v.Finish(ctx, v.walk(ctx, req.Folder))
		},
	}
}

func isNote(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == ".markdown"
}

// visit calls each for the files of a folder that are not hidden, and for what cannot be read.
func visit(folder fs.FS, each fs.WalkDirFunc) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		base := path.Base(name)
		switch hidden := name != "." && (base[0] == '.' || base == "__MACOSX" || base == "node_modules"); {
		case err != nil:
			return each(name, entry, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir():
			return nil
		}
		return each(name, entry, nil)
	})
}

func hasNotes(folder fs.FS) (found bool) {
	_ = visit(folder, func(name string, _ fs.DirEntry, err error) error {
		if found = err == nil && isNote(name); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// A vault is a folder that is being imported.
type vault struct {
	*intake.Run
	env      *crow.Env
	name     string
	sinks    map[string]*intake.Sink // by table
	projects map[string]crow.ID      // by name
}

func (v vault) walk(ctx context.Context, folder fs.FS) error {
	return visit(folder, func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		switch {
		case err != nil || !isNote(name):
		case entry.Type() == fs.ModeSymlink:
			info, err = fs.Stat(folder, name)
		default:
			info, err = entry.Info()
		}
		if err == nil && (info == nil || !info.Mode().IsRegular() || strings.HasSuffix(name, ".excalidraw.md")) {
			v.Skip(name, "not a Markdown note")
			return ctx.Err()
		}
		var file fs.File
		if err == nil {
			file, err = folder.Open(name)
		}
		if err != nil {
			v.Skip(name, err.Error())
			return ctx.Err()
		}
		defer file.Close()
		return v.read(ctx, name, file, info.ModTime())
	})
}

func (v vault) read(ctx context.Context, name string, file io.Reader, modified time.Time) error {
	n, err := parse(name, file)
	if err != nil {
		v.Skip(name, err.Error())
		return ctx.Err()
	}
	table, records, project := n.records(modified, v.env.Now().Location())
	for _, doubt := range n.doubts {
		v.Skip(name, doubt)
	}
	if id := v.projects[project]; id != 0 {
		for _, r := range records {
			r["project_id"] = int64(id)
		}
	} else if project != "" {
		v.Skip(name, fmt.Sprintf("only its project, as there is none called %.60q here", project))
	}
	sink, err := v.sink(ctx, table)
	if err != nil {
		return err
	}
	key := func(part int) string {
		if uuid := n.ownUUID(); uuid != "" {
			return fmt.Sprintf("own/%d/%s", part, uuid)
		}
		return fmt.Sprintf("note/%d/%s/%s", part, v.name, name)
	}
	for i, r := range records {
		if err := sink.Put(ctx, intake.Entry{Where: name, Key: key(i), Record: r, Follows: true}); err != nil {
			return err
		}
	}
	for part, more := len(records), true; more && err == nil; part++ { // of when it was longer
		more, err = sink.Withdraw(ctx, name, key(part))
	}
	return err
}

const (
	memoriesTable = "memories"
	notesTable    = "research_notes"
)

func (v vault) sink(ctx context.Context, table string) (_ *intake.Sink, err error) {
	if v.sinks[table] != nil {
		return v.sinks[table], nil
	}
	t := intake.Memories(v.env)
	if table == notesTable {
		notes, exists := v.env.Mover.Portable(notesTable)
		if !exists {
			return nil, crow.Errorf(crow.Unavailable, "the folder has research notes, and this Crow has no projects server")
		}
		t = intake.Table{Portable: notes, Kind: "notes", Fields: []string{"title", "content", "tags", "note_type"}}
	}
	v.sinks[table], err = v.Into(ctx, t)
	return v.sinks[table], err
}

func projectNames(ctx context.Context, env *crow.Env) (map[crow.ID]string, error) {
	names := map[crow.ID]string{}
	projects, exists := env.Mover.Portable("projects")
	if !exists {
		return names, nil
	}
	return names, projects.Read(ctx, env.DB, crow.Filter{}, func(r crow.Record) error {
		names[crow.ID(r.Int("id"))] = r.Text("name")
		return nil
	})
}
