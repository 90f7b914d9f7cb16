package owner

import (
	"errors"
	"html/template"
	"net/http"
	"strconv"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/nest/onsite"
)

// handle refuses forms from other sites, and shows serve's error as a page.
func (o *Owner) handle(serve func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Referrer-Policy", "same-origin")
		var err error
		if o.origins.Check(r) != nil {
			err = crow.Errorf(crow.Denied, "This form was sent from another site, so nothing was changed.")
		} else {
			err = serve(w, r)
		}
		if err != nil {
			status, message := o.explain(w, err)
			body := template.HTML(`<p role="alert">` + template.HTMLEscapeString(message) + "</p>") //nolint:gosec // escaped here
			o.Frame(w, r, Page{Status: status, Title: "That did not work", Body: body, SignedIn: CSRFToken(r.Context()) != ""})
		}
	})
}

// explain returns the status and the message for an error.
func (o *Owner) explain(w http.ResponseWriter, err error) (status int, message string) {
	if wait, ok := errors.AsType[tooSoonError](err); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(wait)))
		return http.StatusTooManyRequests, wait.Error()
	}
	switch crow.KindOf(err) {
	case crow.Internal:
		o.env.Log.Error("internal error", "in", "sign-in", "error", err)
		return http.StatusInternalServerError, "Something went wrong. Crow's log has the details."
	case crow.Unavailable:
		return http.StatusServiceUnavailable, err.Error()
	case crow.Denied:
		return http.StatusForbidden, err.Error()
	default:
		return http.StatusUnprocessableEntity, err.Error()
	}
}

func redirect(w http.ResponseWriter, r *http.Request, to string) error {
	http.Redirect(w, r, to, http.StatusSeeOther)
	return nil
}

// localPath returns next if it is a page of the Nest, and otherwise the first page.
func localPath(next string) string {
	if page, ok := onsite.Under(homePath, next); ok {
		return page
	}
	return homePath
}
