package projects_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
)

const paperInAPA = "Okafor, M., & Lind, J. (2019). Parrotfish and algae. *Reef Letters*, *12*(3), 45–67. https://doi.org/10.5555/Reef.12"

func TestAddingSources(t *testing.T) {
	c := start(t)
	c.Want(c.Call("add_source", with(paper(), args{"project_id": 1, "doi": "doi:10.5555/reef.12"})), "already here (id: 1)")
	c.Want(c.Call("add_source", paper()), "(id: 2)", "APA: "+paperInAPA, "(Okafor & Lind, 2019)")
	c.Want(c.Fail(crow.Conflict, "update_source", args{"id": 2, "project_id": 1}), "source #1")
	mla := c.Call("add_source", args{"title": "Tides", "source_type": "book", "authors": "Ana Reyes", "citation_format": "mla", "isbn": "9780000000002"})
	c.Want(mla, "MLA: Reyes, Ana. *Tides*.")
	c.WantNo(mla, "APA")
	c.Want(c.Call("get_source", args{"id": 3}), "isbn: 9780000000002", "APA: Reyes, A.", "MLA: ", "Chicago: ", "Web: ")
	c.Want(c.Call("add_source", args{"title": "Kelp", "source_type": "book", "container_title": "Shores", "editors": "Li Wen", "authors": "Bo Berg"}),
		"In L. Wen (Ed.), *Shores*")
	c.Want(c.Fail(crow.Invalid, "add_source", args{"doi": "10.5555/x"}), "title")
	c.Want(c.Fail(crow.Invalid, "add_source", args{"title": "x", "doi": "soon"}), "doi")
	c.Want(c.Fail(crow.Invalid, "add_source", args{"title": "x", "publication_date": "2019-02-30"}), "publication_date")
	c.Want(c.Fail(crow.NotFound, "add_source", args{"title": "x", "project_id": 9}), "project_id")
	c.Fail(crow.NotFound, "verify_source", args{"id": 99, "verified": true})
}

func TestCorrectingASource(t *testing.T) {
	c := start(t)
	c.Want(c.Call("update_source", args{"id": 1, "authors": "Okafor, Mara", "issue": ""}), "Okafor, M. (2019)", "*12*, 45")
	c.WantNo(c.Call("update_source", args{"id": 1, "volume": "12"}), "undo")
	wantIDs(t, c.Call("search_sources", args{"query": "Lind"}))
	c.Call("undo", args{"kind": "source", "id": 1})
	c.Want(c.Call("search_sources", args{"query": "Lind"}), paperInAPA)
	c.Call("verify_source", args{"id": 1, "verified": true, "notes": "Seen in print"})
	c.Want(c.Call("get_source", args{"id": 1}), "verified: true", "Seen in print")
}

func TestListsOfFewAndOfMany(t *testing.T) {
	for _, others := range []int{0, 1100} {
		c := start(t)
		backend := importTable(t, c, "fish.csv", fishCSV)
		c.Create("add_source", args{"project_id": 1, "title": "Álgae", "relevance_score": 9, "backend_id": backend, "source_type": "dataset"})
		c.Create("add_source", args{"project_id": 1, "title": "abalone", "relevance_score": 7})
		c.Call("verify_source", args{"id": 3, "verified": true})
		if c.Advance(-time.Hour); others > 0 {
			c.Call("import_sources", args{"project_id": 1, "text": library(0, others)})
		}
		for _, scope := range []args{{"limit": 2}, {"limit": 2, "project_id": 1}} {
			list := func(in args) string { return c.Call("list_sources", with(scope, in)) }
			c.Want(list(nil), fmt.Sprint(others+3, " sources."))
			wantIDs(t, list(nil), 3, 2)
			wantIDs(t, list(args{"sort_by": "relevance"}), 2, 3)
			wantIDs(t, list(args{"sort_by": "title", "offset": 1}), 2, 1)
			wantIDs(t, list(args{"verified_only": true}), 3)
			wantIDs(t, list(args{"backend_id": backend, "source_type": "dataset"}), 2)
		}
	}
}

