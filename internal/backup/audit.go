package backup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
)

// damageName is the file that says what the last audit could not mend, if anything.
const damageName = "damage.txt"

// audit reads the objects that the backups need, each given with its file's
// name. One that is spoilt is written again if its file has not changed, which
// mends the older backups too. It returns the names of the others, and keeps
// them for [Keeper.Status].
func (t *turn) audit(ctx context.Context, needed map[string]string) (lost []string, err error) {
	for object, name := range needed {
		if !t.pool.isSound(ctx, object) && !t.mend(ctx, object, name) {
			lost = append(lost, name)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	slices.Sort(lost)
	lost = slices.Compact(lost)
	var text string
	if len(lost) > 0 {
		text = "the automatic backups' copy of " + some(lost) + " is damaged, and the disk may be failing; " +
			"check the file, and keep a `crow backup FILE` on another disk"
	}
	return lost, os.WriteFile(filepath.Join(t.Folder(), damageName), []byte(text), 0o600)
}

// mend reports whether the file of a name still gives the object.
func (t *turn) mend(ctx context.Context, object, name string) bool {
	f := file{name: name, path: t.place(name)}
	info, err := os.Stat(f.path)
	if f.FileInfo, f.stamp = info, stampOf(name, f.path); err != nil || !strings.HasPrefix(object, f.stamp) {
		return false
	}
	made, err := t.pool.put(ctx, f, t.work)
	if err == nil && made != object { // the file is spoilt too, and must not displace a good copy in the object store
		_ = os.Remove(filepath.Join(t.pool.dir, made))
	}
	return err == nil && made == object
}

// some names the first of several files.
func some(names []string) string {
	return names[0] + crow.FactIf(len(names) > 1, fmt.Sprintf(" and %d more", len(names)-1))
}
