package crow

import "github.com/crow-mcp/crow/internal/homebound"

// HomeValue returns a line of text, such as a key, that belongs to this one home
// on this one machine. It is kept in the file at path, for the owner alone. If
// there is none, or the file was copied from elsewhere, fresh makes a new one.
func HomeValue(path string, fresh func() string) (string, error) { return homebound.Value(path, fresh) }
