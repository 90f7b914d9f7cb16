package notes

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// maxText is the most characters in the content or the context of a memory.
const maxText = 50_000

// noteSource is the source of a memory that was a note.
const noteSource = "Markdown note"

// records returns what a note becomes, and the name of its project, if any.
func (n *note) records(modified time.Time, zone *time.Location) (table string, records []crow.Record, project string) {
	r := crow.Record{"tags": string(n.tags())}
	name := strings.TrimSuffix(n.path, path.Ext(n.path))
	created := n.moment(zone, "created", "createdat", "datecreated", "creationdate", "date")
	updated := cmp.Or(n.moment(zone, "updated", "updatedat", "modified", "datemodified", "lastmodified", "lastmod"), crow.TimeOf(modified))
	if day, err := time.ParseInLocation(time.DateOnly, fmt.Sprintf("%.10s", path.Base(name)), zone); err == nil {
		created = cmp.Or(created, crow.TimeOf(day)) // a daily note
	}
	if created = cmp.Or(created, updated); created != 0 {
		r["created_at"], r["updated_at"] = int64(created), int64(max(created, updated))
	}
	table, label := memoriesTable, "context"
	switch {
	case n.ownUUID() == "":
		r["source"] = noteSource
		n.describeMemory(r, "note", name)
	case n.own["kind"] == "note":
		table, label = notesTable, "title"
		r["uuid"], r["title"], r["note_type"] = n.ownUUID(), n.own["title"], cmp.Or(n.text("type"), "note")
	default:
		r["uuid"], r["source"], r["instance_id"] = n.ownUUID(), n.own["source"], n.own["instance"]
		n.describeMemory(r, "general", n.own["context"])
	}
	parts := split(cmp.Or(n.body, path.Base(name)))
	for i, part := range parts {
		record := maps.Clone(r)
		if record["content"] = part; i > 0 {
			record[label] = fmt.Sprintf("%s (part %d)", cmp.Or(n.own["title"], name), i+1)
			delete(record, "uuid")
		}
		records = append(records, record)
	}
	return table, records, n.own["project"]
}

// describeMemory sets the category, the importance and the context, which ends
// with the properties that have no other place.
func (n *note) describeMemory(r crow.Record, category, context string) {
	r["category"] = cmp.Or(n.text("category", "type"), category)
	n.take(func(p property) bool {
		importance, err := intake.Importance(strings.Join(p.values, " "))
		if err == nil {
			r["importance"] = importance
		}
		return err == nil
	}, "importance")
	for _, p := range n.properties {
		value, name := strings.Join(p.values, ", "), intake.Name(p.name)
		if name != "permalink" && name != "cssclasses" && (name != "title" || value != path.Base(context)) {
			context += crow.FactIf(context != "", "\n") + p.name + ": " + value
		}
	}
	if r["context"] = crow.Clip(context, maxText); r["context"] != context {
		n.doubts = append(n.doubts, "only the end of its properties, which are too long")
	}
}

// moment takes the first of the properties that is a date.
func (n *note) moment(zone *time.Location, names ...string) (at crow.Time) {
	n.take(func(p property) bool {
		var err error
		if at, err = intake.Moment(strings.Trim(strings.Join(p.values, " "), "[]"), zone); err != nil {
			n.doubts = append(n.doubts, fmt.Sprintf("only the date in %.30q, which stays in the context, since %v", p.name, err))
		}
		return err == nil
	}, names...)
	return at
}

// split cuts a text that is too long for a memory before a heading, or failing
// that a paragraph, a line or a word. The parts add up to the text.
func split(text string) (parts []string) {
	for {
		end := 0
		for n := 0; n < maxText && end < len(text); n++ {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
		}
		if end == len(text) {
			return append(parts, text)
		}
		for _, mark := range []string{"\n#", "\n\n", "\n", " "} {
			if i := strings.LastIndex(text[:end], mark); i > end/2 {
				end = i + 1
				break
			}
		}
		parts, text = append(parts, text[:end]), text[end:]
	}
}
