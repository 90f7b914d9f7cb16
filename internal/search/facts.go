package search

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/crow-mcp/crow/internal/words"
)

const usualImportance = 5

// facts are what ranking needs to know of an item besides its terms.
type facts struct {
	sketch sketch // of its gist
	traits
}

// traits are the facts that every hit is scored by. A view keeps them apart from
// the sketches, which only the best hits need.
type traits struct {
	seconds    uint32 // when it was made
	sitting    uint32 // a hash of the occasion, or standsAlone, or unnamed
	subject    uint16 // a hash of its first word that carries meaning
	length     uint16 // in words that carry meaning; 0 if there is no such item
	said       day    // the date that its occasion gives, if any
	about      days   // the first date that its gist mentions, if any
	importance uint8
	asks       bool // its gist ends in a question
	fresh      bool // the view has analysed it, and ignores its stored postings
}

// Values of traits.sitting.
const (
	standsAlone = iota
	unnamed
)

// analyse returns the item's terms, repeats included, and its facts. The
// terms of its text come first and in order, so that phrases can be found.
func (it item) analyse(zone *time.Location) (terms []string, f facts) {
	f.traits = traits{
		seconds:    uint32(min(max(it.Time/1000, 0), math.MaxUint32)),
		importance: uint8(min(max(cmp.Or(it.Importance, usualImportance), 1), 10)),
	}
	var extras []string
	terms = make([]string, 0, len(it.Text)/5+6)
	length, hashes := 0, make([]uint32, 0, 32)
	for token := range tokensOf(it.Text) {
		if token.Extra {
			extras = append(extras, token.Term)
			continue
		}
		terms = append(terms, token.Term)
		if token.Stop || token.Start >= it.Gist {
			continue
		}
		if length++; length == 1 {
			f.subject = uint16(hash(token.Term))
		}
		hashes = append(hashes, hash(token.Term))
	}
	f.sketch = sketchOf(hashes)
	f.length = uint16(min(max(length, 1), math.MaxUint16))
	f.asks = strings.Contains(it.Text[max(0, it.Gist-maxAsking):it.Gist], "?")
	terms = append(append(terms, gap), extras...)
	for _, token := range words.Tokens(it.Labels) {
		terms = append(terms, token.Term)
	}
	if it.Sitting != nil {
		if f.sitting = unnamed; *it.Sitting != "" {
			f.sitting = hash(*it.Sitting) | 2
		}
	}
	if it.Time != 0 {
		f.said, f.about = it.dates(zone)
	}
	return terms, f
}

// pieceSize is about how many bytes of a text are turned into tokens at a time.
const pieceSize = 16 << 10

var tokenBuffers = sync.Pool{New: func() any { return new([]words.Token) }}

// tokensOf yields a text's tokens piece by piece, since they take many times
// its size. Of their offsets, only Start counts from the start of the text.
func tokensOf(text string) iter.Seq[words.Token] {
	return func(yield func(words.Token) bool) {
		buffer := tokenBuffers.Get().(*[]words.Token)
		defer tokenBuffers.Put(buffer)
		for start, end := 0, 0; end < len(text); start = end {
			end = min(start+pieceSize, len(text))
			if next := strings.IndexAny(text[end:], " \n。"); next >= 0 {
				end += next
			} else {
				end = len(text)
			}
			*buffer = words.Append((*buffer)[:0], text[start:end])
			for _, token := range *buffer {
				if token.Start += start; !yield(token) {
					return
				}
			}
		}
	}
}

// maxAsking is how near its end, in bytes, a text that asks has its question mark.
const maxAsking = 120

// gap ends the terms of an item's text. No word has it for a term.
const gap = "¦"

func hash(text string) uint32 { return uint32(xxhash.Sum64String(text)) }

// sittingGap is the longest pause, in seconds, within one sitting.
const sittingGap = 30 * 60

// beside reports whether two items come from the same sitting.
func (f *traits) beside(other *traits) bool {
	return f.sitting != standsAlone && f.sitting == other.sitting && other.length > 0 &&
		max(f.seconds, other.seconds)-min(f.seconds, other.seconds) <= sittingGap
}

// A block holds the facts of blockSize consecutive ids, factsSize bytes each.
const (
	blockSize = 256
	factsSize = 35
)

func (f facts) put(b []byte) {
	le := binary.LittleEndian
	b = le.AppendUint64(le.AppendUint64(b[:0], f.sketch[0]), f.sketch[1])
	b = le.AppendUint32(le.AppendUint32(b, f.seconds), f.sitting)
	for _, field := range [...]uint16{f.subject, f.length, f.said, f.about.first, f.about.last} {
		b = le.AppendUint16(b, field)
	}
	last := f.importance
	if f.asks {
		last |= 0x80
	}
	b[:len(b)+1][len(b)] = last
}

func factsAt(b []byte) facts {
	le := binary.LittleEndian
	return facts{sketch{le.Uint64(b), le.Uint64(b[8:])}, traits{
		seconds: le.Uint32(b[16:]), sitting: le.Uint32(b[20:]),
		subject: le.Uint16(b[24:]), length: le.Uint16(b[26:]),
		said: le.Uint16(b[28:]), about: days{le.Uint16(b[30:]), le.Uint16(b[32:])},
		importance: b[34] & 0x7f, asks: b[34]&0x80 != 0,
	}}
}
