package chordpro_test

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// spellings gives each quality's notes on C. A guitar may leave out those in brackets.
var spellings = map[string]string{
	"": "C E G", "m": "C Eb G", "7": "C E (G) Bb", "maj7": "C E (G) B", "m7": "C Eb (G) Bb", "m7b5": "C Eb Gb Bb",
	"dim": "C Eb Gb", "dim7": "C Eb Gb A", "aug": "C E G#", "sus2": "C D G", "sus4": "C F G", "6": "C E (G) A",
	"m6": "C Eb (G) A", "9": "C E (G) Bb D", "m9": "C Eb (G) Bb D", "maj9": "C E (G) B D", "add9": "C E (G) D",
	"7sus4": "C F (G) Bb", "7b9": "C E (G) Bb Db", "7#9": "C E (G) Bb D#", "11": "C (E) (G) Bb (D) F",
	"5": "C G", "13": "C E (G) Bb (D) A", "m11": "C Eb (G) Bb (D) F", "6/9": "C E (G) A D", "m(maj7)": "C Eb (G) B",
	"madd9": "C Eb (G) D", "7#5": "C E G# Bb", "7b5": "C E Gb Bb",
}

func draw(t *testing.T, name string, instrument chordpro.Instrument) chordpro.Diagram {
	t.Helper()
	d, err := chordpro.Draw(name, instrument)
	if err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(d.SVG), new(any)); err != nil || strings.Contains(d.SVG, "style") || strings.Contains(d.SVG, "%!") {
		t.Fatalf("%s: %v in %s", name, err, d.SVG)
	}
	return d
}

// checkGrip checks that frets sound all of needed and only allowed, over bass, with one hand.
func checkGrip(t *testing.T, name string, frets []int, bass int, allowed, needed []int) {
	t.Helper()
	var heard, pressed []int
	for i, fret := range frets {
		if fret >= 0 {
			heard = append(heard, ([]int{40, 45, 50, 55, 59, 64}[i] + fret))
		}
		if fret > 0 {
			pressed = append(pressed, fret)
		}
	}
	if slices.Min(heard)%12 != bass {
		t.Errorf("%s %v has the wrong bass", name, frets)
	}
	for i := range heard {
		if heard[i] %= 12; !slices.Contains(allowed, heard[i]) {
			t.Errorf("%s %v has a wrong note", name, frets)
		}
	}
	if slices.ContainsFunc(needed, func(p int) bool { return !slices.Contains(heard, p) }) {
		t.Errorf("%s %v lacks a note", name, frets)
	}
	if len(pressed) == 0 {
		return
	}
	low, high, fingers := slices.Min(pressed), slices.Max(pressed), len(pressed)
	if !slices.Contains(frets[slices.Index(frets, low):], 0) {
		fingers = 1 + len(slices.DeleteFunc(pressed, func(fret int) bool { return fret == low }))
	}
	if fingers > 4 || high-low > 3 || high > 15 {
		t.Errorf("%s %v cannot be held", name, frets)
	}
}

func TestEveryChordHasItsNotes(t *testing.T) {
	for quality, spelling := range spellings {
		for _, root := range notes {
			var all, needed []int
			for note := range strings.FieldsSeq(spelling) {
				p := (pitches[strings.Trim(note, "()")] + pitches[root]) % 12
				if all = append(all, p); note[0] != '(' {
					needed = append(needed, p)
				}
			}
			name := root + quality
			if got := draw(t, name, chordpro.Piano).Voicing; !slices.Equal(got, all) {
				t.Errorf("%s on the piano is %v, want %v", name, got, all)
			}
			checkGrip(t, name, draw(t, name, chordpro.Guitar).Voicing, all[0], all, needed)
			if !slices.Contains([]string{"", "m", "7", "m7", "maj7", "sus4"}, quality) {
				continue
			}
			for _, bass := range strings.Fields("C C# D Eb E F F# G Ab A Bb B") {
				checkGrip(t, name+"/"+bass, draw(t, name+"/"+bass, chordpro.Guitar).Voicing, pitches[bass], append(all, pitches[bass]), needed)
			}
		}
	}
}

func TestFamiliarShapes(t *testing.T) {
	for name, want := range map[string][]int{
		"Am7": {-1, 0, 2, 0, 1, 0}, "Amin7": {-1, 0, 2, 0, 1, 0}, "A-7": {-1, 0, 2, 0, 1, 0}, "CM7": {-1, 3, 2, 0, 0, 0},
		"F": {1, 3, 3, 2, 1, 1}, "Bm": {-1, 2, 4, 4, 3, 2}, "B♭": {-1, 1, 3, 3, 3, 1}, "D/F#": {2, 0, 0, 2, 3, 2},
		"Dsus": {-1, -1, 0, 2, 3, 3}, "Bø": {-1, 2, 3, 2, 3, -1}, "[G]": {3, 2, 0, 0, 0, 3},
	} {
		if got := draw(t, name, chordpro.Guitar).Voicing; !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestDrawRefuses(t *testing.T) {
	for _, name := range []string{"", "Chorus", "H7", "C G", "C<b>", "C7alt"} {
		if d, err := chordpro.Draw(name, chordpro.Guitar); err == nil {
			t.Errorf("%q is drawn as %v", name, d.Voicing)
		}
	}
}
