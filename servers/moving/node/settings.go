package node

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

const (
	settingsTable  = "dashboard_settings"
	overridesTable = "dashboard_settings_overrides"
	tokenSetting   = "mcp_local_token_hash"
)

// The blog's settings that come along, which Node names with "blog_" before them.
var (
	blogTexts = []string{
		"title", "tagline", "author", "theme_mode", "theme_blog_mode", "custom_css",
		"podcast_category", "podcast_type", "podcast_language", "podcast_owner_email", "podcast_cover_url",
	}
	blogSwitches = []string{"theme_serif", "songbook_on_index", "listed"}
)

// settingsInForce returns the settings of the machine whose folder this is.
func (m *move) settingsInForce(ctx context.Context) (map[string]string, error) {
	values := map[string]string{}
	for _, table := range []string{settingsTable, overridesTable} {
		err := m.each(ctx, table, func(r row) error {
			if table == settingsTable || m.instance != "" && r.text("instance_id") == m.instance {
				values[r.text("key")] = r.text("value")
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// settings puts the settings that Crow knows in the draft. Any other may be a secret.
func (m *move) settings(ctx context.Context) error {
	values, err := m.settingsInForce(ctx)
	if err != nil {
		return err
	}
	if m.instance == "" {
		m.skipTable(overridesTable, "without the file instance-id beside the database, Crow cannot tell which settings and local token are this machine's")
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		table, record := m.setting(key, values[key])
		if record != nil {
			err = m.to.add(table, record, place{table: "setting " + key})
		} else if key != tokenSetting {
			m.account.Skip("setting "+key, "Crow has no such setting, or it may be a secret")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setting returns the table and the record for a setting, or a nil record.
func (m *move) setting(key, value string) (string, crow.Record) {
	var prefs struct {
		Types []string `json:"types_enabled"`
	}
	if key == "notification_prefs" && json.Unmarshal([]byte(value), &prefs) == nil && prefs.Types != nil {
		return "notification_settings", crow.Record{"id": int64(1), "types_enabled": compact(prefs.Types)}
	}
	name, ofBlog := strings.CutPrefix(key, "blog_")
	switch {
	case ofBlog && slices.Contains(blogTexts, name):
		value = compact(value)
	case ofBlog && slices.Contains(blogSwitches, name):
		value = compact(value == "true" || value == "1")
	default:
		return "", nil
	}
	return "blog_settings", crow.Record{"id": m.to.lastIDs["blog_settings"] + 1, "name": name, "value": value}
}
