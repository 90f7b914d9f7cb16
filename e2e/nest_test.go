package e2e

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

func TestNestFirstRunAndSignIn(t *testing.T) {
	t.Parallel()
	b := browser.New(t, harness.NewHome(t).Serve())
	b.Go("/dashboard")
	b.Absent("Recent activity", "Set password")

	link := b.SetupLink()
	b.Go(link)
	b.Screenshot("setup")
	b.SetPassword()
	b.Expect("Start here", "No changes yet")
	b.Screenshot("home-new")

	b.Press("Sign out")
	b.Go(link)
	b.Absent("Set password", "Recent activity")
	b.Go("/dashboard/settings")
	b.Fill("Password", "not the right one at all")
	b.Press("Sign in")
	b.Absent("Time zone")
	b.Fill("Password", browser.Password)
	b.Press("Sign in")
	b.Expect("Time zone")
}

func TestNestKeepsAFormWhoseSessionHasEnded(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	b := browser.Open(t, home)
	b.WithoutJavaScript() // which would ask before leaving unsaved text
	const thought = "A long thought.\nOn two lines."
	requireKept := func() {
		t.Helper()
		b.Expect("You had been signed out")
		if got := b.Value("What to remember"); got != thought {
			t.Errorf("the field holds %q", got)
		}
		requireCount(t, home, 0)
	}
	b.Go("/dashboard/memory/new")
	b.Fill("What to remember", thought)
	alter(t, home.DB(), "UPDATE crow_owner_secrets SET expires_at = 1 WHERE kind = 'crow_session'")
	b.Press("Save")
	b.Fill("Password", browser.Password)
	b.Press("Sign in")
	b.Screenshot("signed-out")
	requireKept()

	browser.Eval[string](b, `document.querySelector("main [name=csrf]").value = "of the session before"`)
	b.Press("Save")
	requireKept()
	b.Press("Save")
	requireCount(t, home, 1)
}

// connectAs starts a stdio client that gives itself a name.
func connectAs(t *testing.T, home *harness.Home, name, mode string) *harness.Client {
	t.Helper()
	return harness.ConnectAs(t, home.Command(home.Binary, "stdio", mode), name)
}

// forget deletes a memory, and confirms.
func forget(t *testing.T, c *harness.Client, id int) {
	t.Helper()
	token := harness.Match(t, c.Call("crow_delete_memory", args{"id": id}), `confirm_token\W+([\w-]{8,})`)
	c.Call("crow_delete_memory", args{"id": id, "confirm_token": token})
}

// homeWithAWeek returns a Crow that two clients have used.
func homeWithAWeek(t *testing.T) *harness.Home {
	t.Helper()
	home := harness.NewHome(t)
	c := connectAs(t, home, "cursor", "memory")
	store(t, c, "The staging database is reset every Sunday at 02:00 UTC.")
	forget(t, c, store(t, c, "Deploys are frozen until the audit is over."))
	c.Close()
	c = connectAs(t, home, "claude-code", "projects")
	project := idIn(t, c.Call("crow_create_project", args{"name": "Urban beekeeping", "description": "Do rooftop hives crowd out wild bees?"}))
	c.Call("crow_add_note", args{"project_id": project, "content": "Wild bee counts fall where there are more than seven hives per square kilometre."})
	c.Close()
	c = connectAs(t, home, "claude-code", "memory")
	c.Call("crow_update_memory", args{"id": 1, "content": "The staging database is reset every Monday at 02:00 UTC."})
	store(t, c, "Prefers metric units, and dates written as 2027-03-14.")
	c.Call("crow_create_notification", args{"title": "Inspect the rooftop hives", "body": "Check for queen cells before the warm weekend."})
	search(c, "staging")
	c.Close()
	return home
}

func TestNestHome(t *testing.T) {
	t.Parallel()
	home := homeWithAWeek(t)
	b := browser.Open(t, home)
	b.Absent("Start here", "Searched memories")
	b.Screenshot("home")

	b.Row("Prefers metric units").Press("Undo")
	b.Row("Added memory #3").Expect("Undone")
	requireCount(t, home, 1)
	b.Row("Updated memory #1").Press("Undo")
	b.Row("Updated memory #1").Expect("every Sunday")
	b.Row("Inspect the rooftop hives").Press("Snooze 1 hour")
	b.Absent("Inspect the rooftop hives")

	b.Press("All activity")
	b.Fill("Client", "cursor, over stdio")
	b.Press("Show")
	b.Expect("Deploys are frozen")
	b.Absent("Wild bee counts")
	b.Fill("Client", "claude-code, over stdio")
	b.Click("Include reads")
	b.Press("Show")
	b.Expect("Searched memories", "Wild bee counts")
	b.Screenshot("activity")

	b.Press("Home")
	b.Fill("Search everything", "hives")
	b.Press("Search")
	b.Expect("Urban beekeeping", "Wild bee counts")
	b.Screenshot("search")
	b.Press("Note #1")
	b.Expect("seven hives")

	b.Press("Context")
	b.Expect("Router", "Every server")
	b.Row("store_memory").Expect("3", " ms")
	b.Screenshot("context")
}

