package crowcmd_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/crow-mcp/crow/crowcmd"
	"github.com/crow-mcp/crow/servers"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"crow": func() { crowcmd.Main(servers.All()...) }})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Setup: func(env *testscript.Env) error {
		env.Setenv("CROW_HOME", filepath.Join(env.WorkDir, "home"))
		env.Setenv("CROW_MODEL", "off")
		env.Setenv("GORACE", "atexit_sleep_ms=0")
		return nil
	}})
}

// The storage server brings a PDF reader and the projects server with it.
func TestACustomBinaryNeedNotCarryStorage(t *testing.T) {
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps").Output()
	if err != nil || strings.Contains(string(imports), "/servers/storage\n") {
		t.Errorf("crowcmd imports servers/storage, or go list failed: %v", err)
	}
}
