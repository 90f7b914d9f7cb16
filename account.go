package crow

import (
	"fmt"
	"slices"
	"strings"
)

// An Account says what an import brought in, and what it skipped and why. Its
// size is bounded, however much it is told. A kind is a plural, such as "memories".
type Account struct {
	DryRun  bool    `json:"dry_run"`
	Kinds   []Tally `json:"kinds"`
	Skipped []Skip  `json:"skipped,omitempty"`
	// Notes are sentences for the end, such as what the owner must do next.
	Notes []string `json:"notes,omitempty"`
}

// A Tally counts the items of one kind.
type Tally struct {
	Kind  string `json:"kind"`
	Added int    `json:"added"`
	// Present counts those that were here already.
	Present int `json:"present"`
}

// A Skip counts the items that were left out for one reason.
type Skip struct {
	Why   string `json:"why"`
	Count int    `json:"count"`
	// Where names the first few.
	Where []string `json:"where"`
}

// Add counts n items that came in.
func (a *Account) Add(kind string, n int) { a.tally(kind).Added += n }

// Present counts n items that were here already.
func (a *Account) Present(kind string, n int) { a.tally(kind).Present += n }

func (a *Account) tally(kind string) *Tally {
	i := slices.IndexFunc(a.Kinds, func(t Tally) bool { return t.Kind == kind })
	if i < 0 {
		i, a.Kinds = len(a.Kinds), append(a.Kinds, Tally{Kind: kind})
	}
	return &a.Kinds[i]
}

// Skip counts an item that was left out. Where is such as "line 7".
func (a *Account) Skip(where, why string) {
	const maxReasons, maxPlaces = 50, 5
	why = Clip(why, 300)
	find := func() int { return slices.IndexFunc(a.Skipped, func(s Skip) bool { return s.Why == why }) }
	if find() < 0 && len(a.Skipped) >= maxReasons {
		why = "other reasons"
	}
	if find() < 0 {
		a.Skipped = append(a.Skipped, Skip{Why: why})
	}
	s := &a.Skipped[find()]
	if s.Count++; len(s.Where) < maxPlaces {
		s.Where = append(s.Where, Clip(where, 200))
	}
}

// Result returns the account as text, with itself as the data.
func (a *Account) Result() Result {
	var added, present []string
	for _, t := range a.Kinds {
		if t.Added > 0 {
			added = append(added, fmt.Sprintf("  %s: %d", t.Kind, t.Added))
		}
		if t.Present > 0 {
			present = append(present, fmt.Sprintf("  %s: %d", t.Kind, t.Present))
		}
	}
	heading := "Imported"
	if a.DryRun {
		heading = "Dry run: nothing was changed. Would import"
	}
	lines := []string{heading + " nothing."}
	if len(added) > 0 {
		lines = append([]string{heading + ":"}, added...)
	}
	if len(present) > 0 {
		lines = append(append(lines, "Already there:"), present...)
	}
	if len(a.Skipped) > 0 {
		lines = append(lines, "Skipped:")
	}
	for _, s := range a.Skipped {
		line := "  " + strings.Join(s.Where, ", ")
		if more := s.Count - len(s.Where); more > 0 {
			line += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, line+": "+s.Why)
	}
	return Result{Text: strings.Join(append(lines, a.Notes...), "\n"), Data: *a, Whole: true}
}
