package cite_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/projects/cite"
	"github.com/crow-mcp/crow/servers/projects/work"
)

var styles = []cite.Style{cite.APA, cite.MLA, cite.Chicago, cite.Web}

func book(authors string, year int, title string) cite.Entry {
	return cite.Entry{Work: work.Work{Type: "book", Authors: work.ParseNames(authors), Issued: work.Date{Year: year}, Title: title}}
}

func TestParts(t *testing.T) {
	type w = work.Work
	article := func(pages string) w {
		return w{Type: "article-journal", Container: "Mind", Volume: "1", Pages: pages}
	}
	video := w{Type: "motion_picture", Title: "Knots", Container: "ExampleTube", URL: "https://example.com", Issued: work.Date{Year: 2019, Month: 11, Day: 13}}
	by := func(names string) w { return w{Authors: work.ParseNames(names), Title: "T"} }
	for _, c := range []struct {
		style cite.Style
		work  w
		want  string
	}{
		{cite.APA, by("Jean-Paul Sartre; Lee-ann Roe; J.R.R. Tolkien"), "Sartre, J.-P., Roe, L., & Tolkien, J. R. R. (n.d.)"},
		{cite.APA, by("Émile Zola et al."), "Zola, É., et al. (n.d.)"},
		{cite.APA, by("{Example Agency}; {Other Agency}"), "Example Agency & Other Agency. (n.d.)"},
		{cite.MLA, by("Ada Byron et al."), "Byron, Ada, et al. *T*."},
		{cite.MLA, by("Ada Byron; Martin Luther King Jr."), "Byron, Ada, and Martin Luther King Jr. *T*."},
		{cite.Chicago, by("Vincent van Gogh"), "Gogh, Vincent van. *T*."},

		{cite.APA, w{Title: "Deep Learning: a Review of Recent Methods"}, "*Deep learning: A review of recent methods*"},
		{cite.APA, w{Title: "The Economics of the Great Depression"}, "*The Economics of the Great Depression*"},
		{cite.APA, w{Title: "Lessons from IBM Research"}, "*Lessons from IBM Research*"},
		{cite.APA, w{Title: "Google Research in Practice"}, "*Google Research in Practice*"},
		{cite.APA, w{Title: "Protein A Synthesis"}, "*Protein A Synthesis*"},
		{cite.APA, w{Title: "Publishing papers in Science"}, "*Publishing papers in Science*"},
		{cite.APA, w{Title: "The Molecular Structure of DNA"}, "*The molecular structure of DNA*"},
		{cite.APA, w{Title: "Applied Bayesian Data Analysis", Protected: []string{"Bayesian"}}, "*Applied Bayesian data analysis*"},
		{cite.MLA, w{Title: "Gone With The Wind"}, "*Gone with the Wind*"},
		{cite.MLA, w{Title: "Vitamin A deficiency"}, "*Vitamin A Deficiency*"},
		{cite.MLA, w{Title: "a year in The Hague without an iPhone"}, "*A Year in The Hague without an iPhone*"},
		{cite.Chicago, w{Title: "life without p values: what to aim for"}, "*Life Without p Values: What to Aim For*"},
		{cite.Chicago, w{Title: "growth of E. coli", Protected: []string{"E. coli"}}, "*Growth of E. coli*"},
		{cite.Chicago, w{Title: "Cien años de soledad"}, "*Cien años de soledad*"},
		{cite.Chicago, w{Title: "Pan tadeusz", Language: "pl"}, "*Pan tadeusz*"},

		{cite.MLA, w{Type: "post", Title: `On "Kim's 'boat'"`}, "“On ‘Kim’s “boat.”’”"},
		{cite.MLA, w{Type: "post", Title: "rock 'n' roll in the '60s?"}, "“rock ’n’ roll in the ’60s?”"},
		{cite.APA, w{Title: "A* <b> [x](y) _z_ &amp; R&D"}, `*A\* \<b> \[x\](y) \_z\_ \&amp; R&D*`},
		{cite.APA, by("{# Club}"), `\# Club`},

		{cite.MLA, w{Title: "growth of E. coli"}, "*Growth of E. coli*"},
		{cite.APA, w{Title: "A virus (COVID-19): how it spreads"}, "(COVID-19): How it spreads"},
		{cite.APA, w{Type: "article-journal", Container: "Mind", Volume: "Vol. 5", Issue: "No.3"}, "*Mind*, *5*(3)."},
		{cite.MLA, w{Type: "article-journal", Container: "Mind", Volume: "Volume 5", Issue: "1--2"}, "vol. 5, nos. 1–2"},
		{cite.MLA, w{Type: "article-journal", Container: "Mind", Issue: "November 3"}, "November 3"},
		{cite.APA, video, "*Knots* [Video recording]. (2019, November 13). ExampleTube. https"},
		{cite.MLA, video, "*ExampleTube*, 13 Nov. 2019, https"},
		{cite.Chicago, video, "November 13, 2019"},

		{cite.APA, article("pp. 321--8"), ", 321–328."},
		{cite.MLA, article("101-108, 1608-1774"), "pp. 101–08, 1608–774."},
		{cite.Chicago, article("100-104, 101-108, 321-328, 498-532, 71-72, xi-xii, 5-5"), ": 100–104, 101–8, 321–28, 498–532, 71–72, xi–xii, 5."},
		{cite.APA, w{Title: "T", Edition: "Second Edition"}, "*T* (2nd ed.)."},
		{cite.APA, w{Title: "T", Edition: "11"}, "*T* (11th ed.)."},
		{cite.APA, w{Title: "T", Edition: "1st"}, "*T*. (n.d.)."},
		{cite.APA, w{Type: "software", Title: "T", Edition: "2.1"}, "*T* (Version 2.1) [Computer software]."},
		{cite.APA, w{DOI: "10.5555/a<1>#b", URL: "https://example.com"}, "https://doi.org/10.5555/a%3C1%3E%23b"},
		{cite.APA, w{URL: "https://example.com/a_b/_c_"}, "https://example.com/a_b/%5Fc_"},
		{cite.MLA, w{Type: "article-journal", Issued: work.Date{Year: 2001, Literal: "Spring"}, Container: "Mind"}, "*Mind*, spring 2001."},
	} {
		if got := cite.One(c.style, cite.Entry{Work: c.work}).Text; !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want it to hold %s", c.style, got, c.want)
		}
	}
}

