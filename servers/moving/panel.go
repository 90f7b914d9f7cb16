package moving

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/crow-mcp/crow"
)

const (
	panelPath = "/dashboard/moving"
	maxUpload = 16 << 30
)

// A desk is the Nest's page for import and export. It runs one import at a time.
type desk struct {
	*crow.Env

	// turn is held by the request that may replace the task, or its upload.
	turn sync.Mutex
	mu   sync.Mutex
	task *task
	// exported is what the latest export said.
	exported string
}

func (d *desk) panel() crow.Panel {
	return crow.Panel{
		ID: "moving", Title: "Import and export", Icon: "M8 4v12M4 12l4 4 4-4M16 20V8M12 12l4-4 4 4",
		Views: []crow.View{
			{Pattern: "GET /", Serve: d.show},
			{Pattern: "POST /upload", Serve: d.begin(d.receive), MaxBody: -1},
			{Pattern: "POST /path", Serve: d.begin(typedPath)},
			{Pattern: "POST /import", Serve: d.begin(d.checked)},
			{Pattern: "POST /close", Serve: d.close},
			{Pattern: "POST /export", Serve: d.export},
		},
	}
}

func (d *desk) current() (*task, string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.task, d.exported
}

func (d *desk) replace(t *task) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.task = t
}

// uploads returns the folder that holds an upload from its dry run until its import has ended.
func (d *desk) uploads() string { return filepath.Join(d.DataDir, ".upload") }

func (d *desk) show(v crow.Visit) error {
	var page struct {
		Task     *task
		State    taskState
		Exported string
	}
	tidy := d.turn.TryLock()
	if tidy {
		defer d.turn.Unlock()
	}
	if page.Task, page.Exported = d.current(); page.Task != nil {
		page.State = page.Task.State()
	}
	if page.State.Running {
		v.Writer().Header().Set("Refresh", "2")
	} else if tidy && (page.Task == nil || !page.Task.DryRun && page.State.Failure == "") {
		_ = os.RemoveAll(d.uploads()) // or else the next upload does
	}
	return v.Render("Import and export", "moving.html", page)
}

// begin returns a view that starts the task which request gives, unless one is running.
func (d *desk) begin(request func(crow.Visit) (crow.ImportRequest, error)) func(crow.Visit) error {
	return func(v crow.Visit) error {
		busy := crow.Errorf(crow.Conflict, "Another import is under way. Wait until it has ended.")
		if !d.turn.TryLock() {
			return busy
		}
		defer d.turn.Unlock()
		if t, _ := d.current(); t != nil && t.State().Running {
			return busy
		}
		req, err := request(v)
		if err != nil {
			return err
		}
		t := startTask(v.Context(), d.Env, req)
		d.replace(t)
		t.linger()
		return v.Redirect(panelPath, crow.Result{})
	}
}

// receive keeps the file that was sent, and returns its dry run.
func (d *desk) receive(v crow.Visit) (req crow.ImportRequest, err error) {
	name, content, err := v.Upload("file")
	if err != nil {
		return req, err
	}
	d.replace(nil)
	req = crow.ImportRequest{Name: name, Path: filepath.Join(d.uploads(), "upload"), DryRun: true}
	if err := errors.Join(os.RemoveAll(d.uploads()), os.Mkdir(d.uploads(), 0o700)); err != nil {
		return req, crow.Errorf(crow.Unavailable, "cannot keep the upload: %w", err)
	}
	file, err := os.Create(req.Path)
	if err != nil {
		return req, crow.Errorf(crow.Unavailable, "cannot keep the upload: %w", err)
	}
	size, err := io.Copy(file, io.LimitReader(content, maxUpload+1))
	if err = errors.Join(err, file.Close()); err != nil {
		return req, crow.Errorf(crow.Unavailable, "the upload did not arrive whole: %w", err)
	} else if size > maxUpload {
		return req, crow.Errorf(crow.Invalid, "the file is over %d GB: copy it to Crow's machine, and give its path", maxUpload>>30)
	}
	return req, nil
}

// typedPath returns the dry run of the path that the owner typed or pasted.
func typedPath(v crow.Visit) (crow.ImportRequest, error) {
	path := strings.Trim(strings.TrimSpace(v.Get("path")), `"'`)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	if !filepath.IsAbs(path) {
		return crow.ImportRequest{}, crow.Errorf(crow.Invalid, "path must be a whole path on Crow's machine, such as ~/Notes")
	} else if _, err := os.Stat(path); err != nil {
		return crow.ImportRequest{}, crow.Errorf(crow.Invalid, "path cannot be read: %w", err)
	}
	return crow.ImportRequest{Name: filepath.Base(path), Path: path, DryRun: true}, nil
}

// checked returns the import itself, of the source whose dry run the owner saw.
func (d *desk) checked(v crow.Visit) (crow.ImportRequest, error) {
	t, _ := d.current()
	if t == nil || t.Key != v.Get("task") {
		return crow.ImportRequest{}, crow.Errorf(crow.Conflict, "That dry run is no longer the latest. Check the source again.")
	}
	req := t.ImportRequest
	req.DryRun = false
	return req, nil
}

// close stops a task that runs, and forgets one that has ended.
func (d *desk) close(v crow.Visit) error {
	d.turn.Lock()
	defer d.turn.Unlock()
	switch t, _ := d.current(); {
	case t == nil || t.Key != v.Get("task"):
	case t.State().Running:
		t.stop()
		t.linger()
	default:
		d.replace(nil)
	}
	return v.Redirect(panelPath, crow.Result{})
}

// export makes the whole archive before it sends any, so that a failure is an
// error on the page and not a download that is cut short.
func (d *desk) export(v crow.Visit) error {
	file, err := os.CreateTemp(d.DataDir, ".export-*")
	if err != nil {
		return crow.Errorf(crow.Unavailable, "cannot write the export: %w", err)
	}
	if os.Remove(file.Name()) != nil { // where an open file can go, a kill leaves nothing behind
		defer os.Remove(file.Name())
	}
	defer file.Close()
	result, err := d.Mover.Export(v.Context(), file)
	if err != nil {
		return err
	} else if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	d.mu.Lock()
	d.exported = result.Text
	d.mu.Unlock()
	return v.Download("crow-export-"+d.Now().Format("2006-01-02")+".zip", "application/zip", file)
}
