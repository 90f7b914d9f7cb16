// Package cite writes references and in-text citations in APA 7, MLA 9 and
// Chicago 18 (notes and bibliography), as Markdown.
//
//	for _, r := range cite.Bibliography(cite.APA, entries) {
//		fmt.Println(r.Text)
//	}
//
// e2e/citations_test.go compares its output with what pandoc makes of the
// official CSL styles. At least 95% must be identical, and each difference
// stands with its reason in e2e/testdata/citations/differences.json.
package cite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crow-mcp/crow/servers/projects/work"
)

// A Style is a set of citation rules. An unknown Style is treated as APA.
type Style string

// The styles. Web gives the title, address, access date and retrieval method.
const (
	APA     Style = "apa"
	MLA     Style = "mla"
	Chicago Style = "chicago"
	Web     Style = "web"
)

// An Entry is a work to be cited.
type Entry struct {
	Work work.Work
	// Hand is a hand-written APA reference in Markdown. In APA it replaces the
	// generated one, and is sorted and cited by the authors and year that it names.
	Hand string
	// Retrieval says how the source was obtained. Only Web shows it.
	Retrieval string
}

// A Reference is an Entry in one style. Each text is one line of Markdown.
type Reference struct {
	// Index is the position of the Entry in the slice that was given.
	Index int
	// Text is the entry of the reference list. It is never empty.
	Text string
	// InText is the parenthetical citation or, in Chicago, the shortened note.
	InText string
	// Narrative names the work within a sentence: "Byron and Babbage (1843)".
	Narrative string
	// Unlisted marks a personal communication or interview that no reader can
	// retrieve. APA and Chicago cite it in the text and leave it out of the list.
	Unlisted bool
}

// Bibliography returns one Reference for each entry, in the style's order, with
// the unlisted ones last. Works that would be cited alike are told apart, and MLA
// replaces a repeated author by dashes, so a Reference depends on the other entries.
func Bibliography(style Style, entries []Entry) []Reference {
	prepare, finish := prepareAPA, finishAPA
	switch style {
	case MLA:
		prepare, finish = prepareMLA, finishMLA
	case Chicago:
		prepare, finish = prepareChicago, finishChicago
	case Web:
		prepare, finish = prepareWeb, func([]*item) {}
	}
	items := make([]*item, len(entries))
	for i, e := range entries {
		items[i] = newItem(i, e)
		prepare(items[i])
	}
	slices.SortFunc(items, func(a, b *item) int {
		if a.Unlisted != b.Unlisted {
			return either(a.Unlisted, 1, -1)
		}
		return cmp.Or(strings.Compare(a.order, b.order), a.Index-b.Index)
	})
	finish(items)
	references := make([]Reference, len(items))
	for i, it := range items {
		references[i] = it.Reference
		references[i].Text = asParagraph(it.Text)
	}
	return references
}

// One returns the Reference of an entry that stands alone.
func One(style Style, e Entry) Reference { return Bibliography(style, []Entry{e})[0] }

func prepareWeb(it *item) {
	title := escape(cmp.Or(it.Title, untitled))
	it.order = sortKey(it.Title)
	link := it.link()
	if it.URL != "" {
		link = escapeURL(it.URL)
	}
	it.Text = join(" ", sentences(title, link, wrap("Accessed ", monthFirst(it.Accessed), "")), wrap("[", escape(it.retrieval), "]"))
	it.InText, it.Narrative = "("+title+")", title
}
