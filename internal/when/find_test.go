package when_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow/internal/property"
	"github.com/crow-mcp/crow/internal/when"
)

// TestFind's texts have each expected mention in brackets.
func TestFind(t *testing.T) {
	for _, marked := range []string{
		"What did I do in [May 2026]?", "what happened [last week]", "We moved in [may].", "Back in [2019], we met.",
		"Dentist on [3 March at 9:15], then lunch [tomorrow].", "[Yesterday]'s notes", "It was due [2027-03-01T14:05:00Z].",
		"between [1 May] and [June 4th]", "the last week of [May 2026]", "the last Friday of [October]",
		"I left [a few days ago] and return [in two weeks].", "over the [past 2 weeks]", "the summer of [2021]",
		"会议在[2027-03-01]举行", "See you [Friday evening]", "[last night] and [this morning]", "notes-[2027-03-01].md",
		"On [3 May, 2026] 14 people came", "since [January] 3 cats came", "[2027-03-01 09:00]-10:00", "the [September] issue",
		"You may march on.", "14. May we go?", "May I ask?", "These 3 may fail.", "This may work.", "April and June are sisters.",
		"a friend of April's", "Jan sat in the sun.", "Room 2027 has 12 desks.", "done in 2000 steps", "It is 01/02/2027.",
		"Do it now, at 14:05.", "7d", "It took 3 days.", "version 1.2.3.2027", "call 5550-12-01", "the mayor", "Mayıs",
		"my last day at work", "the next day", "a second chance", "one day", "costs $2027-03", "in 1999.99", "2027-02-30",
	} {
		text := strings.NewReplacer("[", "", "]", "").Replace(marked)
		got, at := "", 0
		for _, m := range when.Find(text, wednesday) {
			got += text[at:m.Start] + "[" + text[m.Start:m.End] + "]"
			at = m.End
			if span, err := when.Parse(text[m.Start:m.End], wednesday); err != nil || span != m.Span {
				t.Errorf("%q: Find gives %s but Parse %s, %v", marked, show(m.Span), show(span), err)
			}
		}
		if got += text[at:]; got != marked {
			t.Errorf("got  %s\nwant %s", got, marked)
		}
	}
}

func TestFindFlags(t *testing.T) {
	for text, want := range map[string][2]bool{
		"in May 2026": {false, true}, "in May": {false, false}, "on 3 May": {false, false},
		"last May": {true, true}, "yesterday": {true, true},
	} {
		if found := when.Find(text, wednesday); len(found) != 1 || [2]bool{found[0].Relative, found[0].YearKnown} != want {
			t.Errorf("Find(%q) = %+v, want Relative and YearKnown %v", text, found, want)
		}
	}
}

func checkAnyText(t rapid.TB, text string) {
	at := 0
	for _, m := range when.Find(text, wednesday) {
		if m.Start < at || m.End <= m.Start || m.End > len(text) || !m.From.Before(m.To) {
			t.Fatalf("Find(%q) gives %+v", text, m)
		}
		at = m.End
	}
	if span, err := when.Parse(text, wednesday); err == nil && !span.From.Before(span.To) {
		t.Fatalf("Parse(%q) gives the empty %v", text, span)
	}
}

func TestAnyText(t *testing.T) {
	pieces := rapid.SampledFrom(append(strings.Fields(
		"last next this past in the of a 0 3 29 31 12 2027 9999 May Feb Friday days week year ago pm T Z - / . : , + é \xff"), " ", " ", " "))
	property.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces")
		checkAnyText(t, strings.Join(text, ""))
		checkAnyText(t, strings.Join(text, " "))
	})
}

func FuzzAnyText(f *testing.F) {
	for _, seed := range []string{"2027-03-01T14:05:00.5+02:00", "on March 3rd, 2027 at 2 p.m.", "past 2 weeks", "25/02/2027", "last Friday"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyText(t, text) })
}

func BenchmarkFind(b *testing.B) {
	const plain = "The neighbours lent us a ladder so that we could clear the gutters in the rain, and we still have to take it back to them. "
	for name, text := range map[string]string{
		"none": plain, "two": "What did I plant in May 2026, and what did I pick last week?", "50kB": strings.Repeat(plain, 400),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				when.Find(text, wednesday)
			}
		})
	}
}