// status returns how the gateway answers a token.
func status(gateway *harness.Gateway, token string) int {
	return gateway.Do(http.MethodGet, "/crow.md", "", map[string]string{"Authorization": "Bearer " + token}).Status
}

func TestNestConnect(t *testing.T) {
	t.Parallel()
	home := homeWithAWeek(t)
	b := browser.Open(t, home)
	b.Press("Connect")
	b.Press("Codex")
	b.Expect("crow connect codex", "[mcp_servers.crow]", home.Dir, b.Gateway.URL+"/router/mcp")
	b.Screenshot("connect")

	b.Press("Create a token")
	b.Fill("Name", "laptop")
	b.Click("Read-only")
	b.Press("Create token")
	first := harness.Match(t, b.Text(), `Bearer ([0-9a-f]{64})`)
	b.Screenshot("secret")
	b.Press("Done")
	b.Absent(first)
	b.Row("laptop").Expect("read-only", "Never used")
	b.Screenshot("tokens")
	before := status(b.Gateway, first)

	b.Row("laptop").Press("Rotate")
	b.Press("Confirm")
	second := harness.Match(t, b.Text(), `[0-9a-f]{64}`)
	got := []int{before, status(b.Gateway, first), status(b.Gateway, second)}
	b.Press("Done")
	b.Row("laptop").Expect("read-only")
	b.Row("laptop").Press("Revoke")
	b.Press("Confirm")
	if got, want := append(got, status(b.Gateway, second)), []int{200, 401, 200, 401}; !slices.Equal(got, want) {
		t.Errorf("new, rotated out, rotated in and revoked tokens got %v, want %v", got, want)
	}
}

func TestNestSettingsWithoutJavaScript(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t)
	b := browser.Open(t, home)
	b.WithoutJavaScript()
	b.Press("Settings")
	b.Expect(home.DBPath())
	b.Fill("Time zone", "Middle/Earth")
	b.Press("Save time zone")
	b.Expect("is not a time zone")
	if got := b.Value("Time zone"); got != "Middle/Earth" {
		t.Errorf("after an error the field holds %q", got)
	}
	b.Fill("Time zone", "Asia/Tokyo")
	b.Press("Save time zone")
	b.Expect("Not in effect yet", " UTC")
	b.Screenshot("settings")
	saved, err := os.ReadFile(filepath.Join(home.Dir, ".env"))
	harness.Must(t, err)
	harness.Contains(t, string(saved), "CROW_TIMEZONE='Asia/Tokyo'")

	b.Row("Save types").Click("Media")
	b.Press("Save types")
	harness.Contains(t, home.Run("call", "create_notification", "title=New episode", "type=media"), "switched off")
	b.Press("Dark")
	if got := browser.Eval[string](b, "getComputedStyle(document.documentElement).colorScheme"); got != "dark" {
		t.Errorf("the colour scheme is %q, want dark", got)
	}

	b.Gateway.Stop()
	b.Gateway = home.Serve()
	b.Go("/dashboard/settings")
	b.Expect(" JST")
	b.Absent("Not in effect yet")
}

func TestNestByKeyboard(t *testing.T) {
	t.Parallel()
	b := browser.Open(t, homeWithAWeek(t))
	b.TabTo("Skip to content")
	b.TabTo("Dismiss")
	b.Enter()
	b.Absent("Inspect the rooftop hives")
	b.Type("/staging")
	b.Enter()
	b.TabTo("Memory #1")
	b.Enter()
	b.Expect("every Monday")
}

