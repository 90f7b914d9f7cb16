package speech

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	columns = "kind, item_id, voice, seconds, bytes, file"
	nextUse = "(SELECT ifnull(max(used), 0) + 1 FROM media_audio)"
)

// A store is the audio folder, and the table that lists it. A file without a row is never served.
type store struct{ *crow.Env }

func (s store) path(file string) string { return filepath.Join(s.DataDir, "media", "audio", file) }

// Jobs declares the daily removal of recordings that are over the size limit or whose item is gone.
func Jobs(env *crow.Env) []crow.Job {
	return []crow.Job{{Name: "media-audio", Every: 24 * time.Hour, Run: func(ctx context.Context) error {
		limits, err := limitsOf(env)
		if err != nil {
			return err
		}
		return store{env}.trim(ctx, limits.bytes)
	}}}
}

// Latest returns the recording of an item that was last asked for, or a [crow.NotFound] error.
func Latest(ctx context.Context, env *crow.Env, kind string, id crow.ID) (Recording, error) {
	return crow.OneOr[Recording](ctx, env.DB, unrecorded(kind, id),
		"SELECT "+columns+" FROM media_audio WHERE kind = ? AND item_id = ? ORDER BY used DESC LIMIT 1", kind, id)
}

func unrecorded(kind string, id crow.ID) error {
	return crow.Errorf(crow.NotFound, "%s #%d has no recording", kind, id)
}

// reuse returns the recording in a file and makes it the latest. If there is none, it is not Cached.
func (s store) reuse(ctx context.Context, file string) (Recording, error) {
	kept, err := crow.All[Recording](ctx, s.DB, "SELECT "+columns+", 1 AS cached FROM media_audio WHERE file = ?", file)
	if err != nil || len(kept) == 0 {
		return Recording{}, err
	}
	if info, missing := os.Stat(s.path(file)); missing == nil && info.Size() == kept[0].Bytes {
		_, err = crow.Exec(ctx, s.DB, "UPDATE media_audio SET used = "+nextUse+" WHERE file = ?", file)
		return kept[0], err
	}
	return Recording{}, nil
}

// keep stores a recording, and then makes the folder fit its limit.
func (s store) keep(ctx context.Context, r Recording, sound []byte, limit int64) error {
	if err := writeWhole(s.path(r.File), sound); err != nil {
		return crow.Errorf(crow.Unavailable, "the recording cannot be saved: %w", err)
	}
	if _, err := crow.Exec(ctx, s.DB, "REPLACE INTO media_audio ("+columns+", used) VALUES (?, ?, ?, ?, ?, ?, "+nextUse+")",
		r.Kind, r.ItemID, r.Voice, r.Seconds, r.Bytes, r.File); err != nil {
		return errors.Join(err, os.Remove(s.path(r.File)))
	}
	return s.trim(ctx, limit)
}

func writeWhole(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := path + "." + crow.NewUUID()
	defer os.Remove(draft)
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// trim removes the recordings of what no longer exists, and those longest unused beyond the limit.
func (s store) trim(ctx context.Context, limit int64) error {
	files, err := crow.All[string](ctx, s.DB, `
		SELECT file FROM (SELECT *, sum(bytes) OVER (ORDER BY used DESC) AS running FROM media_audio) WHERE running > ?
			OR kind = 'article' AND item_id NOT IN (SELECT id FROM media_articles)
			OR kind = 'briefing' AND item_id NOT IN (SELECT id FROM media_briefings)`, limit)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := os.Remove(s.path(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.Log.WarnContext(ctx, "cannot remove an old recording yet", "error", err) // on Windows, one that is playing
		} else if _, err := crow.Exec(ctx, s.DB, "DELETE FROM media_audio WHERE file = ?", file); err != nil {
			return err
		}
	}
	return nil
}
