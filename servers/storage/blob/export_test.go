package blob

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
)

// Unfinished counts the uploads that are neither whole nor removed.
func Unfinished(ctx context.Context, store Store) (int, error) {
	if folder, ok := store.(*Folder); ok {
		drafts, err := os.ReadDir(filepath.Join(folder.dir, unfinished))
		return len(drafts), err
	}
	var list struct{ Upload []upload }
	err := store.(*bucket).call(ctx, request{method: http.MethodGet, query: url.Values{"uploads": {""}}}, &list)
	return len(list.Upload), err
}
