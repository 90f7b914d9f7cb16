package data

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"sync"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

const projectsTable, backendsTable = "projects", "data_backends"

// portables lets saved queries and case studies travel.
func portables(env *crow.Env) []crow.Portable {
	return []crow.Portable{{
		Table: savedTable, Links: map[string]string{"project_id": projectsTable, "backend_id": backendsTable},
		Relink: func(r crow.Record, to crow.Moves) { r["config"] = movedConfig(r.Text("config"), to) },
		Arrive: func(r crow.Record) error {
			r.Default(crow.Record{"created_at": int64(env.Stamp())})
			return cmp.Or(
				arrival.Named(r), arrival.Texts(r, map[string]int{"name": 200, "description": 1000, "sql": 10_000, "config": 10_100}),
				arrival.Required(r, "name"), arrival.OneOf(r, "item_type", "query,chart"),
			)
		},
	}, {
		Table: studyTable, Links: map[string]string{"project_id": projectsTable}, Relink: relinkStudy,
		Arrive: func(r crow.Record) error {
			r.Default(crow.Record{"created_at": int64(env.Stamp()), "sections": "[]"})
			if json.Unmarshal([]byte(r.Text("sections")), new([]section)) != nil {
				return crow.Errorf(crow.Invalid, "sections must be a JSON list of sections")
			}
			return cmp.Or(arrival.Named(r), arrival.Texts(r, map[string]int{"title": 500, "description": 2000}), arrival.Required(r, "title"))
		},
	}}
}

var configuredBackend = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)("backend_id"\s*:\s*"?)(\d{1,9})`) })

// movedConfig changes the database that a chart's config names, and nothing else of how it was written.
func movedConfig(config string, to crow.Moves) string {
	return configuredBackend().ReplaceAllStringFunc(config, func(member string) string {
		found := configuredBackend().FindStringSubmatch(member)
		id, _ := strconv.Atoi(found[2]) // the pattern admits only a number
		return fmt.Sprint(found[1], to.ID(backendsTable, crow.ID(id)))
	})
}

func relinkStudy(r crow.Record, to crow.Moves) {
	var sections []section
	if !to.Renumbered() || json.Unmarshal([]byte(r.Text("sections")), &sections) != nil {
		return
	}
	for i, sec := range sections {
		sections[i].Config, sections[i].Content = movedConfig(sec.Config, to), arrival.MovedCitations(sec.Content, to)
	}
	text, _ := json.Marshal(sections) // texts always encode
	r["sections"] = string(text)
}
