package songbook_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook"
)

type args = crowtest.Args

func start(t testing.TB) *crowtest.Crow {
	return crowtest.New(t, func(env *crow.Env) crow.Server {
		return crow.Server{
			Name: "blog", Summary: "Songs.", Files: os.DirFS(".."), Tools: songbook.Tools(env),
			Undoable:    append(posts.Undoable(env), songbook.Undoable()...),
			Collections: []crow.Collection{{Table: posts.Table, Text: []string{"title", "song_words", "content"}}},
		}
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func addSong(c *crowtest.Crow, title, chart string) crow.ID {
	return c.Create("create_song", args{"title": title, "content": chart})
}

func TestCreateSong(t *testing.T) {
	c := start(t)
	store := posts.StoreOf(c.Env)
	c.Want(c.Call("create_song", args{
		"title": "Last Ferry", "content": "[Am]Lamps [F]low", "key": "a minor", "artist": "Harbour\n{key: G}", "tags": "folk, Songbook", "audio_key": "a/b.mp3",
	}), "ID: 1\n", "Slug: last-ferry", "private draft")
	p := must(store.Get(c.Context(), 1))
	if want := "**Key:** Am\n**Artist:** Harbour {key: G}\n**Audio:** storage:a/b.mp3\n\n[Am]Lamps [F]low"; p.Content != want || p.Tags != "songbook, folk" {
		t.Errorf("stored %+v", p)
	}

	const chart = "{key: D}\n{artist: Tide}\n[D]La"
	c.Want(c.Call("create_song", args{"title": "Own", "content": chart, "key": "G"}), `keeps its own key, "D"`)
	if p := must(store.Get(c.Context(), 2)); p.Content != chart || p.Author != "Tide" {
		t.Errorf("stored %+v", p)
	}
	c.Want(c.Fail(crow.Invalid, "create_song", args{"title": "Prose", "content": "Just words."}), "not ChordPro")
	c.Want(c.Fail(crow.Invalid, "create_song", args{"title": "Odd", "content": chart, "key": "Z"}), "key:")
}

func TestTransposeSong(t *testing.T) {
	c := start(t)
	const chart = "{subtitle: Slow}\n{key: C}\n[Chorus]\n[C]Row [G/B]on"
	id := addSong(c, "Row", chart)
	c.Want(c.Call("transpose_song", args{"id": id, "target_key": "Bb"}), "{subtitle: Slow}", "{key: Bb}", "[Chorus]", "[Bb]Row [F/A]on")
	if got := must(posts.StoreOf(c.Env).Get(c.Context(), id)).Content; got != chart {
		t.Errorf("stored %q", got)
	}
	minor := addSong(c, "Dusk", "{key: Am}\n[Am]Low")
	c.Want(c.Call("transpose_song", args{"id": minor, "target_key": "C"}), `to "Cm"`, "not C, because a minor song stays minor")
	c.WantNo(c.Call("transpose_song", args{"id": minor, "target_key": "c minor"}), "because")
	c.Want(c.Fail(crow.Invalid, "transpose_song", args{"id": id, "target_key": "banana"}), "target_key")
	c.Want(c.Fail(crow.Invalid, "transpose_song", args{"id": addSong(c, "Keyless", "[C][G]"), "target_key": "D"}), "names no key")
	prose := must(posts.StoreOf(c.Env).Create(c.Context(), posts.Post{Title: "Prose", Content: "Words."}))
	c.Want(c.Fail(crow.Invalid, "transpose_song", args{"id": prose.ID, "target_key": "D"}), "not ChordPro")
	c.Fail(crow.NotFound, "transpose_song", args{"id": 99, "target_key": "D"})
}

func TestListSongs(t *testing.T) {
	c := start(t)
	addSong(c, "Harbour", "{key: A minor}\n[Am]The lan[F]terns")
	addSong(c, "Meadow", "**Key:** Am\n{key: G}\n[G]Green lanterns")
	addSong(c, "Keyless", "[C]Hum [G]on")
	must(posts.StoreOf(c.Env).Create(c.Context(), posts.Post{Title: "Harbour lanterns", Content: "**Key:** Am", Tags: "songbooks"}))
	for _, test := range []struct {
		args args
		want []crow.ID
	}{
		{args{}, []crow.ID{3, 2, 1}},
		{args{"limit": 1, "offset": 1}, []crow.ID{2}},
		{args{"key": "AM", "limit": 1}, []crow.ID{1}},
		{args{"key": "g"}, []crow.ID{2}},
		{args{"key": "A"}, nil},
		{args{"search": "harbour"}, []crow.ID{1}},
		{args{"search": "Lanterns"}, []crow.ID{2, 1}},
		{args{"search": "lanterns", "key": "Am"}, []crow.ID{1}},
	} {
		if got := crowtest.IDs(c.Call("list_songs", test.args)); !slices.Equal(got, test.want) {
			t.Errorf("%v lists %v, want %v", test.args, got, test.want)
		}
	}
	c.Fail(crow.Invalid, "list_songs", args{"search": "?!"})
	c.Fail(crow.Invalid, "list_songs", args{"key": "Z"})
}

func TestChordDiagram(t *testing.T) {
	c := start(t)
	c.Want(c.Call("get_chord_diagram", args{"chord": "Am7"}), "<svg", "Voicing: [-1,0,2,0,1,0]")
	c.Want(c.Call("get_chord_diagram", args{"chord": "Am7", "instrument": "piano"}), "Voicing: [9,0,4,7]")
	c.Want(c.Call("get_chord_diagram", args{"chord": "Xyz"}), "not a chord")
}

func BenchmarkListSongs(b *testing.B) {
	for _, size := range []int{200, 2000} {
		c := start(b)
		for i := range size {
			addSong(c, fmt.Sprint("Song ", i), "{key: G}\n"+strings.Repeat("[G]Lamps along the [D]quay go out by [Em]one and [C]one\n", 30))
		}
		c.Settle()
		for name, with := range map[string]args{"all": nil, "key": {"key": "G"}, "search": {"search": "meadow"}} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					c.Call("list_songs", with)
				}
			})
		}
	}
}
