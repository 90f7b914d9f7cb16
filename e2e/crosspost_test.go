package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

func TestAKillWhileCrosspostingPostsOnce(t *testing.T) {
	t.Parallel()
	var posts atomic.Int32
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if posts.Add(1) == 1 {
			<-r.Context().Done()
		}
		fmt.Fprint(w, `{"id": "1"}`)
	}))
	t.Cleanup(target.Close)
	home := harness.NewHome(t, "GTS_URL="+target.URL, "GTS_ACCESS_TOKEN=sloth", "CROW_SKIP_CONFIRM_GATES=1")
	home.Run("call", "create_post", "title=Rook notes", "content=They nest early.", "visibility=public")
	home.Run("call", "publish_post", "id=1")
	home.Run("call", "crosspost", `{"source_app": "blog", "source_post_id": "rook-notes", "source_post": {},
		"target_app": "gotosocial", "idempotency_key": "rook-notes", "confirm": "yes"}`)

	gateway := home.Serve()
	harness.Await(t, "the post", func() bool { return posts.Load() > 0 })
	gateway.Kill()
	_, err := home.DB().Exec("UPDATE crossposts SET due_at = 1") // as if the pause were over
	harness.Must(t, err)
	home.Serve()
	harness.Await(t, "the outcome", func() bool { return !strings.Contains(home.Run("call", "list_crossposts"), "ready") })
	harness.Contains(t, home.Run("call", "list_crossposts"), "Crow stopped while it was posting", "may be on gotosocial")
	if posts.Load() != 1 {
		t.Errorf("posted %d times", posts.Load())
	}
}
