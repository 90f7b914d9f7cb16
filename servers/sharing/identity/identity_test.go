package identity_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/identity"
)

func home(t *testing.T, text ...string) (env *crow.Env, path string) {
	env = &crow.Env{DataDir: t.TempDir(), Now: time.Now}
	path = filepath.Join(env.DataDir, identity.File)
	for _, text := range text {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return env, path
}

func wantPrivate(t *testing.T, path string) {
	t.Helper()
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestAllWhoLoadAtOnceGetOneIdentity(t *testing.T) {
	env, path := home(t)
	keys, err := identity.Existing(env)
	if files, _ := os.ReadDir(env.DataDir); keys != nil || err != nil || len(files) > 0 {
		t.Fatalf("looking gave %v, %v and left %v", keys, err, files)
	}
	ids := make([]string, 16)
	var all sync.WaitGroup
	for i := range ids {
		all.Go(func() {
			if keys, err := identity.Load(env); err == nil {
				ids[i] = keys.CrowID
			}
		})
	}
	all.Wait()
	text, _ := os.ReadFile(path)
	for _, id := range ids {
		if !strings.Contains(string(text), `"crowId": "`+id+`"`) {
			t.Errorf("%q is not the stored identity", id)
		}
	}
	wantPrivate(t, path)
}

var seed = `"seed": "` + strings.Repeat("01", 32) + `"`

func TestACopiedFileKeepsItsID(t *testing.T) {
	env, path := home(t, "\uFEFF{\r\n"+`"version": "1", "crowId": "crow:2lcmgdaql4", "createdAt": "2026-01-02T03:04:05.678Z", `+seed+"}\r\n")
	if keys, err := identity.Load(env); err != nil || keys.CrowID != "crow:2lcmgdaql4" {
		t.Errorf("got %v, %v", keys, err)
	}
	wantPrivate(t, path)
}

func TestAnUnusableFileIsNeverReplaced(t *testing.T) {
	for text, cause := range map[string]string{
		"": "not a JSON object", "{" + seed: "not a JSON object", `{"seed": "0101"}`: "no seed", `{"encrypted": {"iv": "00"}}`: "passphrase",
		"{\n" + seed + ",\n}": "line 3", `{"crowId": "crow:29ie0col84", ` + seed + "}": "does not give its Crow ID",
	} {
		env, path := home(t, text)
		_, err := identity.Load(env)
		if crow.KindOf(err) != crow.Unavailable || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "0101") {
			t.Errorf("%q gave %v", text, err)
		}
		if after, _ := os.ReadFile(path); string(after) != text {
			t.Errorf("%q became %q", text, after)
		}
	}
}
