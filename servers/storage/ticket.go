package storage

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/crow-mcp/crow"
)

// ticketGrace is how long an upload that began before its link expired may go on.
const ticketGrace = 24 * time.Hour

var errLinkUsed = crow.Errorf(crow.Conflict, "this upload link has been used; ask for a new one")

// A ticket is what an upload link allows, and to whom.
type ticket struct {
	Upload Upload
	Caller crow.Caller
}

// offerLink answers upload_file without data. There is no file until the link is used.
func (s server) offerLink(ctx context.Context, u Upload) (crow.Result, error) {
	base := s.GatewayURL(ctx)
	if base == "" {
		_, err := s.admit(ctx, s.DB, u)
		return crow.Result{}, cmp.Or(err, crow.Errorf(crow.Unavailable, "an upload link needs the gateway, and none is running. "+
			"Send up to 1 MB as content or data_base64, run `crow storage add FILE` on Crow's machine, or start `crow serve` and ask again"))
	}
	limit, err := s.maxUpload()
	if err != nil {
		return crow.Result{}, err
	}
	terms, _ := json.Marshal(ticket{u, crow.CallerOf(ctx)}) // plain values always encode
	key, until := "", s.Stamp().Add(linkLife)
	err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if key, err = s.keyFor(ctx, tx, u); err != nil {
			return err
		} else if err = s.fits(ctx, tx, 1, ""); err != nil {
			return err
		} else if _, err = tx.Exec(ctx, "INSERT INTO storage_tickets VALUES (?, ?, ?)", key, string(terms), until); err != nil {
			return err
		}
		return s.projects.Audit(ctx, tx, "file.upload.presign", u.Project, 0)
	})
	if err != nil {
		return crow.Result{}, err
	}
	link, err := s.sign(ctx, http.MethodPut, key, linkLife)
	return crow.Result{
		Text: fmt.Sprintf("Nothing is stored yet. PUT up to %s to this URL, once, by %s, as with curl -T FILE 'URL'.\nKey: %s\nUpload URL: %s",
			formatSize(limit), s.Clock(until), key, base+link),
		Data: map[string]any{"s3_key": key, "upload_url": base + link, "expires_at": until, "max_bytes": limit},
	}, err
}

// takeUpload answers an upload link. An upload that fails leaves the link unused.
func (s server) takeUpload(w http.ResponseWriter, r *http.Request) error {
	ctx, err := s.bearer(r, http.MethodPut)
	if err != nil {
		return err
	}
	terms, err := crow.OneOr[string](ctx, s.DB, errLinkUsed, "SELECT upload FROM storage_tickets WHERE s3_key = ?", r.PathValue("key"))
	if err != nil {
		return err
	}
	var t ticket
	if err := json.Unmarshal([]byte(terms), &t); err != nil {
		return fmt.Errorf("read an upload link's terms: %w", err)
	}
	u := t.Upload
	u.promised, u.Size = r.PathValue("key"), max(0, r.ContentLength)
	switch label := bareType(r.Header.Get("Content-Type")); {
	case strings.HasPrefix(label, "multipart/form-data"):
		return crow.Errorf(crow.Invalid, "send the file itself as the body, not a form: curl -T FILE 'URL'")
	case label != "application/x-www-form-urlencoded": // which is what curl calls any --data-binary
		u.MIME = cmp.Or(u.MIME, label)
	}
	ctx = crow.WithCaller(ctx, t.Caller)
	file, err := s.files().Put(ctx, u, r.Body)
	if err != nil {
		return err
	}
	return writeJSON(w, http.StatusOK, receiptOf(file)) // the status that S3 gives
}
