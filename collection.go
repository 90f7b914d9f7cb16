package crow

import "context"

// A Collection makes a table searchable. Crow keeps its index in step with
// every insert, update and delete, and rebuilds it when the declaration
// changes. The table needs the column id INTEGER PRIMARY KEY AUTOINCREMENT.
type Collection struct {
	Table string
	// Name is what callers of deep recall call the collection. It defaults to Table.
	Name string
	// Kind is the word for one item, such as "memory". It defaults to Name.
	Kind string
	// Text lists the columns that say what an item is about.
	Text []string
	// Labels lists columns that are searched too, but that only describe the
	// item: its tags, category or origin.
	Labels []string
	// Live is an SQL condition on the row's own columns. A row that fails it,
	// such as one in the trash, is not searched.
	Live string

	// These name optional columns that filter and rank.
	Time       string // when the item was made: a [Time]
	Importance string // from 1 to 10
	Project    string // the [ID] of the item's project
	// Sitting is a text column that tells occasions apart. Items that were
	// made one after another, close in Time and with the same value here,
	// give each other context. Without it, each item stands alone.
	// If it is also in Text, and not first, keywords find its words, but it
	// is not embedded: that suits a long text whose gist is in other columns.
	Sitting string

	// Visible, if set, returns the filter for the items that the caller may
	// see. Every search applies it, and also [Caller.Projects].
	Visible func(ctx context.Context) (Filter, error)
	// Show returns items for a list that mixes collections, in the order of
	// ids. By default an item shows its Time and Text.
	Show func(ctx context.Context, ids []ID) ([]Item, error)
}

// A Query asks for the items of one collection that best fit some text.
type Query struct {
	// Table names the collection.
	Table string
	// Text is whatever a person typed. No text is a syntax error.
	Text string
	// Filter is a condition on the table's columns. It applies before the
	// best hits are chosen.
	Filter Filter
	// Since and Until keep the items made from Since up to, but not including,
	// Until. Zero sets no bound. A collection without Time ignores them.
	Since, Until Time
	// KeywordsOnly leaves out search by meaning.
	KeywordsOnly bool
	// NoTotal is for a caller who shows no total, and spares the work of counting.
	NoTotal bool
	Limit   int
	Offset  int
}

// Hits are the answer to a [Query].
type Hits struct {
	// IDs are the items, best first.
	IDs []ID
	// Total counts the hits on all pages. With More, a filter was tried on only
	// the best of very many, and Total grows as the pages go on.
	Total int
	More  bool
}

// A Searcher finds items. One that was acknowledged by any process is found at
// once, and a search never waits for a write.
type Searcher interface {
	// Find returns no hits when nothing fits.
	Find(ctx context.Context, q Query) (Hits, error)
	// Similar is for an item that tx has just added. It returns another that passes
	// the filter and shares most of its telling words, about half at least, or else
	// the zero Item. It is quick: it looks only at the 131,072 ids before, and at none
	// while an import is being indexed.
	Similar(ctx context.Context, tx Tx, table string, added ID, filter Filter) (Item, error)
	// Twins returns the groups of items whose first Text column has nearly the
	// same words, each group in the order of its ids. Twins may still differ in
	// the one word that matters.
	Twins(ctx context.Context, table string) ([][]ID, error)
	// Forget returns once no trace of the tables' deleted and replaced rows is
	// left in a search index, the database file or its log. It takes time in
	// proportion to the database, so call it once for all that was deleted.
	Forget(ctx context.Context, tables ...string) error
	// Meaning reports the state of search by meaning.
	Meaning(ctx context.Context, table string) (Meaning, error)
	// Reembed has the vectors of the items that pass the filter made anew, in
	// the background, and returns their number.
	Reembed(ctx context.Context, table string, filter Filter) (int, error)
	// Collections returns those of every server, with their defaults filled in.
	Collections() []Collection
}

// Meaning is the state of search by meaning in one collection.
type Meaning struct {
	// Model names the embedding model. It is empty if search is by keywords only.
	Model string `json:"model"`
	// Off then says why, and what to do about it.
	Off string `json:"off,omitempty"`
	// Waiting counts the items that are not embedded yet. Keywords find them.
	Waiting int `json:"waiting"`
}

// String says the state in a sentence.
func (m Meaning) String() string {
	switch {
	case m.Model == "":
		return "Search is by keywords only: " + m.Off
	case m.Waiting > 0:
		return "Search is by keywords and meaning (" + m.Model + "); still to embed: " + Count(m.Waiting, "item", "items") +
			", which a running Crow or `crow reindex` does."
	}
	return "Search is by keywords and meaning (" + m.Model + ")."
}
