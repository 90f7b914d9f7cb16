package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// budget is the processor time that a call may take without a reason.
const budget = 20 * time.Millisecond

type way int

const (
	byStdio way = iota
	byHTTP
	byCommand
	ways
)

// results holds the timings of each call and page, by its name.
type results map[string]*timings

type timings struct {
	wall, cpu [ways][]time.Duration
	err       error
}

func (r results) add(name string, by way, took cost, err error) {
	t := cmp.Or(r[name], &timings{})
	r[name], t.err = t, cmp.Or(t.err, err)
	t.wall[by], t.cpu[by] = append(t.wall[by], took.wall), append(t.cpu[by], took.cpu)
}

// median is zero for no values, and the lower of two in the middle.
func median(values []time.Duration) time.Duration {
	if len(values) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(values))[(len(values)-1)/2]
}

// split parts the first value from those after it.
func split(values []time.Duration) (first, usual time.Duration) {
	if len(values) == 0 {
		return 0, 0
	}
	return values[0], median(values[1:])
}

// usual returns the median processor time in a server that has made the call before.
func (t *timings) usual() time.Duration {
	var later []time.Duration
	for _, values := range t.cpu[:byCommand] {
		later = append(later, values[min(1, len(values)):]...)
	}
	return median(later)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// print writes the slowest calls and all failures as Markdown, and returns the number of failures.
func (r results) print(top int) (failed int) {
	var names, failures []string
	var usual []time.Duration
	over := 0
	for _, name := range slices.Sorted(maps.Keys(r)) {
		if t := r[name]; t.err != nil {
			failures = append(failures, fmt.Sprintf("\nFailed: `%s`: %.300q", name, t.err))
		} else if names, usual = append(names, name), append(usual, t.usual()); t.usual() > budget {
			over++
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(r[b].usual(), r[a].usual()) })
	fmt.Printf("\n%d calls and pages. The median takes %.2f ms of CPU, and %d take over %v.\n\n", len(names), milliseconds(median(usual)), over, budget)
	fmt.Println("| Call or page (ms) | CPU | First, CPU | stdio | HTTP | Command | Command, CPU |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, name := range names[:min(cmp.Or(top, len(names)), len(names))] {
		t := r[name]
		firstStdio, _ := split(t.cpu[byStdio])
		firstHTTP, _ := split(t.cpu[byHTTP])
		_, stdio := split(t.wall[byStdio])
		_, http := split(t.wall[byHTTP])
		fmt.Printf("| `%.90s` |", name)
		for _, d := range []time.Duration{t.usual(), cmp.Or(firstStdio, firstHTTP), stdio, http, median(t.wall[byCommand]), median(t.cpu[byCommand])} {
			if d > 0 {
				fmt.Printf(" %.1f", milliseconds(d))
			}
			fmt.Print(" |")
		}
		fmt.Println()
	}
	fmt.Println(strings.Join(failures, ""))
	return len(failures)
}

// printUntimed lists the actions that cannot be timed here, by what they need.
func printUntimed(cases []callCase) {
	actions := map[string][]string{}
	for _, c := range cases {
		if c.needs != "" {
			actions[c.needs] = append(actions[c.needs], c.action)
		}
	}
	fmt.Print("\n## Not timed\n\n")
	for _, needs := range slices.Sorted(maps.Keys(actions)) {
		fmt.Printf("- For want of %s: %s\n", needs, strings.Join(actions[needs], ", "))
	}
}
