package crow_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading := regexp.MustCompile(`(?m)^#+ (.+)`)
	unspelt := regexp.MustCompile(`\]\([^)]*\)|[^\w -]`)
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Error(err)
		}
		return string(data)
	}

	var pages, linked []string
	for _, pattern := range []string{"*.md", "bench/*.md", "docs/*.md", "docs/reference/*.md"} {
		found, _ := filepath.Glob(pattern)
		pages = append(pages, found...)
	}
	for _, page := range pages {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(read(page), ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(page), m[1]), m[2]
			if m[1] == "" {
				target = page
			}
			linked = append(linked, target)
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(target), -1), func(h []string) bool {
				return strings.ReplaceAll(unspelt.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == anchor
			}) {
				t.Errorf("%s links to #%s, which %s does not have", page, anchor, target)
			}
		}
	}
	for _, page := range pages {
		if page != "README.md" && !slices.Contains(linked, page) {
			t.Errorf("nothing links to %s", page)
		}
	}
}
