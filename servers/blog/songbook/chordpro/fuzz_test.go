package chordpro_test

import (
	"testing"

	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// Any text is a chart, and transposing it leaves its words alone.
func FuzzChart(f *testing.F) {
	f.Add("{title: Row}\n{key: Am}\n{soc}\n[Am7/G]Row [F#m7b5]on [N.C.]\n{eoc}\n{sot}\ne|-0-\n{eot}\n# note\n{chorus}", "Bb")
	f.Fuzz(func(t *testing.T, text, key string) {
		chordpro.Parse(text)
		if moved, err := chordpro.Transpose(text, key); err == nil && chordpro.Lyrics(moved) != chordpro.Lyrics(text) {
			t.Errorf("the words went from %q to %q", chordpro.Lyrics(text), chordpro.Lyrics(moved))
		}
	})
}
