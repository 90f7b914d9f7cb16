package tabular

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/crow-mcp/crow"
)

// The limits of a workbook.
const (
	maxRatio   = 200       // of unpacked to packed size, beyond the first 16 MiB
	maxStrings = 128 << 20 // of distinct text, which is held in memory
	maxIndex   = 16 << 20  // of a part that lists sheets or styles
	maxSheets  = 1000
)

// A workbook is an open xlsx file (ECMA-376). It is read here because the light
// library for it ignores the 1904 date system and damaged XML, and the full one
// slows every start of Crow.
type workbook struct {
	parts    map[string]*zip.File
	from1904 bool
	formats  []format // by style
	// Shared string i is texts[ends[i]:ends[i+1]].
	texts string
	ends  []uint32
	// uncomputed counts formulas that were saved without a value.
	uncomputed int
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func (j *job) readWorkbook(ctx context.Context, in io.Reader) error {
	file, drop, err := temporary(j.dir)
	if err != nil {
		return err
	}
	defer drop()
	size, err := io.Copy(file, in)
	if err != nil {
		return err
	}
	w, err := openWorkbook(file, size)
	if err != nil {
		return err
	}
	sheets, err := w.readIndex(ctx)
	if err != nil {
		return damaged(err)
	}
	for _, s := range sheets {
		cells, err := w.open(ctx, s.part)
		if err != nil {
			return damaged(err)
		}
		before := len(j.Tables)
		if err := j.add(ctx, sheet{name: s.Name, unit: "row", next: (&worksheet{workbook: w, part: cells}).next}); err != nil {
			return fmt.Errorf("sheet %.40q: %w", s.Name, err)
		} else if len(j.Tables) == before {
			j.Notes = append(j.Notes, fmt.Sprintf("Skipped the empty sheet %.40q.", s.Name))
		}
	}
	if w.uncomputed > 0 {
		j.Notes = append(j.Notes, fmt.Sprintf("Stored as NULL: %s with no saved value. Open the workbook in a spreadsheet and save it to compute them.",
			crow.Count(w.uncomputed, "formula", "formulas")))
	}
	return nil
}

// openWorkbook refuses a zip bomb by its stated sizes, to which archive/zip
// holds each part.
func openWorkbook(file io.ReaderAt, size int64) (*workbook, error) {
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return nil, damaged(err)
	}
	w := &workbook{parts: map[string]*zip.File{}, ends: []uint32{0}}
	room := uint64(min(maxFile, 16<<20+maxRatio*size))
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return nil, invalid("the workbook unpacks to more than %d GiB or %d times its size: save it as CSV", maxFile>>30, maxRatio)
		}
		room -= part.UncompressedSize64
		w.parts[partName(part.Name)] = part
	}
	return w, nil
}

func partName(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

type sheetEntry struct {
	Name string `xml:"name,attr"`
	ID   string `xml:"id,attr"`
	part string
}

// readIndex loads what the sheets share, and lists them.
func (w *workbook) readIndex(ctx context.Context) (sheets []sheetEntry, err error) {
	main := "/xl/workbook.xml"
	links, _ := w.links(ctx, "/") // without them, the usual place is tried
	for _, link := range links {
		if link.Type == "officeDocument" {
			main = link.Target
		}
	}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []sheetEntry `xml:"sheets>sheet"`
	}
	if err := w.decode(ctx, main, &book); err != nil {
		return nil, err
	} else if len(book.Sheets) == 0 || len(book.Sheets) > maxSheets {
		return nil, fmt.Errorf("it has %d sheets, and may have 1 to %d", len(book.Sheets), maxSheets)
	}
	w.from1904 = book.Properties.From1904
	if links, err = w.links(ctx, main); err != nil {
		return nil, err
	}
	byID := map[string]relationship{}
	for _, link := range links {
		switch byID[link.ID] = link; link.Type {
		case "styles":
			err = w.readFormats(ctx, link.Target)
		case "sharedStrings":
			err = w.readStrings(ctx, link.Target)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, s := range book.Sheets {
		if link, ok := byID[s.ID]; !ok {
			return nil, fmt.Errorf("sheet %.40q is missing", s.Name)
		} else if link.Type == "worksheet" {
			s.part = link.Target
			sheets = append(sheets, s)
		}
	}
	return sheets, nil
}

// links returns a part's relationships, with short types and whole targets.
func (w *workbook) links(ctx context.Context, from string) ([]relationship, error) {
	var list struct {
		Links []relationship `xml:"Relationship"`
	}
	dir, name := path.Split(from)
	err := w.decode(ctx, dir+"_rels/"+name+".rels", &list)
	for i, link := range list.Links {
		if !path.IsAbs(link.Target) {
			link.Target = path.Join(dir, link.Target)
		}
		list.Links[i] = relationship{link.ID, path.Base(link.Type), link.Target}
	}
	return list.Links, err
}

func (w *workbook) decode(ctx context.Context, name string, into any) error {
	p, err := w.open(ctx, name)
	if err != nil {
		return err
	}
	p.meter.left = maxIndex
	return p.xml.Decode(into)
}

func (w *workbook) readStrings(ctx context.Context, name string) error {
	p, err := w.open(ctx, name)
	if err != nil {
		return err
	}
	var texts strings.Builder
	for w.ends = w.ends[:1]; ; {
		if _, found, err := p.seek("si", "sst"); err != nil || !found {
			w.texts = texts.String()
			return err
		}
		text, _, err := p.content("si")
		if err != nil {
			return err
		}
		texts.WriteString(text)
		if w.ends = append(w.ends, uint32(texts.Len())); texts.Len()+4*len(w.ends) > maxStrings {
			return invalid("the workbook holds more than %d MiB of distinct text: save it as CSV", maxStrings>>20)
		}
	}
}

func damaged(err error) error {
	if crow.KindOf(err) != crow.Internal {
		return err
	}
	return invalid("this is not an xlsx workbook, or it is damaged: %.200s", err.Error())
}
