package chordpro_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

const ferry = `**Key:** G
**Audio:** storage:ferry.mp3

{title: Last Ferry}
{st: A Crossing}
{key: Am}
# checked against the recording [A]
[Intro]
[Am]Lamps a[F]long the [C/G]quay

{soc: Refrain}
Carry me [E7]home [N.C.]

{c: hold [E7]}
{eoc}
{start_of_tab}
  e|--[A]--0--|
{end_of_tab}
{new_page}
{chorus}
`

// outline writes a song's sections compactly, with "|" between words.
func outline(song chordpro.Song) string {
	var out strings.Builder
	for _, section := range song.Sections {
		fmt.Fprintf(&out, "%s:%s\n", section.Kind, section.Label)
		for _, line := range section.Lines {
			var words []string
			for _, word := range line.Words {
				text := ""
				for _, s := range word {
					text += strings.NewReplacer("<>", "", "()", "").Replace("<"+s.Chord+">("+s.Note+")") + s.Lyric
				}
				words = append(words, text)
			}
			fmt.Fprintf(&out, " %s%s%s\n", line.Comment, line.Tab, strings.Join(words, "|"))
		}
	}
	return out.String()
}

func TestParse(t *testing.T) {
	song := chordpro.Parse(ferry)
	if want := (chordpro.Meta{Title: "Last Ferry", Subtitle: "A Crossing", Key: "Am", Audio: "storage:ferry.mp3"}); song.Meta != want {
		t.Errorf("meta is %+v", song.Meta)
	}
	if !slices.Equal(song.Chords, []string{"Am", "F", "C/G", "E7"}) {
		t.Errorf("chords are %q", song.Chords)
	}
	want := "verse:\n Intro\n <Am>Lamps |a<F>long |the |<C/G>quay\n" +
		"chorus:Refrain\n Carry |me |<E7>home |(N.C.)\n \n hold [E7]\n" +
		"tab:\n   e|--[A]--0--|\nverse:\n Chorus\n"
	if got := outline(song); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	if got := chordpro.Lyrics(ferry); got != "\nLamps along the quay\nCarry me home \n" {
		t.Errorf("lyrics are %q", got)
	}
}

func TestParseLines(t *testing.T) {
	for chart, want := range map[string]string{
		"{soc}[G]All [D]together{eoc}":         "chorus:\n <G>All |<D>together\n",
		`{start_of_verse label="Two"}` + "\nx": "verse:Two\n x\n",
		"Oh {laughs} [G]well [unclosed":        "verse:\n Oh |{laughs} |<G>well |[unclosed\n",
		"[G][D] [*softly]la":                   "verse:\n <G><D> |(softly)la\n",
		"[C]海の[G]うた、よ":                         "verse:\n <C>海|の|<G>う|た、|よ\n",
		"{sob}\none\n{soc}\ntwo":               "bridge:\n one\nchorus:\n two\n",
	} {
		if got := outline(chordpro.Parse(chart)); got != want {
			t.Errorf("%q gives %q, want %q", chart, got, want)
		}
	}
}

func TestChartsAsPeopleSaveThem(t *testing.T) {
	for name, chart := range map[string]string{
		"CRLF":            strings.ReplaceAll(ferry, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(ferry, "\n", "\r"),
		"BOM":             "\ufeff" + ferry,
		"trailing spaces": strings.ReplaceAll(ferry, "\n", " \t\n"),
		"no last newline": strings.TrimSpace(ferry),
		"loose typing":    strings.NewReplacer("{key: Am}", "{ Key : Am }", "{st: ", "{Subtitle ", "[F]", "[ F ]", "**Audio:**", "**AUDIO**:").Replace(ferry),
	} {
		if got := chordpro.Parse(chart); !reflect.DeepEqual(got, chordpro.Parse(ferry)) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{
		"{t: Hum}": true, "[G]one\n[D]two": true, "[G]one": false, "{colour: red}": false, "**Key:** G\nprose [1] [2]": false,
	} {
		if chordpro.Is(text) != want {
			t.Errorf("Is(%q) is not %v", text, want)
		}
	}
}

func BenchmarkChart(b *testing.B) {
	for _, repeats := range []int{8, 200, 2000} {
		chart := strings.Repeat(ferry, repeats)
		b.Run(fmt.Sprint("parse/", len(chart)), func(b *testing.B) {
			for b.Loop() {
				chordpro.Parse(chart)
			}
		})
		b.Run(fmt.Sprint("transpose/", len(chart)), func(b *testing.B) {
			for b.Loop() {
				if _, err := chordpro.Transpose(chart, "Cm"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
