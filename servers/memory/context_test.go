package memory_test

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

func read(t *testing.T, c *crowtest.Crow, uri string) string {
	resources := c.Server("memory").Resources
	i := slices.IndexFunc(resources, func(r crow.Resource) bool { return r.URI == uri })
	return must[string](t)(resources[i].Read(c.Context()))
}

func prompt(t *testing.T, c *crowtest.Crow, name string, in map[string]string) string {
	prompts := c.Server("memory").Prompts
	i := slices.IndexFunc(prompts, func(p crow.Prompt) bool { return p.Name == name })
	return must[string](t)(prompts[i].Get(c.Context(), in))
}

func instructions(t *testing.T, c *crowtest.Crow) string {
	return must[string](t)(c.Server("memory").Instructions(c.Context()))
}

func addSection(c *crowtest.Crow, key, content, device string, project int) crow.ID {
	return c.Create("add_context_section",
		args{"section_key": key, "section_title": "Mine", "content": content, "device_id": device, "project_id": project})
}

func TestProtectedSections(t *testing.T) {
	c := start(t)
	text := c.Call("get_context", nil)
	if n := strings.Count(text, "\n## "); n != 8 {
		t.Errorf("crow.md has %d sections, want 8", n)
	}
	c.Want(text, "Generated 2027-03-10 12:00 UTC")
	c.WantNo(text, "\n\n\n") // a section without text

	c.Fail(crow.Conflict, "add_context_section", args{"section_key": "identity", "section_title": "T", "content": "x"})
	c.Want(c.Fail(crow.Invalid, "delete_context_section", args{"section_key": "identity"}), "protected")
	c.Call("update_context_section", args{"section_key": "identity", "enabled": false})
	c.WantNo(c.Call("get_context", nil), "## Identity")
	c.Call("update_context_section", args{"section_key": "identity", "enabled": true})
	c.Want(c.Call("get_context", nil), text)

	c.Call("update_context_section", args{"section_key": "key_principles", "sort_order": -1, "section_title": "First\nthings"})
	c.Want(c.Call("get_context", nil), "# crow.md\n\n## First things\n\n- What the user says")
}

func TestTheMostSpecificSectionDecides(t *testing.T) {
	c := start(t)
	addSection(c, "tone", "for both", "phone", 1)
	addSection(c, "tone", "for all", "", 0)
	addSection(c, "tone", "for project", "", 1)
	addSection(c, "tone", "for phone", "phone", 0)
	addSection(c, "tone", "for tablet", "tablet", 0)
	for want, in := range map[string]args{
		"for all": {"device_id": "tv", "project_id": 2}, "for phone": {"device_id": "phone"},
		"for project": {"device_id": "tablet", "project_id": 1}, "for both": {"device_id": "phone", "project_id": 1},
	} {
		text := c.Call("get_context", in)
		c.Want(text, want)
		if strings.Count(text, "## Mine") != 1 {
			t.Errorf("%v: want one section of the key:\n%s", in, text)
		}
	}
	wantIDs(t, c.Call("list_context_sections", args{"device_id": "phone", "project_id": 2, "offset": 8}), 10, 12)
	c.WantNo(c.Call("list_context_sections", nil), "for all")

	phone := args{"section_key": "tone", "device_id": "phone"}
	c.Call("update_context_section", args{"section_key": "tone", "device_id": "phone", "enabled": false})
	c.WantNo(c.Call("get_context", args{"device_id": "phone"}), "## Mine")
	c.Want(c.Call("delete_context_section", phone), "for phone", "confirm_token")
	c.Confirm("delete_context_section", phone)
	c.Want(c.Call("get_context", args{"device_id": "phone"}), "for all")
	c.Want(c.Call("get_context", args{"device_id": "phone", "project_id": 1}), "for both")
}

func TestAnOverrideKeepsItsPlace(t *testing.T) {
	c := start(t)
	addSection(c, "identity", "Kitchen helper.", "fridge", 0)
	c.Want(c.Call("get_context", args{"device_id": "fridge"}), "# crow.md\n\n## Mine\n\nKitchen helper.")
}

func TestDynamicPartIsCurrent(t *testing.T) {
	c := start(t)
	c.Call("get_context", nil)
	store(c, "No coriander", "category", "preference", "importance", 9)
	store(c, "Likes figs", "category", "preference")
	store(c, "Exam in June", "importance", 8)
	for _, text := range []string{c.Call("get_context", nil), read(t, c, "crow://context")} {
		wantIDs(t, text, 1, 3, 1)
		c.Want(text, `"preference": 2`)
	}
	c.WantNo(c.Call("get_context", args{"include_dynamic": false}), "coriander")
	c.WantNo(prompt(t, c, "crow-guide", nil), "coriander")
}

func TestPlatformHint(t *testing.T) {
	c := start(t)
	c.Want(c.Call("get_context", args{"platform": "claude"}), "italics")
	c.Want(prompt(t, c, "crow-guide", map[string]string{"platform": "cursor"}), "In this editor")
	c.Want(c.Call("get_context", args{"platform": "generic"}), c.Call("get_context", nil))
}

