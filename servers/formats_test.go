package servers_test

import (
	"archive/zip"
	"database/sql"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/servers"
)

var snapshot = flag.String("snapshot", "", "write this build's database and export to testdata/formats/NAME")

// Each folder of testdata/formats has a home and an export as some build wrote them.
// Add one for each release, and never change one that has been released.
func TestEveryFormatOpensWhole(t *testing.T) {
	if *snapshot != "" {
		writeSnapshot(t, filepath.Join("testdata", "formats", *snapshot))
	}
	t.Parallel()
	formats, err := os.ReadDir("testdata/formats")
	must(t, err)
	for _, format := range formats {
		dir := filepath.Join("testdata", "formats", format.Name())
		archive := filepath.Join(dir, "export.zip")
		t.Run(format.Name()+" export", func(t *testing.T) {
			c := crowtest.New(t, servers.All()...)
			bring(t, c, archive, false)
			wantWhole(t, c, "rook")
		})
		t.Run(format.Name()+" database", func(t *testing.T) {
			c := openHome(t, filepath.Join(dir, "home.zip"))
			c.Want(bring(t, c, archive, true).Text, "import nothing") // so it has every item
			wantWhole(t, c, "rook")
		})
	}
}

// homeMark stands for the data folder in a kept database, which holds the paths of datasets.
const homeMark = "DATA"

func openHome(t *testing.T, path string) *crowtest.Crow {
	z, err := zip.OpenReader(path)
	must(t, err)
	defer z.Close()
	home := t.TempDir()
	must(t, os.CopyFS(home, z))
	c := crowtest.NewWith(t, map[string]string{"CROW_HOME": home}, servers.All()...)
	moveDatasets(t, c, homeMark, c.Env.DataDir)
	return c
}

func writeSnapshot(t *testing.T, dir string) {
	c := filled(t, "rook")
	archive, err := os.ReadFile(export(t, c))
	must(t, err)
	put(t, filepath.Join(dir, "export.zip"), string(archive))

	home, files := os.DirFS(apptest.Of(c).Config.Home), fstest.MapFS{}
	for _, folder := range []string{"skills", "data/projects", "data/consulting", "data/files"} {
		must(t, fs.WalkDir(home, folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files[name] = &fstest.MapFile{}
				files[name].Data, err = fs.ReadFile(home, name)
			}
			return err
		}))
	}
	moveDatasets(t, c, c.Env.DataDir, homeMark)
	files["data/crow.db"] = &fstest.MapFile{Data: copyOfDatabase(t, c)}
	out, err := os.Create(filepath.Join(dir, "home.zip"))
	must(t, err)
	z := zip.NewWriter(out)
	must(t, z.AddFS(files))
	must(t, z.Close())
	must(t, out.Close())
}

func moveDatasets(t *testing.T, c *crowtest.Crow, from, to string) {
	_, err := crow.Exec(c.Context(), c.Env.DB, `UPDATE data_backends SET connection = replace(connection, ?1, ?2);
		UPDATE crow_versions SET after = json_replace(after, '$.connection', replace(after ->> 'connection', ?1, ?2)) WHERE kind = 'backend'`, from, to)
	must(t, err)
}

func copyOfDatabase(t *testing.T, c *crowtest.Crow) []byte {
	db, err := sql.Open("sqlite", apptest.Of(c).Config.DBPath)
	must(t, err)
	defer db.Close()
	path := filepath.Join(t.TempDir(), "copy.db")
	_, err = db.ExecContext(t.Context(), "VACUUM INTO ?", path)
	must(t, err)
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}
