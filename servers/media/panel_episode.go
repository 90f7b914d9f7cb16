package media

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	// episodePiece is how much of a recording one request asks for: some minutes of sound.
	episodePiece = 2 << 20
	// wholeEpisode is the largest recording that is played from a host that cannot send a part.
	wholeEpisode = 64 << 20
)

// episodeView relays a recording piece by piece, so that the page never asks another host for anything.
func (s server) episodeView(v crow.Visit) error {
	w := v.Writer()
	a, err := s.library.Get(v.Context(), v.ID("id"))
	if err != nil {
		return err
	} else if a.AudioURL == "" {
		return crow.Errorf(crow.NotFound, "article #%d has no recording", a.ID)
	}
	asked := v.Request().Header.Get("Range")
	res, err := s.Web.Get(v.Context(), crow.WebRequest{URL: a.AudioURL, Header: http.Header{"Range": {piece(asked)}}, MaxBytes: wholeEpisode})
	if err == nil && res.Status != http.StatusOK && res.Status != http.StatusPartialContent {
		err = fmt.Errorf("its host answered %d %s", res.Status, http.StatusText(res.Status))
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway) // the player's script shows it
		return nil
	}
	// Whatever the host sent, a browser must never take it for a page of Crow's.
	mediaType, _, _ := strings.Cut(strings.ToLower(res.Header.Get("Content-Type")), ";")
	if !strings.HasPrefix(mediaType, "audio/") && !strings.HasPrefix(mediaType, "video/") || strings.ContainsAny(mediaType, "+,") {
		mediaType = "audio/mpeg"
	}
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if res.Status == http.StatusOK {
		http.ServeContent(w, v.Request(), "", time.Time{}, bytes.NewReader(res.Body))
		return nil
	}
	w.Header().Set("Accept-Ranges", "bytes")
	w.Header().Set("Content-Range", res.Header.Get("Content-Range"))
	w.Header().Set("Content-Length", strconv.Itoa(len(res.Body)))
	w.WriteHeader(http.StatusPartialContent)
	_, _ = w.Write(res.Body) // a player hangs up whenever it seeks
	return nil
}

// piece shortens a player's Range header to at most [episodePiece] bytes.
func piece(asked string) string {
	var first, last int64
	if n, _ := fmt.Sscanf(asked, "bytes=%d-%d", &first, &last); n < 2 || last-first >= episodePiece {
		last = first + episodePiece - 1
	}
	return fmt.Sprintf("bytes=%d-%d", first, last)
}