func TestALongDocumentContinues(t *testing.T) {
	c := start(t)
	addSection(c, "long", strings.Repeat("rule ", 2000)+"last word", "", 0)
	c.WantNo(c.Call("get_context", nil), "last word")
	c.Want(c.Call("get_context", args{"offset": 9000}), "last word")
}

func TestPromptInstructionsAndRouteFollowThisDevice(t *testing.T) {
	c := start(t)
	c.Setenv("CROW_DEVICE_ID", "desk")
	addSection(c, "session_protocol", "Greet the desk.", "desk", 0)
	addSection(c, "session_protocol", "Greet the phone.", "phone", 0)
	addSection(c, "memory_protocol", "Greet the project.", "", 1)
	store(c, "Exam in June", "importance", 8)
	fetch := func(target string) string {
		w := httptest.NewRecorder()
		if err := c.Server("memory").Routes[0].Serve(w, httptest.NewRequest("GET", target, nil)); err != nil {
			t.Fatal(err)
		}
		c.Want(w.Header().Get("Content-Type"), "text/markdown")
		return w.Body.String()
	}
	for _, text := range []string{prompt(t, c, "session-start", nil), instructions(t, c), fetch("/crow.md?dynamic=false")} {
		c.Want(text, "Greet the desk.", "Search memories")
		c.WantNo(text, "Greet the phone.", "Greet the project.", "Exam")
	}
	c.Want(fetch("/crow.md?platform=grok"), "Exam in June", "italics")
	c.WantNo(read(t, c, "crow://context"), "Greet")
}

func TestInstructionsFollowEveryEdit(t *testing.T) {
	c := start(t)
	c.WantNo(instructions(t, c), "Categories:", "|")
	keys := []string{"identity", "memory_protocol", "session_protocol", "transparency_rules", "skills_reference", "writing_style"}
	for _, key := range keys {
		c.Call("update_context_section", args{"section_key": key, "content": "Mine: " + key + strings.Repeat(" é", 2000)})
	}
	c.Call("update_context_section", args{"section_key": "writing_style",
		"content": "When the user gives you a rule for how to write, offer to add it to this section, `writing_style`.\n\nMine: writing_style."})
	text := instructions(t, c)
	for _, key := range keys {
		c.Want(text, "Mine: "+key)
	}
	c.WantNo(text, "offer to add")
	if n := len([]rune(text)); n > 1800 || n < 1700 {
		t.Errorf("the digest has %d characters, want just under 1800", n)
	}
	c.Call("update_context_section", args{"section_key": "identity", "enabled": false})
	c.WantNo(instructions(t, c), "Mine: identity")
}

func TestARuleOfTheOwnersReachesEveryClient(t *testing.T) {
	c := start(t)
	shipped := instructions(t, c)
	c.WantNo(shipped, "trust the newer")
	addSection(c, "units", "Give distances in miles.", "", 0)
	addSection(c, "pocket", "Be brief.", "phone", 0)
	addSection(c, "thesis", "Cite everything.", "", 1)
	c.Call("update_context_section", args{"section_key": "key_principles", "content": "- What the user says now outweighs what is stored.\n- Never guess."})
	if got, want := instructions(t, c), shipped+"\nKey principles: - Never guess.\nMine: Give distances in miles."; got != want {
		t.Errorf("the digest is\n%s\nwant\n%s", got, want)
	}

	for i := range 30 {
		addSection(c, "rule"+strings.Repeat("s", i), strings.Repeat("And another thing. ", 20), "", 0)
	}
	crowded := instructions(t, c)
	c.Want(crowded, shipped, "in miles")
	if n := len([]rune(crowded)); n > 1800 {
		t.Errorf("the digest has %d characters", n)
	}
}

func TestSectionsHaveHistoryAndATrash(t *testing.T) {
	c := start(t)
	c.Want(c.Call("update_context_section", args{"section_key": "identity", "content": "You are terse."}), "change=1")
	c.Fail(crow.Invalid, "undo", args{"kind": "section", "id": 1})
	c.As(crow.Caller{Only: []string{"memory/undo"}}).Fail(crow.Denied, "undo", args{"change": 1})
	c.Call("undo", args{"change": 1})
	c.WantNo(c.Call("get_context", nil), "You are terse.")

	id := c.Create("add_context_section", args{"section_key": "tone", "section_title": "Tone", "content": "No puns."})
	c.Confirm("delete_context_section", args{"section_key": "tone"})
	c.Want(c.Call("history", args{"trash": true}), "No puns.")
	c.WantNo(c.As(crow.Caller{Projects: []crow.ID{1}}).Call("history", args{"trash": true}), "No puns.")
	c.Call("undo", args{"kind": "section", "id": id})
	c.Want(c.Call("get_context", nil), "No puns.")
}
