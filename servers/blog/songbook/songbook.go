// Package songbook is the blog's songs and setlists. A song is a post with the
// tag [posts.SongTag] whose text is ChordPro, and a setlist puts songs in order.
//
// The blog server declares [Tools], [Undoable] and [Job], and its public site
// reads through [PublicSetlist].
package songbook

import (
	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/servers/blog/posts"
	"github.com/crow-mcp/crow/servers/blog/songbook/chordpro"
)

// SetlistKind is the journal's word for a setlist.
const SetlistKind = "setlist"

const entryKind = "setlist_song"

type book struct {
	*crow.Env
	posts posts.Store
}

// Tools declares the song and setlist tools. They need the blog's migrations,
// and [posts.Table] as a collection.
func Tools(env *crow.Env) []crow.Tool {
	b := book{env, posts.StoreOf(env)}
	return []crow.Tool{
		crow.NewTool("crow_create_song", "Draft a song in ChordPro.", crow.Adds, b.createSong).
			WithHelp("Add a tune's lyrics with chords, a lead sheet or a chord chart to the songbook.\n" +
				"Each chord goes in brackets before its syllable: [G]Row the [D7]boat. Directives: {key: G}, {capo: 2}, {comment: Slowly}, " +
				"{start_of_chorus}, {end_of_chorus}. audio_key is a stored recording. A song is a post: edit, publish and delete it with the " +
				"post tools."),
		crow.NewTool("crow_transpose_song", "Show a song in another key.", crow.Reads, b.transposeSong).
			WithHelp("Moves a tune's chords up or down by semitones, when it is too high or too low to sing or play, to a target_key such as G, Bb " +
				"or F#m.\n" +
				"A minor song stays minor. Nothing is stored: to keep the result, pass it to crow_edit_post."),
		crow.NewTool("crow_list_songs", "List or search songs.", crow.Reads, b.listSongs).
			WithHelp("Finds music in the songbook by title, artist, lyrics or key, drafts included.\n" +
				"Newest first; a search gives the best first."),
		crow.NewTool("crow_get_chord_diagram", "Draw a chord as SVG.", crow.Reads, drawChord).
			WithHelp("Shows how to play a chord such as Am7 or D/F#: guitar or piano fingering.\n" +
				"Voicing is six frets from the low E with -1 for a muted string, or the piano's pitch classes with 0 for C."),
		crow.NewTool("crow_create_setlist", "Create a setlist.", crow.Adds, b.createSetlist).
			WithHelp("Plan the songs to play, and their sequence, at a gig, show, concert, service or rehearsal.\n" +
				"Private by default. A public one is on the site at once, with those of its songs that are published and public, and their " +
				"notes."),
		crow.NewTool("crow_add_to_setlist", "Add a song to a setlist.", crow.Adds, b.addSong).
			WithHelp("Put another tune in the set for a gig or show.\n" +
				"Appends it, or puts it at position, counted from 0, ahead of any song that is there. key_override is the key to play it in."),
		crow.NewTool("crow_remove_from_setlist", "Take a song off a setlist.", crow.Changes, b.removeSong).
			WithHelp("Drop or cut a tune that will not be played from the set for a gig or show. It stays in the songbook."),
		crow.NewTool("crow_update_setlist", "Edit or reorder a setlist.", crow.Changes, b.updateSetlist).
			WithHelp("Rename the set for a gig or show, change who sees it, or move its songs and change their keys.\n" +
				"reorder is a string of JSON: " + reorderExample + ". Positions count from 0, and an empty key_override clears it."),
		crow.NewTool("crow_list_setlists", "List setlists.", crow.Reads, b.listSetlists).
			WithHelp("Which gigs, shows, concerts and rehearsals have their songs planned?"),
		crow.NewTool("crow_get_setlist", "Show a setlist's songs.", crow.Reads, b.getSetlist).
			WithHelp("What are we playing at one gig, show or concert, and in which keys?"),
		crow.NewGatedTool("crow_delete_setlist", "Delete a setlist.", crow.Changes, b.previewDelete, b.deleteSetlist).
			WithHelp("Discard the songs planned for a gig or show.\n" +
				"Moves it to the trash. Its songs stay in the songbook."),
	}
}

// Undoable declares the package's tables to the journal.
func Undoable() []crow.Undoable {
	return []crow.Undoable{
		{Table: "blog_setlists", Kind: SetlistKind, Text: "name", Stamp: "updated_at"},
		{Table: "blog_setlist_songs", Kind: entryKind, Text: "notes", Stamp: "updated_at", Derived: []string{"precedence"}},
	}
}

// parseKey returns the short name of the key in a parameter, or "" for none.
func parseKey(parameter, text string) (string, error) {
	if crow.OneLine(text) == "" {
		return "", nil
	}
	key, err := chordpro.ParseKey(text)
	if err != nil {
		return "", crow.Errorf(crow.Invalid, "%s: %w", parameter, err)
	}
	return key.String(), nil
}
