// Package chordpro reads ChordPro charts, transposes them and draws their chords.
//
// A page that shows a song in a key of the reader's choice does this:
//
//	if moved, err := chordpro.Transpose(text, key); err == nil {
//		text = moved
//	}
//	song := chordpro.Parse(text)
//	for _, name := range song.Chords {
//		diagram, err := chordpro.Draw(name, chordpro.Guitar)
//		...
//	}
//
// Every string in a [Song] is the author's own text, and needs escaping.
package chordpro

import (
	"cmp"
	"strings"
)

// Meta is what a chart says about itself, in directives or in header lines
// such as "**Key:** Am". A directive outranks a header line, and of two
// directives the first counts.
type Meta struct {
	Title, Subtitle, Artist, Album string
	Key, Tempo, Time, Capo, Tuning string
	// Audio is a URL or "storage:KEY". It has not been checked.
	Audio string
}

// A Song is a chart, ready to be laid out.
type Song struct {
	Meta
	Sections []Section
	// Chords names each chord once, in the order of first use.
	Chords []string
}

// A Section is a run of lines. It is never without a label or a line.
type Section struct {
	// Kind is "verse", "chorus", "bridge" or "tab". Each paragraph of lines
	// outside any section is a verse.
	Kind  string
	Label string
	Lines []Line
}

// A Line has one of Comment, Tab and Words or, if it is blank, none.
type Line struct {
	// Comment is a remark for the player.
	Comment string
	// Tab is a line of a tab section, to be shown as it is in a fixed font.
	Tab   string
	Words []Word
	// HasChords reports whether the line needs a row above its lyrics.
	HasChords bool
}

// A Word is segments that stay together: a line may wrap only between words.
type Word []Segment

// A Segment is a piece of the lyrics and what stands above its first letter.
// Any of its fields may be empty.
type Segment struct {
	Chord string
	// Note stands where a chord would, but is none: "N.C.", "x2".
	Note string
	// Lyric keeps the spaces that follow it.
	Lyric string
}

// Parse reads a chart. No text is an error: what it does not know as ChordPro
// is lyrics, apart from unknown directives and lines that start with "#".
func Parse(text string) Song {
	b := builder{song: Song{Meta: ReadMeta(text)}, seen: map[string]bool{}}
	for t := range scan(text) {
		switch t.kind {
		case directive:
			b.directive(t)
		case tabLine:
			b.add(Line{Tab: t.value})
		case lyricLine:
			b.lyrics(t.value)
		case blankLine:
			b.blank()
		}
	}
	b.end()
	return b.song
}

// ReadMeta returns the [Song.Meta] alone, which is quicker than [Parse].
func ReadMeta(text string) Meta {
	var meta, headers Meta
	for t := range scan(text) {
		field := meta.field(t.name)
		if t.kind == header {
			field = headers.field(t.name)
		}
		if field != nil {
			*field = cmp.Or(*field, t.value)
		}
	}
	for _, name := range HeaderNames() {
		*meta.field(name) = cmp.Or(*meta.field(name), *headers.field(name))
	}
	return meta
}

// field returns the field that a directive or header line sets, or nil.
func (m *Meta) field(name string) *string {
	switch name {
	case "title":
		return &m.Title
	case "subtitle":
		return &m.Subtitle
	case "artist":
		return &m.Artist
	case "album":
		return &m.Album
	case "key":
		return &m.Key
	case "tempo":
		return &m.Tempo
	case "time":
		return &m.Time
	case "capo":
		return &m.Capo
	case "tuning":
		return &m.Tuning
	case "audio":
		return &m.Audio
	}
	return nil
}

// Is reports whether text counts as ChordPro: it has a known directive, or two
// bracketed tokens that start with a letter from A to G.
func Is(text string) bool {
	found := 0
	for t := range scan(text) {
		if t.kind == directive && t.name != "" {
			return true
		}
		for _, inside := range brackets(t.value) {
			if inside = strings.TrimSpace(inside); inside != "" && inside[0] >= 'A' && inside[0] <= 'G' {
				found++
			}
		}
	}
	return found >= 2
}

// Lyrics returns what is sung, a line at a time, without chords or directives.
func Lyrics(text string) string {
	var out strings.Builder
	for t := range scan(text) {
		if t.kind != lyricLine {
			continue
		}
		from := 0
		for at, inside := range brackets(t.value) {
			out.WriteString(t.value[from : at-1])
			from = at + len(inside) + 1
		}
		out.WriteString(t.value[from:])
		out.WriteByte('\n')
	}
	return out.String()
}
