package chordpro

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// An Instrument is what a [Diagram] is drawn for.
type Instrument string

// The instruments. Any other value stands for Guitar.
const (
	Guitar Instrument = "guitar"
	Piano  Instrument = "piano"
)

// A Diagram shows how to play a chord.
type Diagram struct {
	// SVG is one <svg class="chord-diagram"> with the chord's name, safe to put
	// in a page as it is. It has no style, script or id, and takes the colour
	// and font of the text around it.
	SVG string
	// Voicing is six frets from the low E, with -1 for a muted string, or for
	// the piano the pitch classes from the bass up, with 0 for C.
	Voicing []int
}

// Draw returns the diagram of a chord such as "Am7" or "D/F#". It fails, with a
// message for people, if name is no chord or one that it has no voicing for.
func Draw(name string, instrument Instrument) (Diagram, error) {
	chords := chordsIn(strings.Trim(name, "[] "))
	if len(chords) != 1 {
		return Diagram{}, fmt.Errorf("%.60q is not a chord; write one such as Am7, Bb or D/F#", name)
	}
	c := chords[0]
	q, known := qualityOf(c.quality)
	if !known {
		return Diagram{}, fmt.Errorf("no voicing is known for the quality %.60q", c.quality)
	}
	bass := pitchOf(c.root)
	if c.bass != "" {
		bass = pitchOf(c.bass)
	}
	if instrument == Piano {
		voicing := []int{int(bass)}
		for _, interval := range q.intervals {
			if p := pitchOf(c.root).up(interval); p != bass {
				voicing = append(voicing, int(p))
			}
		}
		return Diagram{pianoSVG(c.name, voicing), voicing}, nil
	}
	g, found := guitarGrip(pitchOf(c.root), q, bass)
	if !found {
		return Diagram{}, fmt.Errorf("no guitar voicing is known for %.60q", c.name)
	}
	return Diagram{guitarSVG(c.name, g), g[:]}, nil
}

// A drawing is an SVG element that is being written.
type drawing struct{ strings.Builder }

func (d *drawing) add(format string, args ...any) { fmt.Fprintf(d, format, args...) }

// open starts the element, with a description for those who cannot see it.
func (d *drawing) open(width, height int, name, description string) {
	d.add(`<svg xmlns="http://www.w3.org/2000/svg" class="chord-diagram" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`role="img" aria-label="%[3]s: %[4]s" fill="currentColor" text-anchor="middle">`+
		`<text x="%[5]d" y="15" font-size="15" font-weight="600">%[3]s</text>`,
		width, height, html.EscapeString(name), description, width/2)
}

func guitarSVG(name string, g grip) string {
	const left, top, stringGap, fretGap = 22, 36, 12, 16
	first := 1
	if slices.Max(g[:]) > 4 {
		first, _ = g.hand()
	}
	x := func(str int) int { return left + str*stringGap }
	y := func(fret int) int { return top + (fret-first)*fretGap + fretGap/2 }

	var d drawing
	d.open(104, 106, name, "frets "+strings.ReplaceAll(strings.Trim(fmt.Sprint(g), "[]"), "-1", "x"))
	d.add(`<path stroke="currentColor" opacity=".55" d="`)
	for str := range g {
		d.add("M%d %dv%d", x(str), top, 4*fretGap)
	}
	for fret := range 5 {
		d.add("M%d %dH%d", left, top+fret*fretGap, x(5))
	}
	d.add(`"/>`)
	if first == 1 {
		d.add(`<path d="M%d %dH%dv3H%[1]dz"/>`, left, top-2, x(5))
	} else {
		d.add(`<text x="9" y="%d" font-size="11">%d</text>`, y(first)+4, first)
	}
	if from, to, ok := g.barre(); ok {
		d.add(`<path stroke="currentColor" stroke-width="10" d="M%d %dH%d"/>`, x(from), y(g[from]), x(to))
	}
	for str, fret := range g {
		switch fret {
		case muted:
			d.add(`<path stroke="currentColor" d="M%d 24l6 6m0-6l-6 6"/>`, x(str)-3)
		case 0:
			d.add(`<circle cx="%d" cy="27" r="3" fill="none" stroke="currentColor"/>`, x(str))
		default:
			d.add(`<circle cx="%d" cy="%d" r="5"/>`, x(str), y(fret))
		}
	}
	return d.String() + "</svg>"
}

// pianoSVG draws two octaves from C, or more if the notes need them. The keys
// have colours of their own: they are white and black on any page.
func pianoSVG(name string, voicing []int) string {
	const top, keyWidth = 24, 12
	var notes []int
	var names []string
	flats := strings.HasPrefix(name[1:], "b") || strings.HasPrefix(name[1:], "♭")
	last := -1
	for _, p := range voicing {
		last += 1 + int(pitch(p).up(-last-1))
		notes, names = append(notes, last), append(names, pitch(p).name(flats))
	}
	octaves := max(2, last/12+1)
	// place returns the middle of a key, and whether it is black.
	place := func(note int) (x int, black bool) {
		halves := [...]int{1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13}[note%12]
		return 1 + (note/12*14+halves)*keyWidth/2, halves%2 == 0
	}

	var d drawing
	d.open(octaves*7*keyWidth+2, 78, name, "keys "+strings.Join(names, " "))
	d.add(`<path fill="#fff" stroke="#777" d="`)
	for key := range octaves * 7 {
		d.add("M%d %dh%dv52h-%[3]dz", 1+key*keyWidth, top, keyWidth)
	}
	d.add(`"/><path fill="#222" d="`)
	for note := range octaves * 12 {
		if x, black := place(note); black {
			d.add("M%d %dh8v32h-8z", x-4, top)
		}
	}
	d.add(`"/>`)
	for _, note := range notes {
		x, black := place(note)
		y := top + 43
		if black {
			y = top + 24
		}
		d.add(`<circle cx="%d" cy="%d" r="4.5" fill="#d9480f" stroke="#fff"/>`, x, y)
	}
	return d.String() + "</svg>"
}
