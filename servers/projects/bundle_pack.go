package projects

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/work"
)

// Sharing lets the sharing server copy projects, sources and notes between
// people. It keeps to the caller's actions, projects and capabilities. The
// projects server must be running too.
type Sharing struct{ s server }

// SharingOf returns what of a Crow's research can be shared. It does no I/O.
func SharingOf(env *crow.Env) Sharing { return Sharing{server{Env: env}} }

// mayUse returns a [crow.Denied] error unless the caller has each of this server's actions.
func mayUse(ctx context.Context, actions ...string) error {
	for _, action := range actions {
		if !crow.CallerOf(ctx).Granted("projects/" + action) {
			return crow.Errorf(crow.Denied, "this takes projects/%s, which this token may not use", action)
		}
	}
	return nil
}

// Pack returns a project, source or note that the caller may share. A project
// needs manage_members, and must not be archived. One whose texts are over
// maxBytes is [crow.Invalid], and is not read.
func (sh Sharing) Pack(ctx context.Context, kind string, id crow.ID, maxBytes int) (b Bundle, err error) {
	err = sh.s.DB.Read(ctx, func(q crow.Querier) error {
		if err := mayUse(ctx, "get_"+kind); err != nil {
			return err
		}
		home, err := sh.s.projectOf(ctx, q, kind, id)
		if err != nil {
			return err
		}
		p, err := sh.s.open(ctx, q, home, shelfOf(kind).read)
		switch {
		case err != nil:
		case kind == projectKind:
			b, err = sh.packProject(ctx, q, p, maxBytes)
		case kind == sourceKind:
			b.Sources, err = packSources(ctx, q, "id = ?", id)
		default:
			b.Notes, err = crow.All[bundledNote](ctx, q, "SELECT note_type, title, tags, content FROM research_notes WHERE id = ?", id)
		}
		return err
	})
	return b, err
}

func (sh Sharing) packProject(ctx context.Context, q crow.Querier, p project, maxBytes int) (b Bundle, err error) {
	if p.Status == archived {
		return b, crow.Errorf(crow.Conflict, "project #%d is archived and cannot be shared; update_project with status=active reopens it", p.ID)
	}
	if err := mayUse(ctx, "get_source", "get_note", "add_member"); err != nil {
		return b, err
	}
	for _, need := range []capability{manageMembers, readSources, readNotes} {
		if _, err := sh.s.open(ctx, q, p.ID, need); err != nil {
			return b, err
		}
	}
	size, err := crow.One[int](ctx, q, `SELECT ifnull((SELECT sum(octet_length(content)) FROM research_notes WHERE project_id = ?1), 0) +
		ifnull((SELECT sum(octet_length(full_text) + octet_length(page_text)) FROM research_sources WHERE project_id = ?1), 0)`, p.ID)
	if err != nil {
		return b, err
	} else if size > maxBytes {
		return b, crow.Errorf(crow.Invalid, "project #%d has over %d MiB of text, which is the most in one share", p.ID, maxBytes>>20)
	}
	b.Project = &bundledProject{p.Name, p.Description, p.Tags}
	if b.Sources, err = packSources(ctx, q, "project_id = ?", p.ID); err != nil {
		return b, err
	}
	if b.Backends, err = crow.All[bundledBackend](ctx, q, "SELECT name, backend_type FROM data_backends WHERE project_id = ? ORDER BY id", p.ID); err != nil {
		return b, err
	}
	b.Notes, err = crow.All[bundledNote](ctx, q, `
		WITH places AS MATERIALIZED (SELECT id AS placed, row_number() OVER (ORDER BY id) AS source FROM research_sources WHERE project_id = ?1)
		SELECT source, note_type, title, tags, content FROM research_notes LEFT JOIN places ON placed = source_id
		WHERE project_id = ?1 ORDER BY id LIMIT ?2`, p.ID, maxBundled+1)
	return b, err
}

func packSources(ctx context.Context, q crow.Querier, condition string, id crow.ID) ([]bundledSource, error) {
	found, err := crow.All[bundledSource](ctx, q,
		"SELECT "+bundledSourceColumns+" FROM research_sources WHERE "+condition+" ORDER BY id LIMIT ?", id, maxBundled+1)
	return crow.Map(found, func(src bundledSource) bundledSource {
		var w work.Work
		err = cmp.Or(err, json.Unmarshal([]byte(src.Work), &w))
		w.URL, src.PageURL = publicAddress(w.URL), publicAddress(src.PageURL)
		src.Work = encodeWork(w)
		return src
	}), err
}

// publicAddress returns an address without its user and password, or "" for a path on this machine.
func publicAddress(address string) string {
	if strings.IndexAny(address, `/\~.`) == 0 || strings.HasPrefix(strings.ToLower(address), "file:") || strings.Index(address, ":") == 1 {
		return ""
	}
	if u, err := url.Parse(address); err == nil && u.User != nil {
		u.User = nil
		return u.String()
	}
	return address
}

// A Seat is the membership that a contact is given along with a copy of a project.
type Seat struct {
	Contact crow.ID
	// Role and Capabilities are as add_member takes them. If both are empty, a
	// member stays as they are, and anyone else becomes a viewer.
	Role, Capabilities string
}

// Check returns a [crow.Invalid] error for capabilities that add_member would refuse.
func (st Seat) Check() error {
	_, err := parseOverrides(st.Capabilities)
	return err
}

// Shared enters in the audit log that an item which [Sharing.Pack] gave has
// left. For a project it also gives the contact the seat.
func (sh Sharing) Shared(ctx context.Context, tx crow.Tx, kind string, id crow.ID, st Seat) error {
	home, err := sh.s.projectOf(ctx, tx, kind, id)
	if err != nil {
		return err
	}
	if err := sh.s.audit(ctx, tx, kind+".share", target(kind, id), "with "+person(st.Contact, ""), home); err != nil || kind != projectKind {
		return err
	}
	old, err := activeMember(ctx, tx, id, st.Contact)
	if err != nil || old.ID != 0 && st.Role+st.Capabilities == "" {
		return err
	}
	overrides, err := parseOverrides(st.Capabilities)
	if err != nil {
		return err
	}
	_, err = sh.s.seatMember(ctx, tx, id, old, member{ContactID: st.Contact, Role: cmp.Or(st.Role, old.Role, "viewer"), Mode: "clone", Overrides: overrides})
	return err
}

// Seated reports whether a contact is a member of a project, which may be
// archived or in the trash. If so, and the caller may not remove them, the error is [crow.Denied].
func (sh Sharing) Seated(ctx context.Context, q crow.Querier, project, contact crow.ID) (bool, error) {
	m, err := activeMember(ctx, q, project, contact)
	if err != nil || m.ID == 0 {
		return false, err
	}
	return true, cmp.Or(mayUse(ctx, "remove_member"), mayRead(ctx, q, project, manageMembers))
}

// Unseat ends the membership that [Sharing.Seated] reports, if there is one.
func (sh Sharing) Unseat(ctx context.Context, tx crow.Tx, project, contact crow.ID) error {
	if seated, err := sh.Seated(ctx, tx, project, contact); err != nil || !seated {
		return err
	}
	return sh.s.revokeMember(ctx, tx, project, contact)
}
