package nest_test

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
)

func TestAStreamedFormMeetsTheGuardBeforeItsFilesAreRead(t *testing.T) {
	var got []string
	c := crowtest.New(t, func(*crow.Env) crow.Server {
		return crow.Server{Name: "box", Summary: "Take files.", Panels: []crow.Panel{{ID: "box", Title: "Box", Views: []crow.View{{
			Pattern: "POST /", MaxBody: -1, Serve: func(v crow.Visit) error {
				for {
					name, _, err := v.Upload("file")
					if errors.Is(err, http.ErrMissingFile) {
						return v.Redirect("", crow.Result{})
					} else if err != nil {
						return err
					}
					got = append(got, name)
				}
			},
		}}}}}
	})
	var form bytes.Buffer
	parts := multipart.NewWriter(&form)
	_ = parts.WriteField("csrf", "token")
	for _, name := range []string{"one", "two"} {
		file, _ := parts.CreateFormFile("file", name)
		_, _ = io.WriteString(file, strings.Repeat("x", 3<<20))
	}
	_ = parts.Close()

	for cut, want := range map[int]int{0: http.StatusNoContent, 1 << 20: http.StatusUnprocessableEntity} {
		got = nil
		body, w := bytes.NewReader(form.Bytes()[:form.Len()-cut]), httptest.NewRecorder()
		r := httptest.NewRequest(http.MethodPost, "/dashboard/box", body)
		r.Header = http.Header{"Content-Type": {parts.FormDataContentType()}, "X-Crow-Upload": {"1"}}
		apptest.Of(c).Nest.Handler(func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if token, read := r.PostFormValue("csrf"), body.Size()-int64(body.Len()); token != "token" || read > 64<<10 {
					t.Errorf("the guard has the token %q after %d bytes", token, read)
				}
				next.ServeHTTP(w, r)
			})
		}).ServeHTTP(w, r)
		if w.Code != want || strings.Join(got, " ") != "one two" {
			t.Errorf("%d bytes short: status %d, files %v: %s", cut, w.Code, got, w.Body)
		}
	}
}
