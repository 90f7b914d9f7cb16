package bibfile_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/projects/bibfile"
	"github.com/crow-mcp/crow/servers/projects/work"
)

func written(t interface{ Fatal(...any) }, format bibfile.Format, list []work.Work) string {
	var b strings.Builder
	if err := bibfile.Write(&b, format, list); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// anyWork draws a work whose text is full of what the formats treat specially.
func anyWork(t *rapid.T) work.Work {
	pick := func(label string, from ...string) string { return rapid.SampledFrom(from).Draw(t, label) }
	word := rapid.OneOf(rapid.StringMatching("[a-cé王{}\\\\$&%#_^~<>@\"'`,;=-]{1,5}"),
		rapid.SampledFrom([]string{"mRNA", "and", "<i>", "&amp;", "&amp;lt;", `\input{x}`, "ER", "ER -", "TY - JOUR", "@book{x,", "--"}))
	text := rapid.Map(rapid.SliceOfN(word, 1, 3), func(words []string) string { return strings.Join(words, " ") })
	maybe := func(label string) string { return rapid.OneOf(rapid.Just(""), text).Draw(t, label) }
	w := work.Work{
		Type:  pick("type", "article-journal", "article-newspaper", "article", "book", "chapter", "paper-conference", "thesis", "report", "webpage", "interview", "document"),
		Title: text.Draw(t, "title"), Container: maybe("container"), Series: maybe("series"), Volume: maybe("volume"), Issue: maybe("issue"),
		Edition: maybe("edition"), Publisher: maybe("publisher"), Place: maybe("place"), Genre: maybe("genre"), Number: maybe("number"),
		Pages: pick("pages", "", "7", "7-9", "e12", "1-3, 8-9"), DOI: pick("doi", "", "10.1000/a_b<1>#c"), ISBN: pick("isbn", "", "978-0-00-000000-2"),
		URL: pick("url", "", "https://a.org/~x_y?a=1&copy=%20#z"), Language: pick("language", "", "de", "en-GB"), Note: maybe("note"),
		Abstract: strings.Join(rapid.SliceOfN(text, 0, 3).Draw(t, "abstract"), "\n\n"),
	}
	if w.Container == w.Title {
		w.Container = ""
	}
	if phrase := pick("protected", "", "DNA", "New York"); phrase != "" {
		w.Title, w.Protected = w.Title+" "+phrase, []string{phrase}
	}
	w.Keywords = append(w.Keywords, rapid.SliceOfNDistinct(text, 0, 3, rapid.ID).Draw(t, "keywords")...)
	names := rapid.SliceOfN(rapid.SampledFrom(work.ParseNames(
		"Ada Byron; J.-P. de la Cruz Jr.; García Márquez, Gabriel José; Plato; 山田 太郎; bell hooks; {Barnes and Noble}; Acme, Inc.; {R&D, 100%}; WHO")), 0, 3)
	w.Authors, w.Editors = append(w.Authors, names.Draw(t, "authors")...), append(w.Editors, names.Draw(t, "editors")...)
	if w.Authors != nil && rapid.Bool().Draw(t, "cut short") {
		w.Authors = append(w.Authors, work.Name{Literal: work.EtAl})
	}
	dates := rapid.SampledFrom([]work.Date{{}, {Year: 2001}, {Year: 2001, Month: 3}, {Year: 987, Month: 3, Day: 4}, {Year: -350}, {Year: 2001, Literal: "Fall"}, {Literal: "in press"}})
	w.Issued, w.Accessed = dates.Draw(t, "issued"), dates.Draw(t, "accessed")
	return w
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	for format := range samples {
		readsBack := func(t *rapid.T) {
			want := rapid.SliceOfN(rapid.Custom(anyWork), 1, 3).Draw(t, "works")
			for i := range want {
				want[i].Key = fmt.Sprint("key", i)
			}
			text := written(t, format, want)
			if got, err := works(text); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%v\n%s\n got %+v\nwant %+v", err, text, got, want)
			}
		}
		t.Run(string(format), func(t *testing.T) { property.Check(t, readsBack) })
	}
}

func TestKeysAreUnique(t *testing.T) {
	notes := work.Work{Title: "The Notes", Authors: work.ParseNames("Ada Byrón"), Issued: work.Date{Year: 1843}}
	list, err := works(written(t, bibfile.BibTeX, []work.Work{notes, notes, {Title: "A", Key: "k"}, {Title: "B", Key: "K"}, {Title: "C", Key: "k-2"}, {Title: "D", Key: "a},b"}}))
	var keys []string
	for _, w := range list {
		keys = append(keys, w.Key)
	}
	if want := []string{"byron1843notes", "byron1843notes-2", "k", "K-3", "k-2", "source"}; err != nil || !slices.Equal(keys, want) {
		t.Errorf("got %q, %v; want %q", keys, err, want)
	}
}

func BenchmarkFiles(b *testing.B) {
	for format := range samples {
		for _, n := range []int{10_000, 100_000} {
			list := slices.Repeat(library()[:1], n)
			text := written(b, format, list)
			b.Run(fmt.Sprint("read/", format, "/", n), func(b *testing.B) {
				for b.Loop() {
					if _, err := bibfile.Read(strings.NewReader(text), func(e bibfile.Entry) error { return e.Err }); err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run(fmt.Sprint("write/", format, "/", n), func(b *testing.B) {
				for b.Loop() {
					written(b, format, list)
				}
			})
		}
	}
}
