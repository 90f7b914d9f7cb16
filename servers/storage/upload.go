package storage

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/crow-mcp/crow"
)

const (
	defaultBucket = "crow-files"
	// keyNameLength is the most of a file's name that goes into its key.
	keyNameLength = 200
)

var errReadOnly = crow.Errorf(crow.Denied, "your token may only read")

// An Upload describes a file to store. Only Name is required.
type Upload struct {
	// Name is kept without any folders before it.
	Name string
	// MIME is a hint. The content decides.
	MIME string
	// Size, if it is known, lets a file that cannot fit be refused at once.
	Size    int64
	Project crow.ID
	// ReferenceType and ReferenceID say what the file is attached to. A
	// research_source or research_note must exist, and be in the same project.
	ReferenceType string
	ReferenceID   crow.ID
	// Bucket is only a label.
	Bucket string

	// promised is the key of the upload link that is being used, if any.
	promised string
}

// name returns Name without folders, and without characters that control or reorder text.
func (u Upload) name() string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, u.Name[strings.LastIndexAny(u.Name, `/\`)+1:]))
}

// admit checks all that can be known before the first byte, and returns the start of the file's key.
func (s server) admit(ctx context.Context, q crow.Querier, u Upload) (prefix string, err error) {
	switch name := u.name(); {
	case crow.CallerOf(ctx).ReadOnly:
		return "", errReadOnly
	case strings.Trim(name, ".") == "" || utf8.RuneCountInString(name) > 500:
		return "", crow.Errorf(crow.Invalid, "file_name: give a name of up to 500 characters, such as notes.txt")
	case utf8.RuneCountInString(u.Bucket) > 100 || utf8.RuneCountInString(u.ReferenceType) > 100 || len(u.MIME) > 200:
		return "", crow.Errorf(crow.Invalid, "bucket and reference_type take up to 100 characters, and mime_type up to 200")
	case u.ReferenceType == "" && u.ReferenceID != 0:
		return "", crow.Errorf(crow.Invalid, "reference_id needs a reference_type, such as research_source")
	}
	if _, err := claimedType(u.name(), u.MIME); err != nil {
		return "", err
	}
	slug, err := s.projects.MayAdd(ctx, q, u.Project)
	if err != nil {
		return "", err
	}
	return crow.FactIf(slug != "", "projects/"+slug+"/"), s.checkReference(ctx, q, u)
}

func (s server) checkReference(ctx context.Context, q crow.Querier, u Upload) error {
	home, err := s.projects.Home(ctx, q, u.ReferenceType, u.ReferenceID)
	switch {
	case crow.KindOf(err) == crow.NotFound:
		return refusal{err, http.StatusForbidden, "ref_not_found"}
	case err != nil || home == 0 || home == u.Project:
		return err
	}
	code := "ref_project_mismatch"
	if u.Project == 0 {
		code = "ref_project_required"
	}
	return refuse(http.StatusForbidden, code, crow.Invalid, "project_id must be %d, the project of %s #%d", home, u.ReferenceType, u.ReferenceID)
}

// keyFor admits an upload and returns its key: the one that its link promised,
// which uses the link up, or else one that no file or link has.
func (s server) keyFor(ctx context.Context, tx crow.Tx, u Upload) (string, error) {
	prefix, err := s.admit(ctx, tx, u)
	if err != nil {
		return "", err
	} else if u.promised != "" {
		return crow.OneOr[string](ctx, tx, errLinkUsed, "DELETE FROM storage_tickets WHERE s3_key = ? RETURNING s3_key", u.promised)
	}
	for at := s.Stamp(); ; at++ {
		key := fmt.Sprintf("%s%d-%s", prefix, at, plainName(u.name()))
		taken, err := crow.One[bool](ctx, tx, `SELECT EXISTS (SELECT 1 FROM storage_files WHERE s3_key = ?1)
			OR EXISTS (SELECT 1 FROM storage_tickets WHERE s3_key = ?1)`, key)
		if err != nil || !taken {
			return key, err
		}
	}
}

// plainName keeps the end of a name, in characters that are safe in any URL or file system.
func plainName(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-') {
			return r
		}
		return '_'
	}, name)
	return plain[max(0, len(plain)-keyNameLength):]
}

// newPlace returns a place that was never used. It has the name's ending, so that a local path opens in the right program.
func newPlace(store, name string) place {
	return place{store, crow.NewUUID() + strings.TrimSuffix(path.Ext(plainName(name)), ".")}
}
