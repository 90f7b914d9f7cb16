package crow

import (
	"context"
	"io"
	"io/fs"
)

// An Importer reads one family of files or folders for `crow import`. The first
// that accepts a source gets it.
type Importer struct {
	// Name says what it reads, such as "BibTeX, RIS and CSL-JSON".
	Name string
	// As is the word with which the owner can choose it, whatever it accepts.
	As string
	// Accepts, if set, reports whether a file is for this importer, from its
	// name in lower case and its first few thousand bytes.
	Accepts func(name string, head []byte) bool
	// AcceptsFolder, if set, reports whether a folder or a zip archive is for
	// this importer. A zip archive that none accepts is offered as a file.
	AcceptsFolder func(folder fs.FS) bool
	// Last marks an importer that accepts much: the others are asked first.
	Last bool
	// Import brings the source in, and says what came in and what was skipped
	// and why, as an [Account] does. A second import of it adds nothing. It
	// says how far it has come with [Report].
	Import func(ctx context.Context, req ImportRequest) (Result, error)
}

// An ImportRequest is one source to import. An importer is given either File or Folder.
type ImportRequest struct {
	// Name is the source's name, without the folder that it is in.
	Name string
	// Path is where the source is on disk, if it is.
	Path string
	File io.Reader
	// Size is the length of File in bytes, or zero if that is unknown.
	Size int64
	// Folder is a folder, from which no link leads out, or the inside of a zip
	// archive. It is the folder within, if an archive has nothing else.
	Folder fs.FS
	// As is the [Importer.As] that the owner chose, if any.
	As string
	// Project is the project that the owner named, if any.
	Project ID
	// DryRun asks for the account alone: nothing may change.
	DryRun bool
}

// A Mover moves the owner's data in and out, for the owner alone.
type Mover interface {
	// Portable returns the declaration of any server's table, if it has one.
	Portable(table string) (Portable, bool)
	// Import gives the source at req.Path to the importer that accepts it. Name
	// defaults to the last part of Path.
	Import(ctx context.Context, req ImportRequest) (Result, error)
	// Gone tells of each item that the owner has removed from a table, and that
	// an import must not bring back, with the id that it had. One that was
	// restored since may be among them.
	Gone(ctx context.Context, q Querier, table string, each func(uuid string, id ID, erased bool)) error
	// Erased is the [ErasureListener] that keeps imports from bringing an item
	// back. Call it with the id and uuid of a row that is deleted for good
	// without the [Journal].
	Erased(ctx context.Context, tx Tx, table string, row Record) error
	// AdoptToken has the gateway accept, without limits, another program's token
	// with that SHA-256. It reports whether the token was new here.
	AdoptToken(ctx context.Context, tx Tx, name string, hash []byte) (added bool, err error)
	// Export writes an archive of everything that the owner made.
	Export(ctx context.Context, w io.Writer) (Result, error)
}

// Report tells ctx's caller, if it asked, how many items of a long task are done. The total is zero if it is unknown.
func Report(ctx context.Context, done, total int, what string) {
	if report := ProgressOf(ctx); report != nil {
		report(Progress{Progress: float64(done), Total: float64(total), Message: what})
	}
}
