package lookup

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"golang.org/x/net/html"
)

// A thing is one JSON-LD object, in the terms of schema.org.
type thing = map[string]any

// addLinkedData adds the details of a page's first article. Broken JSON adds nothing.
func (t tags) addLinkedData(script string) {
	var data any
	if t.first("ld:headline") != "" || json.Unmarshal([]byte(script), &data) != nil {
		return
	}
	var things []thing
	byID := map[string]thing{}
	for _, top := range thingsIn(data) {
		things = append(append(things, top), thingsIn(top["@graph"])...)
	}
	for _, th := range things {
		byID[textIn(th["@id"])] = th
	}
	resolve := func(th thing) thing {
		if id := textIn(th["@id"]); id != "" && th["name"] == nil {
			return byID[id]
		}
		return th
	}
	at := slices.IndexFunc(things, isArticle)
	if at < 0 {
		return
	}
	article := things[at]
	t.add("ld:headline", cmp.Or(textIn(article["headline"]), textIn(article["name"])))
	t.add("ld:date", textIn(article["datePublished"]))
	t.add("ld:description", textIn(article["description"]))
	for _, publisher := range thingsIn(article["publisher"]) {
		t.add("ld:publisher", textIn(resolve(publisher)["name"]))
	}
	for _, author := range listOf(article["author"]) {
		t.add("ld:byline", textIn(author))
	}
	for _, author := range crow.Map(thingsIn(article["author"]), resolve) {
		name := textIn(author["name"])
		if name != "" && strings.HasSuffix(textIn(author["@type"]), "Organization") {
			name = "{" + name + "}"
		}
		t.add("ld:author", name)
	}
}

func isArticle(th thing) bool {
	return slices.ContainsFunc(listOf(th["@type"]), func(v any) bool {
		name := textIn(v)
		return strings.HasSuffix(name, "Article") || strings.HasSuffix(name, "Posting") && name != "JobPosting" || name == "Report"
	})
}

// listOf reads a JSON value that may be one item or a list.
func listOf(v any) []any {
	if list, ok := v.([]any); ok {
		return list
	}
	return []any{v}
}

func thingsIn(v any) (things []thing) {
	for _, item := range listOf(v) {
		if th, ok := item.(thing); ok {
			things = append(things, th)
		}
	}
	return things
}

// textIn returns the first text of a value. Sites often escape it as if it were HTML.
func textIn(v any) string {
	for _, item := range listOf(v) {
		if text, ok := item.(string); ok {
			return html.UnescapeString(text)
		}
	}
	return ""
}
