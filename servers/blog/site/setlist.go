package site

import (
	"strconv"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/songbook"
)

// A setSong is a song as a setlist has it played.
type setSong struct {
	chart
	Number                int
	Title, Address, Notes string
}

func (v visit) setlist() (*document, error) {
	id, err := strconv.ParseInt(v.pathValue("id"), 10, 64)
	if err != nil {
		return nil, errNoPage
	}
	set, err := songbook.PublicSetlist(v.ctx, v.Env, crow.ID(id))
	if err != nil {
		return nil, err
	}
	var songs []setSong
	for i, entry := range set.Songs {
		c := chartOf(entry.Post, entry.KeyOverride)
		songs = append(songs, setSong{c, i + 1, entry.Post.Title, c.address(entry.Post, c.Key, false), entry.Notes})
	}
	return v.html("setlist", page{Title: set.Name, Description: set.Description, Path: set.Path(), Main: songs})
}
