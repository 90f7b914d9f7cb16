package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	smallStore = 100
	// firstNumber is the {n} of the first round. With maxRounds, every {n} is an item of the small store.
	firstNumber = 11
	maxRounds   = 20
)

// timeCalls times every case and page on the small and the large store, and prints the report.
// It fails if a call does, or if a tool has no case.
func timeCalls(o options) error {
	cases := parseCases(casesText)
	var failed int
	for _, n := range slices.Compact([]int{smallStore, o.items}) {
		h, err := seeded(o, n)
		if err != nil {
			return err
		}
		t := &trial{options: o, cases: cases, number: firstNumber, results: results{}}
		log.Printf("timing %d items of each kind", n)
		if err := errors.Join(t.http(h), t.stdio(h), t.commandLine(h), os.RemoveAll(h.dir)); err != nil {
			return err
		}
		fmt.Printf("\n## %d items of each kind\n", n)
		failed += t.results.print(o.top)
	}
	printUntimed(cases)
	h := home{o.binary, filepath.Join(o.dir, "home-empty"), "off"}
	missing, err := uncovered(h, cases)
	if len(missing) > 0 {
		err = fmt.Errorf("cases.txt has no case for %s", strings.Join(missing, ", "))
	}
	if failed > 0 {
		err = errors.Join(err, fmt.Errorf("%d calls failed", failed))
	}
	return errors.Join(err, os.RemoveAll(h.dir))
}

// A trial is the run on one store.
type trial struct {
	options
	cases   []callCase
	number  int
	results results
}

// round plays the cases in order. Those that -only leaves out are played only if they keep a value.
func (t *trial) round(by way, act actor) {
	values := map[string]string{"n": strconv.Itoa(t.number)}
	t.number++
	for _, c := range t.cases {
		if by == byCommand && c.action == "discover" { // the router's own tool
			continue
		}
		if wanted := t.only.MatchString(c.String()); c.needs == "" && (wanted || c.keep != nil) {
			if took, err := c.play(act, values); wanted {
				t.results.add(c.String(), by, took, err)
			}
		}
	}
}

func (t *trial) stdio(h home) error {
	s, err := dial(h.command("stdio"))
	if err != nil {
		return err
	}
	defer stop(s.server)
	for range 1 + t.rounds {
		t.round(byStdio, s.act)
	}
	return nil
}

// http asks for the pages once after each round of calls, whose writes have emptied any cache of pages.
func (t *trial) http(h home) error {
	g, err := serve(h)
	if err != nil {
		return err
	}
	defer stop(g.server)
	visit := func(path string) string {
		page, took, err := g.get(path)
		if t.only.MatchString(path) {
			t.results.add(path, byHTTP, took, err)
		}
		return page
	}
	paths := crawl(visit)
	t.round(byHTTP, g.act)
	for range t.rounds {
		t.round(byHTTP, g.act)
		for _, path := range paths {
			if t.only.MatchString(path) {
				visit(path)
			}
		}
	}
	return nil
}

// commandLine plays one round, since every call there is a first.
func (t *trial) commandLine(h home) error {
	if _, err := output(h.command("reindex")); err != nil { // what the servers left undone
		return err
	}
	t.round(byCommand, h.act)
	return nil
}
