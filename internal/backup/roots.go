package backup

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow/internal/database"
)

const (
	settingsName = "home/.env"
	identityName = "data/identity.json"
	storedName   = "data/files"
)

// ownRoots are the files and folders that are Crow's wherever its data is.
var ownRoots = [...]string{
	storedName, "data/datasets", "data/projects", "data/consulting", "data/media", "data/addons", identityName,
	"home/skills", "home/bundles.removed", "home/clients.json", settingsName,
}

// isOwn reports whether the file of a name is known to be Crow's.
func isOwn(name string) bool {
	return slices.ContainsFunc(ownRoots[:], func(root string) bool { return strings.HasPrefix(name+"/", root+"/") })
}

// isSpared reports whether an entry of the data folder is no part of a backup:
// it belongs to one machine, is unfinished, or can be made again.
func isSpared(entry string) bool {
	entry = strings.ToLower(entry) // as some disks do
	return strings.HasPrefix(entry, ".") || strings.HasPrefix(entry, "machine.key") || entry == "leases" || entry == "exports" || entry == "lost+found"
}

// belongs reports whether name is one that a backup's file can have.
func belongs(name string) bool {
	rest, inData := strings.CutPrefix(name, "data/")
	entry, _, _ := strings.Cut(rest, "/")
	return path.Clean(name) == name && filepath.IsLocal(filepath.FromSlash(rest)) && (isOwn(name) || inData && !isSpared(entry))
}

// place returns where the file of a name is on this machine.
func (k *Keeper) place(name string) string {
	if rest, ok := strings.CutPrefix(name, "data/"); ok {
		return filepath.Join(k.Config.DataDir, rest)
	}
	return filepath.Join(k.Config.Home, strings.TrimPrefix(name, "home/"))
}

// roots returns the files and folders that a backup holds beside the database:
// Crow's own, and the rest of the data folder, where a custom server keeps its
// files. If that folder is not set aside for Crow, the rest is left out.
func (k *Keeper) roots() (roots, leftOut []string, err error) {
	entries, err := os.ReadDir(k.Config.DataDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	roots = slices.Clone(ownRoots[:])
	shared := k.sharesFolder()
	for _, entry := range entries {
		name := "data/" + entry.Name()
		switch {
		case isOwn(name), isSpared(entry.Name()), k.isDatabase(entry.Name()):
		case shared, entry.Type() == fs.ModeSymlink:
			leftOut = append(leftOut, k.place(name))
		default:
			roots = append(roots, name)
		}
	}
	return roots, leftOut, nil
}

// sharesFolder reports whether the data folder holds Crow's home or the
// user's, or is only where the database happens to be.
func (k *Keeper) sharesFolder() bool {
	dir := realPath(k.Config.DataDir)
	user, _ := os.UserHomeDir() // without one, there is nothing to hold
	for _, home := range []string{k.Config.Home, user} {
		if way, err := filepath.Rel(dir, realPath(home)); err == nil && filepath.IsLocal(way) {
			return true
		}
	}
	return k.Config.Getenv("CROW_DATA_DIR") == "" && dir != realPath(filepath.Join(k.Config.Home, "data"))
}

// isDatabase reports whether an entry of the data folder is this Crow's
// database, something that goes with it, or the database of another Crow.
func (k *Keeper) isDatabase(entry string) bool {
	if rest, ok := strings.CutPrefix(entry, filepath.Base(k.DB.Path())); ok && (rest == "" || rest[0] == '-' || rest[0] == '.') {
		return true
	}
	path := k.place("data/" + entry)
	if isJournal(path) { // of which no copy is taken, and which must not be opened
		return true
	}
	info, err := os.Stat(path)
	own, _ := os.Stat(k.DB.Path())
	return err == nil && info.Mode().IsRegular() && (os.SameFile(own, info) || database.IsCrows(path))
}
