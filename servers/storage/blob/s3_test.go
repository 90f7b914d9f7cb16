package blob_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/blob"
)

func TestS3Settings(t *testing.T) {
	for settings, want := range map[string]string{
		"S3_ENDPOINT=pi":                                   "crow-files at http://pi:9000;",
		"MINIO_ENDPOINT=pi:8333 S3_BUCKET=attic":           "attic at http://pi:8333;",
		"S3_ENDPOINT=pi MINIO_ENDPOINT=other":              "at http://pi:9000;",
		"S3_ENDPOINT=http://pi/console/":                   "at http://pi:9000;",
		"S3_ENDPOINT=http://pi:80":                         "at http://pi;",
		"S3_ENDPOINT=HTTPS://s3.example.org/":              "at https://s3.example.org;",
		"S3_ENDPOINT=https://[::1]:8443":                   "at https://[::1]:8443;",
		"S3_ENDPOINT=pi:1 MINIO_PORT=2 MINIO_USE_SSL=true": "at https://pi:2;",
		"":                                   "no S3 store is configured",
		"S3_ENDPOINT=pi S3_SECRET_KEY=":      "half configured: set S3_SECRET_KEY",
		"S3_ENDPOINT=s3://attic":             "S3_ENDPOINT must be",
		"S3_ENDPOINT=https://me:hush@pi":     "without keys in it",
		"S3_ENDPOINT=pi MINIO_PORT=70000":    "from 1 to 65535",
		"S3_ENDPOINT=pi S3_BUCKET=attic/box": "S3_BUCKET is",
	} {
		values := map[string]string{"S3_SECRET_KEY": "hush"}
		for setting := range strings.FieldsSeq(settings) {
			name, value, _ := strings.Cut(setting, "=")
			values[name] = value
		}
		store, err := blob.S3(func(name string) string { return values[name] })
		got := fmt.Sprintf("%v; %v", store, err)
		if !strings.Contains(got, want) || strings.Contains(got, "hush") || errors.Is(err, blob.ErrUnconfigured) != (settings == "") {
			t.Errorf("%q gave %q, want %q", settings, got, want)
		}
	}
}

// standIn returns a store whose server has the faults that a real one cannot be made to have.
func standIn(t *testing.T, handler http.HandlerFunc) (blob.Store, *httptest.Server) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return s3(t, map[string]string{"S3_ENDPOINT": server.URL, "S3_SECRET_KEY": "hush"}), server
}

func TestS3NamesTheFault(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{403, "<Error><Code>SignatureDoesNotMatch</Code></Error>", "refused the request (SignatureDoesNotMatch); check S3_ACCESS_KEY"},
		{301, "<Error><Code>PermanentRedirect</Code></Error>", "check S3_REGION"},
		{404, "<html>No such page", "refused the request (404 Not Found)"},
		{200, "<html>Welcome to the console", "does not answer as an S3 server does"},
	} {
		store, server := standIn(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := store.Put(t.Context(), "file", strings.NewReader("x"))
		wantError(t, err, crow.Unavailable, c.want)
		_, err = store.Open(t.Context(), "file")
		wantError(t, err, crow.Unavailable, c.want)
		server.Close()
		wantError(t, store.Delete(t.Context(), "file"), crow.Unavailable, "is unreachable")
	}
}

func TestS3TriesAgainAndSeesALateFailure(t *testing.T) {
	var tries, aborts atomic.Int32
	store, _ := standIn(t, func(w http.ResponseWriter, r *http.Request) {
		n, _ := io.Copy(io.Discard, r.Body)
		switch {
		case r.URL.Query().Has("uploads"):
			fmt.Fprint(w, "<InitiateMultipartUploadResult><UploadId>7</UploadId></InitiateMultipartUploadResult>")
		case r.Method == http.MethodPut && (tries.Add(1) == 1 || n != part):
			w.WriteHeader(http.StatusServiceUnavailable)
		case r.Method == http.MethodPut:
			w.Header().Set("ETag", `"1"`)
		case r.Method == http.MethodPost:
			fmt.Fprint(w, "\n <Error><Code>InternalError</Code></Error>")
		default:
			aborts.Add(1)
		}
	})
	_, err := store.Put(t.Context(), "file", bytes.NewReader(noise(part)))
	wantError(t, err, crow.Unavailable, "InternalError")
	if tries.Load() != 2 || aborts.Load() != 1 {
		t.Errorf("the part was sent %d times and the upload aborted %d times", tries.Load(), aborts.Load())
	}
}

func TestS3ListsEveryPage(t *testing.T) {
	store, _ := standIn(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, map[string]string{
			"":    "<ListBucketResult><Contents><Key>a</Key></Contents><NextContinuationToken>x+y</NextContinuationToken></ListBucketResult>",
			"x+y": "<ListBucketResult><Contents><Key>b</Key></Contents></ListBucketResult>",
		}[r.URL.Query().Get("continuation-token")])
	})
	wantKeys(t, store, "", "a", "b")
}

func TestS3SeesADownloadCutShort(t *testing.T) {
	store, _ := standIn(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("ETag", `"1"`)
		w.Header().Set("Content-Length", "10")
		fmt.Fprint(w, "half")
	})
	_, err := io.ReadAll(open(t, store, "file"))
	wantError(t, err, crow.Unavailable, "unexpected EOF")
}