func TestLists(t *testing.T) {
	text := func(r cite.Reference) string { return r.Text }
	inText := func(r cite.Reference) string { return r.InText }
	narrative := func(r cite.Reference) string { return r.Narrative }
	inPress := book("Jane Roe", 0, "Next")
	inPress.Work.Issued.Literal = "In Press"
	email := cite.Entry{Work: work.Work{Type: "personal_communication", Authors: work.ParseNames("Al Abel"), Issued: work.Date{Year: 2020, Month: 8, Day: 9}}}
	for name, c := range map[string]struct {
		style   cite.Style
		form    func(cite.Reference) string
		entries []cite.Entry
		want    string
	}{
		"years and letters": {cite.APA, inText,
			[]cite.Entry{inPress, book("Jane Roe", 2001, "Pears"), book("J. Roe", 2001, "The apples"), book("Jane Roe", 0, "A"), book("Jane Roe", 0, "B"), email},
			"(Roe, n.d.-a)|(Roe, n.d.-b)|(Roe, 2001a)|(Roe, 2001b)|(Roe, in press)|(A. Abel, personal communication, August 9, 2020)"},
		"accents, articles and numbers": {cite.APA, narrative,
			[]cite.Entry{book("Al Browning", 1, "x"), book("Zoe Brown; Al Ng", 1, "x"), book("Zoe Brown", 2, "x"), book("Åse Ødegård", 1, "x"), book("Al Olsen", 1, "x"), book("", 1, "The cat 10"), book("", 1, "Cat 9")},
			"Brown (2)|Brown and Ng (1)|Browning (1)|*Cat 9* (1)|*The Cat 10* (1)|Ødegård (1)|Olsen (1)"},
		"teams": {cite.APA, inText,
			[]cite.Entry{book("A. Ax; B. By; C. Cu", 2001, "x"), book("A. Ax; B. By; D. Do", 2001, "x"), book("A. Ax; E. Eh; F. Fa; G. Go", 2001, "x"), book("A. Ax; B. By; C. Cu", 2002, "x")},
			"(Ax, By, & Cu, 2001)|(Ax et al., 2002)|(Ax, By, & Do, 2001)|(Ax, Eh, et al., 2001)"},
		"hand-written": {cite.APA, func(r cite.Reference) string { return r.Text + " " + r.InText },
			[]cite.Entry{book("Jane Roe", 2001, "Pears"), {Hand: "Roe, J. (2001a). *Apples*."}, {Hand: "Big Agency. (n.d.). <Mine>.", Work: book("Z. Zed", 1999, "Other").Work}},
			`Big Agency. (n.d.). \<Mine>. (Big Agency, n.d.)|Roe, J. (2001a). *Apples*. (Roe, 2001a)|Roe, J. (2001b). *Pears*. (Roe, 2001b)`},
		"hand-written is for APA alone": {cite.MLA, text, []cite.Entry{{Hand: "Mine.", Work: book("Jane Roe", 2001, "Pears").Work}}, "Roe, Jane. *Pears*. 2001."},
		"repeated authors": {cite.MLA, text,
			[]cite.Entry{book("Jane Roe", 1999, "Pears"), book("Jane Roe; Al Ng", 2001, "Figs"), book("Jane Roe", 2001, "The apples")},
			"Roe, Jane. *The Apples*. 2001.|———. *Pears*. 1999.|Roe, Jane, and Al Ng. *Figs*. 2001."},
		"namesakes": {cite.MLA, inText,
			[]cite.Entry{book("Jane Roe", 1, "Figs: A life"), book("Jane Roe", 1, "Pears"), book("Jim Roe", 1, "x"), book("Al Roe", 1, "x")},
			"(A. Roe)|(Jane Roe, *Figs*)|(Jane Roe, *Pears*)|(Jim Roe)"},
		"notes": {cite.Chicago, inText,
			[]cite.Entry{book("Jane Roe", 1999, "Figs"), book("Jane Roe", 2001, "Figs"), book("Jane Roe", 1, "Pears: One"), book("Jane Roe", 1, "Pears: Two")},
			"Roe, *Figs* (1999).|Roe, *Figs* (2001).|Roe, *Pears: One*.|Roe, *Pears: Two*."},
		"web": {cite.Web, text,
			[]cite.Entry{{Work: work.Work{Title: "Why?", URL: "https://example.com/a", Accessed: work.Date{Year: 2024, Month: 2, Day: 29}}, Retrieval: "web search"}},
			"Why? https://example.com/a. Accessed February 29, 2024. [web search]"},
	} {
		var got []string
		for _, r := range cite.Bibliography(c.style, c.entries) {
			got = append(got, c.form(r))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, strings.Join(got, "|"), c.want)
		}
	}
}

