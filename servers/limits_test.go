package servers_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers"
)

func TestAnImportPastItsLimitNamesIt(t *testing.T) {
	t.Parallel()
	c := crowtest.New(t, servers.All()...)
	for _, file := range []struct {
		name, start string
		megabytes   int
		want        string
	}{
		{"feeds.opml", `<opml version="2.0"><body><outline text="`, 10, "larger than 10 MB"},
		{"note.md", "# Long\n", 16, "larger than 16 MB"},
		{"conversations.json", `[{"uuid":"c","chat_messages":[{"sender":"human","text":"`, 65, "larger than 64 MB"},
	} {
		path := filepath.Join(t.TempDir(), file.name)
		put(t, path, file.start+strings.Repeat("long ", file.megabytes<<20/5+1))
		result, err := c.Env.Mover.Import(c.Context(), crow.ImportRequest{Path: path})
		if err != nil {
			result.Text = err.Error()
		}
		c.Want(result.Text, file.want)
	}
	c.Want(c.Call("list_memories", nil), "0 memories")
}
