package projects

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/dataset"
)

// The most that one source captures.
const (
	maxCaptureRows  = 100_000
	maxCaptureBytes = 8 << 20
)

func captureLimits() dataset.Limits {
	return dataset.Limits{Rows: maxCaptureRows, Bytes: maxCaptureBytes}
}

// A capture says which query gave a source's FullText, and when.
type capture struct {
	crow.Origin
	At crow.Time `json:"at"`
	// SHA256 is the hash of the text as it was given.
	SHA256 string `json:"sha256"`
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// Edited reports whether a captured source's text is no longer what its query gave.
func (src source) Edited() bool {
	return src.Capture != nil && src.Capture.SHA256 != hashOf(src.FullText)
}

// captureFacts are the lines that get_source gives a captured source.
func (s server) captureFacts(src source) []string {
	c := src.Capture
	if c == nil {
		return nil
	}
	return []string{
		s.TimeFact("captured", c.At), crow.Fact("tool", c.Tool), crow.Fact("query", c.Query),
		crow.Fact("sha256", c.SHA256) + crow.FactIf(src.Edited(), " (full_text was edited since)"),
	}
}

// cut reports whether a limit left rows out.
func (a answer) cut() bool { return a.Tool == "" && strings.HasSuffix(a.Text, cutLine) }

// whole refuses an answer that a source cannot hold, or that lacks rows.
func (a answer) whole() error {
	switch {
	case len(a.Text) > maxCaptureBytes || a.cut():
		return crow.Errorf(crow.Invalid, "nothing was saved, since a source holds a whole result, of up to %d rows and %d MiB. Ask for less, or for totals",
			maxCaptureRows, maxCaptureBytes>>20)
	case a.Text == "":
		return crow.Errorf(crow.Invalid, "nothing was saved: the result has no text.%s", a.caveat)
	}
	return nil
}

// holding returns a source with an answer as its text.
func (s server) holding(src source, a answer) source {
	src.FullText, src.Capture = a.Text, &capture{a.Origin, a.At, hashOf(a.Text)}
	src.Work.Accessed = s.dateOf(a.At)
	return src
}

func (s server) captureQuery(ctx context.Context, b backend, from crow.Origin, in queryInput) (crow.Result, error) {
	in.ProjectID = cmp.Or(in.ProjectID, b.ProjectID)
	if err := s.mayWrite(ctx, s.DB, in.ProjectID, writeSources); err != nil { // before a tool does anything
		return crow.Result{}, err
	}
	a, err := s.ask(ctx, b, from, captureLimits())
	if err != nil {
		return crow.Result{}, err
	}
	return s.capture(ctx, a, b.Name, in)
}

// captureKept saves what a handle holds, which need not have come from a backend.
func (s server) captureKept(ctx context.Context, in queryInput) (crow.Result, error) {
	kept, err := s.Kept(ctx, in.Handle)
	if err != nil {
		return crow.Result{}, err
	}
	a := answer{Kept: kept, size: sizeOf(kept.Text)}
	if a.Backend = cmp.Or(a.Backend, backendAt(a.Server)); a.Backend == 0 {
		return s.capture(ctx, a, a.Server, in)
	}
	b, err := s.queryable(ctx, a.Backend)
	if err != nil {
		return crow.Result{}, err
	}
	// Rows that were cut short, or that another server wrote out, may not be the
	// whole result. SQL only reads, so it can be run again.
	if a.Tool == "" && (a.cut() || a.Server != addressOf(b.ID)) {
		a.Server = addressOf(b.ID)
		return s.captureQuery(ctx, b, a.Origin, in)
	}
	in.ProjectID = cmp.Or(in.ProjectID, b.ProjectID)
	return s.capture(ctx, a, b.Name, in)
}

// capture saves an answer as a new source, and tells the model none of it.
func (s server) capture(ctx context.Context, a answer, giver string, in queryInput) (crow.Result, error) {
	if err := a.whole(); err != nil {
		return crow.Result{}, err
	}
	src := s.holding(blankSource(in.ProjectID), a)
	src.BackendID, src.SourceType, src.RetrievalMethod = a.Backend, "dataset", "SQL query"
	if a.Tool != "" {
		src.SourceType, src.RetrievalMethod = "api_data", "MCP tool "+a.Tool
	}
	src.Work.Title, src.Work.Publisher, src.Work.Issued = crow.OneLine(in.SaveAs), giver, src.Work.Accessed
	err := s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if err := s.mayWrite(ctx, tx, src.ProjectID, writeSources); err != nil {
			return err
		}
		if src.ID, err = s.insertSource(ctx, tx, src); err != nil {
			return err
		}
		return s.audit(ctx, tx, "source.add", target(sourceKind, src.ID), crow.FactIf(a.Backend != 0, "from "+target(backendKind, a.Backend)), src.ProjectID)
	})
	return crow.Result{
		Text: fmt.Sprintf("Saved %s as a source (id: %d)%s, sha256 %.12s.%s get_source reads it; query_backend with source_id=%d runs it again.",
			a.size, src.ID, crow.FactIf(src.ProjectID != 0, fmt.Sprintf(" in project #%d", src.ProjectID)), src.Capture.SHA256, a.caveat, src.ID),
		Act: crow.Act{Added: crow.Ref{Kind: sourceKind, ID: src.ID}},
		Data: struct {
			crow.ByID
			*capture
		}{crow.ByID{ID: src.ID}, src.Capture},
	}, err
}

