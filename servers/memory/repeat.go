package memory

import (
	"cmp"
	"context"
	"hash/fnv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/crow-mcp/crow"
)

// canonical returns text without the differences that a reader cannot see.
func canonical(text string) string {
	return norm.NFC.String(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

// digest returns the number by which a repeat of content is looked up.
func digest(content string) int64 {
	hash := fnv.New32a()
	hash.Write([]byte(canonical(content)))
	return int64(hash.Sum32())
}

// An audience is where a memory is seen. Memories of different audiences never stand in for each other.
type audience struct {
	origin
	makerLab bool
}

// audienceIsKnown is SQL that leaves out a memory whose project is on another
// machine. What was added to it here would show to that project's tokens there.
const audienceIsKnown = "(project_elsewhere IS NULL OR project_id IS NOT NULL)"

func (m memory) audience() audience {
	return audience{origin{m.InstanceID, m.ProjectID}, m.Source == makerLab}
}

func (in storeInput) audience() audience { return audience{in.origin, in.Source == makerLab} }

// repeated returns the live memory that a store repeats, or the zero memory.
// The same words with another context tell of another occasion, and are no repeat.
func repeated(ctx context.Context, q crow.Querier, in storeInput) (repeat memory, err error) {
	// Nearly always there is none, and one column is quicker to ask for than all.
	ids, err := crow.All[crow.ID](ctx, q, "SELECT id FROM memories WHERE digest = ?", digest(in.Content))
	if len(ids) == 0 {
		return repeat, err
	}
	same, err := selectMemories(ctx, q, "WHERE id IN (SELECT value FROM json_each(?)) AND "+audienceIsKnown+" ORDER BY id", crow.JSONList(ids))
	for _, m := range same {
		switch {
		case m.audience() != in.audience() || canonical(m.Content) != canonical(in.Content):
		case canonical(m.Context) == canonical(in.Context):
			return m, err
		case m.Context == "" || in.Context == "":
			repeat = m
		}
	}
	return repeat, err
}

// with returns the memory with what a repeat adds to it. A default adds nothing.
func (m memory) with(in storeInput) memory {
	m.Tags = crow.JoinTags(string(m.Tags), string(in.Tags))
	m.Context = cmp.Or(m.Context, in.Context)
	if in.Importance != defaultImportance {
		m.Importance = max(m.Importance, in.Importance)
	}
	if in.Category != defaultCategory {
		m.Category = in.Category
	}
	return m
}
