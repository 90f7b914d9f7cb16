//go:build unix

package addon_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/launch"
	"github.com/crow-mcp/crow/internal/outside/outsidetest"
)

func TestAServiceKeepsItsData(t *testing.T) {
	bin := t.TempDir()
	log := filepath.Join(bin, "log")
	write(t, filepath.Join(bin, "docker"), "#!/bin/sh\necho \"$*\" >>'"+log+"'\nif [ \"$4\" = --file ] && grep -q absent \"$5\"; then echo no such image; exit 1; fi\n")
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	c := crowtest.New(t)
	version := func(service string) string {
		dir := bundle(t, nil, "", object{"docker": object{"composefile": "c.yml"}, "env_vars": []object{{"name": "WORD", "default": `a"$b`}}})
		write(t, filepath.Join(dir, "c.yml"), "services: {web: {"+service+"}}")
		return dir
	}
	c.Want(fmt.Sprint(install(c, version(`volumes: ["/etc:/e"]`), nil)), "services.web", "refused")
	c.Want(fmt.Sprint(install(c, version(`volumes: ["${COMPOSE_PROJECT_NAME:+/etc}:/e"]`), nil)), "mounts /etc", "refused")
	review := c.Page(page).Submit("Review the add-on", crowtest.Args{"source": version("image: one")})
	c.Want(review.Text, "Variables that its containers can read")
	c.WantNo(read(log), "compose")

	installed := filepath.Join(launch.BundlesDir(apptest.Of(c).Config.Home), "tides")
	if err := install(c, version(`image: one, volumes: ["./data:/d"]`), nil); err != nil {
		t.Fatal(err)
	}
	c.Want(read(log)+read(filepath.Join(installed, ".env")), "compose --project-name crow-tides --file", "up --detach", `WORD="a\"\$b"`)
	write(t, filepath.Join(installed, "data", "db"), "high water")
	c.Want(fmt.Sprint(install(c, version(`image: absent`), nil)), "nothing has changed", "no such image")
	c.Want(read(filepath.Join(installed, "c.yml"))+read(filepath.Join(installed, ".env")), "image: one", "WORD")

	write(t, log, "")
	if _, err := apptest.Of(c).Addons.Remove(c.Context(), "tides", false); err != nil {
		t.Fatal(err)
	}
	c.Want(read(log), "crow-tides down\n")
	c.Want(fmt.Sprint(install(c, version(`image: two, volumes: ["./data:/d"]`), nil), read(filepath.Join(installed, "data", "db"))), "high water")
	for _, deleteData := range []bool{false, true} {
		if _, err := apptest.Of(c).Addons.Remove(c.Context(), "tides", deleteData); err != nil {
			t.Fatal(err)
		}
	}
	c.Want(read(log), "down --volumes")
	c.WantNo(read(apptest.Of(c).Config.EnvFile()), "WORD")
}

func TestRemovingWaitsForTheServerInEveryProcess(t *testing.T) {
	c := crowtest.New(t)
	if err := install(c, bundle(t, outsidetest.New(t), "one", nil), nil); err != nil {
		t.Fatal(err)
	}
	var pid int
	if _, err := fmt.Sscan(call(c.Another(), "pid"), &pid); err != nil {
		t.Fatal(err)
	}
	if _, err := apptest.Of(c).Addons.Remove(c.Context(), "tides", false); err != nil || syscall.Kill(pid, 0) == nil {
		t.Errorf("its server could still write: %v", err)
	}
}
