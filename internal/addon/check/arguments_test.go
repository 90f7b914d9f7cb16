package check

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
)

func TestSamplesKeepToTheirBounds(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		low := float64(rapid.IntRange(-500, 500).Draw(t, "low"))
		high := low + float64(rapid.IntRange(2, 500).Draw(t, "span"))
		value, ok := sample(schema{"type": "integer", "exclusiveMinimum": low, "exclusiveMaximum": high})
		if n, _ := value.(float64); !ok || n <= low || n >= high {
			t.Errorf("the number is %v", value)
		}
		value, ok = sample(schema{"type": "string", "minLength": low, "maxLength": max(high, 1), "pattern": `^\d+$`})
		if text, _ := value.(string); !ok || float64(len(text)) < low || float64(len(text)) > max(high, 1) || text[0] != '1' {
			t.Errorf("the string is %v", value)
		}
	})
}

func TestSamplesAreSmall(t *testing.T) {
	text := map[string]any{"type": "string", "minLength": 1e4}
	for _, s := range []schema{{"type": "string", "minLength": 1e12}, {"type": "array", "minItems": 1e9, "items": text}} {
		if _, ok := sample(s); ok {
			t.Errorf("%v has a sample", s)
		}
	}
}
