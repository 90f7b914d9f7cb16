package nest

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/nest/onsite"
)

const (
	unsentCookie = "crow_unsent"
	unsentLife   = 24 * 60 * 60 // seconds
	// A browser may never come back, so only the newest are kept.
	maxUnsent      = 64
	maxUnsentBytes = 2 * defaultBody
)

// An unsentForm was sent after its session had ended.
type unsentForm struct {
	browser, page string
	encoded       string
}

// unsentForms holds forms until their browser is back on their page. The key is
// in a cookie and in no address, so a link cannot put words into the owner's form.
type unsentForms struct {
	mu   sync.Mutex
	kept []unsentForm
}

// Keep holds on to a form of the Nest that its guard cannot admit, because the
// session in which it was filled has ended. It returns the form's page, which
// the next time shows what was typed, or "" if r is no such form. Nothing is
// done on the form's behalf: the owner has to send it again.
func (n *Nest) Keep(w http.ResponseWriter, r *http.Request) (page string) {
	if !wantsPage(r) || r.ContentLength < 0 || r.ContentLength > defaultBody || r.ParseForm() != nil {
		return ""
	}
	page, ok := onsite.Under(Root, r.PostForm.Get(fromField))
	if !ok {
		return ""
	}
	form := unsentForm{browser: rand.Text(), page: strings.Clone(page), encoded: r.PostForm.Encode()}
	u := &n.unsent
	u.mu.Lock()
	defer u.mu.Unlock()
	if i := slices.IndexFunc(u.kept, func(f unsentForm) bool { return f.cameFrom(r) }); i >= 0 { // in another tab
		form.browser = u.kept[i].browser
	}
	u.kept = append(slices.DeleteFunc(u.kept, func(f unsentForm) bool { return f.browser == form.browser && f.page == page }), form)
	for len(u.kept) > maxUnsent || len(u.kept) > 1 && u.size() > maxUnsentBytes {
		u.kept = slices.Delete(u.kept, 0, 1)
	}
	setCookie(w, unsentCookie, form.browser, unsentLife)
	return page
}

func (f unsentForm) cameFrom(r *http.Request) bool {
	cookie, err := r.Cookie(unsentCookie)
	return err == nil && cookie.Value == f.browser
}

func (u *unsentForms) size() (bytes int) {
	for _, f := range u.kept {
		bytes += len(f.page) + len(f.encoded)
	}
	return bytes
}

// take returns, once, the form that was kept for the page that r asks for, or nil.
func (u *unsentForms) take(r *http.Request) *retry {
	if r.Method != http.MethodGet || !wantsPage(r) {
		return nil
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	i := slices.IndexFunc(u.kept, func(f unsentForm) bool { return f.cameFrom(r) && f.page == r.URL.RequestURI() })
	if i < 0 {
		return nil
	}
	typed, _ := url.ParseQuery(u.kept[i].encoded) // Encode wrote it
	u.kept = slices.Delete(u.kept, i, i+1)
	return &retry{typed: typed, err: crow.Errorf(crow.Conflict, "You had been signed out, so nothing was changed. Send it again.")}
}

// wantsPage tells a browser's own request from a script's, such as that for a preview.
func wantsPage(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }
