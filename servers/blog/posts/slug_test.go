package posts_test

import (
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

func TestSlugify(t *testing.T) {
	for title, want := range map[string]string{
		"  Don't Panic: 42 -- ways!  ": "dont-panic-42-ways",
		"Crème brûlée—à l’ancienne":    "creme-brulee-a-lancienne",
		"Cre\u0300me":                  "creme",
		"山の手帳":                         "山の手帳",
		"ガイド":                          "ガイド",
		"Новый Йорк":                   "новый-йорк",
		"हिन्दी कविता":                 "हिन्दी-कविता",
		"봄 일기":                         "봄-일기",
		"رحلة البحر":                   "رحلة-البحر",
		"Ｗｉｄｅ™ ❤️ text":                "wide-text",
		"../../etc?a=%2f#b":            "etca2fb",
		"🦉🦉":                           "",
	} {
		if got := posts.Slugify(title); got != want {
			t.Errorf("Slugify(%q) = %q, want %q", title, got, want)
		}
	}
}

func TestASlugIsItsOwnSlugAndOnePathSegment(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		slug := posts.Slugify(rapid.String().Draw(t, "title"))
		if posts.Slugify(slug) != slug || strings.ContainsAny(slug, "/\\.?#%\"<> \n") || strings.Trim(slug, "-") != slug {
			t.Fatalf("%q, then %q", slug, posts.Slugify(slug))
		}
	})
}

func TestSplitHeaders(t *testing.T) {
	headers, body := posts.SplitHeaders("\n**AUDIO:** storage:a.mp3\r\n\r\n**Episode**: 3\n**Episode:** 4\n\n**Note:** stays\n**Season:** 2")
	if !maps.Equal(headers, posts.Headers{"audio": "storage:a.mp3", "episode": "3"}) || body != "**Note:** stays\n**Season:** 2" {
		t.Errorf("%v, then %q", headers, body)
	}
}
