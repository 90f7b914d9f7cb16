package main

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

//go:embed cases.txt
var casesText string

// A callCase is a line of cases.txt, which explains the form.
type callCase struct {
	action, params string
	// keep finds a part of the answer for later cases, under the name of its group.
	keep *regexp.Regexp
	// needs says what the action cannot be timed without.
	needs string
}

func (c callCase) String() string { return c.action + " " + c.params }

func parseCases(text string) (cases []callCase) {
	for line := range strings.Lines(text) {
		action, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		if action == "" || action == "#" {
			continue
		}
		c := callCase{action: action}
		if needs, ok := strings.CutPrefix(rest, "needs "); ok {
			c.needs = needs
		} else if params, pattern, ok := strings.Cut(rest, " => "); ok {
			if !strings.Contains(pattern, "(") {
				pattern = `(?i)(?:#|id"?:? ?)(?P<` + pattern + `>\d+)`
			}
			c.params, c.keep = params, regexp.MustCompile(pattern)
		} else {
			c.params = rest
		}
		cases = append(cases, c)
	}
	return cases
}

// An actor times an action by one way in.
type actor func(action, params string) (string, cost, error)

// play runs the case, with each {name} in its parameters filled in from values, to which it may add.
func (c callCase) play(act actor, values map[string]string) (cost, error) {
	params := c.params
	for name, value := range values {
		params = strings.ReplaceAll(params, "{"+name+"}", value)
	}
	text, took, err := act(c.action, params)
	if err != nil || c.keep == nil {
		return took, err
	}
	match := c.keep.FindStringSubmatch(text)
	if match == nil {
		return took, fmt.Errorf("no %s in the answer: %s", c.keep, text)
	}
	values[c.keep.SubexpNames()[1]] = match[1]
	return took, nil
}

// uncovered returns the actions that Crow lists and no case names.
func uncovered(h home, cases []callCase) (actions []string, err error) {
	list, err := output(h.command("call"))
	for _, match := range regexp.MustCompile(`(?m)^- (?:\S+/)?(\w+)\(`).FindAllStringSubmatch(list, -1) {
		if !slices.ContainsFunc(cases, func(c callCase) bool { return c.action == match[1] }) {
			actions = append(actions, match[1])
		}
	}
	return actions, err
}