// homeWithHostileText returns a Crow with markup in every field that a client can fill.
func homeWithHostileText(t *testing.T) *harness.Home {
	t.Helper()
	const x = browser.Hostile
	long := x + strings.Repeat("W", 200)
	home := harness.NewHome(t)
	c := connectAs(t, home, x, "memory")
	memory := args{"content": long, "category": x, "context": long, "tags": x, "source": x, "instance_id": x}
	id := idIn(t, c.Call("crow_store_memory", memory))
	c.Call("crow_update_memory", args{"id": id, "content": "hostile " + long, "context": x})
	store(t, c, "Hostile "+long+".")
	forget(t, c, store(t, c, "trashed "+x))
	c.Call("crow_add_context_section", args{"section_key": "odd", "section_title": x, "content": long + " [a](javascript:alert(1))"})
	c.Call("crow_create_schedule", args{"task": long, "cron_expression": "0 9 * * *", "description": long})
	c.Call("crow_notification_settings", args{"action": "set", "types_enabled": []string{x}})
	for range 5 {
		c.Call("crow_create_notification", args{"title": long, "body": long, "type": x, "action_url": "javascript:alert(1)"})
	}
	c.Close()

	c = connectAs(t, home, x, "projects")
	project := idIn(t, c.Call("crow_create_project", args{"name": x, "description": "hostile " + long, "tags": x}))
	source := idIn(t, c.Call("crow_add_source", args{
		"project_id": project, "source_type": "book", "title": "hostile " + long, "authors": x, "publisher": x, "abstract": long,
		"content_summary": long, "full_text": long, "tags": x,
	}))
	c.Call("crow_add_note", args{"project_id": project, "source_id": source, "title": x, "content": "hostile " + long, "tags": x})
	c.Close()

	c = connectAs(t, home, x, "consulting")
	c.Call("crow_consulting_promote", args{"tea_id": "101", "stage": "prospect", "name": long, "notes": long, "county": x, "charter_status": x})
	c.Call("crow_consulting_write_prospectus", args{"tea_id": "101", "markdown": long + " [a](javascript:alert(1))"})
	c.Close()

	c = connectAs(t, home, x, "data")
	quoted := `"` + strings.ReplaceAll(long[:100], `"`, `""`) + `"`
	db := idIn(t, c.Call("crow_data_create_database", args{"project_id": project, "name": x}))
	c.Call("crow_data_write", args{"backend_id": db, "sql": "CREATE TABLE " + quoted + " AS SELECT '" + strings.ReplaceAll(long, "'", "''") + "' AS " + quoted + ", 1"})
	c.Call("crow_data_save_query", args{"backend_id": db, "name": x, "description": long, "item_type": "chart", "sql": "SELECT * FROM " + quoted})
	c.Call("crow_data_case_study_create", args{"title": long, "description": long, "sections": []args{
		{"section_type": "chart", "title": long, "content": long, "sql": "SELECT * FROM " + quoted, "config": `{"backend_id":1,"type":"scatter"}`},
	}})
	c.Close()
	return home
}

// crawl visits the starts, and each kind of page that links lead to from there.
// A link is of a new kind if its path is new, ids apart, or a name in its query is.
func crawl(t testing.TB, starts []string, visit func(path string) (links []string)) {
	t.Helper()
	ids, seen := regexp.MustCompile(`\d+`), map[string]bool{}
	isNew := func(link string) (found bool) {
		u, err := url.Parse(link)
		harness.Must(t, err)
		query := u.Query()
		query.Set("", "")
		for name := range query {
			kind := ids.ReplaceAllString(u.Path, "N") + "?" + name
			found, seen[kind] = found || !seen[kind], true
		}
		return found
	}
	for _, start := range starts {
		isNew(start)
	}
	for queue := starts; len(queue) > 0; queue = queue[1:] {
		for _, link := range visit(queue[0]) {
			if isNew(link) {
				queue = append(queue, link)
			}
		}
	}
}

// TestNestCrawl relies on the checks that the browser makes of every page.
func TestNestCrawl(t *testing.T) {
	t.Parallel()
	b := browser.Open(t, homeWithHostileText(t))
	visited, showed := 0, 0
	starts := []string{"/dashboard", "/dashboard/nest/search?q=hostile", "/dashboard/nest/search?q=" + url.QueryEscape(browser.Hostile)}
	crawl(t, starts, func(path string) []string {
		if h := b.Fetch(path).Header; h.Get("Content-Disposition") != "" || strings.Contains(h.Get("Content-Type"), "xml") { // a download or a feed
			return nil
		}
		b.Go(path)
		if visited++; b.Status != http.StatusOK {
			t.Errorf("%s answered %d", path, b.Status)
		}
		if strings.Contains(b.Text(), browser.Hostile) {
			showed++
		}
		return b.Links()
	})
	t.Logf("%d of %d pages showed the hostile text as text", showed, visited)
	if showed < 10 {
		t.Error("want 10 at least")
	}
}
