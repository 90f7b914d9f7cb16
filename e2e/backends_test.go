package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/browser"
	"github.com/crow-mcp/crow/e2e/harness"
)

const (
	approve  = "Approve and run exactly this"
	withdraw = "Stop running it"
)

// installed returns the folder that .ci/tools.sh names in a variable.
func installed(t *testing.T, variable string) string {
	t.Helper()
	if os.Getenv(variable) == "" {
		t.Fatalf("%s is not set: run the tests with .ci/run e2e", variable)
	}
	return os.Getenv(variable)
}

// npx returns the command for one of the MCP project's servers, which asks no registry.
func npx(t *testing.T, server string, args ...string) []string {
	t.Helper()
	return append([]string{"npx", "--offline", "--prefix", installed(t, "NPM_SERVERS"), "@modelcontextprotocol/" + server}, args...)
}

func homeWithDotEnv(t *testing.T, lines ...string) *harness.Home {
	t.Helper()
	home := harness.NewHome(t)
	harness.Must(t, os.MkdirAll(home.Dir, 0o700))
	harness.Must(t, os.WriteFile(filepath.Join(home.Dir, ".env"), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	return home
}

func jsonText(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	harness.Must(t, err)
	return string(text)
}

func openBackends(b *browser.Browser, project string) {
	b.Press("Projects")
	b.Press(project)
	b.Press("Data Backends")
}

// requireNoPassword reads the database's files, and whatever else is given.
func requireNoPassword(t *testing.T, home *harness.Home, texts ...string) {
	t.Helper()
	files, err := filepath.Glob(home.DBPath() + "*")
	harness.Must(t, err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		harness.Must(t, err)
		texts = append(texts, string(content))
	}
	for i, text := range texts {
		if strings.Contains(text, harness.DatabasePassword) {
			t.Errorf("the password is in text %d of %d, of which the last are %q", i+1, len(texts), files)
		}
	}
}

// awaitEnd returns once all the processes have ended.
func awaitEnd(t *testing.T, processes map[int]string) {
	t.Helper()
	for pid, line := range processes {
		harness.Await(t, fmt.Sprintf("process %d to end: %s", pid, line), func() bool { return !harness.Alive(pid) })
	}
}

// TestBackendWalkThrough has the client in a stdio process, and the owner in the gateway.
func TestBackendWalkThrough(t *testing.T) {
	t.Parallel()
	pg := harness.PostgreSQL(t)
	pg.SQL("CREATE TABLE enrolment (dept text, students int); INSERT INTO enrolment VALUES ('Botany', 120), ('Botany', 31), ('Latin', 9)")
	home := homeWithDotEnv(t, "PGHOST=127.0.0.1", fmt.Sprint("PGPORT=", pg.Port), "PGUSER="+harness.DatabaseUser,
		"PGPASSWORD="+harness.DatabasePassword, "PGDATABASE="+harness.DatabaseUser)
	b := browser.Open(t, home)
	c := home.Stdio("projects")

	// The server insists on a URL, and its driver takes what that lacks from the environment.
	command := npx(t, "server-postgres", "postgres://")
	project := idIn(t, c.Call("crow_create_project", args{"name": "Enrolment trends", "type": "data_connector"}))
	backend := idIn(t, c.Call("crow_register_backend", args{"name": "enrolment-db", "project_id": project, "connection_ref": jsonText(t, args{
		"command": command[0], "args": command[1:], "envVars": []string{"PGHOST", "PGPORT", "PGUSER", "PGPASSWORD", "PGDATABASE"},
	})}))
	query := args{"backend_id": backend, "tool": "query", "params": args{"sql": "SELECT dept, sum(students) FROM enrolment GROUP BY 1 ORDER BY 1"}}
	harness.Contains(t, c.Call("crow_list_backends", nil), "pending_approval")
	harness.Contains(t, c.Refused("crow_query_backend", query), "approv")
	openBackends(b, "Enrolment trends")
	b.Expect("@modelcontextprotocol/server-postgres", "postgres://", "PGPASSWORD", "PATH")
	b.Screenshot("backend-pending")
	if ours, gateways := c.Descendants(), b.Gateway.Descendants(); len(ours)+len(gateways) > 0 {
		t.Fatalf("before approval, these run: %v %v", ours, gateways)
	}

	b.Press(approve)
	b.Screenshot("backend-approved")
	harness.Contains(t, c.Call("crow_backend_schema", args{"id": backend}), "query", "sql")
	harness.Contains(t, c.Call("crow_query_backend", query), "Botany", "151")
	query["save_as"] = "Students by department"
	saved := c.Call("crow_query_backend", query)
	source := args{"id": idIn(t, saved)}
	harness.Contains(t, c.Call("crow_get_source", source), "Students by department", "151")
	pg.SQL("UPDATE enrolment SET students = 77 WHERE dept = 'Latin'")
	harness.Contains(t, c.Call("crow_query_backend", args{"source_id": source["id"]}), "77")

	running := c.Descendants()
	harness.Contains(t, fmt.Sprint(running), "server-postgres")
	requireNoPassword(t, home, fmt.Sprint(running), b.Text(), c.Log(), b.Gateway.Log())
	b.Press(withdraw)
	b.Expect(approve)
	awaitEnd(t, running) // with no call to prompt it
	harness.Contains(t, c.Refused("crow_query_backend", query), "approv")
	awaitEnd(t, b.Gateway.Descendants())

	b.Press("Sources")
	b.Press("Students by department")
	b.Click("Full text")
	b.Expect("Botany")
}

func TestDatabaseBackends(t *testing.T) {
	t.Parallel()
	for _, engine := range []struct {
		name             string
		start            func(testing.TB) *harness.Database
		blobType, blob   string
		writes           []string
		sleep, sleepLeft string
	}{
		{
			"postgres", harness.PostgreSQL, "bytea", `'\x00ff'`,
			[]string{"WITH gone AS (DELETE FROM fees RETURNING id) SELECT * FROM gone", "SELECT 1; COMMIT; DELETE FROM fees", "SELECT * INTO copy FROM fees"},
			"SELECT pg_sleep(600)", "SELECT count(*) FROM pg_stat_activity WHERE query LIKE 'SELECT pg_sleep%'",
		},
		{
			"mysql", harness.MariaDB, "blob", "x'00ff'",
			[]string{"WITH x AS (SELECT 1) DELETE FROM fees", "WITH x AS (SELECT 1) SELECT wipe() FROM x", "SELECT 1; DELETE FROM fees"},
			"SELECT SLEEP(600)", "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT SLEEP%'",
		},
	} {
		t.Run(engine.name, func(t *testing.T) {
			t.Parallel()
			db := engine.start(t)
			db.SQL("CREATE TABLE fees (id bigint PRIMARY KEY, code varchar(9), amount decimal(30,10), rate double precision, due date, note text, raw " +
				engine.blobType + "); INSERT INTO fees VALUES (9007199254740993, '007é🐦', 12345678901234567890.0123456789, 0.1, '2027-02-28', NULL, " + engine.blob + ")")
			if engine.name == "mysql" {
				db.SQL("DELIMITER //\nCREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM fees; RETURN 1; END")
			}
			home := homeWithDotEnv(t, "SCHOOL_URL="+db.URL)
			c := home.Stdio("router")
			backend := idIn(t, c.Call("crow_register_backend", args{"name": "Fees", "backend_type": engine.name, "connection_ref": `{"envVar":"SCHOOL_URL"}`}))
			ask := func(sql string) args { return args{"backend_id": backend, "sql": sql} }
			harness.Contains(t, c.Refused("crow_query_backend", ask("SELECT 1")), "approv")
			b := browser.Open(t, home)
			openBackends(b, "Fees")
			b.Expect("SCHOOL_URL")
			b.Press(approve)
			slow := home.Stdio("projects").Begin("crow_query_backend", ask(engine.sleep))

			harness.Contains(t, c.Call("crow_backend_schema", args{"id": backend}), "fees", "amount", "(30,10)")
			harness.Contains(t, c.Call("crow_query_backend", ask("SELECT * FROM fees;")),
				"9007199254740993 | 007é🐦 | 12345678901234567890.0123456789 | 0.1 | 2027-02-28 | NULL | x'00ff'")
			for _, sql := range append(engine.writes, "DELETE FROM fees", "DROP TABLE fees") {
				t.Log(c.Refused("crow_query_backend", ask(sql)))
			}
			c.Refused("crow_tools", args{"action": "data_write", "params": ask("DELETE FROM fees")})
			if left := db.SQL("SELECT count(*) FROM fees"); left != "1" {
				t.Errorf("the table has %s rows, want 1", left)
			}
			b.Go(fmt.Sprint("/dashboard/data/db/", backend))
			b.Press("Preview")
			b.Expect("12345678901234567890.0123456789")

			_, err := slow()
			harness.Contains(t, fmt.Sprint(err), "time limit")
			harness.Await(t, "the server to drop the slow query", func() bool { return db.SQL(engine.sleepLeft) == "0" })
			if engine.name == "postgres" {
				db.SQL("ALTER ROLE " + harness.DatabaseUser + " SUPERUSER")
				harness.Contains(t, c.Refused("crow_query_backend", ask("SELECT 1")), "superuser", "CREATE ROLE")
			} else {
				harness.Contains(t, c.Refused("crow_query_backend", ask("SELECT load_file('none')")), "LOAD_FILE is not allowed")
			}
			requireNoPassword(t, home, c.Call("crow_list_backends", nil), c.Log(), b.Gateway.Log())
			openBackends(b, "Fees")
			b.Press(withdraw)
			harness.Contains(t, c.Refused("crow_query_backend", ask("SELECT 1")), "approv")
		})
	}
}
