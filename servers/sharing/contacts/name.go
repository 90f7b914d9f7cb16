package contacts

import (
	"context"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/sharing/wire"
)

// NameKey returns a name in the form in which names are compared: without
// case, invisible characters or extra spaces.
func NameKey(name string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	return crow.OneLine(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(visible))))
}

// usable reports whether [Find] could take a name for nothing but a name.
func usable(name string) bool {
	key := NameKey(name)
	isNumber := strings.Trim(key, "#+0123456789") == ""
	isKey := len(key) == 64 && strings.Trim(key, "0123456789abcdef") == ""
	return !isNumber && !isKey && wire.CleanName(key) != ""
}

// nameFromOutside returns a clean name, or "" if it is not usable.
func nameFromOutside(name string) string {
	clean := wire.CleanName(name)
	return crow.FactIf(usable(clean), clean)
}

// CheckName cleans a name that the owner gave. One that is too long, or could
// be taken for an id or a key, is Invalid.
func CheckName(name string) (string, error) {
	if utf8.RuneCountInString(strings.TrimSpace(name)) > wire.MaxName {
		return "", crow.Errorf(crow.Invalid, "a name has at most %d characters", wire.MaxName)
	}
	if clean := nameFromOutside(name); clean != "" {
		return clean, nil
	}
	return "", crow.Errorf(crow.Invalid, "%.60q cannot be a name: it is empty, or reads as a number, a key or a Crow ID", name)
}

func (b Book) rename(ctx context.Context, tx crow.Tx, id crow.ID, name string) error {
	name, err := CheckName(name)
	if err != nil {
		return err
	}
	changed, err := b.setName(ctx, tx, id, name)
	if err == nil && !changed {
		return crow.Errorf(crow.Conflict, "another contact is called %q. Choose a name that tells them apart.", name)
	}
	return err
}

// setName does nothing if another contact has the name.
func (b Book) setName(ctx context.Context, tx crow.Tx, id crow.ID, name string) (bool, error) {
	n, err := tx.Exec(ctx, `UPDATE contacts SET name = ?1, name_key = ?2, updated_at = ?3
		WHERE id = ?4 AND NOT EXISTS (SELECT 1 FROM contacts WHERE name_key = ?2 AND id != ?4)`, name, NameKey(name), b.Stamp(), id)
	return n > 0, err
}

// Suggest takes the name that a contact gives themselves, unless they have one
// already or it is another contact's.
func (b Book) Suggest(ctx context.Context, tx crow.Tx, c Contact, name string) error {
	if name = nameFromOutside(name); c.Name != "" || name == "" {
		return nil
	}
	_, err := b.setName(ctx, tx, c.ID, name)
	return err
}
