package catalog

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/internal/words"
)

// Lengths, in characters.
const (
	reserve  = 200 // for the lines that say how to get the rest
	minBody  = 240 // an item is left for the next page before it is cut shorter
	maxFact  = 120
	maxNote  = 200
	maxIntro = crow.Budget / 2 // of the text above a list
)

// hugeBody is a number of bytes that is far over the budget, in any script.
const hugeBody = 8 * crow.Budget

// fit writes a result as text within the budget. pages says whether the tool
// takes an offset.
func fit(r crow.Result, pages bool, zone *time.Location) string {
	switch {
	case len(r.Items) > 0 && r.Whole:
		return joinLines(r.Text, crow.Stored(r.Items, zone))
	case len(r.Items) > 0:
		return fitList(r, pages, zone)
	case r.Total > 0 && r.Offset >= r.Total:
		return fmt.Sprintf("Nothing at offset %d: there are %d in all.", r.Offset, r.Total)
	case r.Whole || r.Items != nil:
		return r.Text
	}
	return fitText(r, pages)
}

func fitList(r crow.Result, pages bool, zone *time.Location) string {
	intro := clip(r.Text, maxIntro)
	room := crow.Budget - reserve - size(intro)
	items, body := slices.Clone(r.Items), room
	for i, item := range items { // so that the passes below do not each read a huge text
		if len(item.Body) > hugeBody {
			items[i].Body = words.Excerpt(item.Body, r.Focus, 2*crow.Budget)
		}
	}
	for {
		shown, cut := shorten(items, r.Focus, body)
		list := crow.Stored(shown, zone)
		switch over := size(list); {
		case over <= room:
			return joinLines(intro, list, listEnd(r, len(items), cut, pages))
		case body > minBody:
			body = max(minBody, min(body*3/4, fairShare(items, room)))
		case len(items) > 1:
			items = items[:max(1, min(len(items)-1, len(items)*room/over))]
		default:
			return joinLines(intro, "The first item is too large to list.")
		}
	}
}

// fairShare returns the room for each long item, once the short ones have theirs.
func fairShare(items []crow.Item, room int) int {
	even, long := room/len(items), 0
	for _, item := range items {
		if len(item.Body) > even {
			long++
		} else {
			room -= len(item.Body)
		}
	}
	return room / max(long, 1)
}

// shorten returns a copy of items with each part within its limit, and whether
// any body was cut.
func shorten(items []crow.Item, focus string, body int) (shown []crow.Item, cut bool) {
	shown = make([]crow.Item, len(items))
	for i, item := range items {
		if len(item.Body) > body && size(item.Body) > body {
			item.Body, cut = words.Excerpt(item.Body, focus, body), true
		}
		item.Facts, item.Notes = shortenEach(item.Facts, "", maxFact), shortenEach(item.Notes, focus, maxNote)
		shown[i] = item
	}
	return shown, cut
}

func shortenEach(texts []string, focus string, limit int) []string {
	short := make([]string, len(texts))
	for i, text := range texts {
		if short[i] = text; len(text) > limit {
			short[i] = words.Excerpt(text, focus, limit)
		}
	}
	return short
}

// listEnd says what was left out of a list, and how to get it.
func listEnd(r crow.Result, shown int, cut, pages bool) (end string) {
	next, total := r.Offset+shown, max(r.Total, r.Offset+len(r.Items))
	if next < total && pages {
		end = fmt.Sprintf("Showing %d-%d of %d. For more, pass offset=%d.", r.Offset+1, next, total, next)
	} else if next < total {
		end = fmt.Sprintf("Showing %d of %d. Narrow the request for the rest.", shown, total)
	}
	if cut {
		end = joinLines(end, "Long items are cut at …; get one by its id to read it whole.")
	}
	return end
}

func fitText(r crow.Result, pages bool) string {
	if r.Offset == 0 && size(r.Text) <= crow.Budget {
		return r.Text
	}
	rest, total := r.Text[len(head(r.Text, r.Offset)):], size(r.Text)
	if rest == "" {
		return fmt.Sprintf("Nothing at offset %d.", r.Offset)
	}
	page := head(rest, crow.Budget-reserve)
	if page == rest {
		return page
	}
	page = wholeLines(page)
	if !pages {
		return fmt.Sprintf("%s\n[Cut: the whole answer has %d characters. Narrow the request for the rest.]", page, total)
	}
	return fmt.Sprintf("%s\n[Cut: the whole answer has %d characters. For more, pass offset=%d.]", page, total, r.Offset+size(page))
}

// wholeLines drops the broken last line of a page, unless that is most of it.
func wholeLines(page string) string {
	if line := strings.LastIndexByte(page, '\n'); line > len(page)/2 {
		return page[:line+1]
	}
	return page
}

// size counts characters as JavaScript clients do, where an emoji is two.
func size(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// head returns the longest start of text whose size is within limit.
func head(text string, limit int) string {
	for i, r := range text {
		if limit -= utf16.RuneLen(r); limit < 0 {
			return text[:i]
		}
	}
	return text
}

func clip(text string, limit int) string {
	if start := head(text, limit); start != text {
		return start + "…"
	}
	return text
}

func joinLines(parts ...string) (text string) {
	for _, part := range parts {
		if text != "" && part != "" {
			text += "\n"
		}
		text += part
	}
	return text
}

// plain is the Data of a result that brings none of its own.
type plain struct {
	Text  string      `json:"text,omitempty"`
	Items []crow.Item `json:"items,omitzero"`
	Total int         `json:"total,omitempty"`
}

func dataOf(r crow.Result) any {
	if r.Data != nil {
		return r.Data
	}
	return plain{r.Text, r.Items, r.Total}
}
