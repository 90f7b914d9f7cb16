package curate

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/media/library"
)

const (
	maxPhrases = 20
	// maxHits is the most articles that a folder with words to find holds.
	maxHits = 2000
)

// Conditions say what is in a folder. Each one that is set must hold.
type Conditions struct {
	Category string  `json:"category,omitempty" max:"200"`
	SourceID crow.ID `json:"source_id,omitempty"`
	// Topics are alternatives.
	Topics []string `json:"topics,omitempty" max:"100" itemmax:"200"`
	Unread bool     `json:"unread_only,omitempty"`
	// Text is words and quoted phrases, all of which must be found.
	Text string `json:"fts_query,omitempty" max:"500"`
}

// String writes the conditions as they are stored, in JSON.
func (c Conditions) String() string {
	text, _ := json.Marshal(c) // no field can fail
	return string(text)
}

// Articles returns the query for what meets the conditions now.
func (c Conditions) Articles(ctx context.Context, env *crow.Env) (library.Query, error) {
	q := library.Query{Category: c.Category, SourceID: c.SourceID, Topics: c.Topics, Unread: c.Unread}
	if strings.TrimSpace(c.Text) == "" {
		return q, nil
	}
	// A search is content with some of the words, so each then narrows what it found.
	searches := []string{c.Text}
	if phrases := c.phrases(); len(phrases) > 1 {
		searches = append(searches, phrases...)
	}
	for _, text := range searches {
		hits, err := env.Search.Find(ctx, crow.Query{Table: library.Table, Text: text, Filter: q.Filter(), KeywordsOnly: true, Limit: maxHits})
		if err != nil {
			return q, err
		}
		q = library.Query{Also: crow.Filter{}.And("id IN (SELECT value FROM json_each(?))", crow.JSONList(hits.IDs))}
	}
	return q, nil
}

// phrases returns the quoted parts of Text, and its other telling words.
func (c Conditions) phrases() (phrases []string) {
	for i, part := range strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(c.Text), `"`) {
		if quoted := i%2 == 1; quoted {
			phrases = append(phrases, `"`+part+`"`)
		} else {
			phrases = append(phrases, strings.Fields(part)...)
		}
	}
	return slices.DeleteFunc(phrases, func(phrase string) bool { return len(termsOf(phrase)) == 0 })
}

// check refuses the conditions that no article could meet. Nil has none.
func (c curator) check(ctx context.Context, query *Conditions) error {
	if query == nil {
		return nil
	}
	if err := query.checkText(); err != nil || query.SourceID == 0 {
		return err
	}
	_, err := c.library.Source(ctx, query.SourceID)
	return err
}

func (c Conditions) checkText() error {
	if strings.TrimSpace(c.Text) != "" && len(wordsOf(c.Text)) == 0 {
		return crow.Errorf(crow.Invalid, "query.fts_query has no word to look for")
	}
	if slices.ContainsFunc(c.phrases(), func(word string) bool { return word[0] == '-' }) ||
		slices.ContainsFunc(strings.Fields(c.Text), func(word string) bool { return word == "OR" || word == "NOT" }) {
		return crow.Errorf(crow.Invalid, "query.fts_query takes words and quoted phrases that must all be found, and no OR, NOT or minus")
	}
	if len(c.phrases()) > maxPhrases {
		return crow.Errorf(crow.Invalid, "query.fts_query has more than %d words", maxPhrases)
	}
	return nil
}
