package e2e

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/e2e/harness"
)

func TestStorageOnS3(t *testing.T) {
	t.Parallel()
	s3 := harness.SeaweedFS(t)

	t.Run("the suites that pass on disk", func(t *testing.T) {
		cmd := exec.Command("go", "test", "-C", "..", "-count=1", "-vet=off", "-timeout=300s", "-v", "./servers/storage", "./servers/storage/blob")
		cmd.Env = append(os.Environ(), s3.Settings("CROW_TEST_")...)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		harness.Contains(t, string(out), "--- PASS: TestSizes/s3")
	})

	t.Run("a file moves there and back", func(t *testing.T) {
		home := harness.NewHome(t)
		onDisk, first, second := home.Env, make([]byte, 9<<20), []byte("Sent straight to the bucket")
		rand.Read(first)
		gateway := home.Serve()
		files := map[string][]byte{uploadByLink(t, home, "first.bin", first): first}
		check := func(from string, wantOnDisk int) {
			t.Helper()
			for key, want := range files {
				link := harness.Match(t, home.Run("call", "get_file_url", "s3_key="+key), `http://\S+`)
				if status, got := transfer(t, http.MethodGet, link, nil); status != http.StatusOK || !bytes.Equal(got, want) || !strings.HasPrefix(link, from+"/") {
					t.Errorf("%s gave status %d and %d bytes, want the %d of %s from %s", link, status, len(got), len(want), key, from)
				}
			}
			if local, _ := filepath.Glob(filepath.Join(filepath.Dir(home.DBPath()), "files", "[^.]*")); len(local) != wantOnDisk {
				t.Errorf("the disk holds %q, want %d files", local, wantOnDisk)
			}
		}
		check(gateway.URL, 1)
		harness.Contains(t, home.Fail("storage", "move", "s3"), "S3_ENDPOINT")
		gateway.Stop()

		home.Env = append(append(home.Env, s3.Settings("")...), "S3_SECRET_KEY=mistyped")
		harness.Contains(t, home.Fail("storage", "move", "s3"), "refused", "S3_SECRET_KEY")
		home.Env = append(home.Env, s3.Settings("")...)
		gateway = home.Serve()
		harness.Contains(t, home.Run("storage", "move", "s3"), "Moved 1 file")
		files[uploadByLink(t, home, "second.txt", second)] = second
		check(gateway.URL, 0)
		gateway.Stop()
		check(s3.URL, 0)

		harness.Contains(t, home.Run("storage", "move", "disk"), "Moved 2 files")
		s3.Kill()
		harness.Contains(t, home.Fail("storage", "move", "s3"), "unreachable")
		home.Env = onDisk
		check(home.Serve().URL, 2)
	})
}

// uploadByLink stores a file through the running gateway, and returns its key.
func uploadByLink(t *testing.T, home *harness.Home, name string, content []byte) string {
	t.Helper()
	offer := home.Run("call", "upload_file", "file_name="+name)
	if status, answer := transfer(t, http.MethodPut, harness.Match(t, offer, `Upload URL: (\S+)`), content); status >= http.StatusMultipleChoices {
		t.Fatalf("the upload gave status %d: %s", status, answer)
	}
	return harness.Match(t, offer, `Key: (\S+)`)
}

// transfer uses a signed link, without a token.
func transfer(t *testing.T, method, link string, body []byte) (status int, answer []byte) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, link, bytes.NewReader(body))
	harness.Must(t, err)
	res, err := http.DefaultClient.Do(req)
	harness.Must(t, err)
	defer res.Body.Close()
	answer, err = io.ReadAll(res.Body)
	harness.Must(t, err)
	return res.StatusCode, answer
}
