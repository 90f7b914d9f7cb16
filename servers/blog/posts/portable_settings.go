package posts

import (
	"cmp"
	"encoding/json"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/internal/arrival"
)

// PortableSettings lets the blog's settings travel. A record is a name and, as JSON, a value.
func PortableSettings(env *crow.Env) crow.Portable {
	return crow.Portable{Table: SettingsTable, Key: []string{"name"}, Arrive: func(r crow.Record) error {
		text, err := json.Marshal(map[string]json.RawMessage{r.Text("name"): json.RawMessage(r.Text("value"))})
		if err != nil || json.Unmarshal(text, new(Settings)) != nil {
			return crow.Errorf(crow.Invalid, "value is not the JSON of a value that %.60q takes", r.Text("name"))
		}
		return cmp.Or(arrival.Stamp(r, "updated_at", env.Stamp()), arrival.Required(r, "name"), r.Within(map[string]int{"name": 100, "value": 500_000}))
	}}
}
