package storage

import (
	"path"
	"slices"
	"strings"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/storage/extract"
)

// maxThumbnail is the largest picture that a list shows. It is sent whole.
const maxThumbnail = 8 * mebibyte

// A filePage is what file.html shows.
type filePage struct {
	shownFile
	Text textPage
}

func (s server) visited(v crow.Visit) (File, error) {
	missing := crow.Errorf(crow.NotFound, "There is no such file. It may have been deleted.")
	return crow.OneOr[File](v.Context(), s.DB, missing, "SELECT "+columns+" FROM "+table+" WHERE id = ?", v.ID("id"))
}

func (s server) fileView(v crow.Visit) error {
	file, err := s.visited(v)
	if err != nil {
		return err
	}
	shown, err := s.withProjects(v.Context(), file)
	if err != nil {
		return err
	}
	page := filePage{shownFile: shown[0]}
	if previewOf(file) == "" && extract.Handles(file.Name, file.MIME) {
		if page.Text, err = crow.Fetch[textPage](v, "read_file", crow.Args{"s3_key": file.Key, "offset": v.Offset()}); err != nil {
			page.Text.Note = err.Error() // the file can still be downloaded or deleted
		}
	}
	return v.Render(file.Name, "file.html", page)
}

// contentView relies on [Files.Serve] to keep a page or an SVG from running in the Nest's origin.
func (s server) contentView(v crow.Visit) error {
	file, err := s.visited(v)
	if err != nil {
		return err
	}
	v.Writer().Header().Set("Cache-Control", "private, no-cache")
	return s.files().Serve(v.Writer(), v.Request(), file)
}

func (s server) deleteView(v crow.Visit) error {
	file, err := s.visited(v)
	if err != nil {
		return err
	}
	done, err := v.Call("delete_file", crow.Args{"s3_key": file.Key})
	if err != nil {
		return err
	}
	return v.Redirect("", crow.Result{Text: strings.Replace(done.Text, file.Key, file.Name, 1)})
}

// previewOf returns the element that shows a file, or "". In an img, an SVG runs no script.
func previewOf(file File) string {
	family, format, _ := strings.Cut(file.MIME, "/")
	switch {
	case family == "image" && slices.Contains([]string{"png", "jpeg", "gif", "webp", "avif", "bmp", "svg+xml"}, format):
		return "img"
	case family == "audio" || family == "video":
		return family
	}
	return ""
}

func hasThumbnail(file File) bool { return previewOf(file) == "img" && file.Size <= maxThumbnail }

func extensionOf(file File) string {
	if extension := strings.TrimPrefix(path.Ext(file.Name), "."); extension != "" && len(extension) <= 4 {
		return extension
	}
	return "file"
}
