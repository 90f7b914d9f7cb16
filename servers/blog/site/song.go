package site

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"

	"golang.org/x/text/unicode/bidi"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// A chart is a song in the key in which it is shown.
type chart struct {
	chordpro.Song
	Facts []string
	// Original is the key in which the song is written.
	Original string
	// Problem says why it is not in the key that was asked for.
	Problem string
}

// chartOf lays out a song in a key, or for "" in its own.
func chartOf(p posts.Post, key string) chart {
	c, text := chart{Original: chordpro.ReadMeta(p.Content).Key}, p.Content
	if key != "" {
		if moved, err := chordpro.Transpose(text, key); err != nil {
			c.Problem = fmt.Sprintf("The song is shown as it was written: %v.", err)
		} else {
			text = moved
		}
	}
	c.Song = chordpro.Parse(text)
	c.Facts = facts(cmp.Or(c.Artist, p.Author), c.Album,
		labelled("Key", c.Key)+crow.FactIf(c.Key != c.Original, " (written in "+c.Original+")"),
		labelled("Capo", c.Capo), labelled("Tempo", c.Tempo), c.Time, labelled("Tuning", c.Tuning))
	return c
}

// A songSheet is the page of a song.
type songSheet struct {
	chart
	Audio             link
	Keys, Instruments []choice
	Diagrams          []template.HTML
}

// A choice is a link to another view of the same song.
type choice struct {
	Name, Address string
	Chosen        bool
}

func (v visit) song() (*document, error) {
	p, err := v.posts.BySlug(v.ctx, v.pathValue("slug"))
	if err != nil {
		return nil, err
	} else if !p.IsSong() || p.Slug != v.pathValue("slug") {
		return redirect(p.Path()), nil
	}
	c := chartOf(p, v.query.Get("key"))
	sheet := songSheet{chart: c, Audio: linkTo(c.Audio)}
	piano := chordpro.Instrument(v.query.Get("instrument")) == chordpro.Piano
	for _, key := range chordpro.Keys(c.Original) {
		sheet.Keys = append(sheet.Keys, choice{key, c.address(p, key, piano), chordpro.SameKey(key, c.Key)})
	}
	sheet.Instruments = []choice{
		{"Guitar", c.address(p, c.Key, false) + "#chords", !piano},
		{"Piano", c.address(p, c.Key, true) + "#chords", piano},
	}
	for _, name := range c.Chords {
		if diagram, err := chordpro.Draw(name, chordpro.Instrument(v.query.Get("instrument"))); err == nil {
			sheet.Diagrams = append(sheet.Diagrams, template.HTML(diagram.SVG))
		}
	}
	return v.html("song", v.card(p).page(sheet))
}

// address returns the page of the song p in a key, for the guitar or the piano.
func (c chart) address(p posts.Post, key string, piano bool) string {
	query := url.Values{}
	if key != c.Original && !chordpro.SameKey(key, c.Original) {
		query.Set("key", key)
	}
	if piano {
		query.Set("instrument", string(chordpro.Piano))
	}
	return p.Path() + crow.FactIf(len(query) > 0, "?"+query.Encode())
}

// direction returns that of a line's lyrics. A browser would go by its first
// letter, which is a chord's.
func direction(line chordpro.Line) string {
	for _, word := range line.Words {
		for _, segment := range word {
			for _, r := range segment.Lyric {
				switch properties, _ := bidi.LookupRune(r); properties.Class() {
				case bidi.L:
					return "ltr"
				case bidi.R, bidi.AL:
					return "rtl"
				}
			}
		}
	}
	return "ltr"
}
