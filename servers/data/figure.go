package data

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/data/chart"
	"github.com/crow-mcp/crow/servers/data/dataset"
)

// A figure is the drawing of a chart section.
type figure struct {
	Section int    `json:"section"`
	Hash    string `json:"hash"`
	SVG     string `json:"svg"`
}

// draw runs a section's query. If all that the figure shows still has the hash known, it has no SVG.
func (s server) draw(ctx context.Context, number int, sec section, known string) (f figure, err error) {
	defer func() {
		if e, ok := errors.AsType[*crow.Error](err); ok {
			err = crow.Errorf(e.Kind, "section %d: %w", number, err)
		}
	}()
	config, err := chart.Parse(sec.Config)
	if err != nil {
		return f, err
	} else if config.Backend == 0 || strings.TrimSpace(sec.SQL) == "" {
		return f, crow.Errorf(crow.Invalid, `a chart needs sql, and a config that names its database, such as {"backend_id":1}`)
	}
	_, rows, err := s.query(ctx, config.Backend, sec.SQL, dataset.Limits{})
	if err != nil {
		return f, err
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode([]any{sec.Title, config, rows}); err != nil {
		return f, err
	}
	if f = (figure{Section: number, Hash: fmt.Sprintf("%x", hash.Sum(nil))}); f.Hash == known {
		return f, nil
	}
	plot, err := chart.New(sec.Title, config, rows)
	if err == nil {
		f.SVG = plot.SVG()
	}
	return f, err
}

// storeFigures does nothing for a study that was deleted meanwhile.
func storeFigures(ctx context.Context, tx crow.Tx, study crow.ID, figures []figure) error {
	for _, f := range figures {
		if _, err := tx.Exec(ctx, "REPLACE INTO data_figures SELECT id, ?, ?, ? FROM data_case_studies WHERE id = ?", f.Section, f.Hash, f.SVG, study); err != nil {
			return err
		}
	}
	return nil
}

// figuresOf returns the stored figures by their section's number.
func (s server) figuresOf(ctx context.Context, study crow.ID) (map[int]figure, error) {
	all, err := crow.All[figure](ctx, s.DB, "SELECT section, hash, svg FROM data_figures WHERE study_id = ?", study)
	bySection := map[int]figure{}
	for _, f := range all {
		bySection[f.Section] = f
	}
	return bySection, err
}

type rerenderInput struct {
	ofStudy
	Force bool `json:"force,omitempty"`
}

// rerender keeps the figures that it could draw, even if others failed.
func (s server) rerender(ctx context.Context, in rerenderInput) (crow.Result, error) {
	st, err := s.studyToWrite(ctx, in.ID)
	if err != nil {
		return crow.Result{}, err
	}
	old, err := s.figuresOf(ctx, st.ID)
	if err != nil {
		return crow.Result{}, err
	}
	var drawn []figure
	var failures []error
	cached := 0
	for i, sec := range st.Sections {
		if sec.Type != chartType {
			continue
		}
		switch f, err := s.draw(ctx, i+1, sec, crow.FactIf(!in.Force, old[i+1].Hash)); {
		case crow.KindOf(err) == crow.Internal:
			return crow.Result{}, err
		case err != nil:
			failures = append(failures, err)
		case f.SVG == "":
			cached++
		default:
			drawn = append(drawn, f)
		}
	}
	if err := s.DB.Write(ctx, func(tx crow.Tx) error { return storeFigures(ctx, tx, st.ID, drawn) }); err != nil {
		return crow.Result{}, err
	}
	counts := fmt.Sprintf("Figures: %d rendered, %d cached, %d failed.", len(drawn), cached, len(failures))
	said, act, err := s.updatePost(ctx, st)
	if err != nil {
		return crow.Result{}, err
	}
	counts += said
	if failures != nil {
		return crow.Result{}, crow.Errorf(crow.KindOf(failures[0]), "%s\n%w", counts, errors.Join(failures...))
	}
	return crow.Result{Text: counts, Data: map[string]int{"rendered": len(drawn), "cached": cached, "failed": 0}}.WithChange(act.Change), nil
}
