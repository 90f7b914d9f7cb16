package clients

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"

	"github.com/crow-mcp/crow/internal/clients/document"
)

func (c Client) entry(doc *document.Document, name string) existing {
	entry, _ := doc.Get([]string{c.root, name}).(map[string]any)
	return entry
}

// merge makes the change in doc, and says in r what it did. HTTP entries get
// token, or a reference if it is empty.
func (ch Change) merge(doc *document.Document, token string, r *Report) error {
	wanted := map[string]bool{}
	for _, e := range ch.Entries {
		wanted[e.Name] = true
		before, old := doc.Bytes(), ch.Client.entry(doc, e.Name)
		if err := ch.Client.put(doc, e, token, r); err != nil {
			return err
		}
		action := Updated
		if old == nil {
			action = Added
		} else if bytes.Equal(before, doc.Bytes()) {
			action = Unchanged
		}
		r.Entries = append(r.Entries, Outcome{e.Name, action})
	}
	for _, mode := range ch.Supersedes {
		name := EntryName(mode)
		if wanted[name] || !ch.Client.entry(doc, name).written(mode, ch.Supersedes) {
			continue
		}
		if err := doc.Delete([]string{ch.Client.root, name}); err != nil {
			return err
		}
		r.Entries = append(r.Entries, Outcome{name, Removed})
	}
	for _, s := range ch.Takes {
		if !reflect.DeepEqual(ch.Client.entry(doc, s.Name), s.entry) {
			return fmt.Errorf("its entry %q changed just now; run the command again", s.Name)
		}
		if err := doc.Delete([]string{ch.Client.root, s.Name}); err != nil {
			return err
		}
		r.Entries = append(r.Entries, Outcome{s.Name, Removed})
	}
	return nil
}

// put adds or updates one entry, and keeps whatever else the user put in it.
func (c Client) put(doc *document.Document, e Entry, token string, r *Report) error {
	old := c.entry(doc, e.Name)
	if !old.replaceable() {
		return fmt.Errorf("its entry %q is another program; rename that entry first", e.Name)
	}
	if err := doc.Set([]string{c.root, e.Name}, c.fields(e)); err != nil {
		return err
	}
	dropped := c.clashes(old, e)
	if env, _ := old[c.envKey].(map[string]any); old.runsNode() && e.URL == "" {
		for _, name := range PlaceVariables() { // they lead to a database that is not ours
			if env[name] != nil && e.Env[name] == "" {
				dropped = append(dropped, c.envKey+"."+name)
			}
		}
		r.Notes = append(r.Notes, e.Name+" ran Crow for Node, whose data is left as it is. `crow import FOLDER` copies it; the folder is usually ~/.crow/data.")
	}
	for _, key := range dropped {
		if err := doc.Delete(append([]string{c.root, e.Name}, strings.Split(key, ".")...)); err != nil {
			return err
		}
	}
	if len(dropped) > 0 {
		r.Notes = append(r.Notes, "Keys that no longer apply to "+e.Name+": "+strings.Join(dropped, ", ")+".")
	}
	if old.off() {
		r.Notes = append(r.Notes, e.Name+" is switched off in this file; switch it on to use it.")
	}
	if e.URL == "" {
		return nil
	}
	return c.setToken(doc, e.Name, token)
}