func TestAnyEntriesGiveOneLineOfTextEach(t *testing.T) {
	words := rapid.Custom(func(t *rapid.T) string {
		pieces := rapid.SampledFrom([]string{"A", "the", "é", "ß", "語", " ", "\n", ".", ": ", "?", "-", ",", `"`, "'", "“", "”", "*", "_", "<b>", `\`, "1", "20", "ed.", " (2001a). ", "\xff"})
		return strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(t, "pieces"), "")
	})
	entry := rapid.Custom(func(t *rapid.T) cite.Entry {
		s := func() string { return words.Draw(t, "text") }
		names := func() (list []work.Name) {
			for range rapid.IntRange(0, 3).Draw(t, "names") {
				list = append(list, work.Name{Family: s(), Given: s(), Particle: s(), Suffix: s()})
			}
			return list
		}
		number := rapid.IntRange(-1, 13)
		return cite.Entry{Hand: s(), Retrieval: s(), Work: work.Work{
			Type:  rapid.SampledFrom(strings.Fields("article-journal article-newspaper article book chapter paper-conference thesis webpage software interview other")).Draw(t, "type"),
			Title: s(), Authors: names(), Editors: names(), Container: s(), Volume: s(), Issue: s(), Pages: s(), Edition: s(),
			Publisher: s(), Genre: s(), Number: s(), DOI: s(), URL: s(), Protected: []string{s()},
			Issued: work.Date{Year: number.Draw(t, "year"), Month: number.Draw(t, "month"), Literal: s()},
		}}
	})
	property.Check(t, func(t *rapid.T) {
		entries := rapid.SliceOfN(entry, 0, 5).Draw(t, "entries")
		for _, style := range styles {
			before := fmt.Sprint(entries)
			references := cite.Bibliography(style, entries)
			if fmt.Sprint(entries) != before || !reflect.DeepEqual(references, cite.Bibliography(style, entries)) {
				t.Fatalf("%s changes its entries, or its mind", style)
			}
			var indexes []int
			for _, r := range references {
				all := r.Text + r.InText + r.Narrative
				if r.Text == "" || r.InText == "" || r.Narrative == "" || strings.Contains(all, "\n") ||
					strings.Contains(strings.NewReplacer(`\\`, "", `\<`, "").Replace(all), "<") {
					t.Fatalf("%s: %+v", style, r)
				}
				indexes = append(indexes, r.Index)
			}
			if slices.Sort(indexes); len(slices.Compact(indexes)) != len(entries) {
				t.Fatalf("%s gives entries %v of %d", style, indexes, len(entries))
			}
		}
	})
}

func BenchmarkBibliography(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		entries := make([]cite.Entry, size)
		for i := range entries {
			entries[i] = book(fmt.Sprintf("Roe%d, Jane Q.; Müller, Jörg; Ng%d, Al", i%3000, i%7), 1990+i%30,
				fmt.Sprintf("Effects of sleep on memory in %d adults: A longitudinal study", i))
			w := &entries[i].Work
			w.Type, w.Container, w.Volume, w.Issue, w.Pages, w.DOI = "article-journal", "Journal of Examples", "12", "3", "101-118", "10.5555/x"
		}
		for _, style := range styles {
			b.Run(fmt.Sprint(style, "/", size), func(b *testing.B) {
				for b.Loop() {
					cite.Bibliography(style, entries)
				}
			})
		}
	}
}

// FuzzTypedFields puts any text where a style reads meaning into it.
func FuzzTypedFields(f *testing.F) {
	f.Add("Roe, J. (2001a). *Looms*. Acme.", `"The 'Vitamin A' of E. coli": A Study`, "S101--8, 12", "Second Edition")
	f.Fuzz(func(t *testing.T, hand, title, pages, number string) {
		w := work.Work{Type: "chapter", Title: title, Container: title, Pages: pages, Edition: number, Volume: number, Protected: []string{number}}
		for _, style := range styles {
			for _, r := range cite.Bibliography(style, []cite.Entry{{Work: w, Hand: hand}, {Work: w}}) {
				if r.Text == "" || strings.Contains(r.Text+r.InText, "\n") {
					t.Fatalf("%s: %+v", style, r)
				}
			}
		}
	})
}
