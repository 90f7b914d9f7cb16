package skills

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow/internal/addon/manifest"
	"github.com/crow-mcp/crow/internal/launch"
)

const extension = ".md"

// names are those that one origin has given out.
type names map[string]bool

// claim returns title's name, with a number if another file has that, so that neither is hidden.
func (taken names) claim(title string) string {
	wanted := cmp.Or(slug(title), "skill")
	name := wanted
	for n := 2; taken[name]; n++ {
		name = slug(fmt.Sprintf("%.*s-%d", maxName-6, wanted, n))
	}
	taken[name] = true
	return name
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// dir returns the folder of the owner's skills.
func (l *Library) dir() string { return filepath.Join(l.home, "skills") }

// visible lists a folder of the home, without hidden files. One that cannot be listed is empty.
func (l *Library) visible(dir string) (files []string) {
	if l.home == "" {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, entry.Name())
		}
	}
	return files
}

// owned returns the owner's skills, each named after its file.
func (l *Library) owned() (all []Skill) {
	var exact, loose []string // a file that is spelt as its name has the first claim to it
	for _, file := range l.visible(l.dir()) {
		if file == slug(stem(file))+extension {
			exact = append(exact, file)
		} else if strings.EqualFold(path.Ext(file), extension) {
			loose = append(loose, file)
		}
	}
	taken := names{}
	for _, file := range slices.Concat(exact, loose) {
		s := read(os.DirFS(l.dir()), file)
		s.Name, s.Origin, s.file = taken.claim(stem(file)), Owner, file
		all = append(all, s)
	}
	return all
}

func (l *Library) bundled() (all []Skill) {
	dir, taken := launch.BundlesDir(l.home), names{}
	for _, id := range l.visible(dir) {
		all = append(all, ofBundle(filepath.Join(dir, id), taken)...)
	}
	return all
}

// ofBundle returns the skills that a bundle's manifest lists. No path or link
// leads out of its folder. A bundle whose manifest is broken has none.
func ofBundle(dir string, taken names) (all []Skill) {
	m, err := manifest.Load(dir)
	if err != nil || len(m.Skills) == 0 {
		return nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	for _, file := range m.Skills {
		s := read(root.FS(), path.Clean(file))
		s.Origin, s.Server = Bundle, filepath.Base(dir)
		title := stem(path.Base(file))
		if strings.EqualFold(path.Base(file), serverFile) { // which names nothing
			title = cmp.Or(s.Name, s.Server)
		}
		s.Name = taken.claim(title)
		all = append(all, s)
	}
	return all
}