// askAgain repeats a capture's query, as far as the present caller may.
func (s server) askAgain(ctx context.Context, from crow.Origin) (answer, error) {
	if from.Backend != 0 {
		b, err := s.queryable(ctx, from.Backend)
		if err != nil {
			return answer{}, err
		}
		return s.ask(ctx, b, from, captureLimits())
	}
	if !isLocalUser(ctx) || !crow.CallerOf(ctx).Granted(from.Server+"/"+from.Tool) {
		return answer{}, crow.Errorf(crow.Denied, "that source came from the owner's integration %.60q, which you may not use", from.Server)
	}
	return s.callTool(ctx, from)
}

// recapture runs a captured source again. Only a different result changes it.
func (s server) recapture(ctx context.Context, id crow.ID) (crow.Result, error) {
	old, err := s.writableSource(ctx, s.DB, id)
	if err == nil {
		_, err = s.open(ctx, s.DB, old.ProjectID, readSources)
	}
	if err != nil {
		return crow.Result{}, err
	} else if old.Capture == nil {
		return crow.Result{}, crow.Errorf(crow.Invalid, "source_id: source #%d has no query to run again; only one that save_as made does", id)
	}
	a, err := s.askAgain(ctx, old.Capture.Origin)
	if err == nil {
		err = a.whole()
	}
	if err != nil {
		return crow.Result{}, err
	} else if a.Text == old.FullText {
		return crow.Textf("Source #%d is unchanged since %s: %s.", id, s.Clock(old.Capture.At), a.size).WithData(difference{ID: id}), nil
	}
	_, change, err := s.editSource(ctx, id, "source.recapture", func(src source) (source, error) {
		if src.UpdatedAt != old.UpdatedAt {
			return src, crow.Errorf(crow.Conflict, "source #%d was changed while its query ran, so the result was not saved; try again", id)
		}
		src = s.holding(src, a)
		src.Work.Issued, src.Verified = src.Work.Accessed, false
		return src, nil
	})
	if err != nil {
		return crow.Result{}, err
	}
	d := compare(old.FullText, a.Text, a.Tool == "")
	d.ID, d.Change = id, change
	quotes, err := s.quoteTally(ctx, id)
	result := crow.Textf("Source #%d changed since %s: %s It now holds the new result%s.%s%s", id, s.Clock(old.Capture.At), d.Summary,
		crow.FactIf(old.Verified, ", and is no longer marked as verified"), crow.FactIf(old.Edited(), " That replaced edits made by hand."), quotes).WithChange(change)
	result.Text += crow.FactIf(d.Sample != "", "\n"+marked(d.Sample))
	return result.WithData(d), err
}
