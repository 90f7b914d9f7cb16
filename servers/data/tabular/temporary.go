package tabular

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	lib "modernc.org/sqlite/lib"

	"github.com/crow-mcp/crow/servers/data/dataset/rawsql"
)

// draftPrefix starts the name of each file that an import has not finished with.
const draftPrefix = ".import-"

// draftGrace covers the moments before a draft is locked and after it is whole.
const draftGrace = time.Minute

// temporary returns a file that is gone once drop is called and, where the
// system allows, if the process dies.
func temporary(dir string) (file *os.File, drop func(), err error) {
	if file, err = os.CreateTemp(dir, draftPrefix+"*"); err != nil {
		return nil, nil, fmt.Errorf("making a temporary file: %w", err)
	}
	os.Remove(file.Name())
	return file, func() { file.Close(); os.Remove(file.Name()) }, nil
}

// sweep removes from dir what killed imports left: the files named .import-*
// that no import has locked and that have not changed for a minute. One that
// cannot be removed stays for the next sweep. [Import] sweeps its folder first.
func sweep(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if !strings.HasPrefix(file.Name(), draftPrefix) || !file.Type().IsRegular() {
			continue
		}
		path, err := filepath.Abs(filepath.Join(dir, file.Name()))
		if info, gone := file.Info(); err == nil && gone == nil && time.Since(info.ModTime()) > draftGrace && !locked(path) {
			os.Remove(path)
		}
	}
}

// locked reports whether a database is being written, by any process.
func locked(path string) bool {
	conn, err := rawsql.Open(path, "mode=ro")
	if err == nil {
		defer conn.Close()
		err = conn.Exec("PRAGMA schema_version")
	}
	e, ok := errors.AsType[*rawsql.Error](err)
	return ok && e.Primary() == lib.SQLITE_BUSY
}
