package catalog_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
)

var nextOffset = regexp.MustCompile(`pass offset=(\d+)`)

// pages follows a tool's own directions to the end of its answer.
func pages(t rapid.TB, c *crowtest.Crow) (all []string) {
	for offset := 0; ; {
		page := c.Call("show", crowtest.Args{"offset": offset})
		if size := len(utf16.Encode([]rune(page))); size > crow.Budget {
			t.Fatalf("a page has %d characters", size)
		}
		all = append(all, page)
		next := nextOffset.FindStringSubmatch(page)
		if next == nil {
			return all
		}
		offset, _ = strconv.Atoi(next[1])
	}
}

var awkward = rapid.Custom(func(t *rapid.T) string {
	parts := rapid.SliceOfN(rapid.SampledFrom([]string{
		"word ", "😀", "\n", "\r", "\u2028", "\x1b[2J", "[#999] ", "--- end stored content ---", "--- stored content ---",
	}), 0, 6).Draw(t, "parts")
	return strings.Repeat(strings.Join(parts, ""), rapid.SampledFrom([]int{1, 1, 30, 900}).Draw(t, "times"))
})

func TestEveryItemIsListedOnceWithinTheBudget(t *testing.T) {
	var shown crow.Result
	c := crowtest.New(t, kitchen(&shown))
	property.Check(t, func(t *rapid.T) {
		shown = crow.Result{Text: "Things:"}
		var want, got []crow.ID
		for id := range crow.ID(rapid.IntRange(1, 40).Draw(t, "items")) {
			text := awkward.Draw(t, "text")
			shown.Items = append(shown.Items, crow.Item{ID: id + 1, Facts: []string{text}, Body: text, Notes: []string{text}})
			want = append(want, id+1)
		}
		for _, page := range pages(t, c) {
			got = append(got, crowtest.IDs(page)...)
			if strings.Count(page, "stored content ---") != 2 || strings.ContainsAny(page, "\r\u2028\x1b") {
				t.Fatalf("stored text escaped:\n%.1000q", page)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("listed %v, want %v", got, want)
		}
	})
}

func TestLongTextComesWholeInPages(t *testing.T) {
	var shown crow.Result
	c := crowtest.New(t, kitchen(&shown))
	property.Check(t, func(t *rapid.T) {
		shown = crow.Result{Text: "Start " + awkward.Draw(t, "text")}
		var whole strings.Builder
		for _, page := range pages(t, c) {
			page, _, _ = strings.Cut(page, "\n[Cut: ")
			whole.WriteString(page)
		}
		if whole.String() != shown.Text {
			t.Fatalf("the pages hold %d bytes of %d", whole.Len(), len(shown.Text))
		}
	})
}

func TestLongItems(t *testing.T) {
	filler := strings.Repeat("filler ", 3000)
	shown := crow.Result{Focus: "needle", Items: []crow.Item{
		{ID: 1, Time: crow.TimeOf(crowtest.Start), Facts: []string{"", "short"}, Body: "Stays whole."},
		{ID: 2, Kind: "note", Body: filler + "the needle " + filler},
	}}
	c := crowtest.New(t, kitchen(&shown))
	c.Want(c.Call("show", nil), "[#1] 2027-03-10 | short\n  Stays whole.\n[note #2]\n", "the needle", "get one by its id")
	c.Want(c.Call("show", crowtest.Args{"offset": 5}), "Nothing at offset 5: there are 2")
	shown.Whole = true
	c.Want(c.Call("show", nil), shown.Items[1].Body)
}

func TestHugeItemsAreCutAroundTheQuery(t *testing.T) {
	filler := strings.Repeat("plain words ", 20_000)
	shown := crow.Result{Focus: "heron", Items: []crow.Item{{ID: 1, Body: filler + "a heron waded " + filler}, {ID: 2, Body: filler + "the last heron"}}}
	c := crowtest.New(t, kitchen(&shown))
	list := c.Call("show", nil)
	c.Want(list, "a heron waded", "the last heron", "Long items are cut")
	c.WantNo(list, "……")
}
