package search_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/apptest"
	"github.com/crow-mcp/crow/internal/words"
)

// thesaurus is an embedding service that knows a few synonyms. It refuses a
// text that says "unspeakable", and every text for the model "unknown".
type thesaurus struct {
	*httptest.Server
	down   atomic.Bool
	asked  atomic.Int32
	mu     sync.Mutex
	places map[string]int
}

func newThesaurus(t *testing.T) *thesaurus {
	s := &thesaurus{places: map[string]int{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model string
			Input []string
		}
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || s.down.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		s.asked.Add(1)
		var data []map[string]any
		for i, text := range request.Input {
			if strings.Contains(text, "unspeakable") || request.Model == "unknown" {
				w.WriteHeader(http.StatusBadRequest)
				return
			}
			data = append(data, map[string]any{"index": i, "embedding": s.vectorOf(request.Model, text)})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	}))
	t.Cleanup(s.Close)
	return s
}

// vectorOf gives each word a dimension of its own.
func (s *thesaurus) vectorOf(model, text string) []float32 {
	s.mu.Lock()
	defer s.mu.Unlock()
	vector := make([]float32, 1024)
	vector[0] = 0.01
	for _, token := range words.Tokens(strings.NewReplacer("spaniel", "dog", "hatchback", "car").Replace(text)) {
		if key := model + token.Term; !token.Stop && !strings.HasPrefix(token.Term, "number") {
			s.places[key] = cmp.Or(s.places[key], len(s.places)+1)
			vector[s.places[key]%len(vector)] = 1
		}
	}
	return vector
}

func (s *thesaurus) deck(t *testing.T, bodies ...string) deck {
	d := deck{crowtest.NewWith(t, map[string]string{"CROW_MODEL": s.URL, "CROW_EMBED_MODEL": "first"}, cardsAs(&cardCollection)), t}
	for _, body := range bodies {
		d.exec("INSERT INTO cards (body) VALUES (?)", body)
	}
	return d
}

func (d deck) waiting(want int) {
	d.t.Helper()
	if meaning, err := d.Env.Search.Meaning(d.Context(), "cards"); err != nil || meaning.Waiting != want || meaning.Model == "" {
		d.t.Errorf("got %+v (%v), want %d waiting", meaning, err, want)
	}
}

func TestMeaning(t *testing.T) {
	d := newThesaurus(t).deck(t, "our spaniel", "an unspeakable thing", strings.Repeat("Nothing much. ", 900)+"A hatchback.")
	d.only("dog", 1)
	d.waiting(3)
	d.fill(400, "filler")
	d.RunJobs()
	d.waiting(0)

	other := deck{d.Another(), t}
	other.only("dog", 1)
	other.only("car", 3)
	other.only("volcano")
	other.only("unspeakable", 2)
	if hits := other.query(crow.Query{Text: "dog", KeywordsOnly: true, Limit: 1}); hits.Total != 0 {
		t.Errorf("keywords alone found %v", hits.IDs)
	}

	d.exec("UPDATE cards SET tags = 'pet' WHERE id = 1")
	d.Settle()
	d.waiting(0)
	d.exec("UPDATE cards SET body = 'our tortoise' WHERE id = 1")
	other.only("dog")
}

func TestAQuestionThatIsRepeatedIsEmbeddedOnce(t *testing.T) {
	service := newThesaurus(t)
	d := service.deck(t, "our spaniel", "a hatchback")
	d.RunJobs()
	d.only("dog", 1)
	before := service.asked.Load()
	d.only("dog", 1)
	d.only("car", 2)
	if asked := service.asked.Load() - before; asked != 1 {
		t.Errorf("the service was asked %d times, want once", asked)
	}
}

func TestALastParagraphIsNotDrownedByTheOneBefore(t *testing.T) {
	var text strings.Builder
	for i := range 230 {
		text.WriteString(string([]byte{'q', 'a' + byte(i/26), 'a' + byte(i%26), ' '}))
	}
	d := newThesaurus(t).deck(t, text.String()+"\r\n\r\nOur spaniel.\r\n")
	d.RunJobs()
	d.only("dog", 1)
}

