package aside

import "github.com/crow-mcp/crow/internal/database"

// HoldsNode reports whether the place's database may be Crow for Node's: a
// SQLite file that no program has marked as its own, as Crow does.
func (p Place) HoldsNode() bool {
	id, err := database.ApplicationID(p.DBPath)
	return err == nil && id == 0
}
