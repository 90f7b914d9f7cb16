// Package node imports a data folder of Crow for Node. It translates the folder
// into the archive that docs/reference/archive.md describes, and imports that. So ids, links,
// a second run and a run that was killed all behave as they do for an export.
//
//	crow.Server{Importers: []crow.Importer{node.Importer(env)}}
package node

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/crow-mcp/crow"
)

// Importer reads Node's data folder, the home or install folder around it, a zip
// of one of those, or its database, with whatever lies beside that.
func Importer(env *crow.Env) crow.Importer {
	return crow.Importer{
		Name: "a data folder of Crow for Node", As: "node",
		Accepts:       func(_ string, head []byte) bool { return isHeader(head) },
		AcceptsFolder: func(folder fs.FS) bool { return databaseIn(folder) != "" },
		Import: func(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
			m := &move{Env: env, dryRun: req.DryRun, kept: map[string]map[int64]string{}, mends: map[string]int{}, dois: map[string]bool{}}
			return m.run(ctx, req)
		},
	}
}

// A move is one import under way.
type move struct {
	*crow.Env
	dryRun bool
	from   *source
	to     *draft
	// instance is the id of the machine whose folder this is, if it has one.
	instance string
	// kept has, for each of Crow's tables, the uuid of each of Node's ids that is in the draft.
	kept map[string]map[int64]string
	// owned has the projects in which the owner is, or was, a member.
	owned map[int64]bool
	dois  map[string]bool
	// known is set if this Crow has the identity that Node's contacts know.
	known bool

	account crow.Account
	// mends counts the values that were changed, by table and how.
	mends map[string]int
}

func (m *move) run(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
	folder, name, err := locate(req)
	if err != nil {
		return crow.Result{}, err
	}
	scratch, release, err := m.claimScratch()
	if err != nil {
		return crow.Result{}, err
	}
	defer release()
	if m.from, err = openSource(ctx, folder, name, scratch); err != nil {
		return crow.Result{}, err
	}
	defer m.from.db.Close()
	m.to = newDraft(filepath.Join(scratch, "archive"))
	defer m.to.close()
	instance, _ := fs.ReadFile(m.from.folder, "instance-id") // early versions have none
	m.instance = strings.TrimSpace(strings.TrimPrefix(string(instance), "\uFEFF"))
	// The identity comes first, since a Crow that starts without one makes its own.
	for _, step := range []func(context.Context) error{m.identity, m.folders, m.tables, m.settings, m.arrive, m.token, m.listen, m.storedFiles} {
		if err := step(ctx); err != nil {
			return crow.Result{}, err
		}
	}
	if req.Folder == nil && req.Name != filepath.Base(req.Path) { // it was uploaded
		m.note("This is the database alone. Its latest changes may be in a -wal file, and the identity, datasets and project folders lie beside it: " +
			"zip the whole folder to bring those.")
	}
	m.leftBehind()
	for _, how := range slices.Sorted(maps.Keys(m.mends)) {
		m.note(fmt.Sprintf("In %s (%s).", how, crow.Count(m.mends[how], "row", "rows")))
	}
	m.account.DryRun = m.dryRun
	return m.account.Result(), nil
}

// locate returns the folder of a request, and the path of the database in it.
func locate(req crow.ImportRequest) (folder fs.FS, name string, err error) {
	switch {
	case req.Project != 0:
		return nil, "", crow.Errorf(crow.Invalid, "a folder of Crow for Node brings its own projects, so it cannot go into one")
	case req.Folder != nil:
		folder, name = req.Folder, databaseIn(req.Folder)
	case isDatabase(req.Path):
		file, err := filepath.EvalSymlinks(req.Path) // its log lies beside the real one
		if err != nil {
			return nil, "", err
		}
		folder, name = os.DirFS(filepath.Dir(file)), filepath.Base(file)
	}
	if name == "" {
		return nil, "", crow.Errorf(crow.Invalid, "%s is not a crow.db of Crow for Node, and holds none", req.Name)
	}
	return folder, name, nil
}

// claimScratch returns an empty folder to work in. It is always the same one, so
// that whatever a killed import left there goes with the next.
func (m *move) claimScratch() (dir string, release func(), err error) {
	dir = filepath.Join(m.DataDir, ".node-import")
	lock := flock.New(dir + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return "", nil, crow.Errorf(crow.Unavailable, "cannot write in the data folder: %w", err)
	} else if !locked {
		return "", nil, crow.Errorf(crow.Conflict, "another import from Crow for Node is running")
	}
	release = func() { _ = errors.Join(os.RemoveAll(dir), lock.Close()) }
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		release()
		return "", nil, crow.Errorf(crow.Unavailable, "cannot write in the data folder: %w", err)
	}
	return dir, release, nil
}

// arrive imports the draft, and adds what it says to the account.
func (m *move) arrive(ctx context.Context) error {
	if err := m.to.seal(); err != nil {
		return crow.Errorf(crow.Unavailable, "cannot write in the data folder: %w", err)
	}
	result, err := m.Mover.Import(ctx, crow.ImportRequest{Path: m.to.dir, As: "export", DryRun: m.dryRun})
	if err != nil {
		return err
	}
	theirs, _ := result.Data.(crow.Account) // it always is
	for _, tally := range theirs.Kinds {
		if tally.Kind == label(sectionsTable) {
			tally.Present -= len(shippedSections)
		}
		if tally.Added+tally.Present > 0 {
			m.account.Kinds = append(m.account.Kinds, tally)
		}
	}
	for _, skip := range theirs.Skipped {
		skip.Where = crow.Map(skip.Where, m.to.origin)
		m.account.Skipped = append(m.account.Skipped, skip)
	}
	m.account.Notes = append(theirs.Notes, m.account.Notes...)
	return nil
}

// label is what the account of an archive calls a table's items.
func label(table string) string { return strings.ReplaceAll(table, "_", " ") }

// note adds a sentence to the account, once.
func (m *move) note(sentence string) {
	if !slices.Contains(m.account.Notes, sentence) {
		m.account.Notes = append(m.account.Notes, sentence)
	}
}

// skipTable accounts for a whole table, if it has any rows.
func (m *move) skipTable(table, why string) {
	if n := m.from.sizes[table]; n > 0 {
		m.skip(fmt.Sprintf("%s (%s)", table, crow.Count(n, "row", "rows")), why)
	}
}

// skip is [crow.Account.Skip] for what is named in full, however many have one reason.
func (m *move) skip(where, why string) {
	i := slices.IndexFunc(m.account.Skipped, func(s crow.Skip) bool { return s.Why == why })
	if i < 0 {
		i, m.account.Skipped = len(m.account.Skipped), append(m.account.Skipped, crow.Skip{Why: why})
	}
	s := &m.account.Skipped[i]
	s.Count, s.Where = s.Count+1, append(s.Where, crow.Clip(where, 100))
}
