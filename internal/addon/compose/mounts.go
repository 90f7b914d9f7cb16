package compose

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow/internal/addon/manifest"
)

func (c *checker) volume(v any) {
	if long := object(v); long != nil {
		if kind := text(long["type"]); kind == "bind" || kind == "npipe" {
			c.mount(text(long["source"]), isOn(long["read_only"]))
		}
		return
	}
	short := text(v)
	drive := filepath.VolumeName(short)
	parts := strings.Split(short[len(drive):], ":")
	if source := drive + parts[0]; len(parts) > 1 && (drive != "" || strings.IndexAny(source, `./~\`) == 0) {
		options := strings.Split(parts[len(parts)-1], ",")
		c.mount(source, len(parts) > 2 && slices.Contains(options, "ro") && !slices.Contains(options, "rw"))
	}
}

// reads checks a path that docker itself reads for a container.
func (c *checker) reads(source string) {
	if source != "" && !within(c.Bundle, realPath(c.absolute(source))) {
		c.mount(source, true)
	}
}

// mount checks a path of the machine that a container gets.
func (c *checker) mount(source string, readOnly bool) {
	if source == "" { // its variable is unset, so it is checked before the start
		return
	}
	named := c.absolute(source)
	path := realPath(named)
	touches := func(places ...string) bool {
		return slices.ContainsFunc(places, func(place string) bool {
			return within(place, named) || within(realPath(place), path) || within(path, realPath(place))
		})
	}
	what := "mounts " + source + map[bool]string{true: ", read-only", false: ", writable"}[readOnly]
	isSocket := strings.HasSuffix(path, "docker.sock") || strings.HasSuffix(path, "docker_engine")
	switch {
	case within(c.Bundle, path):
		holdsRules := within(path, c.path) || within(path, realPath(filepath.Join(c.Bundle, manifest.File)))
		if info, err := os.Stat(path); !readOnly && (holdsRules || err == nil && !info.IsDir()) {
			c.refuse("it %s, which the next version would replace with all that was written to it; add :ro, and mount a folder such as ./data for what is written", what)
		} else if !readOnly {
			folder, _ := filepath.Rel(c.Bundle, path) // it is within
			c.written = append(c.written, folder)
		}
	case within(c.Data, path), readOnly && (source == "/etc/localtime" || source == "/etc/timezone"):
	case isSocket && !readOnly:
		c.refuse("it %s; a writable Docker socket is refused", what)
	case isSocket && !c.Consent:
		c.refuse(`it %s; the Docker socket needs "consent_required": true in the manifest`, what)
	case isSocket:
		what += "; even so, this socket lets it control Docker"
	case touches(c.Private...), touches("/etc", filepath.Join(c.Home, ".ssh"), filepath.Join(c.Home, ".crow"), filepath.Join(c.Home, ".docker"), "/var/run/docker.sock", "/var/lib/docker"):
		c.refuse("it %s, which is refused: that reaches the system's settings, your keys, Docker itself or Crow's data", what)
	case touches("/proc", "/sys", "/dev", "/boot", "/run"), !readOnly && touches("/usr", "/bin", "/sbin", "/lib"):
		c.privilege(true, "a mount of "+source)
	}
	c.fact("%s", what)
}

func (c *checker) absolute(source string) string {
	if rest, ok := strings.CutPrefix(source, "~"); ok {
		return filepath.Join(c.Home, rest)
	}
	if filepath.IsAbs(source) || strings.HasPrefix(source, "/") {
		return filepath.Clean(source)
	}
	path := filepath.Join(c.dir, source)
	if !within(c.Bundle, path) {
		return filepath.Dir(c.Bundle) // where it leads depends on where Crow keeps the bundle
	}
	return path
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// within reports whether path is folder or lies below it. It ignores case, as some file systems do.
func within(folder, path string) bool {
	rest, err := filepath.Rel(strings.ToLower(folder), strings.ToLower(path))
	return err == nil && filepath.IsLocal(rest)
}
