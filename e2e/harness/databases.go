package harness

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The account that every [Database] has. It may change all of the database of the same name.
const (
	DatabaseUser     = "school"
	DatabasePassword = "chalk-and-slate"
)

// A Database is a real server on loopback, which is stopped and removed when the test ends.
type Database struct {
	Port int
	// URL holds the password.
	URL string

	t      testing.TB
	dir    string
	client []string // takes SQL as its last argument
}

// PostgreSQL starts that server.
func PostgreSQL(t testing.TB) *Database {
	t.Helper()
	d := newDatabase(t, "postgres")
	d.client = []string{"psql", "--no-psqlrc", "--tuples-only", "--no-align", "--host", d.dir, "--port", fmt.Sprint(d.Port),
		"--username", "postgres", "--dbname", "postgres", "--command"}
	d.run("initdb", "--no-sync", "--no-locale", "--encoding=UTF8", "--auth-local=trust", "--auth-host=scram-sha-256", "--username", "postgres", "data")
	d.serve("postgres", "-D", "data", "-F", "-h", "127.0.0.1", "-p", fmt.Sprint(d.Port), "-k", d.dir)
	d.SQL(fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE pg_read_all_data, pg_write_all_data", DatabaseUser, DatabasePassword))
	d.SQL(fmt.Sprintf("CREATE DATABASE %s OWNER %[1]s", DatabaseUser))
	d.client[len(d.client)-2] = DatabaseUser
	return d
}

// MariaDB starts that server.
func MariaDB(t testing.TB) *Database {
	t.Helper()
	d := newDatabase(t, "mysql")
	socket := "--socket=" + filepath.Join(d.dir, "socket")
	d.client = []string{"mariadb", "--no-defaults", "--batch", "--skip-column-names", "--default-character-set=utf8mb4", socket, "--user=root", "--execute"}
	settings := []string{"--no-defaults", "--datadir=" + filepath.Join(d.dir, "data"), "--innodb-log-file-size=8M", "--skip-name-resolve"}
	d.run("mariadb-install-db", append(settings, "--auth-root-authentication-method=normal", "--skip-test-db")...)
	d.serve("mariadbd", append(settings, socket, "--bind-address=127.0.0.1", fmt.Sprint("--port=", d.Port))...)
	d.SQL(fmt.Sprintf("CREATE DATABASE %s CHARACTER SET utf8mb4; GRANT ALL ON %[1]s.* TO %[1]s@'127.0.0.1' IDENTIFIED BY '%s'", DatabaseUser, DatabasePassword))
	d.client = append(d.client[:len(d.client)-1], "--database="+DatabaseUser, "--execute")
	return d
}

// SQL runs statements with the server's own client, and returns their rows.
func (d *Database) SQL(statements string) string {
	d.t.Helper()
	return d.run(d.client[0], append(d.client[1:], statements)...)
}

// nobody runs the servers for root, since they refuse to run as root.
const nobody = 65534

func newDatabase(t testing.TB, scheme string) *Database {
	t.Helper()
	dir, err := os.MkdirTemp("", "crow-db-") // t.TempDir is closed to other users, and too long for a socket
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	if os.Geteuid() == 0 {
		Must(t, os.Chown(dir, nobody, nobody))
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer free.Close()
	return &Database{
		t: t, dir: dir, Port: free.Addr().(*net.TCPAddr).Port,
		URL: fmt.Sprintf("%s://%s:%s@%s/%[2]s", scheme, DatabaseUser, DatabasePassword, free.Addr()),
	}
}

func (d *Database) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = d.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + d.dir, "PGCLIENTENCODING=UTF8"}
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

func (d *Database) run(program string, args ...string) string {
	d.t.Helper()
	out, err := d.command(program, args...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (d *Database) serve(program string, args ...string) {
	d.t.Helper()
	server := Start(d.t, d.command(program, args...))
	d.t.Cleanup(func() {
		_ = server.cmd.Process.Signal(syscall.SIGQUIT) // both stop without waiting for clients
		server.Wait()
	})
	Await(d.t, program+" to answer", func() bool {
		return server.Exited() || d.command(d.client[0], append(d.client[1:], "SELECT 1")...).Run() == nil
	})
}
