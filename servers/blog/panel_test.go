package blog_test

import (
	"testing"
)

func TestEditor(t *testing.T) {
	c := start(t)
	page := c.Page("/dashboard/blog").Click("New post").Submit("Save draft", args{"title": "<b>Reeds", "content": "They **sway**.", "excerpt": "Mine."})
	c.Want(page.HTML, "&lt;b&gt;Reeds", "<strong>sway</strong>", "Draft saved.")
	page = page.Submit("Save draft", args{"content": "They bend.", "visibility": "public"})
	equal(t, page.Value("excerpt"), "Mine.")
	page = page.Submit("Publish", nil)
	c.Want(page.Text, "anyone who can reach")
	page = page.Submit("Confirm", nil)
	c.Want(page.Text, "On the site")

	c.Call("edit_post", args{"id": 1, "content": "Changed by a client."})
	c.Want(page.Submit("Save and update", args{"content": "Changed here."}).Text, "changed elsewhere", "Changed by a client.")
	equal(t, read(c, args{"id": 1}).Content, "Changed by a client.")
	c.Want(c.Page("/dashboard/blog?search=client").Text, "<b>Reeds")
	c.Want(c.Page("/dashboard/blog?tag=none").Text, "No post fits")
	c.Want(c.Page("/dashboard/blog/1").Submit("Unpublish", nil).Text, "It is a draft again.")
}

func TestDeleteAndUndo(t *testing.T) {
	c := start(t)
	draft(c, args{"title": "Reeds"})
	page := c.Page("/dashboard/blog/1").Submit("Delete", nil).Submit("Confirm", nil)
	c.WantNo(page.Text, "Reeds")
	c.Want(page.Submit("Undo", nil).Text, "Reeds")
}

func TestTheNoticeOfADeletedPostLeadsToItsRestoring(t *testing.T) {
	c := start(t)
	c.Confirm("delete_post", args{"id": live(c, args{"title": "Reeds"}).ID})
	page := c.Page("/dashboard/nest/notifications").Click("Open in the Nest")
	c.Want(page.Text, "in the trash")
	c.Want(page.Submit("Restore", nil).Text, "On the site")
}

func TestSettingsPage(t *testing.T) {
	c := start(t)
	page := c.Page("/dashboard/blog/settings").Submit("Save", args{"tagline": "Mud and birds", "theme_mode": "light", "theme_serif": false})
	c.Want(c.Call("blog_settings", args{"action": "get"}), "Mud and birds", `"theme_serif":false`, `"light"`)
	page = page.Submit("Save CSS", args{"css": "a { color: teal }"}).Submit("Save CSS", args{"css": ""})
	equal(t, page.Value("css"), "")
	page = page.Submit("Undo", nil)
	equal(t, page.Value("css"), "a { color: teal }")
	equal(t, page.Submit("Save", args{"tagline": ""}).Value("tagline"), "")
}

func TestThePreviewKeepsClearOfThePagesIDs(t *testing.T) {
	c := start(t)
	draft(c, args{"title": "Steps", "content": "## Publishing"})
	c.Want(c.Page("/dashboard/blog/1").HTML, `<h2 id="post:publishing">`, `href="#post:publishing"`)
}

func TestSetlistPages(t *testing.T) {
	c := start(t)
	for _, title := range []string{"Ferry", "Meadow"} {
		c.Create("create_song", args{"title": title, "content": "{key: G}\n[G]La"})
	}
	page := c.Page("/dashboard/blog").Click("Setlists").Submit("Create", args{"name": "Friday"})
	page = page.Submit("Add song", args{"post_id": "1", "key_override": "A", "notes": "Slowly"}).Submit("Add song", args{"post_id": "2"})
	page = page.Submit("Move up", nil).Submit("Save", args{"visibility": "public"})
	c.Want(page.Text, "1. Meadow", "2. Ferry", "Key A", "Slowly", "Read on the site")
	c.Want(c.Page("/dashboard/blog/setlists").Text, "Friday", "2 songs", "On the site")
}
