package blog

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/mail"
	"net/url"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
)

type settingsInput struct {
	Action string `json:"action,omitempty" enum:"get,set"`
	// Theme is a short way to say ThemeMode or ThemeSerif, which outrank it.
	Theme string `json:"theme,omitempty" enum:"dark,light,serif"`
	settingValues
}

// settingValues are named as the fields of [posts.Settings] are. Nil is not given.
type settingValues struct {
	Title             *string `json:"title,omitempty" max:"200"`
	Tagline           *string `json:"tagline,omitempty" max:"500"`
	Author            *string `json:"author,omitempty" max:"200"`
	ThemeMode         string  `json:"theme_mode,omitempty" enum:"dark,light"`
	ThemeSerif        *bool   `json:"theme_serif,omitempty"`
	ThemeBlogMode     *string `json:"theme_blog_mode,omitempty" enum:"dark,light,"`
	PodcastCategory   *string `json:"podcast_category,omitempty" max:"200"`
	PodcastType       string  `json:"podcast_type,omitempty" enum:"episodic,serial"`
	PodcastOwnerEmail *string `json:"podcast_owner_email,omitempty" max:"200"`
	PodcastCoverURL   *string `json:"podcast_cover_url,omitempty" max:"1000"`
	PodcastLanguage   *string `json:"podcast_language,omitempty" max:"10"`
	SongbookOnIndex   *bool   `json:"songbook_on_index,omitempty"`
	Listed            *bool   `json:"listed,omitempty"`
}

func (s server) settings(ctx context.Context, in settingsInput) (crow.Result, error) {
	if in.Action == "get" || in == (settingsInput{}) {
		settings, err := s.store.Settings(ctx)
		if err != nil {
			return crow.Result{}, err
		}
		return crow.JSON(settings)
	}
	values, err := in.values()
	if err != nil {
		return crow.Result{}, err
	} else if len(values) == 0 {
		return crow.Textf("No setting was given, so nothing was changed."), nil
	}
	text := "Updated " + crow.Count(len(values), "setting", "settings") + ": " + strings.Join(slices.Sorted(maps.Keys(values)), ", ") + "."
	if key, stored := posts.StorageKey(strings.TrimSpace(givenOr(in.PodcastCoverURL, ""))); stored {
		if err := posts.MayShowFiles(ctx, key); err != nil {
			return crow.Result{}, err
		}
		text += " Anyone who can reach the blog can now open the cover's file."
	}
	change, err := s.store.SetSettings(ctx, values)
	return crow.Result{Text: text}.WithChange(change), err
}

// values returns the given settings by name. An empty text is nil, for the default.
func (in settingsInput) values() (values map[string]any, err error) {
	if in.Theme == "serif" {
		in.ThemeSerif = cmp.Or(in.ThemeSerif, new(true))
	} else {
		in.ThemeMode = cmp.Or(in.ThemeMode, in.Theme)
	}
	encoded, err := json.Marshal(in.settingValues)
	if err == nil {
		err = json.Unmarshal(encoded, &values)
	}
	for name, value := range values {
		if text, ok := value.(string); ok {
			if text = strings.TrimSpace(text); text == "" {
				values[name] = nil
			} else {
				values[name], err = text, cmp.Or(err, checkSetting(name, text))
			}
		}
	}
	return values, err
}

// checkSetting refuses what would make podcast directories reject the feed.
func checkSetting(name, value string) error {
	switch name {
	case "podcast_owner_email":
		if address, err := mail.ParseAddress(value); err != nil || address.Address != value {
			return crow.Errorf(crow.Invalid, "%s must be an e-mail address, such as host@example.org", name)
		}
	case "podcast_cover_url":
		_, stored := posts.StorageKey(value)
		if u, err := url.Parse(value); !stored && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
			return crow.Errorf(crow.Invalid, "%s must start with https://, http:// or storage:", name)
		}
	}
	return nil
}

type themeInput struct {
	CSS *string `json:"css" max:"10000"`
}

func (s server) customize(ctx context.Context, in themeInput) (crow.Result, error) {
	if in.CSS == nil {
		return crow.Result{}, crow.Errorf(crow.Invalid, `css is required; "" clears the custom CSS`)
	}
	css := strings.TrimSpace(*in.CSS)
	change, err := s.store.SetSettings(ctx, map[string]any{"custom_css": css})
	if css == "" {
		return crow.Textf("Cleared the custom CSS.").WithChange(change), err
	}
	return crow.Textf("Saved the custom CSS.").WithChange(change), err
}
