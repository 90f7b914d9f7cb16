package chordpro

import (
	"errors"
	"fmt"
	"strings"
)

// Transpose returns a chart in another key. It changes the roots and basses of
// chords and the roots of keys, and not one byte besides: tabs stay as they are.
// The distance is that between the keys' roots, so a minor song stays minor.
//
// It fails, with a message for people, if target is no key, if the chart names
// no readable key of its own, or if it calls a note H.
func Transpose(text, target string) (string, error) {
	to, err := ParseKey(target)
	if err != nil {
		return "", err
	}
	written := ReadMeta(text).Key
	if written == "" {
		return "", errors.New("the song names no key to start from; add a line such as {key: G}")
	}
	from, _, _ := readKey(written)
	if from == (Key{}) {
		return "", fmt.Errorf("the song's own key, %.60q, is not a key; write one such as {key: G}", written)
	}
	if to.minor = from.minor; to == from {
		return text, nil
	}
	m := mover{text: text, to: to, semitones: int(pitchOf(to.root) - pitchOf(from.root))}
	for t := range scan(text) {
		if t.name == "key" {
			m.key(t)
		} else if t.kind == lyricLine || t.name == "comment" {
			if err := m.chords(t); err != nil {
				return "", err
			}
		}
	}
	return m.out.String() + text[m.copied:], nil
}

// A mover copies a chart, and replaces notes on its way.
type mover struct {
	text      string
	to        Key
	semitones int
	out       strings.Builder
	copied    int
}

func (m *mover) replace(at int, old, note string) {
	m.out.WriteString(m.text[m.copied:at])
	m.out.WriteString(note)
	m.copied = at + len(old)
}

// moved returns a note's new name. The tonic is spelled as the target is.
func (m *mover) moved(note string) string {
	if p := pitchOf(note).up(m.semitones); p != pitchOf(m.to.root) {
		return p.name(m.to.flats())
	}
	return m.to.root
}

func (m *mover) key(t token) {
	if key, root, _ := readKey(t.value); root != "" {
		m.replace(t.at, root, m.moved(key.root))
	}
}

func (m *mover) chords(t token) error {
	for start, inside := range brackets(t.value) {
		chords := chordsIn(inside)
		// Where H is a note, B means B flat: moving the rest would give wrong chords.
		if chords == nil && chordsIn(strings.ReplaceAll(inside, "H", "B")) != nil {
			return fmt.Errorf("the chord %.60q uses the German H; write B for H, and Bb for B", inside)
		}
		for _, c := range chords {
			at := t.at + start + c.at
			m.replace(at, c.root, m.moved(c.root))
			if c.bass != "" {
				m.replace(at+len(c.name)-len(c.bass), c.bass, m.moved(c.bass))
			}
		}
	}
	return nil
}
