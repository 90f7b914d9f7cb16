package chordpro

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

// A builder gathers tokens into sections.
type builder struct {
	song    Song
	section Section
	// declared is set between a start_of_ directive and its end.
	declared bool
	seen     map[string]bool
}

func (b *builder) directive(t token) {
	switch {
	case strings.HasPrefix(t.name, "start_of_"):
		b.end()
		b.section = Section{Kind: strings.TrimPrefix(t.name, "start_of_"), Label: label(t.value)}
		b.declared = true
	case strings.HasPrefix(t.name, "end_of_"):
		b.end()
	case t.name == "chorus":
		b.add(Line{Comment: cmp.Or(label(t.value), "Chorus")})
	case t.name == "comment" && t.value != "":
		b.add(Line{Comment: t.value})
	}
}

// label reads a section's label, which may be written as label="Verse 1".
func label(value string) string {
	if quoted, ok := strings.CutPrefix(value, "label="); ok {
		return strings.Trim(quoted, `"'“”`)
	}
	return value
}

func (b *builder) add(line Line) {
	b.section.Kind = cmp.Or(b.section.Kind, "verse")
	b.section.Lines = append(b.section.Lines, line)
}

func (l Line) isBlank() bool { return l.Comment == "" && l.Tab == "" && l.Words == nil }

// blank ends a loose verse, or leaves one gap within a declared section.
func (b *builder) blank() {
	if lines := b.section.Lines; !b.declared {
		b.end()
	} else if len(lines) > 0 && !lines[len(lines)-1].isBlank() {
		b.add(Line{})
	}
}

func (b *builder) end() {
	s := b.section
	if n := len(s.Lines); n > 0 && s.Lines[n-1].isBlank() {
		s.Lines = s.Lines[:n-1]
	}
	if len(s.Lines) > 0 || s.Label != "" {
		b.song.Sections = append(b.song.Sections, s)
	}
	b.section, b.declared = Section{}, false
}

// lyrics adds a line of lyrics. One that holds only a heading, such as
// "[Chorus]", becomes a comment.
func (b *builder) lyrics(text string) {
	var segments []Segment
	var above Segment
	from := 0
	for at, inside := range brackets(text) {
		above.Lyric = text[from : at-1]
		segments = append(segments, above)
		above, from = b.mark(inside), at+len(inside)+1
	}
	above.Lyric = text[from:]
	if len(segments) == 1 && segments[0].Lyric == "" && above.Lyric == "" && above.Note != "" {
		b.add(Line{Comment: above.Note})
	} else if line := wrap(append(segments, above)); !line.isBlank() {
		b.add(line)
	}
}

// mark returns the segment that a bracket opens, and notes its chords.
func (b *builder) mark(inside string) Segment {
	chords := chordsIn(inside)
	for _, c := range chords {
		if !b.seen[c.name] {
			b.seen[c.name] = true
			b.song.Chords = append(b.song.Chords, c.name)
		}
	}
	if inside = strings.TrimSpace(inside); chords == nil {
		return Segment{Note: strings.TrimPrefix(inside, "*")}
	}
	return Segment{Chord: inside}
}

// wordPattern matches up to where a line may wrap: after spaces, and after
// each character of the scripts that are written without them.
var wordPattern = sync.OnceValue(func() *regexp.Regexp {
	const unspaced = `\p{Han}\p{Hiragana}\p{Katakana}`
	return regexp.MustCompile(`[^\s` + unspaced + `]*([` + unspaced + `][\pM\pP]*\s*|\s+)`)
})

// wrap splits segments into words.
func wrap(segments []Segment) (line Line) {
	var word Word
	for _, s := range segments {
		line.HasChords = line.HasChords || s.Chord != "" || s.Note != ""
		for _, piece := range wordPattern().FindAllString(s.Lyric, -1) {
			line.Words = append(line.Words, append(word, Segment{Chord: s.Chord, Note: s.Note, Lyric: piece}))
			word, s = nil, Segment{Lyric: s.Lyric[len(piece):]}
		}
		if s != (Segment{}) {
			word = append(word, s)
		}
	}
	if word != nil {
		line.Words = append(line.Words, word)
	}
	return line
}
