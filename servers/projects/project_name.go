package projects

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/crow-mcp/crow"
)

const slugLength = 60

// plainWords returns the words of text without case or accents.
func plainWords(text string) []string {
	bare := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36f { // the accents of Latin, Greek and Cyrillic
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text)))
	return strings.FieldsFunc(bare, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
}

// nameKey returns what the spellings of one name have in common.
func nameKey(name string) string { return cmp.Or(strings.Join(plainWords(name), ""), name) }

// slug names a project's folder. The id keeps it unique.
func slug(name string, id crow.ID) string {
	return fmt.Sprintf("%s-%d", cmp.Or(fileStem(name), "project"), id)
}

// fileStem returns what of a name is safe in that of any file, which may be nothing.
func fileStem(name string) string {
	ascii := strings.FieldsFunc(strings.Join(plainWords(name), " "), func(r rune) bool { return r == ' ' || r > unicode.MaxASCII })
	text := strings.Join(ascii, "-")
	return strings.TrimRight(text[:min(len(text), slugLength)], "-")
}

// projectNamed finds one of the caller's projects by its name or slug, in any
// spelling. It never guesses: a part of a name is only answered with a hint.
func (s server) projectNamed(ctx context.Context, name string) (crow.ID, error) {
	filter := permitted(ctx, "id", membership)
	all, err := crow.All[project](ctx, s.DB, "SELECT id, name, slug, status FROM projects WHERE "+filter.SQL()+" ORDER BY "+projectOrder, filter.Args()...)
	if err != nil {
		return 0, err
	}
	name = strings.TrimSpace(name)
	key := nameKey(name)
	for _, fits := range []func(project) bool{
		func(p project) bool { return p.Status != archived && p.Name == name },
		func(p project) bool { return p.Status != archived && nameKey(p.Name) == key },
		func(p project) bool { return p.Slug == name },
		func(p project) bool { return nameKey(p.Name) == key },
	} {
		switch found := those(all, fits); len(found) {
		case 0:
		case 1:
			return found[0].ID, nil
		default:
			return 0, crow.Errorf(crow.Invalid, "%.60q fits several projects; give the id of %s", name, choices(found))
		}
	}
	near := those(all, func(p project) bool {
		other := nameKey(p.Name)
		return strings.Contains(other, key) || strings.Contains(key, other) || levenshtein.ComputeDistance(key, other) <= len(key)/4
	})
	if len(near) > 0 {
		return 0, crow.Errorf(crow.NotFound, "there is no project %.60q. Did you mean %s?", name, choices(near))
	}
	return 0, crow.Errorf(crow.NotFound, "there is no project %.60q; list_projects shows those that exist", name)
}

func choices(projects []project) string {
	return strings.Join(crow.Map(projects[:min(len(projects), 5)], func(p project) string {
		return fmt.Sprintf("%.60q (#%d)", p.Name, p.ID)
	}), " or ")
}
