// Package aside moves a data folder of Crow for Node out of the way, intact,
// when it is where this Crow keeps its own.
package aside

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/atomicfile"
)

// A Place is where this Crow keeps its data. Crow for Node has the same defaults.
type Place struct{ Home, DataDir, DBPath string }

// Named reports whether path is the home, the data folder or the database.
func (p Place) Named(path string) bool {
	return slices.Contains([]string{resolve(p.Home), resolve(p.DataDir), resolve(p.DBPath)}, resolve(path))
}

// Move renames the data folder, which holds Node's database, to the first free
// name of data-node, data-node-2 and so on. The rename is its one change, so a
// kill leaves the folder whole under one name or the other. If Node has the
// database open, the error is [crow.Conflict].
func (p Place) Move() error {
	if err := p.Movable(); err != nil {
		return err
	}
	dir := resolve(p.DataDir)
	_, next := asides(dir)
	if err := os.Rename(dir, next); err != nil {
		return crow.Errorf(crow.Unavailable, "cannot set Crow for Node's folder aside: %w. Stop Crow for Node; or %s", err, byHand)
	}
	return nil
}

// Moved returns the database that was last set aside, or "" if none ever was.
// It makes the folder that took its place, to which the data folder may be a link.
func (p Place) Moved() (string, error) {
	dir := resolve(p.DataDir)
	latest, _ := asides(dir)
	if latest == "" {
		return "", nil
	}
	return filepath.Join(latest, filepath.Base(p.DBPath)), os.MkdirAll(dir, 0o700)
}

const byHand = "move its database, with the -wal file, identity.json, instance-id, datasets and projects, to another folder, and import that"

// Movable returns an error unless the data folder is plainly Node's own, and not in use.
func (p Place) Movable() error {
	dir := resolve(p.DataDir)
	toHome, err := filepath.Rel(dir, resolve(p.Home))
	holdsHome := err == nil && filepath.IsLocal(toHome)
	_, unmarked := os.Stat(filepath.Join(dir, "instance-id"))
	if holdsHome || resolve(filepath.Dir(p.DBPath)) != dir || unmarked != nil && dir != resolve(filepath.Join(p.Home, "data")) {
		return crow.Errorf(crow.Conflict, "%s is Crow for Node's, in a folder that may hold other things, so Crow does not set it aside: %s", p.DBPath, byHand)
	}
	if pid, err := holder(p.DBPath); err != nil {
		return crow.Errorf(crow.Unavailable, "cannot tell whether Crow for Node has %s open: %w", p.DBPath, err)
	} else if pid != "" {
		return crow.Errorf(crow.Conflict, "Crow for Node still has %s open (%s). Stop its gateway, and close the clients that start it; then import again. "+
			"Nothing was changed", p.DBPath, pid)
	}
	return nil
}

// asides returns the latest folder that dir was set aside as, if any, and the next free name.
func asides(dir string) (latest, next string) {
	for n := 1; ; n++ {
		next = dir + "-node" + crow.FactIf(n > 1, fmt.Sprint("-", n))
		if _, err := os.Lstat(next); err != nil {
			return latest, next
		}
		latest = next
	}
}

// resolve returns the absolute path that path leads to, whether or not that exists.
func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := atomicfile.Resolve(path); err == nil {
		return resolved
	}
	return path
}
