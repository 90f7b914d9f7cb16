package crosspost

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/prose"
)

// linkLength is what Mastodon counts for a link of any length.
const linkLength = 23

// A source is the post that is to be announced, as plain text.
type source struct {
	title, text, link string
	warning, language string
	unlisted          bool
	sensitive         bool
}

// fields are a post as its own app describes it.
type fields map[string]any

// first returns the first of the named fields that holds text.
func (f fields) first(names ...string) string {
	for _, name := range names {
		if text, _ := f[name].(string); strings.TrimSpace(text) != "" {
			return strings.TrimSpace(text)
		}
	}
	return ""
}

// audience reports whether the post is unlisted. It is an error if any of the
// fields by which the apps say so shows that it is not for everyone.
func (f fields) audience() (unlisted bool, err error) {
	for _, rule := range []struct{ name, open string }{
		{"visibility", "public unlisted"}, {"status", "published public"}, {"draft", "false"}, {"local_only", "false"},
		{"privacy_level", "everyone"},      // Funkwhale
		{"privacy", "1 2 public unlisted"}, // PeerTube
	} {
		value := f[rule.name]
		if choice, ok := value.(map[string]any); ok && choice["id"] != nil {
			value = choice["id"]
		}
		if value == nil || value == "" {
			continue
		}
		word := strings.ToLower(strings.TrimSpace(fmt.Sprint(value)))
		if !slices.Contains(strings.Fields(rule.open), word) {
			return false, crow.Errorf(crow.Invalid, "source_post has %s %.60q: only a published post that anyone may read is crossposted", rule.name, word)
		}
		unlisted = unlisted || word == "unlisted" || word == "2"
	}
	return unlisted, nil
}

func readSource(app string, object crow.Object) (s source, err error) {
	var f fields
	if err := json.Unmarshal(object, &f); err != nil {
		return source{}, crow.Errorf(crow.Invalid, "source_post cannot be read: %w", err)
	}
	if s.unlisted, err = f.audience(); err != nil {
		return source{}, err
	}
	s.title, s.link = f.first("title", "name"), f.first("url", "link")
	s.warning, s.language, s.sensitive = f.first("spoiler_text"), f.first("language"), f["sensitive"] == true || f["nsfw"] == true
	if artist := f.first("artist"); artist != "" && s.title != "" {
		s.title += " – " + artist
	}
	if u, err := url.Parse(s.link); s.link != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return source{}, crow.Errorf(crow.Invalid, "source_post's url %.60q is not a whole web address", s.link)
	}
	s.link = strings.ReplaceAll(s.link, " ", "%20")
	if s.text = f.first("excerpt", "summary", "content_text", "text", "caption"); s.text != "" {
		return s, nil
	}
	if content := f.first("content", "body", "description"); app == gotosocial || app == "pixelfed" {
		s.text = textOf(content)
	} else {
		s.text = prose.Excerpt(content)
	}
	return s, nil
}

// textOf returns the text of a status's HTML, with its line breaks.
func textOf(content string) string {
	var text strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(content)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken:
			text.WriteString(token.Data)
		case token.Data == "br" || token.Data == "li" && token.Type == html.EndTagToken:
			text.WriteString("\n")
		case token.Data == "p" && token.Type == html.EndTagToken:
			text.WriteString("\n\n")
		}
	}
	return strings.TrimSpace(text.String())
}

// A status is the body of POST /api/v1/statuses.
type status struct {
	Status      string `json:"status"`
	Visibility  string `json:"visibility"`
	Warning     string `json:"spoiler_text,omitempty"`
	Sensitive   bool   `json:"sensitive,omitempty"`
	Language    string `json:"language,omitempty"`
	ContentType string `json:"content_type,omitempty"`
}

// status returns the request that announces the post on a target. The text is
// cut to fit; the link and the content warning never are.
func (s source) status(target string) (string, error) {
	body := status{Visibility: "public", Warning: s.warning, Sensitive: s.sensitive, Language: s.language}
	if s.unlisted {
		body.Visibility = "unlisted"
	}
	limit := 500
	if target == gotosocial {
		limit, body.ContentType = 4900, "text/plain" // an account may default to Markdown
	}
	room := limit - length(s.warning) - length("\n\n"+s.link)
	if room < 1 {
		return "", crow.Errorf(crow.Invalid, "source_post's url and spoiler_text leave no room for text in %d characters", limit)
	}
	text := paragraphs(s.title, s.text)
	for keep := room; length(text) > room; keep-- {
		text = crow.Clip(text, keep)
	}
	body.Status = paragraphs(text, s.link)
	if body.Status == "" {
		return "", crow.Errorf(crow.Invalid, "source_post has nothing to post: give it a title, excerpt, content or url")
	}
	encoded, err := json.Marshal(body)
	return string(encoded), err
}

func paragraphs(first, second string) string { return strings.TrimSpace(first + "\n\n" + second) }

// length is at least what either target counts.
func length(text string) int {
	n := utf8.RuneCountInString(text)
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "://") {
			n += max(0, linkLength-utf8.RuneCountInString(word))
		}
	}
	return n
}
