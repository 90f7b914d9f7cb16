package work_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/projects/work"
)

// show writes a person as given|particle|family|suffix, and an organisation in braces.
func show(names ...work.Name) string {
	var texts []string
	for _, n := range names {
		if n.Literal != "" {
			texts = append(texts, "{"+n.Literal+"}")
		} else {
			texts = append(texts, strings.TrimRight(strings.Join([]string{n.Given, n.Particle, n.Family, n.Suffix}, "|"), "|"))
		}
	}
	return strings.Join(texts, "; ")
}

func TestParseNames(t *testing.T) {
	const full, short = "Ada||Byron; Charles||Babbage", "A.||Byron; C.||Babbage"
	for text, want := range map[string]string{
		" ":                                            "",
		"Ada Byron and C. Babbage":                     "Ada||Byron; C.||Babbage",
		"Byron, A., & Babbage, C.":                     short,
		"Byron, A., Babbage, C. (Eds.)":                short,
		"Byron A, Babbage C, editors.":                 short,
		"A.Byron & C Babbage":                          short,
		"Ada Byron, Charles Babbage":                   full,
		"Byron, Ada; Babbage, Charles;":                full,
		"Byron, Ada, and Charles Babbage.":             full,
		"Ada Byron\nCharles Babbage":                   full,
		"ADA BYRON AND CHARLES BABBAGE":                full,
		"BYRON, ADA; BABBAGE Charles":                  full,
		"Dr. Ada Byron, PhD, and Prof Charles Babbage": full,
		"Byron AL, Babbage C, van der Berg JP":         "A. L.||Byron; C.||Babbage; J. P.|van der|Berg",
		"Byron AL, Babbage C, et al.":                  "A. L.||Byron; C.||Babbage; {et al.}",
		"Ada Byron and others":                         "Ada||Byron; {et al.}",
		"Ludwig van Beethoven and Robert De Niro":      "Ludwig|van|Beethoven; Robert||De Niro",
		"Beethoven, Ludwig van":                        "Ludwig|van|Beethoven",
		"de la Cruz, J.-P., & O'BRIEN, JRR":            "J.-P.|de la|Cruz; J. R. R.||O'Brien",
		"Martin Luther King, Jr., Henry Ford III":      "Martin Luther||King|Jr.; Henry||Ford|III",
		"King, M. L., Jr., & Ford, Jr, Henry":          "M. L.||King|Jr.; Henry||Ford|Jr.",
		"SMITH, JOHN":                                  "John||Smith",
		"Acme, Inc.; Byron, Ada":                       "{Acme, Inc.}; Ada||Byron",
		"Smith, JR":                                    "J. R.||Smith",
		"Wood, Ed":                                     "Ed||Wood",
		"JK Rowling, Wei LI":                           "J. K.||Rowling; Wei||Li",
		"García Márquez, Gabriel":                      "Gabriel||García Márquez",
		"García Márquez, Gabriel José; Plato":          "Gabriel José||García Márquez; ||Plato",
		"José Ortega y Gasset":                         "José||Ortega y Gasset",
		"bell hooks":                                   "bell||hooks",
		"Alonzo Church and William H. Press":           "Alonzo||Church; William H.||Press",
		"山田 太郎、王小明":                                    "太郎||山田; ||王小明",
		"王小明, 李华":                                      "||王小明; ||李华",
		"World Health Organization and Ada Byron":      "{World Health Organization}; Ada||Byron",
		"Food and Drug Administration":                 "{Food and Drug Administration}",
		"U.S. Food and Drug Administration":            "{U.S. Food and Drug Administration}",
		"U.S. Department of Health and Human Services": "{U.S. Department of Health and Human Services}",
		"Centers for Disease Control and Prevention":   "{Centers for Disease Control and Prevention}",
		"University of California, Berkeley":           "{University of California, Berkeley}",
		"Bill & Melinda Gates Foundation":              "{Bill & Melinda Gates Foundation}",
		"University of Oxford & Byron, A.":             "{University of Oxford}; A.||Byron",
		"UNESCO, WHO and the World Bank":               "{UNESCO}; {WHO}; {the World Bank}",
		"Acme, Inc.":                                   "{Acme, Inc.}",
		"{Barnes and Noble; Books}, Ada Byron":         "{Barnes and Noble; Books}; Ada||Byron",
	} {
		names := work.ParseNames(text)
		if got := show(names...); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
		if formatted := work.FormatNames(names); strings.Contains(formatted, "=") || !slices.Equal(work.ParseNames(formatted), names) {
			t.Errorf("%q is formatted as %q", text, formatted)
		}
	}
}

func TestFormatNamesReadsBack(t *testing.T) {
	word := rapid.OneOf(rapid.StringMatching(`[A-Za-zé王.,;&{}\\=-]{1,6}`),
		rapid.SampledFrom([]string{"Ada", "Byron", "van", "and", "Jr.", "A.", "AL", "University", "of", "Dr.", "others", "Inc."}))
	text := rapid.Map(rapid.SliceOfN(word, 1, 3), func(words []string) string { return strings.Join(words, " ") })
	optional := rapid.OneOf(rapid.Just(""), text)
	name := rapid.Custom(func(t *rapid.T) work.Name {
		if rapid.Bool().Draw(t, "organisation") {
			return work.Name{Literal: text.Draw(t, "literal")}
		}
		return work.Name{Family: text.Draw(t, "family"), Given: optional.Draw(t, "given"), Particle: optional.Draw(t, "particle"), Suffix: optional.Draw(t, "suffix")}
	})
	property.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(name, 0, 4).Draw(t, "names")
		if text := work.FormatNames(names); !slices.Equal(work.ParseNames(text), names) {
			t.Fatalf("%q reads as %s", text, show(work.ParseNames(text)...))
		}
	})
}

func FuzzTypedText(f *testing.F) {
	for _, seed := range []string{"Byron, A., Jr., & {Acme, Inc.} et al.", "Dr. van der Berg JP; 王 (Eds.)", "5 Mar 2001 10:00", "doi:10.1000/(x).", "AA\x10\\}Aa!!!!!\xf8"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		work.ParseName(text)
		work.Person(text, text)
		work.FormatNames(work.ParseNames(text))
		if doi, err := work.CleanDOI(text); err == nil && doi != "" && !strings.HasPrefix(doi, "10.") {
			t.Errorf("%q is not a bare DOI", doi)
		}
		if date, err := work.ParseDate(text); err == nil {
			if again, err := work.ParseDate(date.String()); again != date {
				t.Errorf("%+v reads back as %+v, %v", date, again, err)
			}
		}
	})
}
