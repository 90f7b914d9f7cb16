package crosspost_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

type preview struct {
	Status, Visibility string
	Warning            string `json:"spoiler_text"`
}

func (f *fixture) preview(app string, post args) preview {
	var answer struct {
		Preview preview `json:"transformed_preview"`
	}
	f.Data("crosspost", request(args{"source_app": app, "source_post": post, "idempotency_key": crow.NewUUID()}), &answer)
	return answer.Preview
}

func TestTransforms(t *testing.T) {
	f := start(t)
	for _, c := range []struct {
		app  string
		post args
		want preview
	}{
		{"gotosocial", args{"content": "<p>Salt &amp; <b>kelp</b><br>1 &lt; 2</p><p>End</p>", "spoiler_text": "food", "visibility": "unlisted"},
			preview{"Salt & kelp\n1 < 2\n\nEnd", "unlisted", "food"}},
		{"WriteFreely", args{"title": "Dunes", "content": "They *move*.", "url": "https://example.org/d"}, preview{"Dunes\n\nThey move.\n\nhttps://example.org/d", "public", ""}},
		{"funkwhale", args{"title": "Gale", "artist": "The Terns", "privacy_level": "everyone"}, preview{"Gale – The Terns", "public", ""}},
		{"peertube", args{"name": "Ebb", "privacy": args{"id": 2, "label": "Unlisted"}}, preview{"Ebb", "unlisted", ""}},
	} {
		if got := f.preview(c.app, c.post); got != c.want {
			t.Errorf("%s gave %q, want %q", c.app, got, c.want)
		}
	}
}

func TestLongTextIsCutAndTheLinkIsKept(t *testing.T) {
	f := start(t)
	const link = "https://example.org/a-rather-long-address"
	got := f.preview("pixelfed", args{"caption": strings.Repeat("🦀é", 50_000), "url": link, "spoiler_text": "crabs"}).Status
	if utf8.RuneCountInString(got) != 495 || !strings.HasSuffix(got, "…\n\n"+link) {
		t.Errorf("got %q", got)
	}
	got = f.preview("pixelfed", args{"caption": strings.Repeat("http://a.io ", 100)}).Status
	if links := strings.Count(got, "://"); links*23 > 500 || links < 15 {
		t.Errorf("%d links, of which Mastodon counts each as 23", links)
	}
}

func TestRefusedRequests(t *testing.T) {
	f := start(t)
	for field, value := range (args{"visibility": "direct", "status": "Draft", "draft": true, "local_only": true, "privacy": args{"id": 3}, "privacy_level": "me"}) {
		f.Want(f.Fail(crow.Invalid, "crosspost", request(args{"source_post": args{"title": "Secret", field: value}})), fmt.Sprint("has ", field))
	}
	f.Want(f.Fail(crow.Invalid, "crosspost", request(args{"source_post": args{}})), "nothing to post")
	f.Want(f.Fail(crow.Invalid, "crosspost", request(args{"source_post": args{"url": "/blog/x"}})), "web address")
	f.Want(f.Fail(crow.Invalid, "crosspost", request(args{"source_post": args{"title": "x", "spoiler_text": strings.Repeat("w", 500)}})), "no room")
	f.Want(f.Fail(crow.Invalid, "crosspost", request(args{"target_app": "lemmy"})), "blog→gotosocial")
	f.expect(0, `"count":0`)
}
