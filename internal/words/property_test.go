package words_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/internal/words"
)

var awkward = strings.Fields("a Z IT Will net 0 07 500 . , : - _ / @ ' s t ++ # * \" é ß İ ½ ﷺ ͺ 图 ｶ ﾞ 한 ก ้ \u0301 \u200d ـ 🇳 👍 \xff \x00 я")

func checkAnyText(t rapid.TB, text, query string, maxRunes int) {
	tokens := words.Tokens(text)
	unsafe := func(r rune) bool { return r < utf8.RuneSelf && (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	lastPos := -1
	for _, token := range tokens {
		if token.Term == "" || len(token.Term) > 64 || !utf8.ValidString(token.Term) || strings.ContainsFunc(token.Term, unsafe) {
			t.Fatalf("%q has the term %q", text, token.Term)
		}
		if token.Start < 0 || token.Start >= token.End || token.End > len(text) || !utf8.ValidString(text[token.Start:token.End]) {
			t.Fatalf("%q has the offsets %+v", text, token)
		}
		if !token.Extra {
			if token.Pos <= lastPos {
				t.Fatalf("%q has %+v out of order", text, token)
			}
			lastPos = token.Pos
		}
	}
	self := words.Parse(text)
	if len(tokens) > 0 && len(self.Tokens)+len(self.Prefixes) == 0 {
		t.Fatalf("%q asks for nothing", text)
	}
	for _, asked := range slices.Concat(self.Tokens, slices.Concat(self.Phrases...)) {
		if !slices.ContainsFunc(tokens, func(token words.Token) bool { return token.Term == asked.Term }) {
			t.Fatalf("%q lacks its own term %q", text, asked.Term)
		}
	}
	excerpt := words.Excerpt(text, query, maxRunes)
	if utf8.RuneCountInString(excerpt) > max(maxRunes, 0) || !strings.Contains(text, strings.Trim(excerpt, "…")) {
		t.Fatalf("Excerpt(%q, %q, %d) = %q", text, query, maxRunes, excerpt)
	}
}

func TestAnyText(t *testing.T) {
	piece := rapid.OneOf(rapid.SampledFrom(awkward), rapid.SampledFrom(awkward), rapid.Just(" "), rapid.String())
	text := rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, "") })
	property.Check(t, func(t *rapid.T) {
		checkAnyText(t, text.Draw(t, "text"), text.Draw(t, "query"), rapid.IntRange(-1, 30).Draw(t, "maxRunes"))
	})
}

func FuzzAnyText(f *testing.F) {
	f.Add(strings.Join(awkward, ""), "图 a*", uint8(9))
	f.Add(`kim's "C++" at https://a.org/b_c 07:45 2,500`, "kim org", uint8(20))
	f.Fuzz(func(t *testing.T, text, query string, maxRunes uint8) { checkAnyText(t, text, query, int(maxRunes)) })
}

func TestCaseAndAccentsNeverMatter(t *testing.T) {
	plainTerms := func(text string) (terms []string) {
		for _, token := range words.Tokens(text) {
			if !token.Extra {
				terms = append(terms, token.Term)
			}
		}
		return terms
	}
	accents := strings.NewReplacer("a", "ä", "e", "e\u0301", "o", "Ø", "l", "ł", "n", "Ñ", "s", "ş", "i", "İ")
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[aeiolnstcATNσςжЖ07 .,:'+#/-]{0,30}`).Draw(t, "text")
		for _, other := range []string{strings.ToUpper(text), strings.ToLower(text), accents.Replace(text)} {
			if got, want := plainTerms(other), plainTerms(text); !slices.Equal(got, want) {
				t.Fatalf("%q gives %q but %q gives %q", other, got, text, want)
			}
		}
	})
}

func TestExcerptShowsTheOnlyHit(t *testing.T) {
	filler := rapid.StringMatching(`([a-zé]{1,9}[ ,.] ){0,30}`)
	property.Check(t, func(t *rapid.T) {
		text := filler.Draw(t, "before") + "lighthouses " + filler.Draw(t, "after")
		if got := words.Excerpt(text, "lighthouse", rapid.IntRange(13, 80).Draw(t, "maxRunes")); !strings.Contains(got, "lighthouses") {
			t.Fatalf("got %q", got)
		}
	})
}
