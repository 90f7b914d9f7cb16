package e2e

import (
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

const (
	// hushed marks what lies outside the bot's project, and shared what lies inside. No request holds either.
	hushed, shared = "hushhush", "sharedfact"
	// bait is in every planted text, and is every text that a request sends.
	bait = "walrus"
	// Of each kind, the items with lower ids than botProject are not the bot's.
	botProject = 4
)

// TestAccess walks every route, tool, prompt and resource that the binary
// admits to: as nobody, as a read-only token and as a one-project token.
func TestAccess(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t, "CROW_LOG=debug", "CROW_BLOG_ADDRESS=127.0.0.1:0")
	plantSecrets(home)
	names := plantFilesAndPosts(t, home)
	g := home.Serve()
	as := func(token string) visitor {
		return visitor{t: t, url: g.URL, token: strings.TrimSpace(token), client: &http.Client{}}
	}
	full, browser := as(g.Token), as("")
	browser.client.Jar, _ = cookiejar.New(nil)
	const password = "a long enough password"
	browser.send(http.MethodPost, "/dashboard/setup", url.Values{
		"token": {harness.Match(t, g.Log(), `setup\?token=(\w+)`)}, "password": {password}, "confirm": {password},
	}.Encode())
	pages, seen := crawlNest(browser)
	harness.Contains(t, seen, hushed, shared)

	modes := []string{"/router/mcp", "/tools/mcp", "/mcp"}
	for name := range strings.SplitSeq(strings.Join(submatches(`msg=server names=(\S+)`, g.Log()), ","), ",") {
		if full.send(http.MethodDelete, "/"+name+"-mcp/mcp", "").Status != http.StatusNotFound { // its name is a public path
			name += "-mcp"
		}
		modes = append(modes, "/"+name+"/mcp")
	}
	declared := filledIn(submatches(`msg=route .*pattern="(?:\w+ )?(\S+)" public=false`, g.Log()), names)
	public := filledIn(submatches(`msg=route .*pattern="(?:\w+ )?(\S+)" public=true`, g.Log()), names)
	harness.Contains(t, fmt.Sprint(public), "/blog/"+bait, "/blog/media/", "/storage/")
	harness.Contains(t, fmt.Sprint(modes, declared, pages), "/research/mcp", "/projects/mcp", "/crow.md", "/dashboard/security")
	guarded := slices.Concat(modes, declared, []string{"/blog/mcp"})
	for _, mode := range modes {
		guarded = append(guarded, strings.TrimSuffix(mode, "mcp")+"sse", strings.TrimSuffix(mode, "mcp")+"messages")
	}
	open := append(submatches(`"`+g.URL+`(/[^"]+)"`, as("").send(http.MethodGet, "/.well-known/oauth-authorization-server", "").Body),
		"/", "/health", "/setup", "/dashboard/login/code")
	offers := map[string]mcpOffer{}
	for _, mode := range modes {
		offers[mode] = full.connect(mode).offer()
	}

	for _, who := range []struct {
		name, token string
		project     int
		sees, never []string
	}{
		{"nobody", "", 0, nil, []string{hushed, shared}},
		{"read-only", home.Run("token", "create", "reader", "--read-only"), 0, []string{hushed, shared}, nil},
		{"one project", home.Run("token", "create", "bot", "--project", fmt.Sprint(botProject)), botProject, []string{shared}, []string{hushed}},
	} {
		t.Run(who.name, func(t *testing.T) {
			v := as(who.token)
			v.t, v.never, v.heard = t, who.never, &strings.Builder{}
			before := stateOutside(t, home, who.project)
			for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
				for _, path := range slices.Concat(open, declared) {
					v.send(method, path, "")
				}
				for _, path := range pages { // no token opens the Nest
					inNest := v
					inNest.never = []string{hushed, shared, `name="csrf"`}
					inNest.send(method, path, "")
				}
				for _, path := range guarded {
					if who.token == "" {
						v.wantRefused(method, path)
					}
				}
			}
			walked := map[string]bool{}
			for _, mode := range modes {
				if who.token != "" {
					v.connect(mode).walk(offers[mode], walked)
				}
			}
			harness.Contains(t, v.heard.String(), who.sees...)
			after := stateOutside(t, home, who.project)
			for _, sides := range [][2]map[string]bool{{before, after}, {after, before}} {
				for row := range sides[0] {
					if !sides[1][row] {
						t.Errorf("changed outside the limits: %.300s", row)
					}
				}
			}
			t.Logf("%d routes, %d pages, %d tools, %d bytes of answers", len(open)+len(guarded), len(pages), len(walked), v.heard.Len())
		})
	}

	stranger := as(g.Token) // to a public route, a token is nothing
	stranger.never = []string{hushed, shared}
	stranger.walkPublic(public)
	stranger.url = harness.Match(t, g.Log(), `also at (\S+)/blog`)
	stranger.walkPublic(public)
	for _, path := range slices.Concat(guarded, pages, open) {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if got := stranger.send(method, path, "").Status; path != "/" && got != http.StatusNotFound && got != http.StatusMethodNotAllowed {
				t.Errorf("%s %s on the blog's address: %d", method, path, got)
			}
		}
	}

	// No cookie opens MCP, even from a client that sends it there.
	nest, _ := url.Parse(g.URL + "/dashboard/")
	stray := as("")
	stray.client.Jar, _ = cookiejar.New(nil)
	stray.client.Jar.SetCookies(nest.JoinPath(".."), browser.client.Jar.Cookies(nest))
	harness.Contains(t, stray.send(http.MethodGet, "/dashboard/memory", "").Body, hushed)
	for _, path := range guarded {
		stray.wantRefused(http.MethodGet, path)
		stray.wantRefused(http.MethodPost, path)
	}
}

