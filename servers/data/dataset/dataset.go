// Package dataset reads users' databases without being able to change them:
// SQLite files in the data folder, and PostgreSQL and MySQL servers.
//
//	source := dataset.File(dataDir, ownDatabases, path)
//	result, err := dataset.Query(ctx, source, "SELECT * FROM birds", dataset.Limits{Rows: 100})
//	fmt.Print(result.Text(0))
//
// SQLite runs in a second process, started from the running binary, so it can
// be stopped at a limit. Linking this package is all that a binary needs for
// that. A server gets a connection for each query, with a read-only transaction
// and a time limit of its own.
//
// Errors that a user can act on are [crow.Error] values.
package dataset

import (
	"cmp"
	"strings"
	"time"
)

// An Engine is a kind of database. Its value is the backend type.
type Engine string

// The engines. MySQL includes MariaDB.
const (
	SQLite     Engine = "sqlite"
	PostgreSQL Engine = "postgres"
	MySQL      Engine = "mysql"
)

// Quote returns name as an identifier in the engine's SQL, whatever it holds.
func (e Engine) Quote(name string) string {
	mark := `"`
	if e == MySQL {
		mark = "`"
	}
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// A Source says where a database is. Make one with [File] or [Server].
type Source struct {
	Engine Engine

	dataDir string
	own     []string
	path    string
	url     string
}

// File returns the source for a SQLite file. Every use of it passes the three
// arguments through [CheckPath] again.
func File(dataDir string, own []string, path string) Source {
	return Source{Engine: SQLite, dataDir: dataDir, own: own, path: path}
}

// Server returns the source for a postgres:// or mysql:// URL. No error shows
// the URL's password.
func Server(engine Engine, url string) Source {
	return Source{Engine: engine, url: url}
}

// String names the source without its URL, so it is safe to log.
func (s Source) String() string { return strings.TrimSpace(string(s.Engine) + " " + s.path) }

// The limits that hold where [Limits] gives none.
const (
	DefaultRows  = 5000
	DefaultBytes = 8 << 20
	DefaultTime  = 10 * time.Second
)

// Limits bound one query. A zero field means its default.
type Limits struct {
	// Rows and Bytes cut a result short. Bytes counts each value's length and 8.
	Rows  int
	Bytes int
	// Time ends the query with an error.
	Time time.Duration
}

func (l Limits) orDefaults() Limits {
	return Limits{cmp.Or(max(l.Rows, 0), DefaultRows), cmp.Or(max(l.Bytes, 0), DefaultBytes), cmp.Or(max(l.Time, 0), DefaultTime)}
}
