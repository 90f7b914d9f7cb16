package crow

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// A Panel is one area of the Nest, the owner's pages. docs/reference/pages.md
// describes its templates, forms and styles.
type Panel struct {
	// ID gives the panel its address, /dashboard/ID. It consists of lower-case
	// letters, digits and hyphens.
	ID string
	// Title and Icon stand in the menu. Icon is optional: it is the path data
	// (the attribute d) of a line drawing on a grid of 24 by 24.
	Title, Icon string
	// Unlisted keeps the panel out of the menu.
	Unlisted bool
	Views    []View
	// Files holds the templates, pages/*.html. It defaults to [Server.Files].
	// They are parsed when the panel is first shown.
	Files fs.FS
	// Funcs are functions for the templates, beside the Nest's own.
	Funcs map[string]any
	// Links says where the items of each kind live, so that search, activity
	// and the trash can lead to them: {"recipe": "/dashboard/recipes/{id}"}.
	Links map[string]string
	// Waiting, if set, returns what waits for the owner's decision. Home shows it.
	Waiting func(ctx context.Context) ([]Approval, error)
}

// An Approval is something that waits for the owner.
type Approval struct {
	Title, Detail string
	// Path is the page on which the owner decides.
	Path  string
	Since Time
}

// A View answers some of a panel's requests. Only the signed-in owner reaches it.
type View struct {
	// Pattern is a pattern of [http.ServeMux] below the panel's address: "GET /"
	// is the panel's own page, and "POST /{id}/cook" is below it. The method is
	// GET or POST. A form that only calls a tool needs no POST view.
	Pattern string
	// Serve answers, or returns an error. After a form was sent, its page then
	// comes back with the message and all that was typed. Otherwise the owner
	// gets the error page that fits the error's [Kind].
	Serve func(v Visit) error
	// MaxBody is the most bytes that a POST may send, by default 4 MiB. If it is
	// negative, the form's files are streamed, and Serve must limit them. Fields
	// that come after the first file are then left out.
	MaxBody int64
}

// Args are the arguments of a tool, by name.
type Args = map[string]any

// A Visit is one request of the owner's.
type Visit interface {
	// Context carries the owner as the [Caller], by way of "nest".
	Context() context.Context
	Request() *http.Request
	Writer() http.ResponseWriter

	// Get returns a wildcard of the pattern, or else a field of the form or the
	// query, with "\n" for each line break. All returns each value of a field.
	Get(name string) string
	All(name string) []string
	// ID is Get for an id. It returns zero for anything else.
	ID(name string) ID
	// Offset returns the query's offset, which the template function pages sets.
	Offset() int
	// Args returns those fields of the form or query that are parameters of a tool.
	Args(tool string) Args
	// Upload returns the file that was sent in a field, which stays open until
	// the visit ends. Without one, the error is [Invalid] and matches
	// [http.ErrMissingFile]. In a view that streams, each call gives the field's
	// next file and ends the one before.
	Upload(field string) (name string, file io.Reader, err error)

	// Call runs a tool as the owner, by the path that every call takes. Later
	// args override earlier ones. The Result has its Text, Data and Act. During
	// a GET, only a tool that [Reads] may be called.
	//
	// A gated tool first gives an error which, once the view returns it, has the
	// owner confirm the preview and then repeats the request.
	Call(tool string, args ...Args) (Result, error)
	// Confirm asks the owner a question in that way, and returns nil once they
	// have agreed. The visit's gated tools then ask no more.
	Confirm(question string) error
	// Link returns the page of an item, or "" if no panel shows its kind.
	Link(kind string, id ID) string
	// Waiting returns what waits for the owner in every panel.
	Waiting() []Approval

	// Render answers with the template pages/FILE inside the Nest's frame.
	Render(title, file string, data any) error
	// Redirect sends the owner to a path of this Crow or, for "", back to the
	// page that held the form. That page then shows the first line of done's
	// Text, if any, with a button that undoes its Act.
	Redirect(path string, done Result) error
	// Download answers with a file for the browser to save.
	Download(name, mime string, content io.Reader) error
}

// Fetch calls a tool and returns its [Result.Data] as a T. Data of another
// type is converted by way of JSON.
func Fetch[T any](v Visit, tool string, args ...Args) (data T, err error) {
	result, err := v.Call(tool, args...)
	if err != nil {
		return data, err
	}
	if same, ok := result.Data.(T); ok {
		return same, nil
	}
	encoded, err := json.Marshal(result.Data)
	if err == nil {
		err = json.Unmarshal(encoded, &data)
	}
	if err != nil {
		return data, fmt.Errorf("read the answer of %s: %w", tool, err)
	}
	return data, nil
}

// Show returns a view that renders what a tool answers. The tool's arguments
// are the pattern's wildcards and the query.
func Show(pattern, title, file, tool string) View {
	return View{Pattern: pattern, Serve: func(v Visit) error {
		result, err := v.Call(tool, v.Args(tool))
		if err != nil {
			return err
		}
		return v.Render(title, file, result.Data)
	}}
}

// Asset returns a view that serves the script or stylesheet pages/NAME of files
// at NAME below the panel's address, followed by any more text.
func Asset(files fs.FS, name string, more ...string) View {
	return View{Pattern: "GET /" + name, Serve: func(v Visit) error {
		content, err := fs.ReadFile(files, "pages/"+name)
		if err != nil {
			return err
		}
		v.Writer().Header().Set("Content-Type", map[string]string{".js": "text/javascript", ".css": "text/css"}[path.Ext(name)]+"; charset=utf-8")
		_, err = io.WriteString(v.Writer(), string(content)+strings.Join(more, ""))
		return err
	}}
}
