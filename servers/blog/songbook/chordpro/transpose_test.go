package chordpro_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

var pitches = map[string]int{
	"C": 0, "C#": 1, "Db": 1, "D": 2, "D#": 3, "Eb": 3, "E": 4, "F": 5, "F#": 6, "Gb": 6,
	"G": 7, "G#": 8, "Ab": 8, "A": 9, "A#": 10, "Bb": 10, "B": 11, "Cb": 11,
}

var notes = strings.Fields("C C# Db D D# Eb E F F# Gb G G# Ab A A# Bb B Cb")

func TestTranspose(t *testing.T) {
	for _, c := range []struct{ chart, target, want string }{
		{"{key: C}\n{st: A Song}\n[Chorus]\n[C]a [Am7/G]b", "Bb", "{key: Bb}\n{st: A Song}\n[Chorus]\n[Bb]a [Gm7/F]b"},
		{"{key: C}[F][Bb]", "F", "{key: F}[Bb][Eb]"},
		{"{key: C}[E7][B♭]", "d major", "{key: D}[F#7][C]"},
		{"{key: Am}[F][G]", "C", "{key: Cm}[Ab][Bb]"},
		{"{key: Am}[F#][G]", "Em", "{key: Em}[C#][D]"},
		{"{key: C}[C#][Db]", "C", "{key: C}[C#][Db]"},
		{"{key: F#}[F#][C#]", "G flat", "{key: Gb}[Gb][Db]"},
		{"**key:** g (capo 2)\r\n[G]", "A", "**key:** A (capo 2)\r\n[A]"},
		{"**Key:** G\n{key: C}[C]\n{key: D}[D]", "D", "**Key:** A\n{key: D}[D]\n{key: E}[E]"},
		{"{key: C}[(C)][C | G x2][C-G][C6/9][C7(b9,#11)/E][C°7]", "D", "{key: D}[(D)][D | A x2][D-A][D6/9][D7(b9,#11)/F#][D°7]"},
		{"{key: C}{c: Intro [C] A}\n[A bit slower][DADGAD][*C][Go][Ha]", "D", "{key: D}{c: Intro [D] A}\n[A bit slower][DADGAD][*C][Go][Ha]"},
	} {
		if got, err := chordpro.Transpose(c.chart, c.target); got != c.want || err != nil {
			t.Errorf("%q to %s gives %q, %v; want %q", c.chart, c.target, got, err, c.want)
		}
	}
}

func TestTransposeRefuses(t *testing.T) {
	for _, c := range []struct{ chart, target, cause string }{
		{"{key: C}[C]", "banana", "not a key"},
		{"{key: C}[C]", "A bit", "not a key"},
		{"{key: C}[C]", "", "not a key"},
		{"[C][G]", "D", "names no key"},
		{"{key: Dunno}[C]", "D", "own key"},
		{"{key: E}[E][H7]", "D", "German H"},
	} {
		if _, err := chordpro.Transpose(c.chart, c.target); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q to %q: %v", c.chart, c.target, err)
		}
	}
}

// drawChart returns a chart in which "§" stands for each note, and those notes.
func drawChart(t *rapid.T) (frame string, written []string) {
	frame = rapid.SampledFrom([]string{"{key: §}\n", "**Key:** §m\r\n", "\ufeff{ KEY § minor }\r"}).Draw(t, "key")
	frame += strings.Join(rapid.SliceOfN(rapid.OneOf(
		rapid.StringMatching(`\[§(m|7|maj7|m7b5|dim|sus4|7#9|add9|6/9|m\(maj7\))?(/§)?\]`),
		rapid.StringMatching(`[A-Hab é海\t]{1,8}`),
		rapid.SampledFrom([]string{"\n", "\r\n", "[Chorus]", "[Bridge]", "[N.C.]", "[]", "\n{subtitle: A [B] C}\n", "\n{x_own: [G]}\n",
			"\n{sot}\nE|-[A]-|\n{eot}\n", "\n# [D]\n", "\n{soc}\n", "\n**Key:** §\n", "\n**Tuning:** D A D\n"}),
	), 0, 30).Draw(t, "parts"), "")
	count := strings.Count(frame, "§")
	return frame, rapid.SliceOfN(rapid.SampledFrom(notes), count, count).Draw(t, "notes")
}

func TestTransposeMovesNotesAndNothingElse(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		frame, written := drawChart(t)
		chart := frame
		for _, note := range written {
			chart = strings.Replace(chart, "§", note, 1)
		}
		pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(frame), "§", "([A-G][#b]?)") + "$")
		for _, target := range []string{rapid.SampledFrom(notes).Draw(t, "target"), written[0]} {
			var err error
			if chart, err = chordpro.Transpose(chart, target); err != nil {
				t.Fatal(err)
			}
			found := pattern.FindStringSubmatch(chart)
			if found == nil {
				t.Fatalf("more than the notes changed: %q", chart)
			}
			for i, note := range found[1:] {
				if want := (pitches[written[i]] + pitches[target] - pitches[written[0]] + 12) % 12; pitches[note] != want {
					t.Fatalf("in %s, %s became %s", target, written[i], note)
				}
			}
		}
	})
}

func TestAnyTextKeepsItsLyrics(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		chart := "{key: G}\n" + rapid.StringMatching(`([\[\]{}()/#*:ABb7m \r\né♭]|\{sot\}|\{c:|\[G\]){0,40}`).Draw(t, "text")
		moved, err := chordpro.Transpose(chart, "Eb")
		if err != nil || chordpro.Lyrics(moved) != chordpro.Lyrics(chart) || len(chordpro.Parse(moved).Sections) != len(chordpro.Parse(chart).Sections) {
			t.Fatalf("%q became %q, %v", chart, moved, err)
		}
	})
}

func TestKeys(t *testing.T) {
	if keys := chordpro.Keys("a# minor"); len(keys) != 12 || !slices.Equal(keys[9:], []string{"Am", "A#m", "Bm"}) {
		t.Errorf("keys are %q", keys)
	}
	if keys := chordpro.Keys("unknown"); keys != nil {
		t.Errorf("keys are %q", keys)
	}
}
