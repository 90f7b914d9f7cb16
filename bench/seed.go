package main

import (
	"database/sql"
	"database/sql/driver"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"modernc.org/sqlite"
)

//go:embed seed.txt
var seedCalls string

//go:embed seed.sql
var seedSQL string

func init() {
	sqlite.MustRegisterDeterministicScalarFunction("prose", 2, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
		return prose(int(args[0].(int64)), int(args[1].(int64))), nil
	})
}

// seeded returns a fresh copy of the store with n items of each kind, which is made on first use.
// The store is made where its copies go, since it holds the paths of its datasets.
func seeded(o options, n int) (home, error) {
	h := home{o.binary, filepath.Join(o.dir, fmt.Sprint("home-", n)), o.model}
	kept := filepath.Join(o.dir, fmt.Sprint("seed-", n))
	if err := os.RemoveAll(h.dir); err != nil {
		return h, err
	}
	if _, err := os.Stat(kept); err != nil {
		log.Printf("seeding %d items of each kind", n)
		if err := seed(h, n); err != nil {
			return h, fmt.Errorf("seed: %w", err)
		}
		if err := os.Rename(h.dir, kept); err != nil {
			return h, err
		}
	}
	if err := os.CopyFS(h.dir, os.DirFS(kept)); err != nil {
		return h, err
	}
	_, err := output(h.command("reindex")) // the model may be another
	return h, err
}

func seed(h home, n int) error {
	for _, c := range parseCases(seedCalls) {
		if _, _, err := h.act(c.action, strings.ReplaceAll(c.params, "{items}", fmt.Sprint(n))); err != nil {
			return err
		}
	}
	if err := fill(h, n); err != nil {
		return err
	}
	// The newest file is the one that a page offers to download, so it has to have bytes.
	if _, _, err := h.act("upload_file", `{"file_name":"last.txt","mime_type":"text/plain","data_base64":"b3JjaGFyZA=="}`); err != nil {
		return err
	}
	log.Print("indexing")
	_, err := output(h.command("reindex"))
	return err
}

// fill runs seed.sql.
func fill(h home, n int) (err error) {
	db, err := sql.Open("sqlite", h.database()+"?_pragma=synchronous(off)&_pragma=cache_size(-200000)")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	db.SetMaxOpenConns(1) // temporary tables belong to a connection
	script := strings.NewReplacer("{items}", fmt.Sprint(n), "{few}", fmt.Sprint(max(n/100, smallStore))).Replace(seedSQL)
	clone := regexp.MustCompile(`(?s)CLONE (\w+) (\d+) FOR (.+?) SET\s(.*)`)
	for statement := range strings.SplitSeq(script, ";\n") {
		if m := clone.FindStringSubmatch(statement); m != nil {
			if statement, err = cloning(db, m[1], m[2], m[3], m[4]); err != nil {
				return err
			}
		}
		if _, err := db.Exec(statement); err != nil {
			return fmt.Errorf("%.80s: %w", statement, err)
		}
	}
	return nil
}

// cloning returns SQL that copies a row once for each of the numbers. Settings
// has a line "column = expression" for each column that differs.
func cloning(db *sql.DB, table, id, numbers, settings string) (string, error) {
	values := map[string]string{"uuid": "n.uuid", "created_at": "n.at", "updated_at": "n.at"}
	for line := range strings.Lines(settings) {
		column, expression, _ := strings.Cut(strings.TrimSpace(line), " = ")
		values[column] = expression
	}
	var names string
	if err := db.QueryRow("SELECT group_concat(name) FROM pragma_table_info(?) WHERE name != 'id'", table).Scan(&names); err != nil {
		return "", fmt.Errorf("columns of %s: %w", table, err)
	}
	columns := strings.Split(names, ",")
	for i, name := range columns {
		if columns[i] = values[name]; columns[i] == "" {
			columns[i] = "model." + name
		}
	}
	return fmt.Sprintf("INSERT INTO %[1]s (%s) SELECT %s FROM (SELECT * FROM %s) n CROSS JOIN %[1]s model WHERE model.id = %[5]s",
		table, names, strings.Join(columns, ", "), numbers, id), nil
}
