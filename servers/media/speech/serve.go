package speech

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/crow-mcp/crow"
)

func pattern(kind string) string { return "GET /api/media/" + kind + "s/{id}/audio" }

// Routes declares the addresses of [Recording.Path]. They need a token.
func Routes(env *crow.Env) []crow.Route {
	return crow.Map([]string{Article, Briefing}, func(kind string) crow.Route {
		return crow.Route{Pattern: pattern(kind), Serve: func(w http.ResponseWriter, r *http.Request) error {
			id, _ := strconv.ParseInt(r.PathValue("id"), 10, 64) // zero has no recording
			return Serve(env, w, r, kind, crow.ID(id))
		}}
	})
}

// Serve answers with an item's [Latest] recording, and honours ranges and
// conditions. It makes none, and returns an error only before it has written.
func Serve(env *crow.Env, w http.ResponseWriter, r *http.Request, kind string, id crow.ID) error {
	recording, err := Latest(r.Context(), env, kind, id)
	if err != nil {
		return err
	}
	file, err := os.Open(store{env}.path(recording.File))
	if errors.Is(err, fs.ErrNotExist) {
		return unrecorded(kind, id)
	} else if err != nil {
		return crow.Errorf(crow.Unavailable, "the recording cannot be read: %w", err)
	}
	defer file.Close()
	h := w.Header()
	h.Set("Content-Type", "audio/mpeg")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "private, no-cache")
	h.Set("ETag", strconv.Quote(recording.File))
	http.ServeContent(w, r, "", time.Time{}, file)
	return nil
}
