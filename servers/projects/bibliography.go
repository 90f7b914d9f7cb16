package projects

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects/bibfile"
	"github.com/crow-mcp/crow/servers/projects/cite"
)

// A selection says which sources a bibliography has, and in what form.
type selection struct {
	Format       string    `json:"format" enum:"apa,mla,chicago,web,all,bibtex,ris,csl-json" default:"apa"`
	Tag          crow.Tags `json:"tag,omitempty" max:"500"`
	VerifiedOnly bool      `json:"verified_only,omitempty"`
	InText       bool      `json:"in_text,omitempty"`
}

type bibliographyInput struct {
	ProjectID crow.ID `json:"project_id,omitempty"`
	selection
	crow.Paging
}

type saveBibliographyInput struct {
	inProject
	selection
}

type bibliographyData struct {
	Format  string `json:"format"`
	Sources int    `json:"sources"`
	// Path is the file, if one was asked for. There is then no text.
	Path string `json:"path,omitempty"`
	excerpt
	// References are those that start in this part, for a citation style.
	References []citation `json:"references,omitempty"`
}

// A document is a whole bibliography.
type document struct {
	sources         []source
	text, extension string
	references      []citation
	starts          []int // of each reference in text
}

// none is the answer when no source matches.
func (d bibliographyData) none() crow.Result {
	return crow.Textf("No sources match, so there is no bibliography.").WithData(d)
}

func (d bibliographyData) heading() string {
	return fmt.Sprintf("Bibliography of %s, as %s", crow.Count(d.Sources, "source", "sources"), d.Format)
}

func (s server) bibliography(ctx context.Context, in bibliographyInput) (crow.Result, error) {
	doc, err := s.document(ctx, in.ProjectID, in.selection)
	data := bibliographyData{Format: in.Format, Sources: len(doc.sources)}
	if err != nil || data.Sources == 0 {
		return data.none(), err
	}
	s.auditLater(ctx, "source.read", "bibliography", crow.Map(doc.sources, func(src source) crow.ID { return src.ProjectID })...)
	if data.excerpt, err = excerptOf(doc.text, in.Offset); err != nil {
		return crow.Result{}, err
	}
	first, _ := slices.BinarySearch(doc.starts, in.Offset)
	end, _ := slices.BinarySearch(doc.starts, in.Offset+len(data.Text))
	data.References = doc.references[first:end]
	hint := crow.FactIf(data.Next != 0 && in.ProjectID != 0, " It has several parts; save_bibliography writes all to one file.")
	return data.result(data.heading()+"."+hint, data), nil
}

func (s server) citedSources(ctx context.Context, project crow.ID, in selection) ([]source, error) {
	filter, err := s.scope(ctx, project, readSources)
	if err != nil {
		return nil, err
	}
	filter = filter.AndIf("verified = ?", in.VerifiedOnly)
	if wanted := in.Tag.Keys(); len(wanted) > 0 { // SQLite cannot fold their case
		lists, err := crow.All[crow.Tags](ctx, s.DB, "SELECT DISTINCT tags FROM research_sources WHERE "+filter.SQL(), filter.Args()...)
		if err != nil {
			return nil, err
		}
		for _, tag := range wanted {
			lists = slices.DeleteFunc(lists, func(list crow.Tags) bool { return !slices.Contains(list.Keys(), tag) })
		}
		filter = filter.And("tags IN (SELECT value FROM json_each(?))", crow.JSONList(lists))
	}
	columns := citedColumns + crow.FactIf(len(stylesNamed(in.Format)) == 0, ", abstract")
	return selectSources(ctx, s.DB, columns, "WHERE id IN (SELECT id FROM research_sources WHERE "+filter.SQL()+") ORDER BY id", filter.Args()...)
}

// document writes the bibliography of a project, or for zero of all that are visible.
func (s server) document(ctx context.Context, project crow.ID, in selection) (document, error) {
	sources, err := s.citedSources(ctx, project, in)
	if err != nil {
		return document{}, err
	}
	doc := document{sources: sources}
	var text strings.Builder
	chosen := stylesNamed(in.Format)
	if len(chosen) == 0 {
		format := bibfile.Format(in.Format)
		extensions := map[bibfile.Format]string{bibfile.BibTeX: ".bib", bibfile.RIS: ".ris", bibfile.CSLJSON: ".json"}
		err = bibfile.Write(&text, format, crow.Map(sources, source.cited))
		doc.text, doc.extension = text.String(), extensions[format]
		return doc, err
	}
	for _, st := range chosen {
		if len(chosen) > 1 {
			text.WriteString("## " + st.label + "\n\n")
		}
		for _, r := range cite.Bibliography(st.Style, crow.Map(sources, func(src source) cite.Entry { return s.entry(st, src) })) {
			doc.references, doc.starts = append(doc.references, st.citation(sources[r.Index], r)), append(doc.starts, text.Len())
			switch {
			case r.Unlisted:
				text.WriteString("Cite in the text only: " + r.InText)
			case in.InText && r.InText != "":
				text.WriteString(r.Text + "\nIn text: " + r.InText + crow.FactIf(r.Narrative != "", " or "+r.Narrative))
			default:
				text.WriteString(r.Text)
			}
			text.WriteString("\n\n")
		}
	}
	doc.text, doc.extension = strings.TrimSuffix(text.String(), "\n"), ".md"
	return doc, nil
}

// saveBibliography writes the file last, so that none is left unaudited.
func (s server) saveBibliography(ctx context.Context, in saveBibliographyInput) (crow.Result, error) {
	doc, err := s.document(ctx, in.ProjectID, in.selection)
	data := bibliographyData{Format: in.Format, Sources: len(doc.sources)}
	if err != nil || data.Sources == 0 {
		return data.none(), err
	}
	var home []project
	err = s.DB.Write(ctx, func(tx crow.Tx) (err error) {
		if err = s.mayWrite(ctx, tx, in.ProjectID, writeFiles); err != nil {
			return err
		}
		if home, err = projectsByID(ctx, tx, in.ProjectID); err != nil {
			return err
		}
		return s.audit(ctx, tx, "file.add", "bibliography", in.Format, in.ProjectID)
	})
	if err != nil {
		return crow.Result{}, err
	}
	data.Path, err = s.saveFile(home[0], "bibliography"+crow.FactIf(doc.extension == ".md", "-"+in.Format), doc.extension, doc.text)
	return crow.Textf("%s, saved to %s", data.heading(), data.Path).WithData(data), err
}
