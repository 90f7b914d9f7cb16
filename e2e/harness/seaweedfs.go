package harness

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// The account that an [ObjectStore] has.
const (
	S3AccessKey = "attic"
	S3SecretKey = "dust-and-boxes"
)

// An ObjectStore is a real S3 server on loopback, which is stopped and removed when the test ends.
type ObjectStore struct {
	*Process
	// URL is "http://127.0.0.1:PORT".
	URL string
}

// SeaweedFS starts that server, and waits until it can store a file.
func SeaweedFS(t testing.TB) *ObjectStore {
	t.Helper()
	dir := t.TempDir()
	Must(t, os.WriteFile(filepath.Join(dir, "s3.json"), fmt.Appendf(nil,
		`{"identities": [{"name": "owner", "actions": ["Admin"], "credentials": [{"accessKey": %q, "secretKey": %q}]}]}`,
		S3AccessKey, S3SecretKey), 0o600))
	// Each bucket takes a volume.
	Must(t, os.WriteFile(filepath.Join(dir, "master.toml"), []byte("[master.volume_growth]\ncopy_1 = 1\n"), 0o600))
	args := []string{
		"-logtostderr", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false",
		"-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=1000", "-volume.minFreeSpace=10MiB",
		"-filer", "-filer.localSocket=filer.sock",
		"-s3", "-s3.config=s3.json", "-s3.localSocket=s3.sock", "-s3.port.iceberg=0",
	}
	ports := freePorts(t, 8)
	for i, name := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%d", name, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%d", name, ports[2*i+1]))
	}
	cmd := exec.Command("weed", args...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + dir}
	store := &ObjectStore{Process: Start(t, cmd), URL: fmt.Sprint("http://127.0.0.1:", ports[0])}
	answers := func(url string) bool {
		res, err := http.Get(url)
		return err == nil && res.Body.Close() == nil && res.StatusCode == http.StatusOK
	}
	Await(t, "SeaweedFS to answer", func() bool {
		if store.Exited() {
			t.Fatal("SeaweedFS has stopped")
		}
		return answers(store.URL+"/status") && answers(fmt.Sprintf("http://127.0.0.1:%d/dir/assign", ports[2]))
	})
	return store
}

// Settings returns the NAME=value settings that lead to the store, each with the prefix.
func (s *ObjectStore) Settings(prefix string) []string {
	return []string{prefix + "S3_ENDPOINT=" + s.URL, prefix + "S3_ACCESS_KEY=" + S3AccessKey, prefix + "S3_SECRET_KEY=" + S3SecretKey}
}

func freePorts(t testing.TB, n int) (ports []int) {
	t.Helper()
	for range n {
		free, err := net.Listen("tcp", "127.0.0.1:0")
		Must(t, err)
		defer free.Close()
		ports = append(ports, free.Addr().(*net.TCPAddr).Port)
	}
	return ports
}
