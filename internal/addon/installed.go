package addon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/crow-mcp/crow/internal/addon/manifest"
	"github.com/crow-mcp/crow/internal/launch"
)

// A Bundle is an add-on as it is installed.
type Bundle struct {
	ID  string `json:"id"`
	Dir string `json:"folder"`
	// Manifest is nil if it can no longer be read, and then Problem says why.
	Manifest *manifest.Manifest `json:"manifest,omitempty"`
	Problem  string             `json:"problem,omitempty"`
}

// Installed returns the bundles of a Crow home, by id. It reads each manifest.
func Installed(home string) ([]Bundle, error) {
	entries, err := os.ReadDir(launch.BundlesDir(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []Bundle
	for _, entry := range entries {
		if entry.IsDir() && manifest.ValidID(entry.Name()) {
			all = append(all, readBundle(home, entry.Name()))
		}
	}
	return all, err
}

func readBundle(home, id string) Bundle {
	b := Bundle{ID: id, Dir: filepath.Join(launch.BundlesDir(home), id)}
	var err error
	if b.Manifest, err = manifest.Load(b.Dir); err != nil {
		b.Problem = err.Error()
	}
	return b
}

// Version returns the manifest's version, or "".
func (b Bundle) Version() string {
	if b.Manifest == nil {
		return ""
	}
	return b.Manifest.Version
}
