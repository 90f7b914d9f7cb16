package node

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

const (
	projectsTable = "projects"
	membersTable  = "project_members"
	sectionsTable = "context_sections"
)

// Reasons for which a whole table stays behind.
const (
	noServer = "no server of this Crow takes it"
	noPlace  = "Crow has no place for it; it stays in Crow for Node's folder"
)

// A table says what becomes of one of Node's.
type table struct {
	from, to string
	// convert returns a row as a record that has Node's ids, or nil if there is
	// nothing to bring. A record that has a uuid and no id is given one.
	convert func(*move, row) (crow.Record, error)
	// loose lists the links that are cleared if they dangle. Any other takes its row with it.
	loose []string
	// needs lists the columns without which the table is not the one that Crow knows.
	needs []string
}

// isLeaf reports whether the rows are many, and nothing links to them.
func (t table) isLeaf() bool { return t.to == "memories" || t.to == "messages" }

// translated returns the tables that come along, each after those that it links to.
func translated() []table {
	return []table{
		{from: "contacts", to: "contacts", convert: (*move).contact},
		{from: "messages", to: "messages", convert: (*move).message},
		{from: "contact_groups", to: "message_groups", convert: (*move).group, needs: []string{"id", "name"}},
		{from: "contact_group_members", to: "message_group_members", convert: (*move).groupMember, needs: []string{"group_id", "contact_id"}},
		{from: "project_spaces", to: projectsTable, convert: (*move).project},
		{from: "research_projects", to: projectsTable, convert: (*move).earlyProject},
		{from: "project_members", to: membersTable, convert: (*move).member, loose: []string{"granted_by"}},
		{from: "project_audit_log", to: "project_audit_log", convert: (*move).auditEntry, loose: []string{"contact_id"}},
		{from: "data_backends", to: "data_backends", convert: (*move).backend},
		{from: "research_sources", to: "research_sources", convert: (*move).source, loose: []string{"project_id", "backend_id"}},
		{from: "research_notes", to: "research_notes", convert: (*move).researchNote, loose: []string{"project_id", "source_id"}},
		{from: "memories", to: "memories", convert: (*move).memory, loose: []string{"project_id"}},
		{from: "contacts", to: "memories", convert: (*move).addressCard},
		{from: "crow_context", to: sectionsTable, convert: (*move).section},
		{from: "schedules", to: "schedules", convert: (*move).schedule},
		{from: "notifications", to: "notifications", convert: (*move).notification, loose: []string{"schedule_id"}},
		{from: "blog_posts", to: "blog_posts", convert: (*move).post},
		{from: "songbook_setlists", to: "blog_setlists", convert: (*move).setlist, needs: []string{"id", "name"}},
		{from: "songbook_setlist_items", to: "blog_setlist_songs", convert: (*move).setlistSong, needs: []string{"setlist_id", "post_id"}},
		{from: "consulting_pipeline", to: "prospects", convert: (*move).prospect},
	}
}

func (m *move) tables(ctx context.Context) error {
	m.owned = map[int64]bool{}
	if err := m.ownSections(); err != nil {
		return err
	}
	for _, t := range translated() {
		if err := m.translate(ctx, t); err != nil {
			return fmt.Errorf("translate the table %s: %w", t.from, err)
		}
	}
	return m.ownProjects()
}

func (m *move) translate(ctx context.Context, t table) error {
	portable, served := m.Mover.Portable(t.to)
	columns, err := m.from.columns(ctx, t.from)
	switch {
	case err != nil:
		return err
	case !served:
		m.skipTable(t.from, noServer)
		return nil
	case slices.ContainsFunc(t.needs, func(column string) bool { return !slices.Contains(columns, column) }):
		m.skipTable(t.from, "its columns are not those that Crow knows")
		return nil
	}
	if m.kept[t.to] == nil {
		m.kept[t.to] = map[int64]string{}
	}
	done := 0
	return m.each(ctx, t.from, func(r row) error {
		if done++; done%1000 == 0 {
			crow.Report(ctx, done, m.from.sizes[t.from], "reading "+label(t.from))
		}
		from := place{table: t.from}
		from.id, _ = r.id("id").(int64)
		record, err := t.convert(m, r)
		if record != nil {
			err = m.check(portable, t, r, record)
		}
		if err != nil {
			m.account.Skip(from.String(), err.Error())
		}
		if err != nil || record == nil {
			return nil
		}
		if !t.isLeaf() {
			m.kept[t.to][record.Int("id")] = record.Text("uuid")
		}
		return m.to.add(t.to, record, from)
	})
}

// each calls f for the rows of one of Node's tables, and counts what is mended in them.
func (m *move) each(ctx context.Context, table string, f func(row) error) error {
	mended := map[string]bool{}
	note := func(how string) { mended[how] = true }
	return m.from.each(ctx, table, func(values map[string]any) error {
		clear(mended)
		err := f(row{values, note})
		for how := range mended {
			m.mends[table+", "+how]++
		}
		return err
	})
}

// check gives a record an id, settles its links, and returns why Crow would refuse it.
func (m *move) check(p crow.Portable, t table, r row, record crow.Record) error {
	if id := record.Int("id"); record["uuid"] != nil && (id < 1 || id > crow.MaxID/4) {
		record["id"] = m.to.lastIDs[t.to] + 1
	}
	m.to.lastIDs[t.to] = max(m.to.lastIDs[t.to], record.Int("id")) // so that no other item gets the id of one that is skipped
	for _, column := range slices.Sorted(maps.Keys(p.Links)) {
		id := record.Int(column)
		if _, found := m.kept[p.Links[column]][id]; found || id == 0 {
			continue
		} else if !slices.Contains(t.loose, column) {
			return crow.Errorf(crow.Invalid, "its %s names one that is gone, or was skipped", column)
		}
		delete(record, column)
		r.mended(column + " named one that is gone, and was cleared")
	}
	if t.isLeaf() {
		return nil // the import of the draft checks it
	}
	_, err := p.Complete(record)
	return err
}

// leftBehind accounts for the tables that do not come along.
func (m *move) leftBehind() {
	read := append(crow.Map(translated(), func(t table) string { return t.from }), filesTable, settingsTable, overridesTable)
	for _, name := range slices.Sorted(maps.Keys(m.from.sizes)) {
		switch {
		case slices.Contains(read, name):
		case strings.HasPrefix(name, "oauth_"):
			m.skipTable(name, "OAuth grants are not carried over; connect those apps again")
		case strings.HasPrefix(name, "memory_embeddings"):
			m.skipTable(name, "Crow computes its own")
		case name == "shared_items":
			m.skipTable(name, "the record of past shares cannot be continued; what you received has come in with the rest")
		default:
			m.skipTable(name, noPlace)
		}
	}
}
