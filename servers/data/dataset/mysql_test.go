package dataset

import (
	"strings"
	"testing"
)

// FuzzStartsAsQuery checks that no comment hides a statement, or lends one its first word.
func FuzzStartsAsQuery(f *testing.F) {
	for _, seed := range []string{"select", " */ select", "! select", "x\nselect"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := strings.ReplaceAll(text, "\n", " ")
		for _, comment := range []string{"/* " + strings.ReplaceAll(text, "/", "") + " */", "-- " + line + "\n", "#" + line + "\n"} {
			if !startsAsQuery(comment+"(SELECT 1)") || startsAsQuery(comment+"KILL 1") || startsAsQuery(comment+"/*!"+text+"*/ SELECT 1") {
				t.Fatalf("%q is misread", comment)
			}
		}
	})
}

func TestLoadFileIsToldFromANameThatHoldsIt(t *testing.T) {
	for query, want := range map[string]bool{
		"SELECT Load_File('a')": true, "SELECT `load_file`('a')": true, "SELECT /*!50000load_file*/('a')": true,
		"SELECT upload_file, load_files, last_load_file FROM t": false,
	} {
		if loadFile().MatchString(query) != want {
			t.Errorf("%s: want %v", query, want)
		}
	}
}
