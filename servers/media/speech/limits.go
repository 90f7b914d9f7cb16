package speech

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

const (
	dailySetting = "CROW_MEDIA_TTS_DAILY_LIMIT"
	sizeSetting  = "CROW_MEDIA_AUDIO_MAX_MB"
)

// limits are the most new recordings in a day, and the most bytes of all together.
type limits struct{ daily, bytes int64 }

func limitsOf(env *crow.Env) (l limits, err error) {
	read := func(name, fallback string) int64 {
		n, failure := strconv.ParseUint(cmp.Or(strings.TrimSpace(env.Getenv(name)), fallback), 10, 31)
		if failure != nil {
			err = crow.Errorf(crow.Unavailable, "%s must be a whole number, such as %s", name, fallback)
		}
		return int64(n)
	}
	l = limits{daily: read(dailySetting, "50"), bytes: read(sizeSetting, "500") << 20}
	return l, err
}

func (l limits) admit(size int) error {
	if int64(size) > l.bytes {
		return crow.Errorf(crow.Unavailable, "the recording is larger than the %d MB that %s allows", l.bytes>>20, sizeSetting)
	}
	return nil
}

// reserve counts one recording against the owner's day, in every process, and returns a way to take that back.
func (s store) reserve(ctx context.Context, limit int64) (refund func(context.Context), err error) {
	day := s.Now().Format(time.DateOnly)
	spent := crow.Errorf(crow.Unavailable, "today's limit of %s is reached: try tomorrow, or raise %s",
		crow.Count(int(limit), "recording", "recordings"), dailySetting)
	refund = func(ctx context.Context) {
		if _, err := crow.Exec(ctx, s.DB, "UPDATE media_speech_days SET recordings = recordings - 1 WHERE day = ?", day); err != nil {
			s.Log.WarnContext(ctx, "a failed recording still counts against today's limit", "error", err)
		}
	}
	return refund, crow.ExecOr(ctx, s.DB, spent, `INSERT INTO media_speech_days SELECT ?1, 1 WHERE ?2 > 0
		ON CONFLICT DO UPDATE SET recordings = recordings + 1 WHERE recordings < ?2`, day, limit)
}
