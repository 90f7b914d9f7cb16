package site

import (
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/crow-mcp/crow"
)

const (
	// cacheBytes bounds the memory that rendered pages take.
	cacheBytes = 24 << 20
	// entryBytes is about what an entry takes besides its key and body.
	entryBytes = 400
	// briefLife is how long a brief document is kept.
	briefLife = 2 * time.Second
)

// An edition is a state of the blog.
type edition struct {
	version int64
	// backdrop is the key of the picture behind the pages, or "".
	backdrop string
}

// A cache keeps the most recently used documents, each for one edition, up to limit bytes.
type cache struct {
	limit   int
	now     func() time.Time
	flights singleflight.Group

	mu      sync.Mutex
	entries *simplelru.LRU[string, entry]
	bytes   int
}

type entry struct {
	doc     *document
	edition edition
	made    time.Time
}

func (e entry) size(key string) int {
	return entryBytes + len(key) + len(e.doc.body)
}

func newCache(limit int, now func() time.Time) *cache {
	c := &cache{limit: limit, now: now}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(key string, e entry) { c.bytes -= e.size(key) }) // fails only for a size below 1
	return c
}

// get returns the document kept under key, or else renders it, once for all
// who ask meanwhile. Read the edition before get: render then sees that one or
// a later one, and nothing old is ever kept as new.
//
// Only the form that is asked for is kept, and nearly always that is the small one.
func (c *cache) get(key string, gzipped bool, current edition, render func() (*document, error)) (*document, error) {
	key = crow.FactIf(gzipped, "gzip ") + key
	now := c.now()
	c.mu.Lock()
	kept, ok := c.entries.Get(key)
	c.mu.Unlock()
	if ok && kept.edition == current && (!kept.doc.brief || now.Sub(kept.made).Abs() < briefLife) {
		return kept.doc, nil
	}
	doc, err, _ := c.flights.Do(fmt.Sprint(current, key), func() (any, error) {
		doc, err := render()
		if err == nil {
			doc = doc.packed(gzipped)
			c.keep(key, entry{doc, current, now})
		}
		return doc, err
	})
	return doc.(*document), err
}

func (c *cache) keep(key string, e entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	if e.size(key) > c.limit {
		return
	}
	c.entries.Add(key, e)
	c.bytes += e.size(key)
	for c.bytes > c.limit {
		c.entries.RemoveOldest()
	}
}