func TestLongTextsAreReadWhole(t *testing.T) {
	c := start(t)
	long := strings.Repeat("珊瑚", 20_000) + strings.Repeat("\x01", 9000)
	c.Call("update_source", args{"id": 1, "full_text": long})
	whole := strings.Join(readAll(t, c, "get_source", args{"id": 1}), "")
	c.Want(whole, strings.Repeat("珊瑚", 20_000)+strings.Repeat(`\x01`, 9000))
	c.Fail(crow.Invalid, "get_source", args{"id": 1, "offset": 900_000})
	content := strings.Repeat("sand ", 9000) + "end"
	c.Want(c.Call("get_note", args{"id": c.Create("add_note", args{"content": content})}), content)
}

func TestQuotesAreChecked(t *testing.T) {
	c := start(t)
	quote := args{"note_type": "quote", "project_id": 1, "source_id": 1, "content": "“grazing halved the algae in one year”"}
	c.Want(c.Call("add_note", quote), "(id: 2)", "not checked")
	c.Want(c.Call("update_source", args{"id": 1, "full_text": "We saw that grazing halved the\nalgae in one year."}), "1 of 1")
	c.Want(c.Call("update_note", args{"id": 2, "content": "grazing doubled the algae in one year"}), "NOT found", "halved")
	c.Call("undo", args{"kind": "note", "id": 2})
	c.Want(c.Call("search_notes", args{"note_type": "quote"}), "| found in the source")
	c.Call("add_member", args{"project_id": 1, "contact_id": 7, "role": "guest", "capabilities": `{"read_sources": false}`})
	c.Want(c.As(crow.Caller{Contact: 7}).Call("get_note", args{"id": 2}), "not checked")
	c.Call("undo", args{"kind": "source", "id": 1})
	c.Want(c.Call("get_note", args{"id": 2}), "not checked")
}

// A web answers for the hosts that a test names, and counts the requests.
type web struct {
	http.RoundTripper
	c        *crowtest.Crow
	requests int
}

func (w *web) Get(ctx context.Context, req crow.WebRequest) (crow.WebResponse, error) {
	w.requests++
	if err := w.c.Env.DB.Write(ctx, func(crow.Tx) error { return nil }); err != nil { // hangs if the fetch holds the writer
		return crow.WebResponse{}, err
	}
	answer := crow.WebResponse{URL: req.URL, Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/html"}}}
	switch {
	case strings.Contains(req.URL, "tide.7"):
		answer.Header.Set("Content-Type", "application/vnd.citationstyles.csl+json")
		answer.Body = []byte(`{"type": "journal-article", "title": "Tide tables", "DOI": "10.5555/tide.7", "volume": "7",
			"container-title": "Shore", "author": [{"family": "Reyes", "given": "Ana"}], "issued": {"date-parts": [[2020]]}}`)
	case strings.Contains(req.URL, "example.org/kelp"):
		answer.Body = []byte("<html><head><title>Kelp notes</title></head><body><article><p>Holdfasts grip the rock.</p></article></body></html>")
	default:
		answer.Status = http.StatusNotFound
	}
	return answer, nil
}

func TestFetchingOnRequestOnly(t *testing.T) {
	c := start(t)
	net := &web{c: c}
	c.Env.Web = net
	c.Create("add_source", args{"title": "My title", "url": "https://example.org/kelp"})
	c.Call("add_source", with(paper(), args{"project_id": 1, "fetch": "doi"}))
	c.As(crow.Caller{Contact: 7}).Fail(crow.Denied, "add_source", args{"project_id": 1, "doi": "10.5555/tide.7", "fetch": "doi"})
	if net.requests != 0 {
		t.Errorf("%d needless requests", net.requests)
	}
	c.Want(c.Call("add_source", args{"doi": "10.5555/tide.7", "volume": "8", "fetch": "doi"}), "Reyes, A. (2020). Tide tables. *Shore*, *8*")
	c.Want(c.Fail(crow.NotFound, "add_source", args{"doi": "10.5555/none", "fetch": "doi"}), "nothing was saved")
	c.Fail(crow.Invalid, "update_source", args{"id": 2, "fetch": "doi"})

	c.Create("add_note", args{"source_id": 2, "note_type": "quote", "content": "Holdfasts grip the rock"})
	c.Want(c.Call("update_source", args{"id": 2, "fetch": "page"}), "My title", "1 of 1")
	wantIDs(t, c.Call("search_sources", args{"query": "holdfasts"}), 2)
	c.Call("update_source", args{"id": 2, "url": "https://example.org/other"})
	c.WantNo(c.Call("get_source", args{"id": 2}), "fetched text")
}
