package posts

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/crow-mcp/crow"
)

// Settings are the blog's own. Each is named by its json tag.
type Settings struct {
	Title   string `json:"title"`
	Tagline string `json:"tagline"`
	Author  string `json:"author"`
	// ThemeMode is "dark" or "light". ThemeBlogMode, if set, outranks it.
	ThemeMode     string `json:"theme_mode"`
	ThemeBlogMode string `json:"theme_blog_mode"`
	ThemeSerif    bool   `json:"theme_serif"`

	PodcastCategory   string `json:"podcast_category"`
	PodcastType       string `json:"podcast_type"`
	PodcastLanguage   string `json:"podcast_language"`
	PodcastOwnerEmail string `json:"podcast_owner_email"`
	// PodcastCoverURL is a web address, "storage:KEY" or empty.
	PodcastCoverURL string `json:"podcast_cover_url"`

	SongbookOnIndex bool   `json:"songbook_on_index"`
	CustomCSS       string `json:"custom_css"`
	// Listed lets directories of blogs read /blog/registry.json.
	Listed bool `json:"listed"`
}

// Mode returns the mode in which the site is shown: "dark" or "light".
func (s Settings) Mode() string { return cmp.Or(s.ThemeBlogMode, s.ThemeMode) }

// Settings returns the settings in force.
func (r reader) Settings(ctx context.Context) (Settings, error) {
	settings := Settings{
		Title: "Crow Blog", ThemeMode: "dark", ThemeSerif: true, SongbookOnIndex: true,
		PodcastCategory: "Society & Culture", PodcastType: "episodic", PodcastLanguage: "en",
	}
	stored, err := crow.One[string](ctx, r.db, "SELECT json_group_object(name, json(value)) FROM blog_settings")
	if err == nil {
		err = json.Unmarshal([]byte(stored), &settings)
	}
	return settings, err
}

// SetSettings stores values, each under the name and with the type of a field of
// [Settings], and returns the change. A nil value brings back the default.
func (s Store) SetSettings(ctx context.Context, values map[string]any) (crow.ID, error) {
	return s.env.Journal.Change(ctx, "Changed the blog's settings", func(tx crow.Edit) error {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			value, err := json.Marshal(values[name])
			if err != nil {
				return err
			}
			_, err = tx.Exec(ctx, `INSERT INTO blog_settings (uuid, name, value, updated_at) VALUES (?, ?, ?, ?)
				ON CONFLICT (name) DO UPDATE SET value = excluded.value, updated_at = max(excluded.updated_at, updated_at + 1)
				WHERE value != excluded.value`, crow.NewUUID(), name, string(value), s.env.Stamp())
			if err != nil {
				return err
			}
		}
		return nil
	})
}
