package shares_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/property"
)

func TestFaultyLettersLeaveNothing(t *testing.T) {
	f := pair(t)
	project := args{"name": "Reef"}
	source := args{"title": "A", "source_type": "book", "citation_format": "apa", "relevance_score": 5, "work": `{"doi":"10.5555/a"}`}
	for want, body := range map[string]any{
		"cannot be read":      []int{1},
		"no share of the":     letter("t", 1, "context_sections", args{}),
		"content is missing":  letter("t", 1, "memory", args{"content": " "}),
		"longer than 50000":   letter("t", 1, "post", args{"title": "A", "content": strings.Repeat("a", 50001)}),
		"NUL":                 letter("t", 1, "memory", args{"content": "a\x00"}),
		"not hold one source": letter("t", 1, "source", args{"project": project, "sources": []args{source}}),
		"not hold one note":   letter("t", 1, "note", args{"sources": []args{source}}),
		"DOI of another":      letter("t", 1, "project", args{"project": project, "sources": []args{source, source}}),
		"source that is":      letter("t", 1, "project", args{"project": project, "notes": []args{{"content": "a", "note_type": "note", "source": 1}}}),
		"up to 20000":         letter("t", 1, "project", args{"project": project, "notes": make([]struct{}, 20001)}),
		"nest":                letter("t", 1, "post", args{"title": "A", "content": strings.Repeat("> ", 500) + "![a](storage:tax.png)"}),
		"roundabout":          letter("t", 1, "post", args{"title": "A", "content": `<img src="&#115;torage:tax.png">`}),
	} {
		if err := f.deliver(body); crow.KindOf(err) != crow.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	f.wantWaiting(0)
}

func TestReceivedPostReachesNothingOfTheOwner(t *testing.T) {
	f := pair(t)
	f.bob.Create("add_source", args{"title": "Diary"})
	must(t, f.deliver(letter("t", 1, "post", args{
		"title": "A", "status": "published", "visibility": "public", "cover_image_key": "tax.png", "id": 77,
		"content": "**Audio:** storage:call.mp3\n\n[@1; @1] ![a](STORAGE:tax.png) [b](/blog/media/tax.pdf)",
	})))
	f.accept()
	f.bob.Call("edit_post", args{"id": 1, "tags": "podcast"})
	f.bob.Want(value(t, f.bob, "SELECT status || visibility || file_keys || cover_image_key || '.' FROM blog_posts"), "draftprivate[].")
	f.bob.WantNo(f.bob.Call("get_post", args{"id": 1}), "@1")
}

func TestAcceptIsWholeOrNothing(t *testing.T) {
	f := pair(t)
	f.ann.Create("create_project", args{"name": "Reef"})
	f.ann.Create("add_source", args{"title": "Logbook", "project_id": 1})
	f.ann.Create("add_note", args{"content": "Last", "project_id": 1})
	f.share("project", 1)
	_, err := crow.Exec(f.bob.Context(), f.bob.Env.DB, "CREATE TRIGGER fails BEFORE INSERT ON research_notes BEGIN SELECT raise(ABORT, 'no room'); END")
	must(t, err)
	f.bob.Setenv("CROW_SKIP_CONFIRM_GATES", "1")
	f.bob.Fail(crow.Invalid, "accept_share", args{"id": 1})
	f.bob.WantNo(f.bob.Call("list_projects", nil)+f.bob.Call("list_sources", nil), "Reef", "Logbook")
	f.wantWaiting(1)
}

func TestFullInboxTellsTheSender(t *testing.T) {
	f := pair(t)
	for i := range 100 {
		must(t, f.deliver(letter(fmt.Sprint(i), 1, "memory", args{"content": "Tea"})))
	}
	f.share("memory", f.ann.Create("store_memory", args{"content": "One too many"}))
	f.ann.Want(f.ann.Call("list_shares", nil), "abandoned", "made room")
	f.bob.Confirm("decline_share", args{"id": 1})
	f.share("memory", 1)
	f.ann.Want(f.ann.Call("list_shares", nil), "delivered")

	_, err := crow.Exec(f.bob.Context(), f.bob.Env.DB, "UPDATE contacts SET blocked = 1")
	must(t, err)
	f.wantWaiting(0)
	f.bob.Fail(crow.NotFound, "accept_share", args{"id": 2})
}

func TestTheLatestLetterWinsInAnyOrder(t *testing.T) {
	f := pair(t)
	property.Check(t, func(t *rapid.T) {
		_, err := crow.Exec(f.bob.Context(), f.bob.Env.DB, "DELETE FROM shares")
		must(f.t, err)
		said := rapid.SliceOfN(rapid.SampledFrom([]string{"", "red", "blue"}), 1, 4).Draw(t, "texts, or withdrawals")
		latest := 0
		for _, turn := range rapid.SliceOfN(rapid.IntRange(0, len(said)-1), 1, 6).Draw(t, "order") {
			must(f.t, f.deliver(letter("t", turn+1, crow.FactIf(said[turn] != "", "memory"), args{"content": said[turn]})))
			latest = max(latest, turn)
		}
		var titles string
		for _, sh := range f.inbox() {
			titles += sh.Title
		}
		if titles != said[latest] {
			t.Fatalf("%q waits, want %q", titles, said[latest])
		}
	})
}
