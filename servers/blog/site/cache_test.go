package site

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

func TestCacheIsBoundedAndNeverStale(t *testing.T) {
	const limit = 10_000
	filler := make([]byte, limit+1)
	property.Check(t, func(t *rapid.T) {
		c := newCache(limit, time.Now)
		for range 50 {
			key := rapid.StringMatching("[a-f]").Draw(t, "key")
			current := edition{rapid.Int64Range(1, 2).Draw(t, "version"), rapid.StringMatching("x?").Draw(t, "backdrop")}
			size := rapid.SampledFrom([]int{0, limit / 5, limit / 2, limit + 1}).Draw(t, "size")
			want, renders := fmt.Sprint(key, current), 0
			render := func() (*document, error) {
				renders++
				return &document{digest: want, body: filler[:size]}, nil
			}
			for range 2 {
				if doc, _ := c.get(key, false, current, render); doc.digest != want {
					t.Fatalf("got the document %s for %s", doc.digest, want)
				}
			}
			held := 0
			for _, e := range c.entries.Values() {
				held += e.size(key)
			}
			if held != c.bytes || held > limit || renders > 1 && size < limit {
				t.Fatalf("the cache holds %d bytes, counts %d, and rendered %d times", held, c.bytes, renders)
			}
		}
	})
}
