package export_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/servers/blog"
	"github.com/crow-mcp/crow/servers/memory"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage"
)

type args = crowtest.Args

func start(t *testing.T) (c *crowtest.Crow, dataDir string) {
	t.Parallel()
	var env *crow.Env
	c = crowtest.New(t, memory.New, projects.New, storage.New, func(e *crow.Env) crow.Server {
		env = e
		return blog.New(e)
	})
	return c, env.DataDir
}

func publish(c *crowtest.Crow, title, visibility, content string) {
	c.Confirm("publish_post", args{"id": c.Create("create_post", args{"title": title, "visibility": visibility, "content": content})})
}

func upload(c *crowtest.Crow, name string) string {
	var file storage.File
	c.Data("upload_file", args{"file_name": name, "data_base64": "dGlkZXM="}, &file)
	return file.Key
}

// exported returns the files of a new export by their names.
func exported(t *testing.T, c *crowtest.Crow, format string) map[string]string {
	var report struct{ Path string }
	c.Data("export_blog", args{"format": format}, &report)
	files, folder := map[string]string{}, os.DirFS(report.Path)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(folder, name)
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestOnlyWhatIsPublic(t *testing.T) {
	c, _ := start(t)
	c.Want(c.Call("export_blog", nil), "nothing to export")
	shown, secret := upload(c, "shown.txt"), "SECRET [a](storage:"+upload(c, "SECRET.txt")+")"
	publish(c, "Open", "public", "[a](storage:"+shown+") `[a](storage:code)` ![](storage:gone.png)")
	publish(c, "SECRET one", "private", secret)
	publish(c, "SECRET two", "peers", secret)
	c.Create("create_post", args{"title": "SECRET three", "visibility": "public", "content": secret})

	files := exported(t, c, "hugo")
	c.Want(files["content/posts/open.md"], "[a](/blog/media/"+shown+") `[a](storage:code)`", "draft: false")
	c.Want(files["static/blog/media/"+shown], "tides")
	for name, content := range files {
		c.WantNo(strings.ToLower(name+content), "secret")
	}
	c.Want(c.Call("export_blog", nil), "1 public post and 1 file", `not stored: ["gone.png"]`)
}

func TestJekyll(t *testing.T) {
	c, _ := start(t)
	const title = `"No": {{ yes }} # 'so'`
	key := upload(c, "notes.txt")
	publish(c, title, "public", "{% include a %} {{ b }} [a](storage:"+key+")")
	publish(c, "Attributes", "public", "a\n{: onclick=\"x()\"}")
	c.Call("edit_post", args{"id": 1, "slug": "new"})

	files := exported(t, c, "jekyll")
	header, body, _ := strings.Cut(files["_posts/2027-03-10-new.md"], "\n---\n")
	var front struct {
		Layout, Title string
		From          []string `yaml:"redirect_from"`
	}
	if err := yaml.Unmarshal([]byte(header), &front); err != nil || front.Layout != "post" || front.Title != title || strings.Join(front.From, " ") != "/blog/no-yes-so/" {
		t.Errorf("%+v, %v", front, err)
	}
	c.Want(body, `{{ "{%" }} include a %} {{ "{{" }} b }}`)
	c.Want(files["_posts/2027-03-10-attributes.md"], "&#123;: onclick")
	c.Want(files["blog/media/"+key], "tides")
}

func TestFailureLeavesNothing(t *testing.T) {
	c, dataDir := start(t)
	publish(c, "Open", "public", "[a](storage:"+upload(c, "a.txt")+")")
	// The post is written before its file turns out to be lost.
	err := filepath.WalkDir(dataDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		} else if info, err := entry.Info(); err != nil || info.Size() != int64(len("tides")) {
			return err
		}
		return os.Remove(name)
	})
	if err != nil {
		t.Fatal(err)
	}
	c.Fail(crow.Unavailable, "export_blog", nil)
	if left, err := os.ReadDir(filepath.Join(dataDir, "exports")); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestFileOfADeletedProjectIsLeftOut(t *testing.T) {
	c, _ := start(t)
	project := c.Create("create_project", args{"name": "Survey"})
	var file storage.File
	c.Data("upload_file", args{"file_name": "plan.txt", "data_base64": "dGlkZXM=", "project_id": project}, &file)
	publish(c, "Open", "public", "[a](storage:"+file.Key+")")
	c.Want(c.Call("export_blog", nil), "and 1 file")
	c.Call("undo", args{"kind": "project", "id": project})
	c.Want(c.Call("export_blog", nil), "and 0 files", file.Key)
}
