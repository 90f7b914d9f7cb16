package chordpro

import (
	"slices"
	"strings"
)

// A grip is the fret on each string from the low E, with muted for one that is silent.
type grip [6]int

const (
	muted = -1
	// reach is the most frets by which two fingers lie apart.
	reach = 3
)

// height returns the MIDI note of a string in standard tuning at a fret.
func height(str, fret int) int { return [...]int{40, 45, 50, 55, 59, 64}[str] + fret }

// openShapes are the chords that players know in a shape that cannot be moved.
const openShapes = ` C=x32010 D=xx0232 G=320003 Dm=xx0231 C7=x32310 D7=xx0212 G7=320001 B7=x21202 D5=xx023x
 Cmaj7=x32000 Dmaj7=xx0222 Emaj7=021100 Fmaj7=xx3210 Gmaj7=320002 Dm7=xx0211 Csus2=x30013 Gsus2=300033
 Csus4=x33011 Dsus4=xx0233 Gsus4=330013 C6=x32210 E6=022120 G6=320000 Am6=x02212 Em6=022020 Aaug=x03221 Daug=xx0332
 Cadd9=x32030 Eadd9=022102 Gadd9=320203 Aadd9=x02420 Dadd9=x54230 D7sus4=xx0213 A6=x02222 E7#9=x7678x
 D/F#=200232 G/B=x20003 C/G=332010 C/E=032010 C/B=x22010 Am/G=302210 F/C=x33211 D/A=x00232 G/D=xx0003`

func gripOf(shape string) (g grip) {
	for str := range g {
		g[str] = strings.IndexByte("0123456789", shape[str])
	}
	return g
}

// guitarGrip returns a way to play a chord with bass as its lowest note.
func guitarGrip(root pitch, q quality, bass pitch) (grip, bool) {
	name := root.name(false) + q.name
	if bass != root {
		name += "/" + bass.name(false)
	}
	if _, shape, ok := strings.Cut(openShapes, " "+name+"="); ok {
		return gripOf(shape), true
	}
	if bass != root {
		return searchGrip(root, q, bass)
	}
	var grips []grip
	for shape := range strings.FieldsSeq(q.shapes) {
		grips = append(grips, gripOf(shape).movedTo(root))
	}
	return slices.MinFunc(grips, func(a, b grip) int { return slices.Max(a[:]) - slices.Max(b[:]) }), true
}

// lowest returns the first string that sounds.
func (g grip) lowest() int {
	return slices.IndexFunc(g[:], func(fret int) bool { return fret != muted })
}

// movedTo slides a movable shape up the neck until its lowest note is root.
func (g grip) movedTo(root pitch) grip {
	by := int(root.up(-height(g.lowest(), g[g.lowest()])))
	for str := range g {
		if g[str] != muted {
			g[str] += by
		}
	}
	return g
}

// hand returns the lowest fret that is pressed, and how many strings are.
func (g grip) hand() (position, pressed int) {
	for _, fret := range g {
		if fret > 0 {
			if pressed++; position == 0 || fret < position {
				position = fret
			}
		}
	}
	return position, pressed
}

// barre returns the strings that the first finger lies across, if the other
// fingers would not do and no open string is in its way.
func (g grip) barre() (first, last int, ok bool) {
	position, pressed := g.hand()
	if pressed <= 4 {
		return 0, 0, false
	}
	first = slices.Index(g[:], position)
	for str, fret := range g {
		if fret == position {
			last = str
		}
	}
	return first, last, last > first && !slices.Contains(g[first:], 0)
}

// effort rates a grip, and reports whether four fingers can hold it.
func (g grip) effort() (effort int, playable bool) {
	position, fingers := g.hand()
	_, _, barred := g.barre()
	if barred {
		fingers, effort = 1, 2
	}
	for str, fret := range g {
		switch {
		case barred && fret > position:
			fingers++
		case fret == muted && str > g.lowest() && str < len(g)-1:
			effort += 5
		case fret == muted:
			effort += 2
		}
	}
	return effort + fingers + 2*slices.Max(g[:]), fingers <= 4
}

// searchGrip tries every grip on the neck, and returns the easiest that has
// the chord's notes over bass.
func searchGrip(root pitch, q quality, bass pitch) (best grip, found bool) {
	allowed, needed := 0, 1<<bass
	for _, interval := range q.intervals {
		if allowed |= 1 << root.up(interval); q.needs(interval) {
			needed |= 1 << root.up(interval)
		}
	}
	var g grip
	var least int
	var try func(str, position, heard int)
	try = func(str, position, heard int) {
		if str == len(g) {
			if heard&needed == needed {
				if effort, ok := g.effort(); ok && (!found || effort < least) {
					best, least, found = g, effort, true
				}
			}
			return
		}
		g[str] = muted
		try(str+1, position, heard)
		for fret := 0; fret <= position+reach; fret = max(fret+1, position) {
			g[str] = fret
			p, low := pitch(height(str, fret)%12), g.lowest()
			if low == str && p == bass || allowed&(1<<p) != 0 && height(str, fret) > height(low, g[low]) {
				try(str+1, position, heard|1<<p)
			}
		}
	}
	for position := 1; position <= 12; position++ {
		try(0, position, 0)
	}
	return best, found
}
