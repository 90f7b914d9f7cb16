package chordpro

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// A Key is a major or minor key.
type Key struct {
	// root is a capital, and perhaps "#" or "b".
	root  string
	minor bool
}

var keyPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(([a-g])(?:([#♯]|[ -]?sharp)|([b♭]|[ -]?flat))?)(?:[ -]?(minor|min|major|maj|m))?($|[\s\pZ(,;].*)`)
})

// ParseKey reads a key such as "Am", "f#" or "B flat major".
func ParseKey(text string) (Key, error) {
	key, _, remark := readKey(strings.TrimSpace(text))
	if key == (Key{}) || remark != "" {
		return Key{}, fmt.Errorf("%.60q is not a key; write one such as G, Bb or F#m", text)
	}
	return key, nil
}

// readKey reads the key that text starts with, or returns the zero Key. It also
// returns the root as it was written, and what follows, such as " (capo 2)".
func readKey(text string) (key Key, root, remark string) {
	m := keyPattern().FindStringSubmatch(text)
	if m == nil {
		return Key{}, "", ""
	}
	key = Key{root: strings.ToUpper(m[2]), minor: m[5] == "m" || strings.HasPrefix(strings.ToLower(m[5]), "min")}
	if m[3] != "" {
		key.root += "#"
	} else if m[4] != "" {
		key.root += "b"
	}
	return key, m[1], m[6]
}

// String returns the short name: "Bb", "F#m".
func (k Key) String() string {
	if k.minor {
		return k.root + "m"
	}
	return k.root
}

// flats reports whether the key's signature has flats.
func (k Key) flats() bool {
	return strings.HasSuffix(k.root, "b") || k.root == "F" || k.minor && strings.Contains("C D G", k.root)
}

// PlainKey spells the key that text starts with in one way, so that "A#m" and
// "B flat minor" give the same. It returns "" if there is none.
func PlainKey(text string) string {
	key, _, _ := readKey(text)
	if key.root != "" {
		key.root = pitchOf(key.root).name(false)
	}
	return key.String()
}

// SameKey reports whether two texts name one key, however it is spelled.
func SameKey(a, b string) bool { return PlainKey(a) != "" && PlainKey(a) == PlainKey(b) }

// Keys returns the twelve keys that a song in key can be transposed to, from C
// up. The song's own is spelled as it has it. It is nil if key is no key.
func Keys(key string) []string {
	own, _, _ := readKey(key)
	if own == (Key{}) {
		return nil
	}
	keys := strings.Fields("C Db D Eb E F F# G Ab A Bb B")
	if own.minor {
		keys = strings.Fields("Cm C#m Dm Ebm Em Fm F#m Gm G#m Am Bbm Bm")
	}
	keys[pitchOf(own.root)] = own.String()
	return keys
}
