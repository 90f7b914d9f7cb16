package notes

import (
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// Whatever the quick reader takes, it reads as the YAML library does.
func FuzzPlainProperties(f *testing.F) {
	f.Add("type: place\ntags: [water, two words]\ncreated: 2024-05-01 10:00:00\naliases:\n  - The pool\n  - 007\nempty:\n")
	f.Add("a: null\n")
	f.Add("a: [b:c, d]\nb: c\n  - d\n")
	f.Add("a: b: c\n")
	f.Fuzz(func(t *testing.T, front string) {
		quick, ok := plainProperties(front)
		if !ok {
			return
		}
		if want, ok, err := yamlProperties(front); !ok || !reflect.DeepEqual(quick, want) {
			t.Errorf("got %v, want %v (%v)", quick, want, err)
		}
	})
}

// Where the parser is spared, it would have found the same tags.
func FuzzProse(f *testing.F) {
	f.Add("#one\n# Heading #two\n> *quoted #three* [[Plan #four]]\n- ![ #five]")
	f.Add("a `b #code` [c](d \" #title\")\n\n    #indented")
	f.Fuzz(func(t *testing.T, body string) {
		quick, parsed := proseOf(body), parsedProse([]byte(body))
		for at := range len(body) {
			before, _ := utf8.DecodeLastRuneInString(body[:at])
			next, _ := utf8.DecodeRuneInString(body[at+1:])
			if strings.HasPrefix(body[at:], "#") && (at == 0 || unicode.IsSpace(before)) && unicode.IsLetter(next) && quick[at] != parsed[at] {
				t.Errorf("they differ at byte %d", at)
			}
		}
	})
}