func TestFiltersApplyBeforeTheNearestAreChosen(t *testing.T) {
	d := newThesaurus(t).deck(t, "the farm spaniel")
	d.exec("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400) INSERT INTO cards (body, seen) SELECT 'spaniel', i FROM n")
	d.RunJobs()
	if hits := d.query(crow.Query{Text: "dog", Limit: 5, Filter: crow.Filter{}.And("seen IS NULL")}); !slices.Equal(hits.IDs, []crow.ID{1}) {
		t.Errorf("found %v", hits.IDs)
	}
}

func TestAChangeOfModelEmbedsAgain(t *testing.T) {
	d := newThesaurus(t).deck(t, "our spaniel")
	d.RunJobs()
	d.Setenv("CROW_EMBED_MODEL", "second")
	d = deck{d.Another(), t}
	d.waiting(1)
	d.RunJobs()
	d.waiting(0)
	d.only("dog", 1)
}

func TestSearchesAloneWorkOffAQueue(t *testing.T) {
	d := newThesaurus(t).deck(t, "our spaniel")
	d.fill(30, "filler")
	d.exec("INSERT INTO cards (body) VALUES ('a hatchback')")
	command := deck{d.Another(), t}
	command.only("car", 32)
	apptest.Of(command).Search.Close()
	deck{d.Another(), t}.only("dog", 1)
}

func TestLongTextsAreStoredAsTheyAreEmbedded(t *testing.T) {
	d := newThesaurus(t).deck(t)
	all, partway := runtime.GOMAXPROCS(0)+1, false
	d.fill(all, strings.Repeat("Nothing much. ", 2000))
	err := apptest.Of(d).Search.Reindex(t.Context(), func(int) {
		meaning, _ := d.Env.Search.Meaning(t.Context(), "cards")
		partway = partway || meaning.Waiting > 0 && meaning.Waiting < all
	})
	if err != nil || !partway {
		t.Errorf("nothing was stored before the end (%v)", err)
	}
	d.waiting(0)
}

func TestAServiceThatRefusesEverythingLeavesTheQueue(t *testing.T) {
	d := newThesaurus(t).deck(t, "our spaniel")
	d.Setenv("CROW_EMBED_MODEL", "unknown")
	d = deck{d.Another(), t}
	if err := apptest.Of(d).Search.Reindex(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "CROW_EMBED_MODEL") {
		t.Errorf("got %v", err)
	}
	if left, err := crow.One[int](t.Context(), d.Env.DB, "SELECT count(*) FROM crow_search_waiting WHERE name = 'cards'"); err != nil || left != 1 {
		t.Errorf("%d items wait (%v)", left, err)
	}
}

func TestKeywordsWorkWhileTheServiceIsDown(t *testing.T) {
	service := newThesaurus(t)
	service.down.Store(true)
	service.deck(t, "our spaniel").only("spaniel", 1)
}

func TestForgetLeavesNoTrace(t *testing.T) {
	d := newThesaurus(t).deck(t, "the code word is zanzibar")
	d.fill(50, "filler")
	d.RunJobs()
	d.exec("DELETE FROM cards WHERE id = 1")
	if err := d.Env.Search.Forget(t.Context(), "cards"); err != nil {
		t.Fatal(err)
	}
	for _, suffix := range []string{"", "-wal"} {
		if file, err := os.ReadFile(apptest.Of(d).DB.Path() + suffix); err != nil || bytes.Contains(file, []byte("anzibar")) {
			t.Errorf("the word is still in crow.db%s (%v)", suffix, err)
		}
	}
	if left, err := crow.One[int](t.Context(), d.Env.DB, "SELECT count(*) FROM crow_search_vectors WHERE item = 1"); err != nil || left != 0 {
		t.Errorf("%d vectors are left (%v)", left, err)
	}
}
