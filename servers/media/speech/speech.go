// Package speech reads articles and briefings aloud with the owner's
// OpenAI-compatible service, and keeps the recordings as MP3 files.
//
// The media server declares [Tools] and [Routes]. A page plays a recording with [Serve].
package speech

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/openai"
	"github.com/crow-mcp/crow/servers/media/library"
)

// The kinds of thing that have recordings.
const (
	Article  = library.Kind
	Briefing = "briefing"
)

const (
	defaultVoice = "alloy"
	// maxText is about two hours of speech. A service charges by the character.
	maxText = 100_000
)

// A Recording is one item in one voice.
type Recording struct {
	Kind    string  `json:"kind"`
	ItemID  crow.ID `json:"item_id"`
	Voice   string  `json:"voice"`
	Seconds int     `json:"seconds"`
	Bytes   int64   `json:"bytes"`
	// File is its name in the audio folder.
	File string `json:"file"`
	// Cached tells that [Record] did not need the service.
	Cached bool `json:"cached"`
}

// Path is the gateway's route to the item's latest recording.
func (r Recording) Path() string { return fmt.Sprintf("/api/media/%ss/%d/audio", r.Kind, r.ItemID) }

// Describe says how long the recording is and where to get it.
func (r Recording) Describe(ctx context.Context, env *crow.Env) string {
	return fmt.Sprintf("Audio%s, %d:%02d long: %s\nFile: %s", crow.FactIf(r.Cached, " (cached)"), r.Seconds/60, r.Seconds%60,
		env.GatewayURL(ctx)+r.Path(), store{env}.path(r.File))
}

// A listener reads articles aloud.
type listener struct {
	*crow.Env
	article func(context.Context, crow.ID) (library.Article, error)
}

// Tools declares crow_media_listen. article returns an article with as much of its text as can be had.
func Tools(env *crow.Env, article func(context.Context, crow.ID) (library.Article, error)) []crow.Tool {
	return []crow.Tool{
		crow.NewTool("crow_media_listen", "Read an article aloud.", crow.Adds|crow.Reaches, listener{env, article}.listen).
			WithHelp("Read a news story out loud to me, so that I can listen to it. Text to speech: makes an MP3 audio narration with the service " +
				"in CROW_SPEECH_URL, or reuses the one that it made.\n" +
				"voice is one of that service's, such as alloy or nova. A podcast episode gives its own recording.").
			Covering(pattern(Article)),
	}
}

type listenInput struct {
	ArticleID crow.ID `json:"article_id"`
	Voice     string  `json:"voice,omitempty" max:"100"`
}

func (s listener) listen(ctx context.Context, in listenInput) (crow.Result, error) {
	a, err := s.article(ctx, in.ArticleID)
	if err != nil {
		return crow.Result{}, err
	}
	if a.AudioURL != "" && in.Voice == "" {
		item := a.Item()
		item.Body += "\n" + a.AudioURL
		return crow.Result{Text: "This episode has its own recording. Give a voice to hear its notes instead.", Items: []crow.Item{item}}, nil
	}
	r, err := Record(ctx, s.Env, Article, a.ID, a.Title+"\n\n"+cmp.Or(a.Text, a.Summary), in.Voice)
	if err != nil {
		return crow.Result{}, err
	}
	return crow.Textf("%s", r.Describe(ctx, s.Env)).WithData(r), nil
}

// Check returns the error that [Record] would give for a missing or wrong setting.
func Check(env *crow.Env) error {
	_, _, err := configured(env)
	return err
}

func configured(env *crow.Env) (*openai.Service, limits, error) {
	service, err := openai.Configured(env, "CROW_SPEECH")
	if err != nil {
		return nil, limits{}, err
	}
	l, err := limitsOf(env)
	return service, l, err
}

// Record returns an item's text as speech, made now unless the same words are kept in the same
// voice. The error is [crow.Unavailable] if a setting, a limit or the service is in the way.
func Record(ctx context.Context, env *crow.Env, kind string, id crow.ID, text, voice string) (Recording, error) {
	service, limits, err := configured(env)
	if err != nil {
		return Recording{}, err
	}
	if length := utf8.RuneCountInString(text); length > maxText {
		return Recording{}, crow.Errorf(crow.Invalid, "%s #%d has %d characters, and at most %d are read aloud", kind, id, length, maxText)
	}
	s := store{env}
	r := Recording{Kind: kind, ItemID: id, Voice: cmp.Or(strings.TrimSpace(voice), strings.TrimSpace(env.Getenv("CROW_SPEECH_VOICE")), defaultVoice)}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", service.Model, r.Voice, text))
	r.File = fmt.Sprintf("%s-%d-%x.mp3", kind, id, sum[:8])
	if kept, err := s.reuse(ctx, r.File); err != nil || kept.Cached {
		return kept, err
	}

	refund, err := s.reserve(ctx, limits.daily)
	if err != nil {
		return Recording{}, err
	}
	var sound track
	err = service.Speak(ctx, text, r.Voice, func(mp3 []byte) error {
		if !sound.add(mp3) {
			return crow.Errorf(crow.Unavailable, "the speech service answered with something that is no MP3 audio: check CROW_SPEECH_URL")
		}
		return limits.admit(len(sound.frames))
	})
	ctx = context.WithoutCancel(ctx) // what was spoken is paid for
	if err != nil {
		if len(sound.frames) == 0 {
			refund(ctx)
		}
		return Recording{}, err
	}
	r.Seconds, r.Bytes = int(sound.duration.Round(time.Second).Seconds()), int64(len(sound.frames))
	return r, s.keep(ctx, r, sound.frames, limits.bytes)
}
