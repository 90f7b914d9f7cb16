package aside

import (
	"io"
	"os"
)

// HoldsNode reports whether the place's database may be Crow for Node's: a
// SQLite file that no program has marked as its own, as Crow does.
func (p Place) HoldsNode() bool {
	file, err := os.Open(p.DBPath)
	if err != nil {
		return false
	}
	defer file.Close()
	var header [100]byte
	_, err = io.ReadFull(file, header[:])
	return err == nil && string(header[:16]) == "SQLite format 3\x00" && [4]byte(header[68:]) == [4]byte{}
}
