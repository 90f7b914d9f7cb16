package chordpro

import (
	"regexp"
	"strings"
	"sync"
)

// A pitch is a pitch class, from 0 for C to 11 for B.
type pitch int

func (p pitch) up(semitones int) pitch { return ((p+pitch(semitones))%12 + 12) % 12 }

func (p pitch) name(flats bool) string {
	if flats {
		return [...]string{"C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B"}[p]
	}
	return [...]string{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"}[p]
}

// pitchOf reads a capital from A to G and its accidentals.
func pitchOf(note string) pitch {
	count := func(plain, sign string) int { return strings.Count(note, plain) + strings.Count(note, sign) }
	return pitch(strings.IndexByte("C D EF G A B", note[0])).up(count("#", "♯") - count("b", "♭"))
}

// A chord is a chord's name, taken apart.
type chord struct {
	name string
	// at is the offset of name in the text that it was found in.
	at int
	// root, quality and bass are as they were written. Only root is never empty.
	root, quality, bass string
}

const (
	notePattern = `[A-G](?:##?|bb?|♯|♭)?`
	// A quality never starts with an accidental, which would belong to the root.
	qualityStart = `(?i:maj(?:or)?|min(?:or)?|dim|aug|sus|add|alt|omit|dom)|madd|m[ai]?|M|no\d|o\d|\d|[-+°ºøØΔ∆△^]`
	qualityPart  = qualityStart + `|[#b♯♭]\d|/[-+#b]?\d`
	qualityGroup = `\((?:` + qualityPart + `|[, ])+\)`
)

var (
	chordPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(` + notePattern + `)((?:` + qualityStart + `|` + qualityGroup + `)(?:` +
			qualityPart + `|` + qualityGroup + `)*)?(?:/(` + notePattern + `))?`)
	})
	// fillerPattern matches what may stand around the chords in one bracket.
	fillerPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[\s\pZ|()/.,:%*!?~>–-]|[x×]\d+|\d+[x×])*$`)
	})
)

// chordsIn returns the chords in a bracket, such as "Am", "(G7)" or "C | G x2".
// It returns nil if the bracket holds anything else, such as "Chorus".
func chordsIn(inside string) []chord {
	if strings.HasPrefix(inside, "*") {
		return nil
	}
	var chords []chord
	from := 0
	for _, m := range chordPattern().FindAllStringSubmatchIndex(inside, -1) {
		joined := from > 0 && m[0] == from && inside[from-1] != '-'
		if joined || !fillerPattern().MatchString(inside[from:m[0]]) {
			return nil
		}
		group := func(n int) string { return inside[max(m[2*n], 0):max(m[2*n+1], 0)] }
		chords = append(chords, chord{name: group(0), at: m[0], root: group(1), quality: group(2), bass: group(3)})
		from = m[1]
	}
	if !fillerPattern().MatchString(inside[from:]) {
		return nil
	}
	return chords
}
