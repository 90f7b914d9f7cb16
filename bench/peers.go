package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"
)

const searches = 50

// A peer is a memory server, and the way to store and search with it over stdio.
type peer struct {
	name string
	// meaning is true if it searches by meaning.
	meaning bool
	// command prepares the server, with all its data in dir.
	command func(dir string) *exec.Cmd
	store   func(i int, text string) (tool string, arguments object)
	search  func(query string) (tool string, arguments object)
	// settle, if there is one, waits for work that a store leaves to the background.
	settle func(dir string) error
}

// A standing is a peer's figures, in the order of measures.
type standing struct {
	name    string
	figures [len(measures)]float64
}

var measures = [...]struct{ title, unit string }{{"Start-up", "ms"}, {"Memory", "MB"}, {"Store", "ms"}, {"Search", "ms"}}

// timePeers prints the table of Crow and its peers, and writes the chart.
func timePeers(o options) error {
	peers, err := installPeers(o)
	if err != nil {
		return err
	}
	var standings []standing
	for _, p := range peers {
		log.Print("timing ", p.name)
		s, err := p.measure(o)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		standings = append(standings, s)
	}
	fmt.Printf("\n| At %d memories |", o.items)
	for _, m := range measures {
		fmt.Printf(" %s (%s) |", m.title, m.unit)
	}
	fmt.Print("\n|---|", strings.Repeat("--:|", len(measures)))
	for _, s := range standings {
		fmt.Printf("\n| %s |", s.name)
		for _, figure := range s.figures {
			fmt.Printf(" %s |", rounded(figure))
		}
	}
	fmt.Println()
	return os.WriteFile(o.chart, chart(standings, o.items), 0o644)
}

// measure fills a new store, searches it, and then times starts on it.
func (p peer) measure(o options) (standing, error) {
	dir, err := os.MkdirTemp(o.dir, "peer-")
	if err != nil {
		return standing{}, err
	}
	defer os.RemoveAll(dir)
	store, search, memory, err := p.use(dir, o.items)
	if err != nil {
		return standing{}, err
	}
	var starts []time.Duration
	for range o.rounds {
		began := time.Now()
		s, err := dial(p.command(dir))
		if err != nil {
			return standing{}, err
		}
		starts = append(starts, time.Since(began))
		stop(s.server)
	}
	return standing{p.name, [...]float64{milliseconds(median(starts)), memory, milliseconds(store), milliseconds(search)}}, nil
}

// use returns the median store and search, and the memory after them, in MB.
// Each search must find its memory, so that a peer that is set up wrongly cannot look quick.
func (p peer) use(dir string, n int) (store, search time.Duration, memory float64, err error) {
	s, err := dial(p.command(dir))
	if err != nil {
		return 0, 0, 0, err
	}
	defer stop(s.server)
	var stores, finds []time.Duration
	for i := range n {
		_, took, err := s.call(p.store(i, fact(i)))
		if err != nil {
			return 0, 0, 0, fmt.Errorf("store: %w", err)
		}
		stores = append(stores, took.wall)
	}
	if p.settle != nil {
		if err := p.settle(dir); err != nil {
			return 0, 0, 0, err
		}
	}
	find := func(query, wanted string) (time.Duration, error) {
		text, took, err := s.call(p.search(query))
		if err == nil && !strings.Contains(text, wanted) {
			err = fmt.Errorf("a search for %q did not find %q: %.300s", query, wanted, text)
		}
		return took.wall, err
	}
	for i := range searches {
		wanted := fact(1 + i*(n-1)/searches)
		took, err := find(strings.Join(strings.Fields(wanted)[:10], " "), wanted) // a phrase, which the simplest peer needs
		if err != nil {
			return 0, 0, 0, err
		}
		finds = append(finds, took)
	}
	if p.meaning {
		if _, err := find("dentist appointment", fact(0)); err != nil {
			return 0, 0, 0, err
		}
	}
	memory, err = residentMB(s.server.Process.Pid)
	return median(stores), median(finds), memory, err
}

// fact returns the text of a memory. The first can be found by its meaning alone.
func fact(i int) string {
	if i == 0 {
		return "My tooth will be filled on Friday."
	}
	return prose(i, 14)
}
