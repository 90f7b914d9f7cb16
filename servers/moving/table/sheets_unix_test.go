//go:build unix

package table_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/moving/intake/intaketest"
)

func TestNoCopyOfATableIsLeftForAKill(t *testing.T) {
	c, temporary := intaketest.New(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	rows := []string{"content"}
	for i := range 1500 {
		rows = append(rows, "Shelf "+strconv.Itoa(i))
	}
	var left []int
	ctx := crow.WithProgress(c.Context(), func(p crow.Progress) {
		if entries, _ := os.ReadDir(temporary); p.Message == "memories" {
			left = append(left, len(entries))
		}
	})
	_, err := c.Env.Mover.Import(ctx, crow.ImportRequest{Path: c.Save("shelves.csv", strings.Join(rows, "\n"))})
	if c.Check(err); len(left) < 2 || left[0] != 0 {
		t.Errorf("temporary folders at each batch: %v", left)
	}
}
