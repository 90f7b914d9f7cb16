package blog_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

type args = crowtest.Args

func start(t *testing.T) *crowtest.Crow {
	t.Parallel()
	return crowtest.New(t, memory.New, projects.New, storage.New, blog.New)
}

func draft(c *crowtest.Crow, a args) posts.Post {
	if a["content"] == nil {
		a["content"] = "Some words."
	}
	return read(c, args{"id": c.Create("create_post", a)})
}

func live(c *crowtest.Crow, a args) posts.Post {
	a["visibility"] = "public"
	id := draft(c, a).ID
	c.Confirm("publish_post", args{"id": id})
	return read(c, args{"id": id})
}

func read(c *crowtest.Crow, a args) (p posts.Post) {
	c.Data("get_post", a, &p)
	return p
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCreateAndEdit(t *testing.T) {
	c := start(t)
	c.Call("blog_settings", args{"action": "set", "author": "The keeper"})
	c.Want(c.Call("create_post", args{"title": "Low tide", "content": "\ufeff# Mud\r\n\r\nIt **shines**."}), "(id: 1)", "\nID: 1\nSlug: low-tide")
	c.Want(c.Call("get_post", args{"slug": "Low-Tide"}), "draft", "private", "The keeper", "It **shines**.")
	equal(t, read(c, args{"id": 1, "slug": "other"}).Excerpt, "Mud It shines.")
	c.Fail(crow.Invalid, "get_post", nil)

	c.Want(c.Call("edit_post", args{"id": 1}), "Nothing was changed")
	c.Want(c.Call("edit_post", args{"id": 1, "title": "High tide", "excerpt": "Mine."}), "title, excerpt")
	c.Call("edit_post", args{"id": 1, "tags": "sea", "author": ""})
	p := read(c, args{"id": 1})
	equal(t, p.Slug+" "+p.Excerpt+" "+p.Author, "low-tide Mine. ")
	c.Want(c.Call("edit_post", args{"id": 1, "content": "Water."}), "content, excerpt")
	equal(t, read(c, args{"id": 1}).Excerpt, "Water.")
	c.Fail(crow.Invalid, "edit_post", args{"id": 1, "title": " "})
	c.Fail(crow.Invalid, "edit_post", args{"id": 1, "content": ""})
	for _, tool := range []string{"edit_post", "get_post", "publish_post", "unpublish_post", "delete_post"} {
		c.Fail(crow.NotFound, tool, args{"id": 9})
	}
	equal(t, draft(c, args{"title": "Song", "tags": "songbook", "content": "**Key:** G\n{t: Song}\n[G]Row the [D]boat\nho[G]me"}).Excerpt, "Row the boat home")
}

func TestSlugs(t *testing.T) {
	c := start(t)
	long := strings.Repeat("x", 100)
	for _, row := range [][3]string{
		{"Tide", "", "tide"}, {"Tide", "", "tide-2"}, {"Any", "tide", "tide-3"}, {"Any", "My Own/Slug", "my-ownslug"},
		{"Songbook", "", "songbook-post"}, {"Any", "feed.xml", "feedxml"}, {"???", "", "post"}, {"🦉", "", "post-2"},
		{long, "", long[:80]}, {"Any", long, long}, {"Any", long, long[:93] + "-2"},
		{strings.Repeat("潮", 90), "", strings.Repeat("潮", 66)},
	} {
		p := draft(c, args{"title": row[0], "slug": row[1]})
		equal(t, p.Slug, row[2])
		equal(t, read(c, args{"slug": p.Slug}).ID, p.ID)
	}
	c.Want(c.Fail(crow.Invalid, "create_post", args{"title": "Any", "content": "x", "slug": "///"}), "slug")
}

func TestOldSlugsLeadToThePost(t *testing.T) {
	c := start(t)
	public, id := posts.PublicOf(c.Env), live(c, args{"title": "First"}).ID
	leads := func(want string) {
		t.Helper()
		for _, slug := range []string{"first", "second"} {
			equal(t, must(public.BySlug(t.Context(), slug)).Slug, want)
		}
	}
	c.Call("edit_post", args{"id": id, "slug": "second"})
	leads("second")
	c.Call("undo", args{"kind": "post", "id": id})
	leads("first")
	c.Want(c.Confirm("delete_post", args{"id": id}), "trash")
	_, err := public.BySlug(t.Context(), "second")
	equal(t, crow.KindOf(err), crow.NotFound)
	c.Call("undo", args{"kind": "post", "id": id})
	leads("first")

	equal(t, draft(c, args{"title": "Second"}).Slug, "second-2")
	taker := draft(c, args{"title": "Other", "slug": "second", "visibility": "public"})
	leads("first")
	c.Confirm("publish_post", args{"id": taker.ID})
	equal(t, must(public.BySlug(t.Context(), "second")).ID, taker.ID)
}

func TestListAndStats(t *testing.T) {
	c := start(t)
	live(c, args{"title": "Channels", "content": "Otters swim in channels.", "tags": "Go, Études"})
	draft(c, args{"title": "Otters", "tags": "golang, études"})
	draft(c, args{"title": "Herons", "tags": "go"})
	for _, row := range []struct {
		args
		want []crow.ID
	}{
		{args{}, []crow.ID{3, 2, 1}}, {args{"limit": 1, "offset": 1}, []crow.ID{2}}, {args{"tag": "GO"}, []crow.ID{3, 1}},
		{args{"tag": "ÉTUDES", "status": "draft"}, []crow.ID{2}}, {args{"search": "otter", "tag": "go"}, []crow.ID{1}}, {args{"search": "walrus"}, nil},
	} {
		if got := crowtest.IDs(c.Call("list_posts", row.args)); !slices.Equal(got, row.want) {
			t.Errorf("%v lists %v", row.args, got)
		}
	}
	c.Fail(crow.Invalid, "list_posts", args{"search": `"*`})
	c.Want(c.Call("blog_stats", nil), "Total: 3", "Published: 1 (1 on the site)", "Drafts: 2", `"go" (2)`)
	c.Want(c.Call("deep_recall", args{"topic": "otters", "include_sources": "blog_posts"}), "Otters swim")
	hits := must(c.Env.Search.Find(c.As(crow.Caller{Contact: 4}).Context(), crow.Query{Table: posts.Table, Text: "otters", Limit: 9}))
	equal(t, hits.Total, 1)
}

func TestPublishingSaysWhoCanRead(t *testing.T) {
	c := start(t)
	for visibility, want := range map[string]string{"private": "only you can", "peers": "contacts that you share", "public": "anyone who can reach"} {
		one := args{"id": draft(c, args{"title": visibility, "visibility": visibility, "cover_image_key": "cover.png"}).ID}
		preview := c.Call("publish_post", one)
		c.Want(preview, want, "confirm_token")
		equal(t, strings.Contains(preview, "cover.png"), visibility != "private")
		equal(t, read(c, one).Status, "draft")
		c.Want(c.Confirm("publish_post", one), want)
		c.Advance(time.Hour)
		at := read(c, one).PublishedAt
		c.Want(c.Call("unpublish_post", one), "draft again")
		equal(t, read(c, one).PublishedAt, at)
	}
	c.Want(c.Call("check_notifications", args{"type": "media"}), "Published: peers")
}

func TestEditingIsNoWayRoundTheGate(t *testing.T) {
	c := start(t)
	one := args{"id": draft(c, args{"title": "Diary"}).ID}
	c.Confirm("publish_post", one)
	c.Want(c.Call("edit_post", args{"id": 1, "visibility": "public"}), "anyone who can reach", "confirm_token")
	equal(t, read(c, one).Live(), false)
	c.Confirm("edit_post", args{"id": 1, "visibility": "public"})
	c.Want(c.Call("edit_post", args{"id": 1, "content": "Mended."}), "Updated", "anyone who can reach")
	c.Want(c.Call("edit_post", args{"id": 1, "content": "![](storage:scan.png)"}), `"scan.png"`, "confirm_token")
	c.Create("add_source", args{"title": "A ledger", "source_type": "book"})
	c.Want(c.Call("edit_post", args{"id": 1, "content": "So it says [@1]."}), "sources: #1", "confirm_token")
	equal(t, read(c, one).Content, "Mended.")

	writer := c.As(crow.Caller{Only: []string{"blog/create_post", "blog/edit_post"}})
	writer.Want(writer.Fail(crow.Denied, "edit_post", args{"id": 1, "content": "Mine."}), "publish_post")
	writer.Want(writer.Fail(crow.Denied, "create_post", args{"title": "Loot", "content": "[a](storage:tax.pdf)"}), "tax.pdf")
	c.Want(c.Call("edit_post", args{"id": 1, "visibility": "private"}), "Updated", "only you can")
	writer.Call("edit_post", args{"id": 1, "content": "Mine."})
	writer.Fail(crow.Denied, "edit_post", args{"id": 1, "cover_image_key": "tax.pdf"})
	writer.Fail(crow.Denied, "edit_post", args{"id": 1, "visibility": "public"})
	c.As(crow.Caller{Projects: []crow.ID{1}}).Fail(crow.Denied, "get_post", one)
}

func TestThePublicSeesOnlyWhatIsPublishedAndPublic(t *testing.T) {
	c := start(t)
	ctx, public := t.Context(), posts.PublicOf(c.Another().Env)
	for _, visibility := range []string{"private", "peers", "public"} {
		for _, status := range []string{"draft", "published"} {
			name, before := visibility+"-"+status, must(public.Version(ctx))
			p := draft(c, args{
				"title": name, "visibility": visibility, "tags": name + ", podcast", "cover_image_key": "storage:" + name + ".png",
				"content": "**Audio:** storage:" + name + ".mp3\n\n![](storage:" + name + ".jpg) `![](storage:quoted.jpg)`",
			})
			if status == "published" {
				c.Confirm("publish_post", args{"id": p.ID})
			}
			_, byID := public.Get(ctx, p.ID)
			_, bySlug := public.BySlug(ctx, name)
			seen := []bool{byID == nil, bySlug == nil, must(public.Count(ctx, posts.Query{Tag: name})) > 0}
			for _, ending := range []string{".png", ".mp3", ".jpg"} {
				seen = append(seen, must(public.ShowsFile(ctx, name+ending)))
			}
			if slices.Contains(seen, name != "public-published") || must(public.Version(ctx)) == before {
				t.Errorf("%s: %v", name, seen)
			}
		}
	}
	equal(t, must(public.List(ctx, posts.Query{})).Total, 1)
	equal(t, len(must(public.Tags(ctx, 10))), 2)
	equal(t, must(public.ShowsFile(ctx, "quoted.jpg")), false)
	c.Call("edit_post", args{"id": 6, "content": "**Audio:** storage:public-published.mp3", "tags": ""})
	equal(t, must(public.ShowsFile(ctx, "public-published.mp3")), false)
	equal(t, must(public.ShowsFile(ctx, "public-published.jpg")), false)

	c.Call("blog_settings", args{"action": "set", "podcast_cover_url": "storage:art.png"})
	equal(t, must(public.ShowsFile(ctx, "art.png")), true)
}

func TestSettings(t *testing.T) {
	c := start(t)
	public := posts.PublicOf(c.Env)
	now := func() posts.Settings { return must(public.Settings(t.Context())) }
	defaults, version := now(), must(public.Version(t.Context()))
	c.Want(c.Call("blog_settings", args{"action": "get"}), "Crow Blog", "Society & Culture", "episodic")
	c.Want(c.Call("blog_settings", args{"action": "set", "title": "Marsh", "theme": "light", "theme_serif": false}), "3 settings")
	equal(t, now().Title+now().Mode(), "Marshlight")
	equal(t, now().ThemeSerif, false)
	equal(t, must(public.Version(t.Context())) != version, true)
	c.Call("blog_settings", args{"action": "set", "theme": "light", "theme_mode": "dark", "theme_blog_mode": "light"})
	equal(t, now().ThemeMode+now().Mode(), "darklight")
	c.Call("blog_settings", args{"action": "set", "title": "", "theme": "serif", "theme_blog_mode": ""})
	c.Fail(crow.Invalid, "blog_settings", args{"action": "set", "title": "Lost", "podcast_owner_email": "nobody"})
	c.Fail(crow.Invalid, "blog_settings", args{"action": "set", "podcast_cover_url": "cover.png"})
	c.Call("blog_customize_theme", args{"css": "a { color: teal }"})
	equal(t, now().CustomCSS, "a { color: teal }")
	c.Fail(crow.Invalid, "blog_customize_theme", nil)
	c.Call("blog_customize_theme", args{"css": ""})
	equal(t, now(), defaults)
}

func TestSearchFindsAWordThatAChordSplits(t *testing.T) {
	c := start(t)
	c.Create("create_song", args{"title": "Ferry", "content": strings.Repeat("[G]Row the boat\n", 30) + "by the lan[D]terns"})
	c.Want(c.Call("list_posts", args{"search": "lanterns"}), "Ferry")
	c.Want(c.Call("deep_recall", args{"topic": "lanterns"}), "by the lanterns")
}

func TestSettingsNeedNoAction(t *testing.T) {
	c := start(t)
	c.Call("blog_settings", args{"title": "Mudflats"})
	c.Want(c.Call("blog_settings", nil), `"title":"Mudflats"`)
}
