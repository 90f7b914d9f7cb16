package media

import "github.com/crow-mcp/crow/servers/internal/setting"

var (
	tasks      = setting.Number{Name: "CROW_MEDIA_TASKS", Usual: 1, Most: 1}
	lite       = setting.Number{Name: "CROW_MEDIA_LITE", Most: 1}
	maxFetches = setting.Number{Name: "CROW_MEDIA_MAX_FETCHES", Usual: 8, Least: 1, Most: 100}
	keepDays   = setting.Number{Name: "CROW_MEDIA_KEEP_DAYS", Unit: "days", Usual: 30, Most: 36500}
)
