package data

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/crow-mcp/crow"
)

type section struct {
	Type    string `json:"section_type" enum:"text,chart,map"`
	Title   string `json:"title,omitempty" max:"500"`
	Content string `json:"content,omitempty" max:"50000"`
	SQL     string `json:"sql,omitempty" max:"10000"`
	Config  string `json:"config,omitempty" max:"10000"`
}

type studyInput struct {
	ProjectID   crow.ID   `json:"project_id,omitempty"`
	Title       string    `json:"title" max:"500"`
	Description string    `json:"description,omitempty" max:"2000"`
	Sections    []section `json:"sections,omitempty" max:"100"`
}

// A study is a case study.
type study struct {
	ID   crow.ID `json:"id"`
	UUID string  `json:"uuid"`
	studyInput
}

func (s server) createStudy(ctx context.Context, in studyInput) (crow.Result, error) {
	if err := s.databases.Allow(ctx, in.ProjectID, true); err != nil {
		return crow.Result{}, err
	}
	var figures []figure
	for i, sec := range in.Sections {
		switch {
		case sec.Type == "map":
			return crow.Result{}, crow.Errorf(crow.Invalid, "section %d is a map, and Crow does not support map sections; use a chart or text", i+1)
		case sec.Type == chartType:
			f, err := s.draw(ctx, i+1, sec, "")
			if err != nil {
				return crow.Result{}, err
			}
			figures = append(figures, f)
		case strings.TrimSpace(sec.Title+sec.Content) == "":
			return crow.Result{}, crow.Errorf(crow.Invalid, "section %d is text, and needs content or a title", i+1)
		}
	}
	sections, err := json.Marshal(in.Sections)
	if err != nil {
		return crow.Result{}, err
	}
	var id crow.ID
	err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		id, err = tx.Insert(ctx, "INSERT INTO data_case_studies (uuid, project_id, title, description, created_at, sections) VALUES (?, ?, ?, ?, ?, ?)",
			crow.NewUUID(), in.ProjectID, in.Title, in.Description, s.Stamp(), string(sections))
		if err != nil {
			return err
		}
		return storeFigures(ctx, tx, id, figures)
	})
	result := crow.Done(id, "Created case study %q with %s (id: %d).", in.Title, crow.Count(len(in.Sections), "section", "sections"), id)
	result.Act.Added = crow.Ref{Kind: studyKind, ID: id}
	return result, err
}

func (s server) findStudy(ctx context.Context, id crow.ID) (study, error) {
	type row struct {
		UUID        string  `json:"uuid"`
		ProjectID   crow.ID `json:"project_id"`
		Title       string  `json:"title"`
		Description string  `json:"description"`
		Sections    string  `json:"sections"`
	}
	r, err := crow.OneOr[row](ctx, s.DB, crow.Errorf(crow.NotFound, "case_study_id: there is no case study #%d; data_list_saved lists them", id),
		"SELECT uuid, project_id, title, description, sections FROM data_case_studies WHERE id = ?", id)
	if err == nil {
		err = s.databases.Allow(ctx, r.ProjectID, false)
	}
	if err != nil {
		return study{}, err
	}
	st := study{id, r.UUID, studyInput{ProjectID: r.ProjectID, Title: r.Title, Description: r.Description}}
	err = json.Unmarshal([]byte(r.Sections), &st.Sections)
	return st, err
}

// studyToWrite is findStudy for a caller who may write in the study's project.
func (s server) studyToWrite(ctx context.Context, id crow.ID) (study, error) {
	st, err := s.findStudy(ctx, id)
	if err == nil {
		err = s.databases.Allow(ctx, st.ProjectID, true)
	}
	return st, err
}

func (s server) readStudy(ctx context.Context, id crow.ID, offset int) (crow.Result, error) {
	st, err := s.findStudy(ctx, id)
	items := []crow.Item{{Kind: studyKind, ID: id, Body: lines(st.Title, st.Description)}}
	for i, sec := range st.Sections {
		items = append(items, crow.Item{
			Kind: "section", ID: crow.ID(i + 1), Facts: []string{sec.Type},
			Body: lines(sec.Title, sec.Content, crow.Fact("sql", sec.SQL), crow.Fact("config", sec.Config)),
		})
	}
	return crow.Result{Text: crow.Stored(items, s.Now().Location()), Offset: offset, Data: st}, err
}

// lines joins the texts that are not empty.
func lines(texts ...string) (all string) {
	for _, text := range texts {
		all += crow.FactIf(all != "" && text != "", "\n") + text
	}
	return all
}

type ofStudy struct {
	ID crow.ID `json:"case_study_id"`
}
