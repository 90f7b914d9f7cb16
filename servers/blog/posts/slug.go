package posts

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/crow-mcp/crow"
)

const (
	derivedSlugLength = 80
	givenSlugLength   = 100
	// slugBytes leaves room for a date and an extension in a file's name.
	slugBytes = 200
)

// reservedSlugs are the site's own addresses. Those with a dot cannot be slugs anyway.
var reservedSlugs = []string{"songbook", "api", "figures", "research", "media", "tag", "mcp", "assets"}

// Slugify makes a slug of any text: its letters and digits in lower case, with
// hyphens between the words. Latin letters lose their accents, and other
// scripts stay as they are. A text with no letter or digit gives "".
func Slugify(text string) string {
	var slug strings.Builder
	var last rune
	gap := false
	for _, r := range strings.ToLower(norm.NFKD.String(strings.Map(dropSymbol, text))) {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			slug.WriteString(crow.FactIf(gap && last != 0, "-") + string(r))
			last, gap = r, false
		case unicode.IsMark(r):
			if !gap && unicode.IsLetter(last) && !unicode.Is(unicode.Latin, last) && !unicode.Is(unicode.Variation_Selector, r) {
				slug.WriteRune(r)
			}
		case unicode.IsSpace(r) || unicode.Is(unicode.Pd, r):
			gap = true
		}
	}
	return norm.NFC.String(slug.String())
}

// dropSymbol removes signs such as ™ before they can decompose into letters.
func dropSymbol(r rune) rune {
	if unicode.IsSymbol(r) {
		return -1
	}
	return r
}

// cut shortens a slug to a number of characters, and to slugBytes.
func cut(slug string, length int) string {
	for i, r := range slug {
		if length--; length < 0 || i+utf8.RuneLen(r) > slugBytes {
			return strings.TrimRight(slug[:i], "-")
		}
	}
	return slug
}

// freeSlug returns the slug for p: the one that it asks for or else one from
// its title, with a number if that is taken. One from the title also keeps
// clear of the slugs that still lead to other posts.
func freeSlug(ctx context.Context, q crow.Querier, p Post) (string, error) {
	base, holders := cut(Slugify(p.Slug), givenSlugLength), "(SELECT slug, id AS post_id FROM blog_posts)"
	if p.Slug == "" {
		base, holders = cut(Slugify(p.Title), derivedSlugLength), "blog_slugs"
	} else if base == "" {
		return "", crow.Errorf(crow.Invalid, "slug: %.60q has no letter or digit", p.Slug)
	}
	if base == "" {
		base = "post"
	} else if slices.Contains(reservedSlugs, base) {
		base += "-post"
	}
	stem := cut(base, givenSlugLength-len("-999999"))
	// A colon sorts just after the digits, so the range holds every numbered form.
	taken, err := crow.All[string](ctx, q, "SELECT slug FROM "+holders+
		" WHERE (slug = ?1 OR slug > ?2 || '-' AND slug < ?2 || '-:') AND post_id IS NOT ?3 ORDER BY slug", base, stem, p.ID)
	slug := base
	for n := 2; ; n++ {
		if _, found := slices.BinarySearch(taken, slug); !found {
			return slug, err
		}
		slug = fmt.Sprint(stem, "-", n)
	}
}
