package chart_test

import (
	"testing"

	"github.com/crow-mcp/crow/servers/data/chart"
)

func FuzzParse(f *testing.F) {
	f.Add(`{"chartType":"Line","x_field":"day","yCol":"n","groupCol":"site","backend_id":"3"}`)
	f.Fuzz(func(t *testing.T, text string) {
		config, err := chart.Parse(text)
		if err != nil {
			return
		}
		if again, err := chart.Parse(config.String()); err != nil || again.String() != config.String() {
			t.Errorf("%s became %s, %v", config, again, err)
		}
	})
}
