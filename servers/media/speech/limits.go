package speech

import (
	"cmp"
	"context"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/setting"
)

var (
	dailySetting = setting.Number{Name: "CROW_MEDIA_TTS_DAILY_LIMIT", Unit: "recordings", Usual: 50, Most: 1e9}
	sizeSetting  = setting.Number{Name: "CROW_MEDIA_AUDIO_MAX_MB", Unit: "megabytes", Usual: 500, Most: 1e9}
)

// limits are the most new recordings in a day, and the most bytes of all together.
type limits struct{ daily, bytes int64 }

func limitsOf(env *crow.Env) (limits, error) {
	daily, dailyErr := dailySetting.Read(env)
	megabytes, sizeErr := sizeSetting.Read(env)
	return limits{daily, megabytes << 20}, cmp.Or(dailyErr, sizeErr)
}

func (l limits) admit(size int) error {
	if int64(size) > l.bytes {
		return crow.Errorf(crow.Unavailable, "the recording is larger than the %d MB that %s allows", l.bytes>>20, sizeSetting.Name)
	}
	return nil
}

// reserve counts one recording against the owner's day, in every process, and returns a way to take that back.
func (s store) reserve(ctx context.Context, limit int64) (refund func(context.Context), err error) {
	day := s.Now().Format(time.DateOnly)
	spent := crow.Errorf(crow.Unavailable, "today's limit of %s is reached: try tomorrow, or raise %s",
		crow.Count(int(limit), "recording", "recordings"), dailySetting.Name)
	refund = func(ctx context.Context) {
		if _, err := crow.Exec(ctx, s.DB, "UPDATE media_speech_days SET recordings = recordings - 1 WHERE day = ?", day); err != nil {
			s.Log.WarnContext(ctx, "a failed recording still counts against today's limit", "error", err)
		}
	}
	return refund, crow.ExecOr(ctx, s.DB, spent, `INSERT INTO media_speech_days SELECT ?1, 1 WHERE ?2 > 0
		ON CONFLICT DO UPDATE SET recordings = recordings + 1 WHERE recordings < ?2`, day, limit)
}
