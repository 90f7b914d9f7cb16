package memory

import (
	"context"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
)

const (
	sectionKind   = "section"
	sectionsTable = "context_sections"
)

// A scope says where a section applies. The zero scope is everywhere.
type scope struct {
	DeviceID  string  `json:"device_id,omitempty" max:"200"`
	ProjectID crow.ID `json:"project_id,omitempty"`
}

func (sc scope) String() string {
	device, project := fmt.Sprintf("device %.60q", sc.DeviceID), fmt.Sprintf("project %d", sc.ProjectID)
	switch {
	case sc == scope{}:
		return "global"
	case sc.ProjectID == 0:
		return device
	case sc.DeviceID == "":
		return project
	}
	return device + ", " + project
}

// thisDevice is the scope that the setting CROW_DEVICE_ID names.
func (s server) thisDevice() scope { return scope{DeviceID: s.Getenv("CROW_DEVICE_ID")} }

// A sectionName picks out one section.
type sectionName struct {
	Key string `json:"section_key" max:"500" also:"key"`
	scope
}

func (n sectionName) String() string { return fmt.Sprintf("%.60q (%s)", n.Key, n.scope) }

func (n sectionName) filter() crow.Filter {
	return crow.Filter{}.And("section_key = ? AND device_id = ? AND project_id IS ?", n.Key, n.DeviceID, n.ProjectID)
}

// sectionColumns are all of a section but its content.
const sectionColumns = "id, section_key, device_id, project_id, section_title, sort_order, enabled, protected, updated_at"

// A section is one part of crow.md.
type section struct {
	ID crow.ID `json:"id"`
	sectionName
	Title     string    `json:"section_title"`
	Content   string    `json:"content,omitempty"`
	SortOrder int       `json:"sort_order"`
	Enabled   bool      `json:"enabled"`
	Protected bool      `json:"protected"`
	UpdatedAt crow.Time `json:"updated_at"`
}

// text returns the owner's content or, until there is some, Crow's own.
func (sec section) text() string {
	if sec.Content == "" {
		return defaultText(sec.Key)
	}
	return strings.TrimSpace(sec.Content)
}

// defaultText returns the text that a protected section starts with, and "" for any other key.
func defaultText(key string) string {
	text, _ := files.ReadFile("sections/" + key + ".md")
	return strings.TrimSpace(string(text))
}

// sectionNamed returns the section of exactly that scope, or a [crow.NotFound] error.
func sectionNamed(ctx context.Context, q crow.Querier, name sectionName) (section, error) {
	missing := crow.Errorf(crow.NotFound,
		"section_key: there is no section %s; crow_list_context_sections lists them, and crow_add_context_section adds one", name)
	filter := name.filter()
	return crow.OneOr[section](ctx, q, missing,
		"SELECT content, "+sectionColumns+" FROM context_sections WHERE "+filter.SQL(), filter.Args()...)
}

// sectionsFor returns the sections that apply in a scope, in order. For each
// key the most specific section decides: device and project, then project,
// device, global. If that one is disabled, the key is left out.
func sectionsFor(ctx context.Context, q crow.Querier, sc scope) ([]section, error) {
	filter := visibleSections(ctx).And("device_id IN ('', ?) AND (project_id IS NULL OR project_id = ?)", sc.DeviceID, usualProject(ctx, sc.ProjectID))
	return crow.All[section](ctx, q, `
		SELECT content, `+sectionColumns+` FROM (
			SELECT *, max(2 * (project_id IS NOT NULL) + (device_id <> '')) -- picks its group's row
			FROM context_sections
			WHERE `+filter.SQL()+`
			GROUP BY section_key
		) WHERE enabled ORDER BY sort_order, id`, filter.Args()...)
}
