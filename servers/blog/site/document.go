package site

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// policy lets a page load only what the site itself serves, and run no script.
const policy = "default-src 'none'; style-src 'self'; img-src 'self' data:; media-src 'self'; font-src 'self' data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// A document is a whole answer, ready to be sent any number of times.
type document struct {
	status int
	// location is where a redirect leads. A redirect has nothing else.
	location    string
	contentType string
	body        []byte
	gzipped     bool
	// digest identifies the content, and so is the same in every process.
	digest string
	// brief marks what also shows stored files or cited sources, whose changes
	// the blog's version does not count.
	brief bool
}

var compressors = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func newDocument(contentType string, body []byte) *document {
	return &document{status: http.StatusOK, contentType: contentType, body: body, digest: digest(body)}
}

// packed returns a copy to keep, compressed or not. Its body has none of a
// buffer's spare room, which the cache would not count.
func (d document) packed(gzipped bool) *document {
	if gzipped {
		var out bytes.Buffer
		compressor := compressors.Get().(*gzip.Writer)
		defer compressors.Put(compressor)
		compressor.Reset(&out)
		_, _ = compressor.Write(d.body) // a Buffer takes any write
		_ = compressor.Close()
		d.body, d.gzipped, d.digest = out.Bytes(), true, d.digest+"-gzip"
	}
	d.body = bytes.Clone(d.body)
	return &d
}

func redirect(location string) *document {
	return &document{status: http.StatusMovedPermanently, location: location}
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:12])
}

// send answers with the document, or with 304 if the client has it already.
// There is no Last-Modified: it cannot tell apart two changes within a second.
func (d *document) send(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	if h.Get("Cache-Control") != forever {
		h.Set("Cache-Control", "private, no-cache") // readers ask each time, so unpublishing holds at once
	}
	if d.location != "" {
		location := d.location
		if r.URL.RawQuery != "" {
			location += "?" + r.URL.RawQuery
		}
		http.Redirect(w, r, location, d.status)
		return
	}
	h.Set("Content-Type", d.contentType)
	h.Set("Content-Security-Policy", policy)
	h.Add("Vary", "Accept-Encoding, X-Forwarded-Host, X-Forwarded-Proto")
	if d.gzipped {
		h.Set("Content-Encoding", "gzip")
	}
	if d.status != http.StatusOK {
		w.WriteHeader(d.status)
		_, _ = w.Write(d.body) // a reader who has left needs no answer
		return
	}
	h.Set("ETag", `"`+d.digest+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(d.body))
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.ToLower(r.Header.Get("Accept-Encoding")), ",") {
		if name, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q="); name == "gzip" {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}
