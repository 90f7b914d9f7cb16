package crosspost_test

import (
	"testing"
	"time"

	"github.com/crow-mcp/crow"
)

func TestPostsOnceAfterTheDelay(t *testing.T) {
	f := start(t)
	f.Want(f.Call("crosspost", request(args{"trigger": "on_publish"})), `"status":"queued"`, `"delay_seconds":60`, "peertube→mastodon")
	f.after(59 * time.Second)
	f.expect(0, "queued")
	f.after(time.Second)
	f.Want(f.Call("crosspost", request(nil)), `"idempotent_hit":true`, `"log_id":1`)
	f.after(time.Hour)
	f.expect(1, `"count":1`, `"status":"published"`, `"target_post_id":"101"`)
	f.Want(f.statuses[0], "Low tide\n\nhttps://example.org/tide")
	f.Want(f.Call("crosspost_cancel", args{"log_id": 1}), "already_published")

	f.Advance(7 * 24 * time.Hour)
	f.Want(f.Call("crosspost", request(nil)), `"status":"ready"`, `"log_id":2`)
	f.after(0)
	f.after(24 * 24 * time.Hour)
	f.expect(2, `"count":1`, `"id":2`)
}

func TestCancellingAndMarkingStopIt(t *testing.T) {
	f := start(t)
	f.Call("crosspost", request(args{"delay_seconds": 30}))
	f.Call("crosspost", request(args{"idempotency_key": "second-key"}))
	f.Want(f.Call("crosspost_cancel", args{"log_id": 1}), `"cancelled"`)
	f.Want(f.Call("crosspost_cancel", args{"log_id": 1}), "already_cancelled")
	f.Fail(crow.Conflict, "crosspost_mark_published", args{"log_id": 1, "target_post_id": "5"})
	f.Fail(crow.NotFound, "crosspost_cancel", args{"log_id": 3})
	f.Call("crosspost_mark_published", args{"log_id": 2, "target_post_id": "by-hand"})
	f.after(time.Hour)
	f.expect(0, "cancelled", "by-hand")
	f.Want(f.Call("list_crossposts", args{"status": "cancelled"}), `"count":1`)
}

func TestTooLateToCancel(t *testing.T) {
	f := start(t)
	var err error
	f.during = func() { _, err = f.Try("crosspost_cancel", args{"log_id": 1}) }
	f.Call("crosspost", request(nil))
	f.after(0)
	f.expect(1, `"status":"published"`)
	if crow.KindOf(err) != crow.Conflict {
		t.Errorf("cancelling gave %v", err)
	}
}

func TestALostAnswerNeverPostsTwice(t *testing.T) {
	for name, c := range map[string]struct {
		blog  bool
		wait  time.Duration
		token string
		want  string
	}{
		"Mastodon knows the key":  {false, 2 * time.Minute, "tusk", `"target_post_id":"101"`},
		"Mastodon has forgotten":  {false, time.Hour, "tusk", "may be on mastodon"},
		"the account has changed": {false, 2 * time.Minute, "sloth", "may be on mastodon"},
		"GoToSocial":              {true, 2 * time.Minute, "tusk", "may be on gotosocial"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			f.during = hangUp
			if c.blog {
				f.Call("crosspost", f.blogPost("public", true))
			} else {
				f.Call("crosspost", request(nil))
			}
			f.after(0)
			f.Setenv("MASTODON_ACCESS_TOKEN", c.token)
			f.after(c.wait)
			f.after(c.wait)
			f.expect(1, c.want)
		})
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	f := start(t)
	f.refuse = 429
	f.Call("crosspost", f.blogPost("public", true))
	f.after(0)
	f.after(time.Minute)
	f.expect(0, "ready", "429")
	f.after(3 * time.Hour)
	f.expect(1, `"status":"published"`)
	f.Want(f.statuses[0], "Rook notes\n\nThey nest early.")
}

func TestARefusalIsReportedWithoutTheToken(t *testing.T) {
	f := start(t)
	f.refuse = 422
	f.Call("crosspost", request(nil))
	f.after(0)
	f.after(time.Hour)
	f.expect(0, `"status":"error"`, "422: No good")
	f.WantNo(f.Call("list_crossposts", nil), "tusk", "may be on")
	f.Want(f.Call("check_notifications", nil), "Crosspost 1 to mastodon failed")
}

func TestAnUnreachableTargetIsTriedForADay(t *testing.T) {
	f := start(t)
	f.server.Close()
	f.Call("crosspost", f.blogPost("public", true))
	f.after(0)
	f.after(23 * time.Hour)
	f.expect(0, "ready")
	f.after(2 * time.Hour)
	f.expect(0, "not posted within a day")
}

func TestSettingUpLaterPostsNothingStale(t *testing.T) {
	f := start(t)
	f.Setenv("MASTODON_ACCESS_TOKEN", "")
	f.Want(f.Call("list_crosspost_transforms", nil), "blog→gotosocial", `"configured_targets":["gotosocial"]`)
	f.Want(f.Call("crosspost", request(nil)), "MASTODON_ACCESS_TOKEN")
	f.after(0)
	f.Setenv("MASTODON_ACCESS_TOKEN", "tusk")
	f.after(25 * time.Hour)
	f.expect(0, "not posted within a day")
}

func TestOnlyAPublicBlogPostGoesOut(t *testing.T) {
	f := start(t)
	for _, hidden := range []args{f.blogPost("public", false), f.blogPost("private", true), f.blogPost("peers", true)} {
		f.Want(f.Fail(crow.NotFound, "crosspost", hidden), "no published, public post")
	}
	f.Call("crosspost", f.blogPost("public", true))
	f.Call("unpublish_post", args{"id": 4})
	f.after(0)
	f.expect(0, `"status":"error"`, "no published, public post")
}
