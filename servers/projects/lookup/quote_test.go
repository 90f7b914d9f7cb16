package lookup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/servers/projects/lookup"
	"pgregory.net/rapid"
)

func TestFindQuote(t *testing.T) {
	for _, c := range []struct {
		text, quote string
		found       bool
	}{
		{"Rooks  nest\r\nin\u00a0elms.", "rooks nest in ELMS", true},
		{"She said “it’s late”—and left.", `"She said 'it's late' -- and left."`, true},
		{"The ﬁrst oﬃce", "the first office", true},
		{"Un cafe\u0301 noir", "un café noir", true},
		{"ΟΔΟΣ μακρά", "οδος μακρά", true},
		{"an inter-\nnational flock", "an international flock", true},
		{"an international flock", "an inter- national flock", true},
		{"an inter\u00adnational flock", "an international flock", true},
		{"an inter\u00ad\nnational flock", "an international flock", true},
		{"a well-\nknown roost", "a well-known roost", true},
		{"a well-known roost", "a well-\nknown roost", true},
		{"Rooks, which are loud, nest early.", "Rooks … nest early", true},
		{"Rooks are loud. They nest early.", "Rooks are loud. . . . They nest", true},
		{"Rooks, which are loud, nest early.", "Rooks [...] nest early,", true},
		{"Wait… what now", "wait... what now", true},
		{"and then it flew away", "then [the young rook] flew away", true},
		{"and the rook walks, then flies", "[T]he rook walk[ed], then flies", true},
		{"so, walks home", "so, [W]alk[ed] home", true},
		{"the rook flied off", "the rook flied [sic] off", true},
		{"Rooks nest early.[12] They are loud.", "nest early. They are loud", true},
		{"it fell to −5 °C in 1990–1995", "fell to -5°C in 1990-1995", true},
		{"カラスは黒い鳥です。", "黒い鳥", true},
		{"a a a b", "a a b", true},
		{"it is x x x x x x x x x x it is so very true", "it is [quite] true", true},

		{"Rooks nest in elms.", "Rooks nest in oaks", false},
		{"Rooks do not nest here", "Rooks do nest here", false},
		{"an unsafe roost", "safe roost", false},
		{"a non-toxic berry", "toxic berry", false},
		{"it is sugar-free", "it is sugar", false},
		{"an inter-\nnational flock", "national flock", false},
		{"we can't fly", "we can", false},
		{"they re-sign today", "they resign today", false},
		{"it is now here", "it is nowhere", false},
		{"die Maße", "die Masse", false},
		{"about 3.5 percent", "5 percent", false},
		{"about 3.5 percent", "about 35 percent", false},
		{"about .5 percent", "5 percent", false},
		{"some 1,500 birds", "some 1", false},
		{"it fell to -5 degrees", "5 degrees", false},
		{"pages 10-\n12", "pages 1012", false},
		{"some 10² birds", "some 102 birds", false},
		{"it costs $5", "it costs £5", false},
		{"first this, then that", "then that … first this", false},
		{"the rook heals fast", "the rook kill[ed] fast", false},
		{"the rook never flew", "the rook [sic] flew", false},
		{"it is far from clear that anyone could call it true", "it is [quite] true", false},
		{"anything", "", false},
		{"anything.", `"… [all mine]."`, false},
		{"", "anything", false},
	} {
		if got := lookup.FindQuote(c.text, c.quote); got.Found != c.found {
			t.Errorf("FindQuote(%q, %q) = %+v", c.text, c.quote, got)
		}
	}
}

func TestNearest(t *testing.T) {
	text := strings.Repeat("Nothing to see here. ", 50) + "The survey counted 412 nests\nalong the river. " + strings.Repeat("More padding. ", 50)
	got := lookup.FindQuote(text, "the survey counted 421 nests along the river")
	if got.Found || !strings.Contains(got.Nearest, "The survey counted 412 nests along the river") || len(got.Nearest) > 100 {
		t.Errorf("got %+v", got)
	}
	if got := lookup.FindQuote(text, "herons eat the odd frog"); got != (lookup.Match{}) {
		t.Errorf("an unrelated quote gave %+v", got)
	}
}

func TestAPassageIsFoundUntilAWordChanges(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`[a-cé]{1,3}[,.]?|[0-9]{1,2}(\.5)?|a-b|“b”`), 1, 40).Draw(t, "words")
		from := rapid.IntRange(0, len(words)-1).Draw(t, "from")
		quote := slices.Clone(words[from:rapid.IntRange(from+1, len(words)).Draw(t, "to")])
		text := strings.Join(words, " ")
		if !lookup.FindQuote(text, strings.ToUpper(strings.Join(quote, "\n "))).Found {
			t.Fatal("the passage was not found")
		}
		quote[rapid.IntRange(0, len(quote)-1).Draw(t, "changed")] = rapid.SampledFrom([]string{"abcd", "777"}).Draw(t, "word")
		if lookup.FindQuote(text, strings.Join(quote, " ")).Found {
			t.Fatalf("%q was found", quote)
		}
	})
}

func TestTheLimitsOfAQuote(t *testing.T) {
	for past, want := range []bool{true, false} {
		if lookup.FindQuote(strings.Repeat("rook ", 200), strings.Repeat("rook … ", 100+past)).Found != want {
			t.Errorf("%d parts: want %v", 100+past, want)
		}
		if lookup.FindQuote("rook "+strings.Repeat("and ", 2000+past)+"wren", "rook … wren").Found != want {
			t.Errorf("an ellipsis for %d words: want %v", 2000+past, want)
		}
	}
}

func FuzzFindQuote(f *testing.F) {
	f.Add("a well-\nknown −5 [1] ﬁ\xff", "[A] we[l]l… -\u00ad .5 [sic]")
	f.Fuzz(func(t *testing.T, text, quote string) {
		if got := lookup.FindQuote(text, quote); got.Found && got.Nearest != "" {
			t.Errorf("got %+v", got)
		}
	})
}

func BenchmarkFindQuote(b *testing.B) {
	for _, words := range []int{10_000, 100_000, 1_000_000} {
		text, quote := strings.Repeat("rook ", words), strings.Repeat("rook ", words/100)+"crow"
		b.Run(fmt.Sprint(words), func(b *testing.B) {
			for b.Loop() {
				lookup.FindQuote(text, quote)
			}
		})
	}
}
