package nest

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

const (
	flashCookie = "crow_flash"
	flashLife   = 60 // seconds
	flashLength = 1000
	maxFlashes  = 64
)

// A flash is what the next page says of a success.
type flash struct {
	key  string
	Text string
	Act  crow.Act
}

// flashes holds the messages that are not shown yet. The cookie has only a
// random key, so another program on this host cannot put words on a page.
type flashes struct {
	mu      sync.Mutex
	waiting []flash
}

func (f *flashes) put(w http.ResponseWriter, done crow.Result) {
	text, _, _ := strings.Cut(done.Text, "\n")
	text, _, _ = strings.Cut(text, " To take this back: ") // the button says that
	if text == "" {
		return
	}
	key := rand.Text()
	setCookie(w, flashCookie, key, flashLife)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.waiting = append(f.waiting[max(0, len(f.waiting)-maxFlashes):], flash{key, crow.Clip(text, flashLength), done.Act})
}

// take returns the request's message, once. Without one, its Text is empty.
func (f *flashes) take(w http.ResponseWriter, r *http.Request) (found flash) {
	cookie, err := r.Cookie(flashCookie)
	if err != nil {
		return found
	}
	setCookie(w, flashCookie, "", -1)
	f.mu.Lock()
	defer f.mu.Unlock()
	if i := slices.IndexFunc(f.waiting, func(w flash) bool { return w.key == cookie.Value }); i >= 0 {
		found = f.waiting[i]
		f.waiting = slices.Delete(f.waiting, i, i+1)
	}
	return found
}

func awaitsFlash(r *http.Request) bool { return len(r.CookiesNamed(flashCookie)) > 0 }

func setCookie(w http.ResponseWriter, name, key string, life int) {
	http.SetCookie(w, &http.Cookie{Name: name, Value: key, Path: Root, MaxAge: life, HttpOnly: true, SameSite: http.SameSiteLaxMode})
}
