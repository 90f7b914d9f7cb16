// Package storage is Crow's file server. It keeps files on disk or in an S3
// store, within a quota, and hands out signed links to them.
//
// It needs the projects server, which decides who may use which file. Other
// servers reach the files through [FilesOf].
package storage

import (
	"embed"
	"sync"
	"time"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/projects"
	"github.com/crow-mcp/crow/servers/storage/blob"
)

//go:embed migrations pages skill.md
var embedded embed.FS

// A server gives the tools their services.
type server struct {
	*crow.Env
	projects projects.Files
	bucket   func() (blob.Store, error)
	// reading is held by the one long file whose text is being read.
	reading chan struct{}
}

func newServer(env *crow.Env) server {
	return server{env, projects.FilesOf(env), sync.OnceValues(func() (blob.Store, error) { return blob.S3(env.Getenv) }), make(chan struct{}, 1)}
}

func (s server) files() Files { return Files{s} }

// New declares the storage server.
func New(env *crow.Env) crow.Server {
	s := newServer(env)
	return crow.Server{
		Name:        "storage",
		Summary:     "Upload, read and link to files.",
		Category:    true,
		Files:       embedded,
		Tools:       append(s.tools(), crow.InProjects(s.backgroundTools()...)...),
		Commands:    Files{s}.commands(),
		Routes:      s.routes(),
		Panels:      []crow.Panel{s.panel()},
		Collections: []crow.Collection{s.collection()},
		Portable:    s.portables(),
		Jobs: []crow.Job{
			{Name: "extract", Every: 3 * time.Second, Run: s.extractDue},
			{Name: "sweep", Every: time.Minute, Run: s.sweep},
		},
	}
}

func (s server) tools() []crow.Tool {
	return crow.InProjects(
		crow.NewTool("crow_upload_file", "Store a file, or get a link to upload one.", crow.Adds, s.upload).Covering(uploadRoute).AsCommon().
			WithHelp("Save, keep, attach or put in storage a document, PDF, photo, image, scan, spreadsheet, slides, video or recording.\n"+
				"Send text as content and other bytes as data_base64, up to 1 MB; without either you get a link to PUT a larger file to. "+
				"reference_type is research_source, research_note or blog_post."),
		crow.NewTool("crow_list_files", "List stored files.", crow.Reads, s.list).
			WithHelp("Which documents, PDFs, photos, images and other files do I have? Finds uploads and attachments, newest first, with their "+
				"keys.\n"+
				"mime_type is a prefix such as image/, and name a part of the file's name."),
		crow.NewTool("crow_read_file", "Read a file's text.", crow.Reads, s.read).AsCommon().
			WithHelp("What does an uploaded PDF, Markdown, HTML or text document say? Open it to summarise it, quote it or answer from it.\n"+
				"Gives its contents a page at a time. deep_recall searches them all."),
		crow.NewTool("crow_get_file_url", "Get a download link.", crow.Reads, s.getURL).Covering(downloadRoute).
			WithHelp("A signed, temporary URL to download, open, fetch or share a stored file, document or photo.\n"+
				"expiry is in seconds. With no gateway running, it gives the local path."),
		crow.NewGatedTool("crow_delete_file", "Delete a file for good.", crow.Changes, s.previewDelete, s.delete).
			WithHelp("Remove or get rid of an uploaded document, photo, video or attachment, to free space.\n"+
				"It cannot be undone."),
		crow.NewTool("crow_storage_stats", "Show space used.", crow.Reads, s.stats).
			WithHelp("How much disk space or room is used and left: how many files there are, how full the quota is, the upload size limit, and "+
				"whether files go to disk or S3."),
	)
}
