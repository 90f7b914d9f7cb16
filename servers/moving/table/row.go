package table

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake"
)

// A meaning is the column of a memory that a heading stands for. Of two
// headings for one column, that with the lower rank is read.
type meaning struct {
	column string
	rank   int
}

// meanings has the headings as [intake.Name] gives them. Those without a column
// are usual beside a memory, but say nothing that Crow keeps.
var meanings = sync.OnceValue(func() map[string]meaning {
	all := map[string]meaning{"": {}}
	for column, names := range map[string]string{
		"content":    "content memory memories fact facts memorytext text note notes body observation entry message description",
		"context":    "context title subject",
		"category":   "category categories type kind topic",
		"tags":       "tags tag labels keywords",
		"source":     "source origin",
		"importance": "importance priority",
		"created_at": "createdat created createdon createdtime createddate datecreated creationdate date datetime timestamp dateadded added time",
		"updated_at": "updatedat updated modified modifiedat lastmodified lastupdated lasteditedtime",
		"":           "id uuid hash userid accessedat accesscount",
	} {
		for rank, name := range strings.Fields(names) {
			all[name] = meaning{column, rank}
		}
	}
	return all
})

const errNoContent = "no column holds the memory: name one content, memory or text"

// A reader turns rows into memories.
type reader struct {
	*intake.Run
	memories *intake.Sink
	zone     *time.Location
	// unread holds the first few headings whose values were left out.
	unread map[string]bool
}

// A cell is a value under its heading.
type cell struct {
	heading, text string
	meaning
}

func newCell(heading, text string) cell {
	return cell{heading, strings.TrimSpace(text), meanings()[intake.Name(heading)]}
}

func (r reader) put(ctx context.Context, where string, cells []cell) error {
	slices.SortStableFunc(cells, func(a, b cell) int { return a.rank - b.rank })
	record := crow.Record{}
	for _, c := range cells {
		if c.text == "" {
			continue
		} else if c.column == "" || record[c.column] != nil {
			if len(r.unread) < 50 {
				r.unread[c.heading] = true
			}
			continue
		}
		var err error
		if record[c.column], err = r.value(c); err != nil {
			r.Skip(fmt.Sprintf("%s (%.40q)", where, c.text), err.Error())
			return nil
		}
	}
	if record["content"] == nil {
		r.Skip(where, errNoContent)
		return nil
	}
	key := fmt.Sprintf("row/%d/%q/%s", record.Int("created_at"), record.Text("context"), record.Text("content"))
	return r.memories.Put(ctx, intake.Entry{Where: where, Key: key, Record: record, Dated: record["created_at"] != nil})
}

func (r reader) value(c cell) (any, error) {
	switch c.column {
	case "tags":
		return strings.Join(intake.Tags(c.text), ","), nil
	case "importance":
		return intake.Importance(c.text)
	case "created_at", "updated_at":
		t, err := intake.Moment(c.text, r.zone)
		return int64(t), err
	}
	return c.text, nil
}
