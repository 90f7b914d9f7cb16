package projects

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/bibfile"
	"github.com/crow-mcp/crow/servers/projects/work"
)

// namedFaults is the most bad entries that an answer's text names.
const namedFaults = 30

type importInput struct {
	Text      string  `json:"text" max:"2000000" also:"content"`
	ProjectID crow.ID `json:"project_id,omitempty"`
}

type importData struct {
	Added int `json:"added"`
	// Known counts the entries that the project, or the file itself, already had.
	Known  int     `json:"known"`
	Faults []fault `json:"faults"`
	DryRun bool    `json:"dry_run,omitempty"`
	crow.Act
}

// A fault is an entry that could not be read.
type fault struct {
	Line    int    `json:"line"`
	Problem string `json:"problem"`
}

func (s server) importText(ctx context.Context, in importInput) (crow.Result, error) {
	return s.importFile(ctx, crow.ImportRequest{File: strings.NewReader(in.Text), Project: in.ProjectID})
}

// isBibliography is the importer's [crow.Importer.Accepts].
func isBibliography(name string, head []byte) bool {
	if slices.Contains([]string{".bib", ".bibtex", ".biblatex", ".ris", ".csljson"}, filepath.Ext(name)) {
		return true
	}
	usable := false
	_, _ = bibfile.Read(bytes.NewReader(head), func(e bibfile.Entry) error { // the head may end in mid-entry
		usable = usable || e.Err == nil
		return nil
	})
	return usable
}

func (s server) importFile(ctx context.Context, req crow.ImportRequest) (crow.Result, error) {
	if err := s.mayWrite(ctx, s.DB, req.Project, writeSources); err != nil {
		return crow.Result{}, err
	}
	data := importData{Faults: []fault{}, DryRun: req.DryRun}
	var works []work.Work
	_, err := bibfile.Read(req.File, func(e bibfile.Entry) error {
		if e.Err != nil {
			data.Faults = append(data.Faults, fault{e.Line, crow.Clip(e.Err.Error(), 200)})
		} else {
			works = append(works, e.Work)
		}
		return ctx.Err()
	})
	switch {
	case err != nil:
		return crow.Result{}, crow.Errorf(crow.Invalid, "nothing was imported: %w", err)
	case len(works) == 0:
		return crow.Result{}, crow.Errorf(crow.Invalid, "nothing was imported: there is no usable entry.%s", data.faultList())
	case req.DryRun:
		var fresh []work.Work
		fresh, err = unknownWorks(ctx, s.DB, req.Project, works)
		data.Added = len(fresh)
	default:
		data.Added, data.Change, err = s.addWorks(ctx, req.Project, works)
	}
	data.Known = len(works) - data.Added
	verb := "Imported"
	if req.DryRun {
		verb = "Would import"
	}
	result := crow.Textf("%s %s%s.%s", verb, crow.Count(data.Added, "source", "sources"),
		crow.FactIf(req.Project != 0, fmt.Sprintf(" into project #%d", req.Project)),
		crow.FactIf(data.Known > 0, fmt.Sprintf(" Already there: %d.", data.Known))).WithChange(data.Change)
	result.Text += data.faultList()
	return result.WithData(data), err
}

func (d importData) faultList() string {
	named := d.Faults[:min(len(d.Faults), namedFaults)]
	lines := crow.Map(named, func(f fault) string { return fmt.Sprintf("line %d: %s", f.Line, crow.OneLine(f.Problem)) })
	return crow.FactIf(len(named) > 0, fmt.Sprintf("\nSkipped %s%s:\n%s", crow.Count(len(d.Faults), "bad entry", "bad entries"),
		crow.FactIf(len(named) < len(d.Faults), ", starting with"), marked(strings.Join(lines, "\n"))))
}

// addWorks adds, as one change, those works that a project does not have yet.
func (s server) addWorks(ctx context.Context, project crow.ID, works []work.Work) (added int, change crow.ID, err error) {
	change, err = s.Journal.Change(ctx, "Imported sources"+crow.FactIf(project != 0, fmt.Sprintf(" into project #%d", project)), func(tx crow.Edit) error {
		if err := s.mayWrite(ctx, tx, project, writeSources); err != nil {
			return err
		}
		fresh, err := unknownWorks(ctx, tx, project, works)
		if added = len(fresh); err != nil || added == 0 {
			return err
		}
		for _, w := range fresh {
			src := blankSource(project)
			src.Work, src.SourceType, src.Tags = w, sourceTypeOf(w.Type), crow.JoinTags(w.Keywords...)
			if _, err := s.insertSource(ctx, tx, src); err != nil {
				return err
			}
		}
		return s.audit(ctx, tx, "source.import", target(projectKind, project), crow.Count(added, "source", "sources"), project)
	})
	return added, change, err
}

// A mark is what tells one source from another.
type mark struct {
	DOI         string `json:"doi_key"`
	Fingerprint string `json:"fingerprint"`
	First       string `json:"first_fingerprint"`
}

// unknownWorks leaves out the works that a project has, and repeats. Two works
// are the same if their DOIs are or, unless both have one, their fingerprints.
func unknownWorks(ctx context.Context, q crow.Querier, project crow.ID, works []work.Work) (fresh []work.Work, err error) {
	marks := crow.Map(works, func(w work.Work) mark { return mark{strings.ToLower(w.DOI), w.Fingerprint(), identity(w)} })
	stored, err := crow.All[mark](ctx, q, `SELECT doi_key, fingerprint, first_fingerprint FROM research_sources WHERE +project_id IS ? AND (
			doi_key IN (SELECT value FROM json_each(?)) OR fingerprint IN (SELECT value FROM json_each(?))
			OR first_fingerprint IN (SELECT value FROM json_each(?)))`, project,
		crow.JSONList(crow.Map(marks, func(m mark) string { return m.DOI })),
		crow.JSONList(crow.Map(marks, func(m mark) string { return m.Fingerprint })),
		crow.JSONList(crow.Map(marks, func(m mark) string { return m.First })))
	dois, prints, withoutDOI, firsts := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	learn := func(m mark) {
		prints[m.Fingerprint], firsts[m.First] = true, true
		if m.DOI == "" {
			withoutDOI[m.Fingerprint] = true
		} else {
			dois[m.DOI] = true
		}
	}
	for _, m := range stored {
		learn(m)
	}
	for i, m := range marks {
		if known := dois[m.DOI] || firsts[m.First] || withoutDOI[m.Fingerprint] || m.DOI == "" && prints[m.Fingerprint]; !known {
			fresh = append(fresh, works[i])
			learn(m)
		}
	}
	return fresh, err
}
