package search_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crow-mcp/crow"
	"github.com/crow-mcp/crow/crowtest"
	"github.com/crow-mcp/crow/internal/property"
)

// want checks the start of the hits, or with no ids that there are none.
func (d deck) want(query string, ids ...crow.ID) {
	d.t.Helper()
	if got := d.find(query); len(got) < len(ids) || !slices.Equal(got[:len(ids)], ids) || ids == nil && len(got) > 0 {
		d.t.Errorf("%q found %v, want %v", query, got, ids)
	}
}

func (d deck) only(query string, ids ...crow.ID) {
	d.t.Helper()
	if got := d.find(query); !slices.Equal(slices.Sorted(slices.Values(got)), ids) {
		d.t.Errorf("%q found %v, want only %v", query, got, ids)
	}
}

// freshAndStored runs check before the cards are indexed, and again after.
func (d deck) freshAndStored(check func(deck)) {
	check(d)
	d.Settle()
	check(deck{d.Another(), d.t})
}

func TestWhatPeopleType(t *testing.T) {
	newDeck(t,
		"bus at 07:45, gate B/2",
		"图书馆周末不开门",
		"The telescope is booked for Friday",
		"The red fox was running past the old barn",
		"A fox with a red collar",
		"The parser is in C++",
		"The installer is in C#",
		"Małgorzata lives on Große Allee",
		"The budget is 12,000 a year",
		"週末はDockerの勉強会",
		"To be or not to be",
		"Scheduling the quarterly maintenance",
	).freshAndStored(func(d deck) {
		for query, id := range map[string]crow.ID{
			"07:45": 1, "B/2": 1, `gate "B`: 1, "bus AND": 1, "周末": 2, "when did we book that telescope?": 3,
			"c++": 6, "C#": 7, "malgorzata grosse": 8, "12000": 9, "docker": 10, "勉強": 10, "not to be": 11,
			"telescpoe": 3, "etlescope": 3, "teliscope": 3, "schedulign": 12, "maintenanse": 12, `"red fox" collar barn`: 4,
		} {
			d.want(query, id)
		}
		d.only(`"red fox"`, 4)
		d.only(`"fox red"`)
		d.only("tele*", 3)
		d.only("runni*", 4)
		d.only("what is the capital of Peru?")
		d.only("which harbour sells red snapper and lobster?")
		d.want("We are planning the open evening next month, with talks, posters, food, a quiz for families and, "+
			"if the sky is clear enough, some time on the telescope", 3)
	})
}

func TestNoQueryIsAnError(t *testing.T) {
	d := newDeck(t, "near the gate", "图书馆")
	d.Settle()
	parts := rapid.SampledFrom([]string{`"`, "*", "(", ")", "NEAR", " ", "-", "^", ":", "gate", "图", "'", "\xff", "¦", "May 2026", "𝒜", "\U0010ffff"})
	property.Check(t, func(t *rapid.T) {
		deck{d.Crow, t}.find(strings.Join(rapid.SliceOf(rapid.OneOf(parts, rapid.String())).Draw(t, "query"), ""))
	})
}

func TestACorrectionComesFirst(t *testing.T) {
	d := newDeck(t, "My desk is in room 12", "My desk is now in room 40, upstairs by the window", "The room has a leak")
	d.want("which room is my desk in?", 2, 1)
	d.want("desk in room 12", 1, 2)
}

func TestImportanceBreaksTies(t *testing.T) {
	d := newDeck(t, "heron by the weir", "heron on a gatepost")
	d.exec("UPDATE cards SET rank = 9 WHERE id = 1")
	d.want("heron", 1, 2)
}

func TestNeighbours(t *testing.T) {
	d := newDeck(t, "Ivo: Which glaze did you use on the teapot?", "Una: Celadon, two coats.", "Bins go out on Tuesday")
	d.only("which glaze is on the teapot", 1)
	d.exec("UPDATE cards SET occasion = 'studio chat' WHERE id < 3")
	d.only("which glaze is on the teapot", 1, 2)
	d.want("What glaze did Una use?", 2)
	d.only("teapot", 1)
	d.exec("UPDATE cards SET made = made + 3600000 WHERE id = 2")
	d.only("which glaze is on the teapot", 1)
}

func TestDates(t *testing.T) {
	d := deck{crowtest.NewWith(t, map[string]string{"CROW_TIMEZONE": "America/Los_Angeles"}, cardsAs(&cardCollection)), t}
	late := time.Date(2027, 1, 15, 23, 50, 0, 0, d.Env.Now().Location())
	for _, card := range []struct {
		body, occasion string
		made           time.Time
	}{
		{"Swam at the lake", "", late.AddDate(0, -6, 0)},
		{"Swam at the lido two days ago", "call on 1 October 2025", late.AddDate(0, 0, -30)},
		{"Swam at the pool", "", late},
	} {
		d.exec("INSERT INTO cards (body, occasion, made) VALUES (?, ?, ?)", card.body, card.occasion, crow.TimeOf(card.made))
	}
	d.SetTime(late.Add(20 * time.Minute))
	d.freshAndStored(func(d deck) {
		d.only("what did we discuss yesterday?", 3)
		d.only("today")
		d.want("where did I swim in July?", 1)
		d.want("where did I swim on 29 September 2025?", 2)
		hits := d.query(crow.Query{Text: "swam", Limit: 5, Since: crow.TimeOf(late.AddDate(0, -2, 0)), Until: crow.TimeOf(late)})
		if !slices.Equal(hits.IDs, []crow.ID{2}) {
			t.Errorf("between two dates: %v", hits.IDs)
		}
	})
}

func TestSimilarAndTwins(t *testing.T) {
	d := newDeck(t, "My desk is in room 12", "The plumber comes on Thursday at nine", "the plumber is coming Thursday, at nine!", "I like rooms")
	d.freshAndStored(func(d deck) {
		for text, want := range map[string]crow.ID{"My desk is now in room 40": 1, "Thursday is market day in town": 0} {
			if got := d.like(text); got != want {
				t.Errorf("%q is like %v, want %v", text, got, want)
			}
		}
	})
	d.fill(2000, "filler")
	if got, err := d.Env.Search.Twins(t.Context(), "cards"); err != nil || len(got) != 1 || !slices.Equal(got[0], []crow.ID{2, 3}) {
		t.Errorf("twins: %v (%v)", got, err)
	}
}

func TestAFilteredSearchCountsEveryHit(t *testing.T) {
	d := newDeck(t)
	d.fill(400, "heron")
	if hits := d.query(crow.Query{Text: "heron", Limit: 5, Filter: crow.Filter{}.And("seen % 4 != 0")}); hits.Total != 300 {
		t.Errorf("counted %d of 300", hits.Total)
	}
}

func TestASlipFindsAWordThatCameAfterAnEarlierSlip(t *testing.T) {
	d := newDeck(t, "The marmalade is on the shelf")
	d.Settle()
	d.only("marmalode", 1)
	d.exec("INSERT INTO cards (body) VALUES ('Mackerel for supper'), ('A mandolin lesson')")
	d.only("mackarel", 2)
	d.only("mandolyn", 3)
	d.only("marmalode", 1)
}
