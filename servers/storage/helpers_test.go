package storage_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"io/fs"
	"maps"
	"mime/multipart"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/auth"
	"github.com/crow-mcp/crow/internal/gateway"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
	"github.com/crow-mcp/crow/servers/storage/blob"
	"github.com/crow-mcp/crow/servers/storage/blob/blobtest"
)

type args = crowtest.Args

const (
	megabyte = 1 << 20
	pngStart = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
)

// A shelf is a Crow whose files go to the disk, or to S3 if blobtest names a server.
type shelf struct {
	*crowtest.Crow
	t     *testing.T
	files storage.Files
	onS3  bool
	// base and token are set by serve.
	base, token string
}

func newShelf(t *testing.T, settings ...string) *shelf {
	t.Helper()
	t.Parallel()
	s3 := blobtest.S3Settings()
	all := map[string]string{"PORT": "0"}
	maps.Copy(all, s3)
	for i := 0; i < len(settings); i += 2 {
		all[settings[i]] = settings[i+1]
	}
	c := crowtest.NewWith(t, all, memory.New, projects.New, storage.New)
	return &shelf{Crow: c, t: t, files: storage.FilesOf(c.Env), onS3: s3 != nil}
}

func (s *shelf) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// serve starts a real gateway.
func (s *shelf) serve() *shelf {
	config, err := gateway.ReadConfig(s.Env.Getenv)
	s.must(err)
	config.Drain = 0
	g, err := gateway.Listen(config, gateway.Options{
		Env: s.Env, Catalog: apptest.Of(s).Catalog, Surfaces: apptest.Of(s).Surfaces, Owner: apptest.Of(s).Owner, Nest: apptest.Of(s).Dashboard(), Health: apptest.Of(s).DB.Health,
	})
	s.must(err)
	s.base, s.token = g.URL(), s.newToken("owner", auth.Limits{})
	s.Env.GatewayURL = func(context.Context) string { return s.base }
	done := make(chan error)
	go func() { done <- g.Serve(s.t.Context()) }()
	s.t.Cleanup(func() { s.must(<-done) })
	return s
}

func (s *shelf) newToken(name string, limits auth.Limits) string {
	token, err := auth.NewTokens(s.Env).Create(s.t.Context(), name, limits)
	s.must(err)
	return token
}

func uploading(name, content string, more ...args) args {
	a := args{"file_name": name, "data_base64": base64.StdEncoding.EncodeToString([]byte(content))}
	for _, m := range more {
		maps.Copy(a, m)
	}
	return a
}

func (s *shelf) upload(name, content string, more ...args) (file storage.File) {
	s.t.Helper()
	var answer struct {
		Key string `json:"s3_key"`
	}
	s.Data("upload_file", uploading(name, content, more...), &answer)
	file, err := s.files.Stat(s.t.Context(), answer.Key)
	s.must(err)
	return file
}

func (s *shelf) content(key string) string {
	s.t.Helper()
	_, r, err := s.files.Open(s.t.Context(), key)
	s.must(err)
	defer r.Close()
	data, err := io.ReadAll(r)
	s.must(err)
	return string(data)
}

// lineAfter returns the last word of the line that starts with label.
func (s *shelf) lineAfter(text, label string) string {
	s.t.Helper()
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); strings.HasPrefix(line, label) {
			return words[len(words)-1]
		}
	}
	s.t.Fatalf("no line starts with %q in:\n%s", label, text)
	return ""
}

// held counts all that the disk holds, hidden files too, and the bucket's objects.
func (s *shelf) held() (disk, bucket int) {
	_ = filepath.WalkDir(filepath.Join(s.Env.DataDir, "files"), func(_ string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			disk++
		}
		return nil
	})
	if s.onS3 {
		store, err := blob.S3(s.Env.Getenv)
		s.must(err)
		for _, err := range store.List(s.t.Context(), "") {
			s.must(err)
			bucket++
		}
	}
	return disk, bucket
}

// wantFiles checks that there are n files, and no other object or claim.
func (s *shelf) wantFiles(n int) {
	s.t.Helper()
	var stats struct{ Files int }
	s.Data("storage_stats", nil, &stats)
	if disk, bucket := s.held(); disk+bucket != n || stats.Files != n || s.claims() != 0 {
		s.t.Errorf("%d files, %d objects and %d claims; want %d files and nothing else", stats.Files, disk+bucket, s.claims(), n)
	}
}

func (s *shelf) claims() int {
	n, err := crow.One[int](s.t.Context(), s.Env.DB, "SELECT count(*) FROM storage_claims")
	s.must(err)
	return n
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (r reply) field(name string) string {
	var fields map[string]any
	_ = json.Unmarshal([]byte(r.body), &fields)
	text, _ := fields[name].(string)
	return text
}

// send makes a request that must end with a status. It follows no redirect.
func (s *shelf) send(status int, method, url string, body io.Reader, header ...string) reply {
	s.t.Helper()
	req, err := http.NewRequestWithContext(s.t.Context(), method, url, body)
	s.must(err)
	req.Close = true
	for i := 0; i < len(header); i += 2 {
		req.Header.Set(header[i], header[i+1])
	}
	res, err := http.DefaultTransport.RoundTrip(req)
	s.must(err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	s.must(err)
	if res.StatusCode != status {
		s.t.Fatalf("%s %s: status %d, want %d: %.300s", method, url, res.StatusCode, status, data)
	}
	return reply{res.StatusCode, res.Header, string(data)}
}

// post sends a form of names and values. A name that starts with "@" is that of a file.
func (s *shelf) post(status int, token string, fields ...string) reply {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for i := 0; i < len(fields); i += 2 {
		if name, isFile := strings.CutPrefix(fields[i], "@"); isFile {
			part, _ := form.CreateFormFile("file", name)
			_, _ = io.WriteString(part, fields[i+1])
		} else {
			s.must(form.WriteField(name, fields[i+1]))
		}
	}
	s.must(form.Close())
	return s.send(status, "POST", s.base+"/storage/upload", &body, "Content-Type", form.FormDataContentType(), "Authorization", "Bearer "+token)
}

// unsized hides a reader's length.
func unsized(text string) io.Reader { return struct{ io.Reader }{strings.NewReader(text)} }
