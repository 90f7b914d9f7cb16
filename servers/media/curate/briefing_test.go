package curate_test

import (
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/media"
	"github.com/crow-mcp/crow/servers/media/curate"
	"github.com/crow-mcp/crow/servers/media/library"
	"github.com/crow-mcp/crow/servers/memory"
)

func TestWhichReportsAreOneStory(t *testing.T) {
	d := open(t)
	for _, c := range []struct {
		a, b    string
		stories int
	}{
		{"Central bank raises interest rates to 5%", "Interest rates raised by the central bank", 1},
		{"Storm Ida closes ports along the coast", "Coast Ports Close As Storm Ida Nears", 1},
		{"東京で大規模な停電が発生", "東京で大規模停電、原因は調査中", 1},
		{"Strong earthquake hits Japan overnight", "Strong earthquake hits Chile overnight", 2},
		{"Kestrel 4 released with security fixes", "Kestrel 5 released with security fixes", 2},
		{"Council approves new bridge", "Council rejects school budget", 2},
		{"Weekly update", "Weekly update", 2},
		{"!!!", "???", 2},
	} {
		topic := crow.NewUUID()
		d.follow("Herald", topic, titled(c.a)...)
		d.follow("Gazette", topic, titled(c.b)...)
		var b curate.Briefing
		if d.Data("media_briefing", args{"topic": topic}, &b); len(b.Stories) != c.stories {
			t.Errorf("%q and %q: %d stories, want %d", c.a, c.b, len(b.Stories), c.stories)
		}
	}
}

func TestBriefing(t *testing.T) {
	d := open(t)
	d.Want(d.Call("media_briefing", nil), "No unread articles")
	d.follow("Herald", "Local news", titled("Mayor said little", "Harbour bridge closed after crash", "AI sorts the post", "Old news")...)
	d.follow("Gazette", "", library.Article{Title: "Crash closes harbour bridge", Summary: "No one was hurt.", PublishedAt: d.Env.Stamp().Add(-2 * time.Hour)})
	d.mark(4, library.MarkRead)
	text := d.Call("media_briefing", args{"max_articles": 2, "voice": "nova"})
	d.wantIDs(text, 2, 1)
	d.Want(text, "(id: 1)", "2 sources", "also #5, Gazette", "CROW_SPEECH_URL")
	b, err := curate.BriefingByID(t.Context(), d.Env, 1)
	if err != nil || len(b.Stories[0].Reports) != 2 {
		t.Fatalf("got %+v, %v", b, err)
	}
	d.Want(b.Script, "Harbour bridge closed after crash. No one was hurt. From Herald, Gazette.")
	d.wantIDs(d.Call("media_briefing", args{"topic": "AI"}), 3)
	d.wantIDs(d.Call("media_briefing", args{"topic": "local"}), 1, 2, 3)
	d.Want(d.Call("media_briefing", args{"topic": "harbour mayor"}), "No unread articles")
}

func TestNewsSearchNamesItsPublishers(t *testing.T) {
	d := open(t)
	d.follow("Search", "",
		library.Article{Title: "Harbour bridge closed after crash - Herald", URL: "https://news.google.com/rss/articles/1"},
		library.Article{Title: "Crash closes harbour bridge - Gazette", URL: "https://news.google.com/rss/articles/2"})
	d.Want(d.Call("media_briefing", nil), "1 story", "also #2, Gazette: Crash closes harbour bridge")
}

func TestScheduledBriefingFiresOnce(t *testing.T) {
	d := desk{crowtest.NewWith(t, map[string]string{"CROW_TIMEZONE": "Asia/Tokyo"}, memory.New, media.New), t}
	other := d.Another()
	after := func(wait time.Duration, want int) {
		t.Helper()
		d.Advance(wait)
		var wg sync.WaitGroup
		for _, env := range []*crow.Env{d.Env, other.Env} {
			wg.Go(func() {
				if err := curate.Jobs(env)[0].Run(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		page, err := curate.Briefings(t.Context(), d.Env, 0)
		if notices := crowtest.IDs(d.Call("check_notifications", args{"type": "media"})); err != nil || page.Total != want || len(notices) != want {
			t.Fatalf("%d briefings and %d notifications, want %d (%v)", page.Total, len(notices), want, err)
		}
	}
	d.follow("Herald", "", titled("Tides")...)
	d.Want(d.Fail(crow.Invalid, "media_schedule_briefing", args{"cron": "at seven"}), "cron:")
	d.Call("media_schedule_briefing", args{"cron": "* * * * *"})
	d.Want(d.Call("media_schedule_briefing", args{"cron": "0 7 * * *"}), "2027-03-11 07:00 JST")
	after(10*time.Hour-time.Second, 0)
	after(time.Second, 1)
	after(24*time.Hour, 1) // nothing is new
	d.follow("Gazette", "", titled("Ferries")...)
	after(time.Hour, 1)
	after(72*time.Hour, 2)
	latest := d.Call("check_notifications", args{"limit": 1})
	d.Want(latest, "Ferries", "briefing #2")
	d.WantNo(latest, "Tides")
	d.Want(d.Call("media_schedule_briefing", args{"cron": "0 7 * * *", "enabled": false}), "paused")
	d.follow("Post", "", titled("Locks")...)
	after(48*time.Hour, 2)
}
