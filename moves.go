package crow

import (
	"context"
	"io"
)

// Moves says where an import puts what an export holds.
type Moves interface {
	// ID returns the id here of what had that id in the export. If that item
	// does not come along, no other item has the result, or ever will. Zero stays zero.
	ID(table string, id ID) ID
	// File returns the path here of a file of a [Folder]. Both paths start at
	// the data folder, and have forward slashes.
	File(path string) string
	// Renumbered reports whether any item gets another id.
	Renumbered() bool
}

// A Folder holds files that the owner made. An import replaces none: a file
// whose name is taken by a different one gets another.
type Folder struct {
	// Path starts at the data folder, and has forward slashes.
	Path string
	// Place, if set, returns where a file belongs whose path holds an id.
	Place func(path string, to Moves) string
}

// Content reaches the bytes of a [Portable] table's rows.
type Content struct {
	// Open returns a row's bytes. If they are lost, the error is [NotFound].
	Open func(ctx context.Context, id ID) (io.ReadCloser, error)
	// Store keeps a new record's bytes, and notes in the record where they are.
	// Release removes them unless the record has been inserted by then. With nil
	// content it is a dry run, which stores nothing.
	Store func(ctx context.Context, r Record, content io.Reader) (release func(), err error)
}
