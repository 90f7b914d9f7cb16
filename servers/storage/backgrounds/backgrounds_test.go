package backgrounds_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
	"github.com/crow-mcp/crow/servers/storage/backgrounds"
)

type args = crowtest.Args

const (
	png    = "\x89PNG\r\n\x1a\n\x00"
	inline = `{"data":[{"b64_json":"iVBORw0KGgoA"}]}`
	apiKey = "sk-of-the-owner"
)

// A studio is a Crow with an image service that gives one answer.
type studio struct {
	*crowtest.Crow
	t      *testing.T
	status int
	answer string
	asked  args
}

func newStudio(t *testing.T) *studio {
	s := &studio{t: t, status: http.StatusOK, answer: inline}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /made/1.png", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, png) })
	mux.HandleFunc("POST /v1/images/generations", func(w http.ResponseWriter, r *http.Request) {
		s.asked = nil
		if err := json.NewDecoder(r.Body).Decode(&s.asked); err != nil || r.Header.Get("Authorization") != "Bearer "+apiKey {
			t.Errorf("the request has the error %v and the headers %v", err, r.Header)
		}
		w.WriteHeader(s.status)
		_, _ = io.WriteString(w, s.answer)
	})
	service := httptest.NewServer(mux)
	t.Cleanup(service.Close)
	s.Crow = crowtest.NewWith(t, map[string]string{"CROW_IMAGE_URL": service.URL, "CROW_IMAGE_MODEL": "flux", "CROW_IMAGE_KEY": apiKey},
		memory.New, projects.New, storage.New)
	return s
}

func (s *studio) current() string {
	key, err := backgrounds.Current(s.t.Context(), s.Env)
	if err != nil {
		s.t.Fatal(err)
	}
	return key
}

func TestABackgroundIsAFileAndCanBeTheBackdrop(t *testing.T) {
	s := newStudio(t)
	s.Want(s.Call("generate_background", args{"prompt": "A rookery, at dusk"}), "Name: a-rookery-at-dusk\n")
	s.answer = `{"data":[{"url":"/made/1.png"}]}`
	s.Want(s.Call("generate_background", args{"prompt": "A rookery at dusk!"}), "Name: a-rookery-at-dusk-2")
	s.Want(s.Call("generate_background", args{"prompt": "None"}), "Name: none-2")
	if s.current() != "" {
		t.Fatal("a picture is public before it was chosen")
	}
	s.Call("set_background", args{"name": "a-rookery-at-dusk"})
	s.Want(s.Call("set_background", args{"name": "A-Rookery-At-Dusk-2"}), "anyone who can read the blog")
	s.Fail(crow.NotFound, "set_background", args{"name": "dawn"})
	s.Want(s.Call("list_backgrounds", nil), "3 backgrounds", "the blog's backdrop")

	files := storage.FilesOf(s.Env)
	file, err := files.Stat(t.Context(), s.current())
	if err != nil || file.ID != 2 || file.MIME != "image/png" || file.Size != int64(len(png)) {
		t.Fatalf("the backdrop is %+v, %v", file, err)
	}
	if err := files.Delete(t.Context(), file.Key); err != nil || s.current() != "" {
		t.Fatalf("after its file is deleted, the backdrop is %q, %v", s.current(), err)
	}
	s.Call("set_background", args{"name": "none-2"})
	s.Call("set_background", args{"name": "none"})
	s.WantNo(s.Call("list_backgrounds", nil), "backdrop", "dusk-2")
}

func TestEachModelIsAskedInItsOwnWay(t *testing.T) {
	s := newStudio(t)
	for model, want := range map[string]args{
		"flux":        {"prompt": "Reeds", "negative_prompt": "boats", "size": "512x768", "response_format": "b64_json"},
		"gpt-image-1": {"prompt": "Reeds\nDo not show: boats", "size": "1024x1536"},
		"dall-e-3":    {"prompt": "Reeds\nDo not show: boats", "size": "1024x1792", "response_format": "b64_json"},
	} {
		s.Setenv("CROW_IMAGE_MODEL", model)
		s.Call("generate_background", args{"prompt": "Reeds", "negative_prompt": "boats", "width": 512, "height": 768})
		if want["model"], want["n"] = model, 1.0; !reflect.DeepEqual(s.asked, want) {
			t.Errorf("got %v, want %v", s.asked, want)
		}
	}
}

func TestAFailureNamesItsCauseAndStoresNothing(t *testing.T) {
	s := newStudio(t)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a link led to another private address") }))
	defer other.Close()
	for _, tc := range []struct {
		status int
		answer string
		kind   crow.Kind
		want   string
	}{
		{400, `{"error":{"message":"not allowed for ` + apiKey + `"}}`, crow.Invalid, "not allowed for"},
		{401, `{"error":{"message":"wrong key"}}`, crow.Unavailable, "CROW_IMAGE_KEY"},
		{503, `loading`, crow.Unavailable, "try again later"},
		{404, ``, crow.Unavailable, "CROW_IMAGE_URL"},
		{200, `{"data":[]}`, crow.Unavailable, "no image"},
		{200, `{"data":[{"b64_json":"PHN2Zz4="}]}`, crow.Unavailable, "no PNG"},
		{200, `{"data":[{"url":"` + other.URL + `"}]}`, crow.Denied, "127.0.0.1"},
	} {
		s.status, s.answer = tc.status, tc.answer
		if text := s.Fail(tc.kind, "generate_background", args{"prompt": "Reeds"}); !strings.Contains(text, tc.want) || strings.Contains(text, apiKey) {
			t.Errorf("%d %s: got %q, want %q", tc.status, tc.answer, text, tc.want)
		}
	}
	for _, setting := range []string{"CROW_IMAGE_MODEL", "CROW_IMAGE_URL"} {
		s.Setenv(setting, "")
		s.Want(s.Fail(crow.Unavailable, "generate_background", args{"prompt": "Reeds"}), "set "+setting)
	}
	s.WantNo(s.Call("list_files", nil), "background")
}
