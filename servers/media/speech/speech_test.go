package speech_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/media/library/librarytest"
	"github.com/crow-mcp/crow/servers/media/speech"
)

type args = crowtest.Args

// frame is 24 ms of MPEG-2 Layer III at 24 kHz and 160 kbit/s.
func frame(content string) []byte {
	b := make([]byte, 480)
	copy(b, "\xff\xf3\xe4\xc4"+content)
	return b
}

// A studio is a Crow with three articles, and a speech service that answers each request with some frames.
type studio struct {
	*crowtest.Crow
	sync.Mutex
	inputs, voices []string
	frames         int
}

func open(t *testing.T) *studio {
	s := &studio{frames: 125}
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var in map[string]string
		err := json.NewDecoder(r.Body).Decode(&in)
		if err != nil || r.URL.Path != "/v1/audio/speech" || in["model"] != "tts-1" || in["response_format"] != "mp3" ||
			in["voice"] == "nobody" || in["input"] == "" || utf8.RuneCountInString(in["input"]) > 4096 {
			http.Error(w, `{"error":{"message":"not so"}}`, http.StatusBadRequest)
			return
		}
		s.Lock()
		defer s.Unlock()
		s.inputs, s.voices = append(s.inputs, in["input"]), append(s.voices, in["voice"])
		_, _ = w.Write(bytes.Join([][]byte{[]byte("ID3\x04\x00\x00\x00\x00\x00\x02.."), frame("         Xing"), bytes.Repeat(frame(""), s.frames), []byte("TAG")}, nil))
	}))
	t.Cleanup(service.Close)
	s.Crow = crowtest.NewWith(t, map[string]string{"CROW_SPEECH_URL": service.URL, "CROW_SPEECH_MODEL": "tts-1"}, media.New)
	if _, err := librarytest.Follow(t.Context(), library.Of(s.Env), library.Source{URL: "feed", Name: "Herald"},
		library.Article{Title: "Long", Text: strings.Repeat("The tide came in. ", 300)}, library.Article{Title: "Short", Summary: "It rained."},
		library.Article{Title: "Show", AudioURL: "https://example.org/show.mp3"}); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestListen(t *testing.T) {
	s := open(t)
	s.Want(s.Call("media_listen", args{"article_id": 1}), "0:09 long", "/api/media/articles/1/audio")
	s.Want(s.Another().Call("media_listen", args{"article_id": 1}), "cached")
	s.Want(s.Call("media_listen", args{"article_id": 3}), "https://example.org/show.mp3")
	if len(s.inputs) != 3 || !strings.HasSuffix(s.inputs[0], "in.") || s.voices[0] != "alloy" {
		t.Errorf("the service was asked %q in %q", s.inputs, s.voices)
	}
	s.Want(s.Call("media_briefing", args{"voice": "nova"}), "/api/media/briefings/1/audio")
	s.Fail(crow.NotFound, "media_listen", args{"article_id": 9})

	base, token := s.Gateway()
	for _, c := range []struct {
		path, token, part string
		status, size      int
	}{
		{"articles/1", token, "", 200, 375 * 480}, {"briefings/1", token, "", 200, 125 * 480}, {"articles/1", token, "bytes=0-9", 206, 10},
		{"articles/2", token, "", 404, 0}, {"articles/x", token, "", 404, 0}, {"articles/1", "", "", 401, 0},
	} {
		request, _ := http.NewRequest(http.MethodGet, base+"/api/media/"+c.path+"/audio", nil)
		request.Header = http.Header{"Authorization": {"Bearer " + c.token}, "Range": {c.part}}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != c.status || c.size > 0 && len(body) != c.size {
			t.Errorf("%+v: got %d with %d bytes", c, response.StatusCode, len(body))
		}
	}
}

func TestATeaserIsReadFromItsPage(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<html><body><article><p>"+strings.Repeat("The ferry sails again. ", 40)+"</p></article></body></html>")
	}))
	defer site.Close()
	s := open(t)
	s.Setenv("CROW_FETCH_ALLOW", site.Listener.Addr().String())
	if _, err := librarytest.Follow(t.Context(), library.Of(s.Env), library.Source{URL: site.URL, Name: "Quay"}, library.Article{Title: "Ferry", URL: site.URL, Summary: "Read on."}); err != nil {
		t.Fatal(err)
	}
	s.Call("media_listen", args{"article_id": 4})
	s.Want(strings.Join(s.inputs, ""), "sails again")
}

func TestLimits(t *testing.T) {
	s := open(t)
	in := func(voice string) args { return args{"article_id": 2, "voice": voice} }
	s.Setenv("CROW_MEDIA_TTS_DAILY_LIMIT", "2")
	s.Setenv("CROW_MEDIA_AUDIO_MAX_MB", "1")
	s.frames = 1000
	s.Want(s.Fail(crow.Invalid, "media_listen", in("nobody")), "not so")
	s.Call("media_listen", in("a"))
	s.Call("media_listen", in("b"))
	s.Want(s.Fail(crow.Unavailable, "media_listen", in("c")), "CROW_MEDIA_TTS_DAILY_LIMIT")
	s.Want(s.Call("media_listen", in("a")), "cached")
	s.Advance(24 * time.Hour)
	s.Call("media_listen", in("c"))
	s.Want(s.Call("media_listen", in("a")), "cached")
	if files, _ := os.ReadDir(filepath.Join(s.Env.DataDir, "media", "audio")); len(files) != 2 {
		t.Errorf("kept %v, want two files", files)
	}
	if _, err := speech.Record(s.Context(), s.Env, speech.Article, 1, strings.Repeat("a", 100_001), ""); crow.KindOf(err) != crow.Invalid {
		t.Errorf("a text past the limit gave %v", err)
	}
	s.frames = 0
	s.Want(s.Fail(crow.Unavailable, "media_listen", in("b")), "no MP3")
	s.frames = 3000
	s.Want(s.Fail(crow.Unavailable, "media_listen", in("b")), "CROW_MEDIA_AUDIO_MAX_MB")
	s.Setenv("CROW_MEDIA_AUDIO_MAX_MB", "lots")
	s.Want(s.Fail(crow.Unavailable, "media_listen", in("a")), "CROW_MEDIA_AUDIO_MAX_MB must be")
	s.Setenv("CROW_SPEECH_URL", "")
	s.Want(s.Fail(crow.Unavailable, "media_listen", in("a")), "CROW_SPEECH_URL")
}

func TestEveryCharacterIsSpokenOnce(t *testing.T) {
	s := open(t)
	s.frames = 1
	s.Setenv("CROW_MEDIA_TTS_DAILY_LIMIT", "100000")
	property.Check(t, func(t *rapid.T) {
		text := crow.NewUUID()
		for range rapid.IntRange(0, 3).Draw(t, "runs") {
			text += strings.Repeat(rapid.SampledFrom([]string{"a", "雨", "雨。", "word ", "So. ", "\n", "🙂"}).Draw(t, "piece"), rapid.IntRange(1, 2100).Draw(t, "times"))
		}
		s.inputs = nil
		_, err := speech.Record(s.Context(), s.Env, speech.Article, 1, text, "")
		if bare := strings.NewReplacer(" ", "", "\n", "").Replace; err != nil || bare(strings.Join(s.inputs, "")) != bare(text) {
			t.Fatalf("spoke %q (%v)", s.inputs, err)
		}
	})
}
