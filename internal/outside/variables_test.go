package outside_test

import (
	"testing"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/outside"
)

func TestOneServerCannotAskForAnothersValue(t *testing.T) {
	c := crowtest.New(t)
	for name, value := range map[string]string{"BEES__KEY": "honey", "WASPS__db__client": "own", "SHARED": "for all"} {
		c.SetSecret(name, value)
	}
	for _, row := range [][3]string{
		{"bees", "KEY", "honey"}, {"wasps", "BEES__KEY", ""}, {"wasps", "db__client", "own"}, {"wasps", "SHARED", "for all"},
	} {
		if got, err := outside.SavedFor(apptest.Of(c).Config, row[0], row[1]); err != nil || got != row[2] {
			t.Errorf("%s gets %s = %q (%v), want %q", row[0], row[1], got, err, row[2])
		}
	}
}