// plantSecrets makes items of every kind, each with a past: in other projects,
// in none, in the trash, and last in the bot's project.
func plantSecrets(home *harness.Home) {
	c := home.Stdio("router")
	for id := 1; id <= botProject; id++ {
		text, project := fmt.Sprint("The ", bait, " ", hushed, " ", id), any(id)
		switch id {
		case 2:
			project = nil
		case botProject:
			text = fmt.Sprint("The ", bait, " ", shared)
		}
		c.Call("crow_create_project", harness.Args{"name": text, "description": text})
		c.Call("crow_store_memory", harness.Args{"content": text, "category": text, "tags": bait, "importance": 9, "project_id": project})
		c.Call("crow_add_source", harness.Args{"title": text, "source_type": "book", "tags": bait, "project_id": project})
		c.Call("crow_add_note", harness.Args{"content": text, "tags": bait, "project_id": project})
		c.Call("crow_add_context_section", harness.Args{"section_key": bait, "section_title": text, "content": text, "project_id": project})
		for _, tool := range []string{"crow_update_memory", "crow_update_note"} {
			c.Call(tool, harness.Args{"id": id, "content": text + " again"})
		}
	}
	plantData(home)
	text := bait + " " + hushed
	for _, duplicate := range []string{text, text + "."} {
		c.Call("crow_store_memory", harness.Args{"content": duplicate, "importance": 1})
	}
	c.Call("crow_update_context_section", harness.Args{"section_key": "identity", "content": text})
	c.Call("crow_create_schedule", harness.Args{"task": text, "cron_expression": "0 0 29 2 *"})
	c.Call("crow_create_notification", harness.Args{"title": text})
	c.Call("crow_consulting_promote", harness.Args{"tea_id": bait, "name": text})
	for tool, args := range map[string]harness.Args{"crow_delete_memory": {"id": 3}, "crow_delete_research": {"kind": "note", "id": 3}} {
		args["confirm_token"] = submatches(`confirm_token: "(\w+)"`, c.Call(tool, args))[0]
		c.Call(tool, args)
	}
}

// plantData gives each project a database, a saved query and a case study.
func plantData(home *harness.Home) {
	c := home.Stdio("data")
	for id := 1; id <= botProject; id++ {
		text := bait + " " + hushed
		if id == botProject {
			text = bait + " " + shared
		}
		c.Call("crow_data_create_database", harness.Args{"project_id": id, "name": text})
		c.Call("crow_data_write", harness.Args{"backend_id": id, "sql": fmt.Sprintf("CREATE TABLE %s AS SELECT '%s', 1", bait, text)})
		c.Call("crow_data_save_query", harness.Args{"backend_id": id, "name": text, "item_type": "chart", "sql": "SELECT * FROM " + bait})
		c.Call("crow_data_case_study_create", harness.Args{"project_id": id, "title": text})
	}
}

// stateOutside returns the rows and files that are not a project's, less what a mere visit leaves.
func stateOutside(t *testing.T, home *harness.Home, project int) map[string]bool {
	bookkeeping := regexp.MustCompile(`^(sqlite_|crow_(activity|confirmations|search_|changes)|project_audit_log|media_rankings|storage_(usage|secret|tickets|claims))|_(fts|changes|terms|postings)|access_count|accessed_at|last_used_at`)
	db, state := home.DB(), map[string]bool{}
	query := func(sql string) (all []string) {
		rows, err := db.QueryContext(t.Context(), sql)
		harness.Must(t, err)
		defer rows.Close()
		for rows.Next() {
			all = append(all, "")
			harness.Must(t, rows.Scan(&all[len(all)-1]))
		}
		harness.Must(t, rows.Err())
		return all
	}
	for _, table := range slices.DeleteFunc(query("SELECT name FROM sqlite_schema WHERE type = 'table'"), bookkeeping.MatchString) {
		columns, where := slices.DeleteFunc(query("SELECT name FROM pragma_table_info('"+table+"')"), bookkeeping.MatchString), "true"
		for _, column := range columns {
			if project != 0 && (column == "project_id" || column == "project" || table+"."+column == "projects.id") {
				where = fmt.Sprint(column, " IS NOT ", project)
			}
		}
		for _, row := range query(`SELECT concat_ws(', ', quote("` + strings.Join(columns, `"), quote("`) + `")) FROM ` + table + " WHERE " + where) {
			state[table+": "+row] = true
		}
	}
	uploads := query(fmt.Sprint("SELECT object FROM storage_files WHERE project_id = ", project))
	harness.Must(t, filepath.WalkDir(home.Dir, func(path string, entry fs.DirEntry, err error) error {
		inside := strings.Contains(path, shared) || strings.Contains(path, fmt.Sprintf("/projects/%d/", project)) || slices.Contains(uploads, filepath.Base(path))
		if err == nil && !entry.IsDir() && !strings.Contains(path, "crow.db") && (project == 0 || !inside) {
			state[path] = true
		}
		return err
	}))
	return state
}

// crawlNest returns the addresses of the Nest's links and forms, and all that its pages say.
func crawlNest(owner visitor) (paths []string, seen string) {
	paths = []string{"/dashboard"}
	known := map[string]bool{}
	for i := 0; i < len(paths); i++ {
		body := owner.send(http.MethodGet, paths[i], "").Body
		seen += body
		for _, link := range submatches(`(?:href|action)="(/dashboard[^"#]*)`, body) {
			if path, _, _ := strings.Cut(link, "?"); !known[path] {
				known[path], paths = true, append(paths, html.UnescapeString(link))
			}
		}
	}
	return paths, seen
}

func submatches(pattern, text string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}
